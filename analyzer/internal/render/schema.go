package render

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"helm.sh/helm/v3/pkg/chart"

	"github.com/waitlint/waitlint/analyzer/internal/load"
)

// checkSchemas stands in for Helm's validation, which would read URLs and local files.
func (r *Renderer) checkSchemas() error { return r.checkSchema(r.tree.Root, r.values, nil) }

func (r *Renderer) schemasRefuse(values map[string]any) bool {
	return r.checkSchema(r.tree.Root, values, nil) != nil
}

func compiled(loaded *load.Chart, schema []byte) compiledSchema {
	type schemaText string
	return load.Memo(loaded, schemaText(schema), func() compiledSchema { return compileSchema(schema) })
}

func (r *Renderer) checkSchema(c *chart.Chart, values map[string]any, scope []string) error {
	if c.Schema != nil && !r.config.SkipSchemaValidation {
		if err := r.validate(c, values, scope); err != nil {
			return err
		}
	}
	for _, subchart := range c.Dependencies() {
		if own, ok := values[subchart.Name()].(map[string]any); ok {
			if err := r.checkSchema(subchart, own, append(slices.Clip(scope), subchart.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Renderer) validate(c *chart.Chart, values map[string]any, scope []string) error {
	file := r.tree.File(c, "values.schema.json").Path
	compiled := compiled(r.chart, c.Schema)
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](compiled.err); ok {
		r.notice("%s: not applied, because it refers to %.200s and linting reads nothing outside the chart",
			file, outside.URL)
		return nil
	}
	if compiled.err != nil {
		return errors.New(oneLine(fmt.Sprintf("%s: invalid schema: %.600s", file, compiled.err)))
	}
	failure, failed := errors.AsType[*jsonschema.ValidationError](compiled.schema.Validate(values))
	if !failed {
		return nil
	}
	problems := violations(failure, scope)
	slices.Sort(problems)
	text := r.secrets().Prose(strings.Join(slices.Compact(problems), "; "))
	refusal := fmt.Sprintf("%s: the schema refuses these values: %.1000s; change them with -f or --set", file, text)
	return &RefusedError{message: oneLine(refusal)}
}

type compiledSchema struct {
	schema *jsonschema.Schema
	err    error
}

func compileSchema(text []byte) compiledSchema {
	const address = "file:///values.schema.json"
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return compiledSchema{err: err}
	}
	compiler := jsonschema.NewCompiler()
	// A loader without schemes refuses every address. The standard metaschemas are built in.
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(address, document); err != nil {
		return compiledSchema{err: err}
	}
	schema, err := compiler.Compile(address)
	return compiledSchema{schema, err}
}

func violations(failure *jsonschema.ValidationError, scope []string) []string {
	var problems []string
	for _, cause := range failure.Causes {
		problems = append(problems, violations(cause, scope)...)
	}
	if len(problems) > 0 {
		return problems
	}
	var problem string
	switch broken := failure.ErrorKind.(type) {
	case *kind.Pattern: // The library's words for these two quote the value.
		problem = "does not match " + broken.Want
	case *kind.Format:
		problem = "is not a valid " + broken.Want
	default:
		problem = broken.LocalizedString(message.NewPrinter(language.English))
	}
	if key := strings.Join(slices.Concat(scope, failure.InstanceLocation), "."); key != "" {
		problem = key + ": " + problem
	}
	return []string{problem}
}
