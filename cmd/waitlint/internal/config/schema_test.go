package config

import (
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/model"
)

const manual = "../../../../docs/"

func compileSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(manual + "waitlint.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestSchemaHasTheSameKeys(t *testing.T) {
	sameKeys(t, compileSchema(t), reflect.TypeFor[Config]())
}

func sameKeys(t *testing.T, schema *jsonschema.Schema, target reflect.Type) {
	t.Helper()
	keys := keysOf(target)
	if got, want := slices.Sorted(maps.Keys(schema.Properties)), slices.Sorted(maps.Keys(keys)); !slices.Equal(got, want) {
		t.Fatalf("%s: the schema has %v, want %v", target, got, want)
	}
	for key, field := range keys {
		if field.Kind() == reflect.Slice && field.Elem().Kind() == reflect.Struct {
			sameKeys(t, schema.Properties[key].Items2020, field.Elem())
		}
	}
}

func TestSchemaHasTheSameChoices(t *testing.T) {
	keys := compileSchema(t).Properties
	for schema, want := range map[*jsonschema.Schema][]string{
		keys["deployers"].Ref.Items2020:      analyzer.Deployers(),
		keys["actions"].Ref.Items2020:        Names(model.Actions()),
		keys["failOn"].Ref:                   Names(Thresholds()),
		keys["severities"].PropertyNames.Ref: RuleNames(),
	} {
		lacks := func(name string) bool { return schema.Validate(name) != nil }
		if len(schema.Enum.Values) != len(want) || slices.ContainsFunc(want, lacks) {
			t.Errorf("%s has %v, want %v", schema.Location, schema.Enum.Values, want)
		}
	}
}

func TestManualsExamplesAreValid(t *testing.T) {
	page, err := os.ReadFile(manual + "configuration.md")
	examples := regexp.MustCompile("(?s)```yaml\r?\n(version: .*?)```").FindAllSubmatch(page, -1)
	if err != nil || len(examples) == 0 {
		t.Fatalf("found no example: %v", err)
	}
	for _, example := range examples {
		mustParse(t, string(example[1]))
	}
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
