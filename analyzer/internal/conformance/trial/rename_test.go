package trial

import "testing"

func TestRenamed(t *testing.T) {
	original := Trial{
		Chart: Files{
			"crds/a.yaml":      "kind: CustomResourceDefinition\nmetadata: {name: widgets.example.test}\nspec: {group: example.test}",
			"templates/b.yaml": "meta.helm.sh/release-name: release-name",
			"templates/a.yaml": "apiVersion: example.test/v1\nspec: {group: other.test}",
		},
		Truth: Truth{"release-name-*/main": {Controls: "widgets.v1.example.test"}},
	}
	renamed, back, err := original.Renamed("release-0001")
	if err != nil {
		t.Fatal(err)
	}
	for got, want := range map[string]string{
		renamed.Chart["templates/a.yaml"]:                   "apiVersion: release-0001.example.test/v1\nspec: {group: other.test}",
		renamed.Truth.Of("release-0001-a", "main").Controls: "widgets.v1.release-0001.example.test",
		back.Replace(renamed.Chart["crds/a.yaml"]):          original.Chart["crds/a.yaml"],
		renamed.Chart["templates/b.yaml"]:                   "meta.helm.sh/release-name: release-0001",
		back.Replace("Job/release-0001-seed"):               "Job/release-name-seed",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
