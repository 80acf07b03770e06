package generate

import (
	_ "embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/waitlint/waitlint/analyzer/internal/conformance/trial"
)

//go:embed manifest.tmpl
var manifest string

func render(objects []*object) (trial.Files, error) {
	page := template.New("manifest").Delims("[[", "]]")
	page.Funcs(template.FuncMap{
		"join":  strings.Join,
		"lower": func(kind string) string { return strings.ToLower(kind[:1]) + kind[1:] },
		"name":  func(o *object) string { return o.NameAt("{{ .Release.Revision }}") },
		"indented": func(spaces int, name string, o *object) (string, error) {
			var text strings.Builder
			err := page.ExecuteTemplate(&text, name, o)
			return strings.ReplaceAll(text.String(), "\n", "\n"+strings.Repeat(" ", spaces)), err
		},
	})
	if _, err := page.Parse(manifest); err != nil {
		return nil, err
	}
	files := trial.Files{"Chart.yaml": "apiVersion: v2\nname: grove\nversion: 1.0.0\nappVersion: 1.0.0\n"}
	for _, o := range objects {
		var text strings.Builder
		if err := page.Execute(&text, o); err != nil {
			return nil, err
		}
		folder := "templates/"
		if o.InCRDs {
			folder = "crds/"
		}
		files[folder+o.Name+".yaml"] = strings.TrimSpace(text.String()) + "\n"
	}
	return files, nil
}

// truth says what each container does. The stand-in reads plain references
// from the pod, as a kubelet does.
func truth(objects []*object) trial.Truth {
	truth := trial.Truth{}
	for _, o := range objects {
		for i, wait := range o.Waits() {
			truth[fmt.Sprintf("%s*/wait-%d", o.Name, i)] = trial.Behaviour{Needs: wait.conditions()}
		}
		if o.Controls != nil {
			truth[o.Name+"*/main"] = trial.Behaviour{Controls: o.Controls.Resource()}
		}
		if o.Deletes != nil {
			truth[o.Name+"*/main"] = trial.Behaviour{
				Needs: []trial.Need{{May: "list " + o.Deletes.Plural + "." + o.Deletes.Group}}, Deletes: []string{o.Deletes.Resource()},
			}
		}
	}
	return truth
}

func (n need) conditions() []trial.Need {
	name := n.On.NameAt("{revision}")
	switch n.Idiom {
	case k8sWaitFor:
		return []trial.Need{{Job: name}, {May: "get jobs.batch"}}
	case kubectlWait:
		return []trial.Need{{Job: name}, {May: "get jobs.batch"}, {May: "list jobs.batch"}}
	case nslookup:
		return []trial.Need{{Resolve: name}}
	default:
		return []trial.Need{{Connect: name}}
	}
}
