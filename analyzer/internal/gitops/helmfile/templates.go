package helmfile

import (
	"errors"
	"fmt"
	"iter"
	"path"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/gotmpl"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
)

// deepestTemplate bounds templates that run each other through tpl and include.
const deepestTemplate = 16

// templates runs templates with the functions of pkg/tmpl/context_funcs.go. Files are read only inside the
// repository. Variables and secret stores are never read, and give a stand-in and a gap. Commands give an error.
type templates struct {
	tree   *files.Tree
	engine *gotmpl.Engine
	// current is the scope of the template that is running, and dir the folder from which it reads files.
	current *scope
	dir     string
	depth   int
	// running holds the definitions that include can name.
	running *template.Template
}

func newTemplates(tree *files.Tree) *templates {
	t := &templates{tree: tree}
	refuse := func(...any) (string, error) { return "", errors.New("it runs a command") }
	t.engine = gotmpl.New(template.FuncMap{
		"readFile":         t.readFile,
		"isFile":           t.isFile,
		"isDir":            func(name string) bool { return tree.IsDir(t.resolve(name)) },
		"readDir":          t.readDir,
		"tpl":              t.tpl,
		"include":          t.include,
		"env":              t.env,
		"requiredEnv":      t.requiredEnv,
		"fetchSecretValue": t.fetchSecretValue,
		"expandSecretRefs": t.expandSecretRefs,
		"exec":             refuse,
		"envExec":          refuse,
		"get":              get,
		"getOrNil":         func(path string, from any) (any, error) { return get(path, nil, from) },
		"sprigGet":         sprig.GenericFuncMap()["get"],
		"setValueAtPath":   setValueAtPath,
		"required":         required,
	})
	return t
}

func (t *templates) resolve(name string) string { return path.Join(t.dir, name) }

func (t *templates) standIn(value, format string, args ...any) string {
	t.current.gaps = lists.AppendNew(t.current.gaps, fmt.Sprintf(format, args...))
	return value
}

func (t *templates) env(name string) string {
	return t.standIn("", "the variable %s is assumed to be unset", name)
}

func (t *templates) requiredEnv(name string) string {
	return t.standIn(cluster.Placeholder, "the variable %s is not known", name)
}

func (t *templates) fetchSecretValue(string) string {
	return t.standIn(cluster.Placeholder, "a value is in a secret store")
}

// expandSecretRefs leaves the references as they are.
func (t *templates) expandSecretRefs(values map[string]any) map[string]any {
	t.standIn("", "a value is in a secret store")
	return values
}

func (t *templates) isFile(name string) bool {
	return t.tree.Exists(t.resolve(name)) && !t.tree.IsDir(t.resolve(name))
}

func (t *templates) readFile(name string) (string, error) {
	if path.IsAbs(name) {
		return "", fmt.Errorf("%s %w", name, files.ErrMissing)
	}
	f := t.tree.File(t.resolve(name))
	t.current.inputs = lists.AppendNew(t.current.inputs, f.Name)
	return string(f.Data), f.Err
}

// readDir returns the paths of a folder's files.
func (t *templates) readDir(name string) ([]string, error) {
	dir := t.resolve(name)
	if path.IsAbs(name) || !t.tree.IsDir(dir) {
		return nil, fmt.Errorf("%s %w", name, files.ErrMissing)
	}
	t.current.inputs = lists.AppendNew(t.current.inputs, dir)
	var paths []string
	t.tree.Walk(dir, func(file string, isDir bool) bool {
		if !isDir {
			paths = append(paths, path.Join(name, path.Base(file)))
		}
		return false
	})
	return paths, nil
}

// tpl runs a text with the definitions of the files _*.tpl in its folder, as in pkg/tmpl/context_tmpl.go.
func (t *templates) tpl(text string, data any) (string, error) {
	var texts []string
	for _, name := range t.tree.Glob(t.resolve("_*.tpl")) {
		helpers, err := t.readFile(path.Base(name))
		if err != nil {
			return "", err
		}
		texts = append(texts, helpers)
	}
	parsed, err := t.engine.Parse(append(texts, text)...)
	if err != nil {
		return "", err
	}
	return t.nest(parsed, data)
}

func (t *templates) include(name string, data any) (string, error) {
	defined := t.running.Lookup(name)
	if defined == nil {
		return "", fmt.Errorf("no template is called %s", name)
	}
	return t.nest(defined, data)
}

func (t *templates) nest(parsed *template.Template, data any) (string, error) {
	if t.depth >= deepestTemplate {
		return "", fmt.Errorf("templates are nested more than %d deep", deepestTemplate)
	}
	outer := t.running
	t.running = parsed
	t.depth++
	defer func() {
		t.running = outer
		t.depth--
	}()
	return gotmpl.Run(parsed, data, true)
}

// get takes PATH [DEFAULT] MAP.
func get(path string, arguments ...any) (any, error) {
	if len(arguments) != 1 && len(arguments) != 2 {
		return nil, errors.New("get takes a path, perhaps a default, and a map")
	}
	value := arguments[len(arguments)-1]
	for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		fields, _ := value.(map[string]any)
		next, exists := fields[key]
		switch {
		case exists:
			value = next
		case len(arguments) == 2:
			return arguments[0], nil
		default:
			return nil, fmt.Errorf("there is no value for %s", path)
		}
	}
	return value, nil
}

// setValueAtPath changes the values in place. The maps on the way must exist.
func setValueAtPath(path string, value any, values map[string]any) (map[string]any, error) {
	keys := strings.Split(path, ".")
	last := len(keys) - 1
	fields := values
	for _, key := range keys[:last] {
		fields, _ = fields[key].(map[string]any)
	}
	if fields == nil {
		return nil, fmt.Errorf("there is no map in which to set %s", path)
	}
	fields[keys[last]] = value
	return values, nil
}

func required(message string, value any) (any, error) {
	if value == nil || value == "" {
		return nil, errors.New(message)
	}
	return value, nil
}

// run runs a text, which reads files from a folder.
func (t *templates) run(in *scope, dir, text string, data any) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	t.current = in
	t.dir = dir
	return t.tpl(text, data)
}

// file returns a file of values as it is, or what it prints if it is a template.
func (t *templates) file(in *scope, f *files.File, data any) (*files.File, error) {
	in.inputs = append(in.inputs, f.Name)
	if f.Err != nil || !strings.HasSuffix(f.Name, templateSuffix) || !f.Contains("{{") {
		return f, f.Err
	}
	text, err := t.run(in, path.Dir(f.Name), string(f.Data), data)
	if err != nil {
		return f, fmt.Errorf("the template %s was not run (%w)", f.Shown, err)
	}
	return f.Printed(text, 1), nil
}

// fileData is what a template outside a release sees.
func (r *reader) fileData(values map[string]any) map[string]any {
	values = gotmpl.Merge(nil, values) // it may be nil, and Sprig can change it
	return map[string]any{
		"Environment": map[string]any{"Name": r.environment, "Values": values, "KubeContext": ""},
		"Values":      values,
		"StateValues": values,
		"Namespace":   "",
	}
}

// parts yields the documents of a helmfile. A template is run part by part, each with the state's values at that time.
func (r *reader) parts(s *state, f *files.File) iter.Seq2[[]files.Node, error] {
	return func(yield func([]files.Node, error) bool) {
		// Before version 1, helmfile took every file for a template.
		isTemplate := f.Contains("{{") && (strings.HasSuffix(f.Name, templateSuffix) || !isPlainYAML(f))
		if !isTemplate {
			yield(f.Documents())
			return
		}
		firstLine := 1
		for part := range strings.SplitSeq(strings.ReplaceAll(string(f.Data), "\r\n", "\n"), "\n---\n") {
			text, err := r.templates.run(&s.scope, s.dir, part, r.fileData(s.values))
			var documents []files.Node
			if err == nil {
				documents, err = f.Printed(text, firstLine).Documents()
			}
			if err != nil {
				err = unreadError{fmt.Errorf("the template %s was not run (%w)", f.Shown, err)}
			}
			if !yield(documents, err) {
				return
			}
			firstLine += strings.Count(part, "\n") + 2
		}
	}
}

// isPlainYAML is false for a file with a template outside quotes, which is no YAML, or has maps for keys.
func isPlainYAML(f *files.File) bool {
	documents, err := f.Documents()
	for _, document := range documents {
		if _, err := document.JSON(); err != nil {
			return false
		}
	}
	return err == nil
}
