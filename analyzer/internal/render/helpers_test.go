package render_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/load/loadtest"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

type files = loadtest.Files

func renderer(t testing.TB, chart *load.Chart, config render.Config) *render.Renderer {
	t.Helper()
	r, err := render.New(chart, config)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func release(t testing.TB, r *render.Renderer, revision render.Revision) *render.Release {
	t.Helper()
	rendered, err := r.Render(t.Context(), revision)
	if err != nil {
		t.Fatal(err)
	}
	return rendered
}

func install(t *testing.T, content files) *render.Release {
	t.Helper()
	return release(t, renderer(t, loadtest.Open(t, content), render.Config{}), render.Revision{Number: 1})
}

// failure returns the error of either stage.
func failure(t *testing.T, chart *load.Chart, config render.Config) error {
	t.Helper()
	r, err := render.New(chart, config)
	if err == nil {
		_, err = r.Render(t.Context(), render.Revision{})
	}
	return err
}

// printing returns a template of one ConfigMap that holds the value of a pipeline, for printed to read.
func printing(pipeline string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {out: {{ " + pipeline + " | toString | toJson }} }}"
}

func printed(t *testing.T, rendered *render.Release) string {
	t.Helper()
	configMap, ok := rendered.Objects[0].API.(*corev1.ConfigMap)
	if !ok {
		t.Fatalf("got a %T", rendered.Objects[0].API)
	}
	return configMap.Data["out"]
}

func names(objects []*model.Object) string {
	var all []string
	for _, object := range objects {
		all = append(all, object.Namespace+"/"+object.String())
	}
	return strings.Join(all, " ")
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want it to hold %q", got, want)
	}
}
