package needs

import (
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/waitlint/waitlint/analyzer/internal/catalog"
	"github.com/waitlint/waitlint/analyzer/knowledge"
	"github.com/waitlint/waitlint/analyzer/model"
)

func TestControllersDoWhatTheirExamplesSay(t *testing.T) {
	t.Parallel()
	var controllers []catalog.Controller
	for _, file := range builtInWithExamples(t) {
		controllers = append(controllers, catalog.Of(file).Controllers...)
	}
	for _, c := range controllers {
		t.Run(c.Kind[0]+"."+c.Group[0], func(t *testing.T) {
			t.Parallel()
			if len(c.Source) == 0 || len(c.Examples) == 0 {
				t.Error("the entry lacks a source or an example")
			}
			for _, example := range c.Examples {
				if got := meaning(t, controller{&c, model.Known}, example); !slices.Equal(got, example.Means) {
					t.Errorf("%v\n got: %q\nwant: %q", example.Object, got, example.Means)
				}
			}
		})
	}
}

func TestTheManualsOwnEntry(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../../docs/controllers.md")
	if err != nil {
		t.Fatal(err)
	}
	_, text, _ := strings.Cut(string(page), "```yaml\n")
	text, _, _ = strings.Cut(text, "```")
	file, err := knowledge.Parse("own.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	spec := map[string]any{"adminSecret": "root", "users": []any{map[string]any{"name": "Read_Only"}}}
	example := catalog.ObjectExample{Object: map[string]any{"spec": spec}}
	got := meaning(t, controller{Controller: &catalog.Of(file).Controllers[0]}, example, file)
	want := []string{"needs Secret/root", "owns Service/x-primary", "makes Secret/x-read-only", "finalizer acme.example.com/drop"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, c := range []struct{ old, replacement, want string }{
		{"acme.example.com\n", "acme.example.com/v1\n", "line 3: group"},
		{"{name}-primary", "{{ .Name }}-primary", "line 7: name"},
		{"{kind: Secret, name: \"{spec", "{name: \"{spec", "line 5: "},
	} {
		if _, err := knowledge.Parse("own.yaml", []byte(strings.Replace(text, c.old, c.replacement, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %q", c.replacement, err, c.want)
		}
	}
}

func meaning(t *testing.T, c controller, example catalog.ObjectExample, own ...*knowledge.File) []string {
	t.Helper()
	api := &unstructured.Unstructured{Object: map[string]any{"kind": c.Kind[0]}}
	for key, value := range example.Object {
		if err := unstructured.SetNestedField(api.Object, value, key); err != nil {
			t.Fatal(err)
		}
	}
	api.SetName("x")
	object := &model.Object{Ref: model.Ref{Kind: api.GetKind(), Namespace: "demo", Name: "x"}, Group: c.Group[0], Version: "v1", API: api}
	release, err := Read([]*model.Object{object}, Origin{Namespace: "demo", Knowledge: own})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, need := range release.Plan(object).Needs() {
		line := map[model.WaitKind]string{model.ForObject: "needs ", model.ForReadiness: "needs ready "}[need.Kind()] + need.Target.String()
		if need.Target.Namespace != "demo" {
			line += " in " + need.Target.Namespace
		}
		lines = append(lines, line)
	}
	verbs := map[bool]string{false: "makes ", true: "owns "}
	for _, step := range c.makes(object, false) {
		lines = append(lines, verbs[step.Gives.Owned]+step.Gives.Creates.String())
	}
	for _, step := range c.makes(object, true) {
		lines = append(lines, verbs[step.Gives.Owned]+step.Gives.Creates.String()+" early")
	}
	if need := release.Plan(object).Finalizer; need != nil {
		words := []string{"finalizer", c.Finalizer.Name}
		for _, owner := range need.finalizer().owners {
			words = append(words, "by", owner.Target.String())
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}
