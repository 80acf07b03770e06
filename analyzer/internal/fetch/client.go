package fetch

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync/atomic"

	"oras.land/oras-go/v2/registry/remote/retry"
)

// maxRedirects ends a loop of redirects where net/http would, whose own check keepCredentials replaces.
const maxRedirects = 10

// read returns what a chart repository has at an address.
func (f *Fetcher) read(ctx context.Context, source repository, address string) ([]byte, error) {
	client, err := f.client(ctx, source)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errInvalidURL
	}
	request.Header.Set("User-Agent", "waitlint")
	if source.passwordGoesTo(address) {
		request.SetBasicAuth(source.Username, source.Password)
	}
	data, err := body(client, request)
	if err != nil {
		return nil, source.advise(explain(err), "helm repo add")
	}
	return data, nil
}

func body(client *http.Client, request *http.Request) ([]byte, error) {
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, statusFailure(response.StatusCode)
	}
	return io.ReadAll(response.Body)
}

// client returns a client for one download. It retries passing faults, ends with ctx, and bounds its answers.
func (f *Fetcher) client(ctx context.Context, source repository) (*http.Client, error) {
	security, err := source.tlsConfig()
	if err != nil {
		return nil, err
	}
	limited := bounded{ctx: ctx, quotas: []*quota{{limit: maxBytes}}}
	if source.untrusted {
		limited.next = retry.NewTransport(f.network.publicTransport(ctx))
		limited.quotas = append(limited.quotas, &f.untrustedBytes)
	} else {
		limited.next = retry.NewTransport(f.network.transport(ctx, security))
	}
	return &http.Client{Transport: limited, CheckRedirect: keepCredentials}, nil
}

// keepCredentials keeps a redirect from taking credentials to another origin, or through one. By itself, net/http
// sends them on to any port, scheme or subdomain of the host.
func keepCredentials(next *http.Request, earlier []*http.Request) error {
	if len(earlier) >= maxRedirects {
		return errRedirectLoop
	}
	// It would repeat the last address, whose query may be a token.
	next.Header.Del("Referer")
	elsewhere := func(request *http.Request) bool { return originOf(request.URL) != originOf(next.URL) }
	if !slices.ContainsFunc(earlier, elsewhere) {
		return nil
	}
	// Only a login to a registry's token server has a body, and that holds the credential.
	if next.Method == http.MethodPost {
		return errRedirectsLogin
	}
	next.Header.Del("Authorization")
	return nil
}

// quota is a number of bytes that several answers share.
type quota struct {
	limit int64
	used  atomic.Int64
}

func (q *quota) spend(bytes int) error {
	if q.used.Add(int64(bytes)) > q.limit {
		return failure(fmt.Sprintf("the downloads are larger than the limit of %d MiB", q.limit>>20))
	}
	return nil
}

// bounded charges each answer to the quotas. It holds the context, since Helm's registry client takes none.
type bounded struct {
	ctx    context.Context
	quotas []*quota
	next   http.RoundTripper
}

func (b bounded) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := b.next.RoundTrip(request.WithContext(b.ctx))
	if err != nil {
		return nil, err
	}
	response.Body = boundedBody{ReadCloser: response.Body, quotas: b.quotas}
	return response, nil
}

type boundedBody struct {
	io.ReadCloser
	quotas []*quota
}

func (b boundedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	for _, quota := range b.quotas {
		if err := quota.spend(n); err != nil {
			return 0, err
		}
	}
	return n, err
}
