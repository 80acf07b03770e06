package argocd

import (
	"cmp"
	"maps"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
)

// metadataParameter matches a template's use of a cluster's label or annotation, in the JSON of an ApplicationSet.
// The key follows a dot, or stands in quotes as an argument of index.
var metadataParameter = regexp.MustCompile(`metadata\.(labels|annotations)(?:\.|\s+\\")([\w./-]+)`)

// nameInValueFiles matches a template that picks values files by the cluster's name.
var nameInValueFiles = regexp.MustCompile(`"valueFiles":\[[^\]]*\{\{[ .-]*name`)

type clustersGenerator struct {
	Selector metav1.LabelSelector
	Values   map[string]files.Scalar
	FlatList bool
	Template files.RawJSON
}

// registered is a cluster that Argo CD knows.
type registered struct {
	name, server, project string
	// metadata holds its labels and its annotations, under those keys.
	metadata map[string]map[string]string
	// secret is nil for a cluster that no file registers.
	secret *files.Object
}

// clusters follows applicationset/generators/cluster.go. The Secrets that register clusters are rarely in the
// repository. Without one, a made-up cluster stands for all, since mostly only the name and the server vary.
func (s *applicationSet) clusters(g *clustersGenerator) ([]parameters, error) {
	var sets []parameters
	for _, c := range s.selectClusters(&g.Selector) {
		sets = append(sets, s.clusterParameters(c))
	}
	if err := s.addValues(sets, g.Values); err != nil || !g.FlatList {
		return sets, err
	}
	var all []any
	var flat parameters
	for _, set := range sets {
		all = append(all, set.values)
		flat = flat.over(set)
	}
	flat.values = map[string]any{"clusters": all}
	return []parameters{flat}, nil
}

func (s *applicationSet) selectClusters(selector *metav1.LabelSelector) []registered {
	var found []registered
	hasOwn := false
	for _, secret := range s.survey.clusters {
		c := registeredBy(secret)
		if selects(selector, c.metadata["labels"]) {
			found = append(found, c)
			hasOwn = hasOwn || c.server == ownServer
		}
	}
	selectsAll := len(selector.MatchLabels) == 0 && len(selector.MatchExpressions) == 0
	switch {
	case selectsAll && !hasOwn:
		return append(found, registered{name: "in-cluster", server: ownServer})
	case len(found) == 0:
		return []registered{madeUpCluster(selector)}
	}
	return found
}

func registeredBy(secret *files.Object) registered {
	var data map[string]string
	if !secret.IsEncrypted() {
		data, _ = secret.Data() // without data, it goes by the Secret's name
	}
	return registered{
		name:    cmp.Or(data["name"], secret.Ref().Name),
		server:  cmp.Or(data["server"], secret.Ref().Name),
		project: data["project"],
		metadata: map[string]map[string]string{
			"labels":      stringsOf(secret.Metadata.Labels),
			"annotations": stringsOf(secret.Metadata.Annotations),
		},
		secret: secret,
	}
}

// madeUpCluster has the labels that a selector asks for. Its server is named after
// the selector, so that the sets which select alike share a cluster and no others do.
func madeUpCluster(selector *metav1.LabelSelector) registered {
	labels := map[string]string{}
	maps.Copy(labels, selector.MatchLabels)
	for _, requirement := range selector.MatchExpressions {
		if requirement.Operator == metav1.LabelSelectorOpIn && len(requirement.Values) > 0 {
			labels[requirement.Key] = requirement.Values[0]
		}
	}
	return registered{
		name:     cluster.Placeholder,
		server:   "a cluster with " + metav1.FormatLabelSelector(selector),
		metadata: map[string]map[string]string{"labels": labels},
	}
}

func (s *applicationSet) clusterParameters(c registered) parameters {
	metadata := map[string]map[string]any{"labels": {}, "annotations": {}}
	for field, entries := range c.metadata {
		for key, value := range entries {
			metadata[field][key] = value
		}
	}
	var set parameters
	if c.secret != nil {
		set.inputs = c.secret.Inputs
	} else {
		set.gaps = s.guessMetadata(metadata, c.name == cluster.Placeholder)
	}
	set.values = map[string]any{
		"name":           c.name,
		"nameNormalized": normalize(c.name),
		"server":         c.server,
		"project":        c.project,
		"metadata":       map[string]any{"labels": metadata["labels"], "annotations": metadata["annotations"]},
	}
	return set
}

// guessMetadata fills in the labels and annotations that the set uses. It returns a gap if a release
// may depend on a guess.
func (s *applicationSet) guessMetadata(metadata map[string]map[string]any, nameIsGuessed bool) []string {
	var guessed []string
	for _, match := range metadataParameter.FindAllStringSubmatch(string(s.object.JSON), -1) {
		entries := metadata[match[1]]
		if key := match[2]; entries[key] == nil {
			entries[key] = cluster.Placeholder
			guessed = lists.AppendNew(guessed, key)
		}
	}
	if nameIsGuessed && nameInValueFiles.Match(s.spec.Template) {
		guessed = append(guessed, "name")
	}
	if len(guessed) == 0 {
		return nil
	}
	return []string{"the repository has no Secret for its cluster, so these are not known: " + strings.Join(guessed, ", ")}
}
