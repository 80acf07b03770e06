package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A pull request can change the file, and no worker's limits cover reading it.
const (
	maxFileSize  = 1 << 20
	maxValueSize = 4 << 10
	maxKeys      = 100
)

// Parse reads and checks a .waitlint.yaml.
func Parse(data []byte) (*Config, error) {
	document, err := onlyDocument(data)
	if err != nil {
		return nil, err
	}
	if err := checkSizes(document); err != nil {
		return nil, err
	}
	// The version comes first, since a newer file has keys that are unknown here.
	var header struct {
		Version int `yaml:"version"`
	}
	if document.Kind != yaml.MappingNode {
		return nil, errors.New(`expected a map of settings that starts with "version: 1"`)
	}
	if err := document.Decode(&header); err != nil {
		return nil, firstProblem(err)
	}
	if err := checkVersion(header.Version, version); err != nil {
		return nil, err
	}
	if err := checkShape(document, reflect.TypeFor[Config](), "the file"); err != nil {
		return nil, err
	}
	var config Config
	strict := yaml.NewDecoder(bytes.NewReader(data))
	strict.KnownFields(true)
	if err := strict.Decode(&config); err != nil {
		return nil, firstProblem(err)
	}
	if err := config.validate(); err != nil {
		return nil, err
	}
	return &config, nil
}

func onlyDocument(data []byte) (*yaml.Node, error) {
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("is larger than the limit of %d MiB", maxFileSize>>20)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, checkVersion(0, version)
	} else if err != nil {
		return nil, firstProblem(err)
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return nil, errors.New("holds more than one YAML document")
	}
	return first.Content[0], nil
}

// checkSizes goes before the decoder, which compares each key with every other and words each clash.
func checkSizes(node *yaml.Node) error {
	if len(node.Value) > maxValueSize || node.Kind == yaml.MappingNode && len(node.Content) > 2*maxKeys {
		return fmt.Errorf("line %d: over the limit of %d bytes in a value, or %d keys in a map", node.Line, maxValueSize, maxKeys)
	}
	keys := map[string]bool{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			if keys[child.Value] {
				return fmt.Errorf("line %d: the key %.60q is already defined", child.Line, child.Value)
			}
			keys[child.Value] = true
		}
		if err := checkSizes(child); err != nil {
			return err
		}
	}
	return nil
}

func checkVersion(found, newest int) error {
	switch {
	case found > newest:
		return fmt.Errorf("has version %d, and this waitlint reads only up to version %d; upgrade waitlint", found, newest)
	case found < 1:
		return fmt.Errorf("needs a version; the current one is %d", newest)
	}
	return nil
}

func firstProblem(err error) error {
	if problems, ok := errors.AsType[*yaml.TypeError](err); ok {
		return errors.New(problems.Errors[0])
	}
	return errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
}

// checkShape words the mistakes that the decoder would report in terms of Go's types.
// It follows no alias; the decoder checks those.
func checkShape(node *yaml.Node, target reflect.Type, name string) error {
	if node.Kind == yaml.AliasNode || node.Tag == "!!null" {
		return nil
	}
	if kind, words := shapeOf(target); node.Kind != kind {
		return fmt.Errorf("line %d: %s must be %s", node.Line, name, words)
	}
	switch {
	case target.Kind() == reflect.Struct:
		return checkKeys(node, keysOf(target))
	case node.Kind == yaml.ScalarNode && target.Kind() != reflect.String && node.Decode(reflect.New(target).Interface()) != nil:
		// The version is read already, which leaves only booleans.
		return fmt.Errorf("line %d: %s must be true or false", node.Line, name)
	}
	for _, item := range node.Content {
		if err := checkShape(item, target.Elem(), "each entry of "+name); err != nil {
			return err
		}
	}
	return nil
}

func shapeOf(target reflect.Type) (yaml.Kind, string) {
	switch target.Kind() {
	case reflect.Struct:
		return yaml.MappingNode, "a map with keys from " + Join(slices.Sorted(maps.Keys(keysOf(target))))
	case reflect.Map:
		return yaml.MappingNode, "a map"
	case reflect.Slice:
		return yaml.SequenceNode, "a list"
	default:
		return yaml.ScalarNode, "a single value"
	}
}

func checkKeys(node *yaml.Node, known map[string]reflect.Type) error {
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		if key.Tag == "!!merge" {
			continue
		}
		if err := OneOf("key", key.Value, slices.Sorted(maps.Keys(known))); err != nil {
			return fmt.Errorf("line %d: %w", key.Line, err)
		}
		if err := checkShape(value, known[key.Value], key.Value); err != nil {
			return err
		}
	}
	return nil
}

func keysOf(target reflect.Type) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	for field := range target.Fields() {
		if tag := field.Tag.Get("yaml"); tag == ",inline" {
			maps.Copy(keys, keysOf(field.Type))
		} else {
			keys[tag] = field.Type
		}
	}
	return keys
}
