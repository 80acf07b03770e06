package needs

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/waitlint/waitlint/analyzer/knowledge"
	"github.com/waitlint/waitlint/analyzer/model"
)

func TestControllersDoWhatTheirExamplesSay(t *testing.T) {
	t.Parallel()
	for c := range new(Release).controllers {
		t.Run(c.Kind[0]+"."+c.Group[0], func(t *testing.T) {
			t.Parallel()
			if len(c.Source) == 0 || len(c.Examples) == 0 {
				t.Error("the entry lacks a source or an example")
			}
			for _, example := range c.Examples {
				if got := meaning(t, c, example); !slices.Equal(got, example.Means) {
					t.Errorf("%v\n got: %q\nwant: %q", example.Object, got, example.Means)
				}
			}
		})
	}
}

func meaning(t *testing.T, c controller, example knowledge.ObjectExample) []string {
	t.Helper()
	api := &unstructured.Unstructured{Object: map[string]any{"kind": c.Kind[0]}}
	for key, value := range example.Object {
		if err := unstructured.SetNestedField(api.Object, value, key); err != nil {
			t.Fatal(err)
		}
	}
	api.SetName("x")
	object := &model.Object{Ref: model.Ref{Kind: api.GetKind(), Namespace: "demo", Name: "x"}, Group: c.Group[0], Version: "v1", API: api}
	release, err := Read([]*model.Object{object}, Origin{Namespace: "demo"})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, need := range release.Plan(object).Needs() {
		line := map[model.WaitKind]string{model.ForObject: "needs ", model.ForReadiness: "needs ready "}[need.Kind] + need.Target.String()
		if need.Target.Namespace != "demo" {
			line += " in " + need.Target.Namespace
		}
		lines = append(lines, line)
	}
	for _, step := range c.makes(object) {
		lines = append(lines, map[bool]string{false: "makes ", true: "owns "}[step.Gives.Owned]+step.Gives.Creates.String())
	}
	if need := release.Plan(object).Finalizer; need != nil {
		words := []string{"finalizer", c.Finalizer.Name}
		for _, owner := range need.finalizer.owners {
			words = append(words, "by", owner.Target.String())
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}
