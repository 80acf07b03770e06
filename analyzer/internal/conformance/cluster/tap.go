//go:build conformance

package cluster

import (
	"crypto/tls"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"

	"k8s.io/client-go/rest"
)

// tap is what it takes to pose as the API server, and to reach the real one.
type tap struct {
	server      *url.URL
	certificate tls.Certificate
	transport   http.RoundTripper
}

// Tap starts a second address for the API server, which shows each request to observe,
// and copies internal errors, such as a webhook's, to failures. It adds no credentials,
// and the kubeconfig holds for it too. The caller closes it.
func (c *Cluster) Tap(observe func(*http.Request), failures io.Writer) *httptest.Server {
	quiet := log.New(io.Discard, "", 0) // Clients are killed in the middle of requests.
	server := httptest.NewUnstartedServer(&httputil.ReverseProxy{
		Transport: c.tap.transport, ErrorLog: quiet,
		Rewrite: func(request *httputil.ProxyRequest) {
			observe(request.In)
			request.SetURL(c.tap.server)
		},
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode == http.StatusInternalServerError {
				response.Body = struct {
					io.Reader
					io.Closer
				}{io.TeeReader(response.Body, failures), response.Body}
			}
			return nil
		},
	})
	server.TLS, server.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{c.tap.certificate}}, quiet
	server.EnableHTTP2 = true
	server.StartTLS()
	return server
}

func newTap(server string, certificate, key []byte) (t tap, err error) {
	if t.server, err = url.Parse(server); err != nil {
		return t, err
	}
	if t.certificate, err = tls.X509KeyPair(certificate, key); err != nil {
		return t, err
	}
	t.transport, err = rest.TransportFor(&rest.Config{TLSClientConfig: rest.TLSClientConfig{CAData: certificate}})
	return t, err
}
