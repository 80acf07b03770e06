package fetch

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/analyzer/testdata/fetchtest"
)

// forbidCredentials fails the test if a request to a server holds the password, or any other credential.
func forbidCredentials(t *testing.T, server *fetchtest.Server) {
	server.Intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") != "" || strings.Contains(fmt.Sprint(r.Header, r.URL), password) {
			t.Errorf("%s got credentials: %v", r.URL, r.Header)
		}
		return false
	}
}

func TestAPasswordDoesNotFollowARedirect(t *testing.T) {
	mirror, _ := serve(t, "1.0.0")
	forbidCredentials(t, mirror)
	server, _ := serve(t)
	server.RequirePassword(password)
	refuses := server.Intercept
	server.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if !refuses(w, r) {
			http.Redirect(w, r, mirror.URL+r.URL.Path, http.StatusTemporaryRedirect)
		}
		return true
	}
	storeLogin(t, server)
	withUser := strings.Replace(server.URL, "://", "://me:"+password+"@", 1) + "?token=" + password
	for _, repository := range []string{server.URL, server.Registry(), withUser} {
		want(t, true, chartAt(repository, "db", "1.0.0"), "db-1.0.0.tgz")
	}
}

func TestWhichRedirectsKeepCredentials(t *testing.T) {
	for route, keeps := range map[string]bool{
		"https://a.example/x https://a.example/y":                                 true,
		"https://a.example/x https://A.example:443/y":                             true,
		"https://a.example/x http://a.example/y":                                  false,
		"https://a.example/x https://a.example:8443/y":                            false,
		"https://a.example/x https://cdn.a.example/y":                             false,
		"https://a.example/x https://a.example:8443/y https://a.example:8443/z":   false,
		"https://a.example/x https://cdn.a.example/y https://a.example/elsewhere": false,
	} {
		var requests []*http.Request
		for address := range strings.FieldsSeq(route) {
			requests = append(requests, httptest.NewRequest(http.MethodGet, address, nil))
		}
		earlier := requests[:len(requests)-1]
		next := requests[len(requests)-1]
		next.SetBasicAuth("me", password)
		must(t, keepCredentials(next, earlier))
		if _, _, kept := next.BasicAuth(); kept != keeps {
			t.Errorf("%s: kept = %v", route, kept)
		}
		next.Method = http.MethodPost
		if err := keepCredentials(next, earlier); (err == nil) != keeps {
			t.Errorf("%s: a login gets %v", route, err)
		}
	}
}

func TestALoginIsForTheFirstNamedServer(t *testing.T) {
	other, _ := serve(t, "1.0.0")
	forbidCredentials(t, other)
	server, _ := serve(t, "1.0.0")
	server.RequirePassword(password)
	options := Options{Online: true, Login: Login{Username: "me", Password: password}}
	for _, repository := range []string{server.URL, server.Registry()} {
		named := []Chart{chartAt(repository, "db", ""), chartAt(other.URL, "db", "")}
		fetcher := New(options, named, nil)
		wantFrom(t, fetcher, named[0], "db-1.0.0.tgz")
		wantFrom(t, fetcher, named[1], "db-1.0.0.tgz")
		wantFrom(t, fetcher, chartAt(other.Registry(), "db", ""), "db-1.0.0.tgz")
		wantFrom(t, fetcher, chartAt(repository+"/unnamed", "db", ""), "refuses access")
	}
}

func TestCertificates(t *testing.T) {
	server, _ := serve(t, "1.0.0")
	secure := httptest.NewUnstartedServer(server.Config.Handler)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(secure.Close)
	authority := filepath.Join(t.TempDir(), "ca.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	must(t, os.WriteFile(authority, certificate, 0o600))

	for _, repository := range []string{secure.URL, "oci://" + secure.Listener.Addr().String() + "/charts"} {
		chart := chartAt(repository, "db", "")
		for login, text := range map[Login]string{
			{}:                                  "with --ca-file",
			{CAFile: authority}:                 "db-1.0.0.tgz",
			{Insecure: true}:                    "db-1.0.0.tgz",
			{Insecure: true, CAFile: authority}: "db-1.0.0.tgz",
			{CAFile: authority + ".absent"}:     "cannot be read",
		} {
			wantFrom(t, New(Options{Online: true, Login: login}, []Chart{chart}, nil), chart, text)
		}
	}
}

// The helper wantFrom fails on any message that holds the password.
func TestMessagesQuoteNoServerAndNoCredential(t *testing.T) {
	server, _ := serve(t)
	withUser := strings.Replace(server.URL, "://", "://me:"+password+"@", 1) + "/absent?token=" + password
	configure(t, "repositories.yaml", fmt.Sprintf("repositories: [{name: private, url: %s/%s}]", server.URL, password))
	fetchAll := func(text string) {
		t.Helper()
		for _, repository := range []string{withUser, "@private", server.Registry()} {
			want(t, true, chartAt(repository, "db", ""), text)
			want(t, true, chartAt(repository, "db", "1.0.0"), text)
		}
	}
	for _, answer := range []string{
		"SECRET\r\n\r\n",
		"HTTP/1.1 400 SECRET\r\n\r\n" + `{"errors": [{"code": "SECRET", "message": "SECRET"}]}`,
		"HTTP/1.1 200 OK\r\nContent-Type: SECRET\r\nDocker-Content-Digest: SECRET\r\n\r\nSECRET",
		"HTTP/1.1 200 OK\r\nSECRET\r\n\r\n",
		"HTTP/1.1 302 Found\r\nLocation: SECRET://%SECRET\r\n\r\n",
		"HTTP/1.1 302 Found\r\nLocation: /SECRET\r\n\r\n",
		"HTTP/1.1 401 Unauthorized\r\nWww-Authenticate: Bearer realm=\"SECRET://SECRET\"\r\n\r\n",
	} {
		server.Intercept = func(w http.ResponseWriter, _ *http.Request) bool {
			connection, _, err := http.NewResponseController(w).Hijack()
			if err == nil {
				fmt.Fprint(connection, strings.ReplaceAll(answer, "SECRET", password))
				_ = connection.Close()
			}
			return true
		}
		fetchAll("cannot fetch")
	}
	server.Close()
	fetchAll("refused")
}
