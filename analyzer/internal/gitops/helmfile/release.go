package helmfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	kubeyaml "sigs.k8s.io/yaml"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/gotmpl"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/values"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
)

// releaseSpec follows ReleaseSpec in pkg/state/state.go. It leaves out the fields from which helmfile makes
// another chart: dependencies, jsonPatches, strategicMergePatches, transformers and forceNamespace.
type releaseSpec struct {
	helmOptions
	Name, Namespace, Version, KubeVersion, Condition       files.Scalar
	Chart, Directory, MissingFileHandler, ValuesPathPrefix string
	Installed                                              *bool
	InstalledTemplate, WaitTemplate, ConditionTemplate     files.Scalar
	Needs, APIVersions                                     []string
	Labels                                                 map[string]files.Scalar
	Values, ValuesTemplate, Secrets                        []files.RawJSON
	Set, SetString, SetTemplate                            []setEntry

	// Hooks are commands on the user's machine.
	Hooks, UnitTests, Description, Env, UpdateStrategy, VerifyTemplate, Adopt, ForceGoGetter files.Irrelevant
	ChartPath, DisableValidationOnInstall, MissingFileHandlerConfig, SuppressDiff            files.Irrelevant
	TrackTimeout, TrackLogs, TrackFailedLogs, TrackKinds, SkipKinds, TrackResources          files.Irrelevant
	KubedogQPS, KubedogBurst, TrackFailOnError                                               files.Irrelevant
}

// release is the work on one release of a helmfile.
type release struct {
	*cluster.Unit
	reader  *reader
	state   *state
	spec    releaseSpec
	written files.Node
	// scope and data are those of its templates, and fields is what they see as .Release.
	scope        scope
	data, fields map[string]any
	layers       values.Layers
}

// addRelease adds a release's unit. One that is not installed stays a gate, since others may still need it.
func (r *reader) addRelease(s *state, fields map[string]any, written files.Node, in inclusion) *release {
	u := r.Add(files.First(written.At("name"), written).Quoted(), in.from)
	u.Declaration = written.Place()
	rel := &release{Unit: u, reader: r, state: s, written: written, scope: scope{dir: s.dir}}
	err := rel.decode(fields)
	rel.identify()
	if err == nil && !rel.isInstalled(in.selectors) {
		return rel
	}
	u.Kind = Kind
	u.Helm = &cluster.Helm{
		Name:        u.Name,
		Namespace:   u.Namespace,
		Values:      values.Values{Home: written.Place(), HomeKeys: []string{"values", files.NewItem}},
		Gaps:        slices.Clone(in.from.Gaps),
		KubeVersion: string(cmp.Or(rel.spec.KubeVersion, s.KubeVersion)),
		APIVersions: rel.spec.APIVersions,
	}
	if len(u.Helm.APIVersions) == 0 {
		u.Helm.APIVersions = s.APIVersions
	}
	rel.spec.Wait = cmp.Or(rel.fillBool(rel.spec.WaitTemplate), rel.spec.Wait)
	configure(u, rel.spec.helmOptions, s.HelmDefaults)
	if err == nil {
		err = cmp.Or(rel.findChart(), rel.readValues())
	}
	u.SetValues(&rel.layers)
	u.Helm.Gaps = append(u.Helm.Gaps, rel.scope.gaps...)
	u.Inputs = append(u.Inputs, rel.scope.inputs...)
	if err != nil {
		u.Broken = files.WithLine(err, u.At).Error()
	}
	return rel
}

func (rel *release) decode(fields map[string]any) error {
	var inheritErr error
	if !rel.state.isBuildOutput() {
		fields, inheritErr = rel.state.inherited(fields, rel.state.defaultTemplates(), nil)
	}
	data := files.MustJSON(fields)
	rel.scope.gaps = files.FieldGaps("the release", data, &rel.spec)
	return cmp.Or(files.Decode(data, &rel.spec, rel.written.Locate), inheritErr)
}

// inheritance is an entry of the field inherit.
type inheritance struct {
	Template string
	Except   []string
}

// defaultTemplates reads defaultInherit, which is a name or a list of names.
func (s *state) defaultTemplates() []string {
	var name string
	if json.Unmarshal(s.DefaultInherit, &name) == nil && name != "" {
		return []string{name}
	}
	var names []string
	_ = json.Unmarshal(s.DefaultInherit, &names) // it may be absent
	return names
}

// inherited follows releaseWithInheritedTemplate in pkg/state/state_exec_tmpl.go. Lists are joined,
// the templates' first. For any other field the last value wins, unless it is empty or false.
func (s *state) inherited(own map[string]any, defaults, heirs []string) (map[string]any, error) {
	var named, entries []inheritance
	_ = json.Unmarshal(files.MustJSON(own["inherit"]), &named) // it may be absent
	for _, name := range defaults {
		if !slices.ContainsFunc(named, func(entry inheritance) bool { return entry.Template == name }) {
			entries = append(entries, inheritance{Template: name})
		}
	}
	merged := map[string]any{}
	for _, entry := range append(entries, named...) {
		template, isDefined := s.Templates[entry.Template]
		switch {
		case !isDefined:
			return own, fmt.Errorf("it inherits the template %q, which the helmfile does not define", entry.Template)
		case slices.Contains(heirs, entry.Template):
			return own, fmt.Errorf("the template %q inherits from itself", entry.Template)
		case len(heirs) >= deepestInheritance:
			return own, fmt.Errorf("its templates inherit from each other more than %d deep", deepestInheritance)
		}
		fields, err := s.inherited(template, nil, append(slices.Clip(heirs), entry.Template))
		if err != nil {
			return own, err
		}
		maps.DeleteFunc(fields, func(key string, _ any) bool { return slices.Contains(entry.Except, key) })
		merged = mergeFields(merged, fields, joinLists)
	}
	merged = mergeFields(merged, own, joinLists)
	delete(merged, "inherit")
	return merged, nil
}

// deepestInheritance bounds the work on templates that each inherit from several others. A deeper release fails.
const deepestInheritance = 8

// identify runs the templates in the fields that name the release, each of which may use those before it.
func (rel *release) identify() {
	s := rel.state
	spec := &rel.spec
	context := s.Environments[rel.reader.environment].KubeContext
	rel.Destination = cmp.Or(s.KubeContext, spec.KubeContext, s.HelmDefaults.KubeContext, context)
	labels := map[string]any{}
	rel.fields = map[string]any{
		"Name":         string(spec.Name),
		"Namespace":    string(spec.Namespace),
		"Chart":        spec.Chart,
		"ChartVersion": string(spec.Version),
		"KubeContext":  rel.Destination,
		"Labels":       labels,
	}
	rel.data = rel.reader.fileData(s.values)
	rel.data["Release"] = rel.fields
	rel.data["Namespace"] = s.Namespace
	rel.data["KubeContext"] = s.KubeContext
	rel.data["Chart"] = s.Chart
	for _, written := range []map[string]files.Scalar{spec.Labels, s.CommonLabels} {
		for key, value := range written {
			labels[key] = string(value)
		}
	}
	rel.Name = rel.fillField("Name", string(spec.Name))
	rel.Namespace = rel.fillField("Namespace", cmp.Or(s.Namespace, string(spec.Namespace)))
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		labels[key] = rel.fill(fmt.Sprint(labels[key]))
	}
	for i, need := range spec.Needs {
		spec.Needs[i] = rel.fill(need)
	}
}

// fill runs one of the release's strings as a template. One that cannot be run stays as it is, and leaves a gap.
func (rel *release) fill(text string) string {
	if rel.state.isBuildOutput() {
		return text
	}
	filled, err := rel.reader.templates.run(&rel.scope, rel.state.dir, text, rel.data)
	if err != nil {
		rel.scope.gaps = lists.AppendNew(rel.scope.gaps, fmt.Sprintf("a template in the release was not run (%v)", err))
		return text
	}
	return filled
}

// fillField is fill for a field of .Release.
func (rel *release) fillField(name, text string) string {
	text = strings.TrimSpace(rel.fill(text))
	rel.fields[name] = text
	return text
}

// fillBool returns nil for a template that is absent, or gives no boolean.
func (rel *release) fillBool(text files.Scalar) *bool {
	var value *bool
	if kubeyaml.Unmarshal([]byte(rel.fill(string(text))), &value) != nil {
		return nil
	}
	return value
}

func (rel *release) isInstalled(selectors []string) bool {
	spec := rel.spec
	isEnabled := rel.fillBool(spec.ConditionTemplate)
	if isEnabled == nil {
		isEnabled = new(rel.meetsCondition())
	}
	isDesired := cmp.Or(rel.fillBool(spec.InstalledTemplate), spec.Installed, new(true))
	return *isDesired && *isEnabled && (len(selectors) == 0 || slices.ContainsFunc(selectors, rel.matches))
}

// meetsCondition follows ConditionEnabled in pkg/state/state.go.
func (rel *release) meetsCondition() bool {
	condition := string(rel.spec.Condition)
	switch strings.ToLower(condition) {
	case "", "true":
		return true
	case "false":
		return false
	}
	parent, _ := get(strings.TrimSuffix(condition, "enabled"), nil, rel.state.values)
	fields, isMap := parent.(map[string]any)
	if !isMap {
		// helmfile stops here, so the value has to come from another environment or from the command line.
		rel.scope.gaps = append(rel.scope.gaps, "its condition "+condition+" is not set in this environment")
		return true
	}
	return fields["enabled"] == true
}

// matches reads a selector, such as "tier=web,name!=cache".
func (rel *release) matches(selector string) bool {
	labels := gotmpl.Flatten(rel.fields["Labels"].(map[string]any))
	labels["name"] = rel.Name
	labels["namespace"] = rel.Namespace
	labels["chart"] = path.Base(rel.spec.Chart)
	for term := range strings.SplitSeq(selector, ",") {
		key, value, _ := strings.Cut(term, "=")
		key, isNegated := strings.CutSuffix(key, "!")
		if (labels[key] == value) == isNegated {
			return false
		}
	}
	return true
}

// findChart gives the release its chart, or says why that is unknown.
func (rel *release) findChart() error {
	r := rel.reader
	chart := rel.fillField("Chart", cmp.Or(rel.state.Chart, rel.spec.Chart, rel.spec.Directory))
	version := rel.fillField("ChartVersion", string(rel.spec.Version))
	dir := path.Join(rel.state.dir, chart)
	if filepath.IsAbs(chart) {
		dir = repo.Relative(r.Root, repo.Real(chart))
	}
	alias, name, _ := strings.Cut(chart, "/")
	switch {
	case rel.Name == "" || chart == "":
		return errors.New("a release needs a name and a chart")
	case strings.Contains(rel.Name+rel.Namespace, "{{") || cluster.HasPlaceholder(chart+" "+version) && !r.Exists(dir):
		rel.Unread = "its name or its chart is a template that needs more than the repository holds; " + buildAdvice
	case strings.HasPrefix(chart, "oci://"):
		repository, name := path.Split(chart)
		repository = strings.TrimSuffix(repository, "/")
		rel.Helm.Chart.Address = cluster.Address{Repository: repository, Name: name, Version: version}
	case files.LooksRemote(chart) && strings.HasPrefix(chart, "http") && strings.HasSuffix(chart, ".tgz"):
		rel.Helm.Chart.Repository = chart
	case files.LooksRemote(chart):
		rel.Unread = fmt.Sprintf("its chart %s is not in this repository", files.WithoutCredentials(chart))
	case files.Below("..", dir):
		rel.Unread = fmt.Sprintf("its chart %s lies outside the repository", chart)
	case r.IsDir(dir) && !r.IsChart(dir):
		rel.Unread = fmt.Sprintf("%s is not a chart, and waitlint does not turn it into one as helmfile does", chart)
	case r.Exists(dir) || strings.HasPrefix(chart, ".") || name == "":
		rel.Helm.Chart.Path = dir
	default:
		rel.Helm.Chart.Address = cluster.Address{Repository: rel.state.repositoryURL(alias), Name: name, Version: version}
	}
	return nil
}

// repositoryURL falls back on the repositories that Helm knows by name.
func (s *state) repositoryURL(alias string) string {
	for _, known := range slices.Backward(s.Repositories) {
		switch {
		case known.Name != alias:
		case known.OCI:
			return "oci://" + strings.TrimPrefix(known.URL, "oci://")
		default:
			return known.URL
		}
	}
	return "@" + alias
}
