package fetch

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/waitlint/waitlint/analyzer/testdata/fetchtest"
)

// serve gives a test Helm folders of its own, and a server with versions of the chart "db".
func serve(t *testing.T, versions ...string) (server *fetchtest.Server, lastDigest string) {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HELM_CACHE_HOME", "HELM_CONFIG_HOME", "DOCKER_CONFIG"} {
		t.Setenv(name, home)
	}
	t.Setenv("HELM_REPOSITORY_CONFIG", "")
	t.Setenv("HELM_REGISTRY_CONFIG", "")
	server = fetchtest.Start()
	t.Cleanup(server.Close)
	for _, version := range versions {
		metadata := &chart.Metadata{APIVersion: "v2", Name: "db", Version: version}
		file, err := chartutil.Save(&chart.Chart{Metadata: metadata}, home)
		must(t, err)
		data, err := os.ReadFile(file)
		must(t, err)
		lastDigest, err = server.Publish(data)
		must(t, err)
	}
	return server, lastDigest
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func configure(t *testing.T, name, content string) {
	t.Helper()
	file := filepath.Join(os.Getenv("HELM_CONFIG_HOME"), name)
	must(t, os.MkdirAll(filepath.Dir(file), 0o700))
	must(t, os.WriteFile(file, []byte(content), 0o600))
}

const password = "hunter2"

// storeLogin does what `helm repo add private` and `helm registry login` would.
func storeLogin(t *testing.T, server *fetchtest.Server) {
	t.Helper()
	configure(t, "repositories.yaml",
		fmt.Sprintf("repositories: [{name: private, username: me, password: %s, url: %s/}]", password, server.URL))
	configure(t, "registry/config.json", fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`,
		server.Listener.Addr(), base64.StdEncoding.EncodeToString([]byte("me:"+password))))
}

// want fetches a chart, and looks for a text in the archive's name or in the error.
func want(t *testing.T, online bool, wanted Chart, text string) string {
	t.Helper()
	return wantFrom(t, New(Options{Online: online}, nil, nil), wanted, text)
}

func wantFrom(t *testing.T, fetcher *Fetcher, wanted Chart, text string) string {
	t.Helper()
	archive, err := fetcher.Get(t.Context(), wanted)
	got := fmt.Sprint(filepath.Base(archive), " ", err)
	if !strings.Contains(got, text) || strings.Contains(got, password) {
		t.Errorf("%s: got %q, want %q", wanted, got, text)
	}
	return archive
}

func TestVersions(t *testing.T) {
	server, digest := serve(t, "1.9.0", "1.10.0", "2.0.0+build", "3.0.0-rc.1")
	for _, repository := range []string{server.URL, server.URL + "/", server.Registry()} {
		for version, text := range map[string]string{
			"1.9.0": "db-1.9.0.tgz", "1.x": "db-1.10.0.tgz", "": "db-2.0.0+build.tgz", "3.0.0-rc.1": "db-3.0.0-rc.1.tgz",
			"^4": "its newest is 3.0.0-rc.1", "1.0.0": "no such",
		} {
			want(t, true, chartAt(repository, "db", version), text)
		}
		want(t, true, chartAt(repository, "../absent", ""), "cannot fetch")
		want(t, true, chartAt(repository, "absent", ""), "has no")
	}
	for address, text := range map[string]string{
		server.URL + "/db-1.9.0.tgz": "db-1.9.0.tgz <nil>", server.URL + "/index.yaml": "not a chart archive",
		server.Registry() + "/db:1.9.0": "db-1.9.0.tgz", server.Registry() + "/db": "db-2.0.0+build.tgz",
		server.Registry() + "/db@" + digest: "db-sha256-",
	} {
		addressed, _ := At(address)
		want(t, true, addressed, text)
	}
}

func TestTagsAsFluxPicksThem(t *testing.T) {
	server, _ := serve(t, "1.2.5", "v1.3.0", "1.4.0-rc.1", "1.4.0-beta.2", "2.0.0")
	for _, c := range []struct{ constraint, pattern, want string }{
		{"1.x", ".", "db-v1.3.0.tgz"},
		{"<2.0.0-0", "beta", "db-1.4.0-beta.2.tgz"},
		{"3.x", ".", "no such version"},
		{"1.x", "(", "not a valid regular expression"},
	} {
		want(t, true, Chart{Repository: server.Registry(), Name: "db", Version: c.constraint, TagPattern: c.pattern}, c.want)
	}
}

func TestTags(t *testing.T) {
	server, _ := serve(t, "1.2", "1.2.5", "1.3.1")
	server.Intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		r.URL.Path = strings.Replace(r.URL.Path, "/stable", "/1.2.5", 1)
		return false
	}
	for version, text := range map[string]string{
		"1.2": "db-1.2.tgz", "1.3": "db-1.3.1.tgz", "1.2.x": "db-1.2.5.tgz", "stable": "db-stable.tgz", "gone": "no such",
	} {
		want(t, true, chartAt(server.Registry(), "db", version), text)
	}
	want(t, false, chartAt(server.Registry(), "db", "stable"), "db-stable.tgz")
}

func TestDevelIsForNamedCharts(t *testing.T) {
	server, _ := serve(t, "1.0.0", "2.0.0-rc.1")
	named := chartAt(server.URL, "db", "")
	fetcher := New(Options{Online: true, Devel: true}, []Chart{named}, nil)
	wantFrom(t, fetcher, named, "db-2.0.0-rc.1.tgz")
	wantFrom(t, fetcher, chartAt(server.Registry(), "db", ""), "db-1.0.0.tgz")
}

func TestAJSONIndex(t *testing.T) {
	server, _ := serve(t, "1.0.0")
	server.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/index.yaml" {
			return false
		}
		fmt.Fprint(w, `{"apiVersion": "v1", "entries": {"db": [`+
			`{"version": "1.0.0", "description": "\ud83d\ude80", "urls": [".\/db-1.0.0.tgz"]}]}}`)
		return true
	}
	want(t, true, chartAt(server.URL, "db", ""), "db-1.0.0.tgz")
}

func TestCache(t *testing.T) {
	server, _ := serve(t, "1.0.0")
	server.Requests.Store(0)
	exact := chartAt(server.URL, "db", "1.0.0")
	if _, err := new(Fetcher).Get(t.Context(), exact); !errors.Is(err, ErrNotCached) || server.Requests.Load() > 0 {
		t.Fatalf("offline: got %v after %d requests", err, server.Requests.Load())
	}
	archive := want(t, true, exact, "db-1.0.0.tgz")
	server.Requests.Store(0)
	want(t, true, exact, "db-1.0.0.tgz")
	want(t, false, chartAt(server.URL, "db", "1.x"), "db-1.0.0.tgz")
	want(t, false, chartAt(server.Registry(), "db", "1.0.0"), "not in the cache")
	if n := server.Requests.Load(); n > 0 {
		t.Errorf("%d requests for a cached chart", n)
	}
	must(t, os.WriteFile(archive, []byte("damaged"), 0o600))
	want(t, false, exact, "not in the cache")
	want(t, true, exact, "db-1.0.0.tgz")
	want(t, false, exact, "db-1.0.0.tgz")
}

func TestHelmsCredentials(t *testing.T) {
	server, _ := serve(t, "1.0.0")
	server.RequirePassword(password)
	want(t, true, chartAt(server.URL, "db", ""), "helm repo add")
	want(t, true, chartAt(server.Registry(), "db", ""), "helm registry login")
	storeLogin(t, server)
	for _, repository := range []string{server.URL, "@private", "alias:private", server.Registry()} {
		want(t, true, chartAt(repository, "db", ""), "db-1.0.0.tgz")
	}
	want(t, true, Chart{Repository: server.URL + "/db-1.0.0.tgz"}, "<nil>")
	want(t, true, chartAt("@other", "db", ""), "helm repo add")
}

func TestIndexLeadsElsewhere(t *testing.T) {
	other, _ := serve(t, "1.0.0", "2.0.0")
	other.Intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") != "" {
			t.Error("the credentials went to another server")
		}
		return false
	}
	server, _ := serve(t)
	server.Intercept = func(w http.ResponseWriter, _ *http.Request) bool {
		fmt.Fprintf(w, "apiVersion: v1\nentries:\n  db:\n  - {version: 1.0.0, urls: [%q]}\n  - {version: 2.0.0, urls: [%q]}",
			other.URL+"/db-1.0.0.tgz", other.Registry()+"/db:2.0.0")
		return true
	}
	storeLogin(t, server)
	want(t, true, chartAt(server.URL, "db", "1.0.0"), "db-1.0.0.tgz")
	want(t, true, chartAt(server.URL, "db", "2.0.0"), "db-2.0.0.tgz")
}

func TestBadAnswers(t *testing.T) {
	server, _ := serve(t, "1.0.0")
	answer := func(path string, respond func(http.ResponseWriter)) {
		server.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
			if strings.Contains(r.URL.Path, path) {
				respond(w)
			}
			return strings.Contains(r.URL.Path, path)
		}
	}
	classic := chartAt(server.URL, "db", "1.0.0")
	oci := chartAt(server.Registry(), "db", "1.0.0")
	other := func(w http.ResponseWriter) { fmt.Fprint(w, "\x1f\x8b other bytes") }
	answer(".tgz", other)
	want(t, true, classic, "does not match the digest")
	answer("/blobs/", other)
	want(t, true, oci, "not a chart repository or registry")
	answer("index", other)
	want(t, true, classic, "not the index")
	answer("/", func(w http.ResponseWriter) { _, _ = w.Write(make([]byte, maxBytes+1)) })
	want(t, true, classic, "larger than the limit")
	answer("/blobs/", func(w http.ResponseWriter) { w.WriteHeader(http.StatusGone) })
	want(t, true, oci, "answers 410 Gone")
	want(t, false, classic, "not in the cache")

	ctx, cancel := context.WithCancel(t.Context())
	answer("/", func(http.ResponseWriter) { cancel() })
	if _, err := New(Options{Online: true}, nil, nil).Get(ctx, oci); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after the context ended", err)
	}
}

func chartAt(repository, name, version string) Chart {
	return Chart{Repository: repository, Name: name, Version: version}
}
