package render

import (
	"github.com/waitlint/waitlint/analyzer/internal/redact"
	"github.com/waitlint/waitlint/analyzer/model"
)

// AddSecrets teaches a set the credentials in the release's values and objects.
func (r *Release) AddSecrets(secrets *redact.Secrets) {
	secrets.AddPrivate(r.renderer.config.Values.Private)
	secrets.AddValues(r.renderer.values)
	secrets.AddNames(r.renderer.names()...)
	if r.Dump != nil {
		values, _ := Values{Files: []model.ValuesFile{{Data: []byte(r.Dump.values)}}}.merge()
		secrets.AddValues(values)
	}
	secrets.AddObjects(r.Objects)
}

// AddSecrets teaches a set the credentials in the flags, as far as Helm can read those.
func (v Values) AddSecrets(secrets *redact.Secrets) {
	secrets.AddPrivate(v.Private)
	v.Files = nil
	v.SetFile = nil
	values, _ := v.merge()
	secrets.AddValues(values)
}

// secrets holds what is known before anything has rendered.
func (r *Renderer) secrets() *redact.Secrets {
	secrets := redact.New()
	secrets.AddPrivate(r.config.Values.Private)
	secrets.AddValues(r.values)
	secrets.AddNames(r.names()...)
	return secrets
}

func (r *Renderer) names() []string {
	names := []string{r.config.ReleaseName, r.config.Namespace}
	if r.tree != nil {
		names = append(names, r.tree.Root.Name())
	}
	return names
}

// templateTexts returns the text of every template, in which the words of a chart's own messages can be found.
func (r *Renderer) templateTexts() [][]byte {
	texts := make([][]byte, len(r.templates.list))
	for i, t := range r.templates.list {
		texts[i] = t.File.Data
	}
	return texts
}
