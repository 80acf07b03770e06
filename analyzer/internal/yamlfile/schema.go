package yamlfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/waitlint/waitlint/analyzer/internal/spelling"
)

const schemaURL = "mem:///schema.json"

// validate returns the mistake that comes first in the file.
func validate(document *yaml.Node, format Format) error {
	compiler := jsonschema.NewCompiler()
	resource, err := format.resource()
	if err == nil {
		err = compiler.AddResource(schemaURL, resource)
	}
	if err != nil {
		return err
	}
	schema, err := compiler.Compile(schemaURL)
	if err != nil {
		return err
	}
	var instance any
	if err := document.Decode(&instance); err != nil {
		return firstProblem(err)
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(withoutBlanks(instance)))
	if !ok {
		return nil
	}
	var mistakes []mistake
	for _, cause := range rootCauses(invalid) {
		if !decodesAnyway(document, cause) {
			mistakes = append(mistakes, explain(document, cause, compiler))
		}
	}
	if len(mistakes) == 0 {
		return nil
	}
	first := slices.MinFunc(mistakes, func(a, b mistake) int {
		if a.vague != b.vague {
			return map[bool]int{true: 1, false: -1}[a.vague]
		}
		return a.line - b.line
	})
	return fmt.Errorf("line %d: %s", first.line, first.text)
}

// resource decodes the schema, and puts the choices in.
func (f Format) resource() (any, error) {
	resource, err := jsonschema.UnmarshalJSON(bytes.NewReader(f.Schema))
	if err != nil {
		return nil, err
	}
	root, _ := resource.(map[string]any)
	definitions, _ := root["$defs"].(map[string]any)
	for name, choices := range f.Choices {
		definition, ok := definitions[name].(map[string]any)
		if !ok {
			return nil, fmt.Errorf("the schema does not define %s", name)
		}
		enum := make([]any, len(choices))
		for i, choice := range choices {
			enum[i] = choice
		}
		definition["enum"] = enum
	}
	return resource, nil
}

// withoutBlanks drops the keys that have no value, as the decoder takes them for absent.
func withoutBlanks(value any) any {
	switch value := value.(type) {
	case time.Time:
		return value.String()
	case []any:
		for i, item := range value {
			value[i] = withoutBlanks(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = withoutBlanks(item)
			if item == nil || item == "" {
				delete(value, key)
			}
		}
	}
	return value
}

// decodesAnyway allows for YAML's unquoted words: 1.30 may be text, and yes a boolean. An empty entry of a list is passed over.
func decodesAnyway(document *yaml.Node, cause *jsonschema.ValidationError) bool {
	mismatch, ok := cause.ErrorKind.(*kind.Type)
	switch {
	case !ok || mismatch.Got == "object" || mismatch.Got == "array":
		return false
	case mismatch.Got == "null" || slices.Contains(mismatch.Want, "string"):
		return true
	}
	// The decoder judges a value that comes through an alias.
	node, _ := find(document, cause.InstanceLocation)
	return slices.Contains(mismatch.Want, "boolean") && (node.Kind != yaml.ScalarNode || node.Decode(new(bool)) == nil)
}

type mistake struct {
	line int
	text string
	// vague is true of a key that is missing, which may only be misspelt.
	vague bool
}

func rootCauses(err *jsonschema.ValidationError) []*jsonschema.ValidationError {
	if _, choice := err.ErrorKind.(*kind.AnyOf); choice || len(err.Causes) == 0 {
		return []*jsonschema.ValidationError{err}
	}
	var causes []*jsonschema.ValidationError
	for _, cause := range err.Causes {
		causes = append(causes, rootCauses(cause)...)
	}
	return causes
}

func explain(document *yaml.Node, cause *jsonschema.ValidationError, compiler *jsonschema.Compiler) mistake {
	node, name := find(document, cause.InstanceLocation)
	found := mistake{line: node.Line, text: name + ": " + cause.ErrorKind.LocalizedString(message.NewPrinter(language.English))}
	schema, err := compiler.Compile(cause.SchemaURL)
	if err != nil {
		return found
	}
	switch problem := cause.ErrorKind.(type) {
	case *kind.AdditionalProperties:
		key := slices.Min(problem.Properties)
		if i := keyIndex(node, key); i >= 0 {
			found.line = node.Content[i].Line
		}
		found.text = spelling.Unknown("key", key, slices.Sorted(maps.Keys(schema.Properties)))
	case *kind.Enum:
		choices := make([]string, len(problem.Want))
		for i, choice := range problem.Want {
			choices[i] = fmt.Sprint(choice)
		}
		found.text = name + ": " + spelling.Unknown(cmp.Or(schema.Title, "value"), fmt.Sprint(problem.Got), choices)
	case *kind.MinProperties:
		found.text = fmt.Sprintf("%s must be %s", name, schema.Description)
		found.vague = true
	case *kind.MinItems:
		found.text = name + " must not be an empty list"
	case *kind.Required:
		found.text = fmt.Sprintf("%s needs the key %q", name, problem.Missing[0])
		found.vague = true
	case *kind.AnyOf:
		found.text = fmt.Sprintf("%s must be %s", name, schema.Description)
		found.vague = true
	case *kind.Pattern:
		found.text = fmt.Sprintf("%s has %.60q, and must be %s", name, problem.Got, schema.Description)
	case *kind.Type:
		words := strings.NewReplacer("object", "a map", "array", "a list", "string", "text",
			"boolean", "true or false", "integer", "a whole number")
		found.text = fmt.Sprintf("%s must be %s", name, words.Replace(strings.Join(problem.Want, " or ")))
	}
	return found
}

// find follows a path as far as the file spells it out, and says what stands there.
func find(node *yaml.Node, path []string) (*yaml.Node, string) {
	name := "the file"
	for _, step := range path {
		if i, err := strconv.Atoi(step); err == nil && node.Kind == yaml.SequenceNode {
			node = node.Content[i]
			name = "an entry of " + name
		} else if i := keyIndex(node, step); i >= 0 {
			node = node.Content[i+1]
			name = step
		} else {
			break
		}
	}
	return node, name
}

func keyIndex(node *yaml.Node, key string) int {
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return i
		}
	}
	return -1
}
