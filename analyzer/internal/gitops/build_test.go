package gitops

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/kustomize"
)

func TestALargeFolderIsBuiltWhole(t *testing.T) {
	t.Parallel()
	const size = 120
	const release = "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: r%d}}"
	files := map[string]string{"clusters/prod/apps.yaml": `{apiVersion: kustomize.toolkit.fluxcd.io/v1,
  kind: Kustomization,
  metadata: {name: apps}, spec: {path: apps, targetNamespace: store, sourceRef: {kind: GitRepository, name: fleet}}}`}
	for i := range size {
		files[fmt.Sprintf("apps/r%d.yaml", i)] = fmt.Sprintf(release, i)
	}
	found := 0
	reading := NewReader(Input{Repository: repositoryOf(t, files), Paths: []string{"."}}).Read(t.Context())
	for _, u := range reading.Clusters[0].Units {
		if u.Helm != nil && u.Helm.Namespace == "store" {
			found++
		}
	}
	if found != size {
		t.Errorf("found %d releases in the target namespace, want %d", found, size)
	}
}

func TestManyObjectsArePostRenderedAsAWhole(t *testing.T) {
	t.Parallel()
	documents := []string{"{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"}
	for i := range 120 {
		documents = append(documents, fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: p%d},
  spec: {containers: [{name: a, image: app, envFrom: [{configMapRef: {name: settings}}]}]}}`, i))
	}
	ofSettings := &types.Selector{ResId: resid.ResId{Name: "settings"}}
	for name, test := range map[string]struct {
		top  types.Kustomization
		want string
	}{
		"an image": {types.Kustomization{Images: []types.Image{{Name: "app", NewTag: "2"}}}, `"app:2"`},
		"a patch without a target": {types.Kustomization{Patches: []types.Patch{
			{Patch: "{apiVersion: v1, kind: Pod, metadata: {name: p119, labels: {a: patched}}}"},
		}}, `"patched"`},
		"a new name": {types.Kustomization{Patches: []types.Patch{
			{Target: ofSettings, Patch: "- {op: replace, path: /metadata/name, value: renamed}"},
		}}, `"renamed"`},
		"a name that is taken": {types.Kustomization{Patches: []types.Patch{
			{Target: &types.Selector{ResId: resid.ResId{Name: "p1"}}, Patch: "- {op: replace, path: /metadata/name, value: p2}"},
		}}, "already registered id"},
		"a patch that does not parse": {types.Kustomization{Patches: []types.Patch{
			{Target: ofSettings, Patch: "[{op: add}]"},
		}}, "unable to parse"},
	} {
		helm := Helm{PostRenderers: []kustomize.PostRenderer{{Recipe: kustomize.NewRecipe(nil, test.top)}}}
		changed, err := helm.PostRender(repositoryOf(t, nil))(documents)
		got := fmt.Sprint(err)
		if err == nil {
			got = changed[len(documents)-1]
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%s: got %s, want %s in it", name, got, test.want)
		}
	}
}
