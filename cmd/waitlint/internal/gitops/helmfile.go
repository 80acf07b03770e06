package gitops

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	kubeyaml "sigs.k8s.io/yaml"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/repo"
)

const buildAdvice = "waitlint never runs helmfile, so check its output: helmfile build --embed-values | waitlint releases -"

func isHelmfile(name string) bool {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return stem == "helmfile" || path.Base(path.Dir(name)) == "helmfile.d"
}

// namedHelmfile reports whether a file that the user names is one, whatever it is called.
func (r *Reader) namedHelmfile(name string) bool {
	data := r.file(name).data
	return r.signs.releases.Match(data) || bytes.Contains(data, []byte("helmfiles:"))
}

// helmfileState is a helmfile with its bases and its documents merged.
type helmfileState struct {
	// Filepath is set in the output of helmfile build.
	Filepath     string
	Namespace    string
	KubeContext  string
	KubeVersion  scalar
	APIVersions  []string
	HelmDefaults helmfileWaits
	Repositories []struct {
		Name, URL string
		OCI       bool
	}
	Environments map[string]struct {
		Values      []rawJSON
		KubeContext string
	}
	Values    []rawJSON
	Templates map[string]map[string]json.RawMessage
	Helmfiles []rawJSON
	Releases  []map[string]json.RawMessage

	dir string
	// written holds the YAML of each top-level field, and values the default environment's.
	written map[string]node
	values  map[string]any
	inputs  []string
}

type helmfileWaits struct {
	Wait, WaitForJobs, Atomic, RollbackOnFailure *bool
	KubeContext                                  string
}

type helmfileRelease struct {
	helmfileWaits
	Name, Namespace, Version, KubeVersion scalar
	Chart, Condition, MissingFileHandler  string
	Installed                             *bool
	InstalledTemplate                     string
	Needs, APIVersions                    []string
	Values, ValuesTemplate, Secrets       []rawJSON
	Set, SetString, SetTemplate           []struct {
		Name, File string
		Value      scalar
		Values     []scalar
	}
	PostRenderer                                     string
	JSONPatches, StrategicMergePatches, Transformers []rawJSON
}

// readHelmfile adds a file's releases after a gate, which may be nil, and returns the gate behind them.
func (c *cluster) readHelmfile(name string, from lineage, after *Unit) *Unit {
	f := c.file(name)
	if c.reached[name] {
		return after
	}
	c.reached[name] = true
	from.trail = append(slices.Clip(from.trail), name)
	at := model.Location{File: f.spelt, Line: 1}
	states, err := c.helmfileStates(f)
	if templated := strings.HasSuffix(name, ".gotmpl") || errors.Is(err, errTemplate) || err != nil && bytes.Contains(f.data, []byte("{{")); templated {
		u := c.add(&Unit{Release: model.Release{At: at}, HidesReleases: true}, &object{inputs: []string{name}}, from)
		c.pass(u, "it is a template; %s", buildAdvice)
		return after
	} else if err != nil {
		c.fail(placed(err, at), from)
		return after
	}
	for _, state := range states {
		for i, entry := range state.Helmfiles {
			after = c.subHelmfiles(state, entry, state.written["helmfiles"].at(strconv.Itoa(i)), from, after)
		}
		after = c.gate(after, c.helmfileReleases(state, from, after))
	}
	return after
}

const errTemplate = constantError("is a template")

func (c *cluster) subHelmfiles(state *helmfileState, entry rawJSON, written node, from lineage, after *Unit) *Unit {
	var sub struct {
		Path   string
		Values []rawJSON
	}
	if json.Unmarshal(entry, &sub.Path) != nil && json.Unmarshal(entry, &sub) != nil || state.Filepath != "" {
		return after // the output of helmfile build holds them as further documents
	}
	if looksRemote(sub.Path) {
		c.pass(c.add(&Unit{Release: model.Release{At: written.location()}, HidesReleases: true}, nil, from), "%s was not fetched; %s", withoutCredentials(sub.Path), buildAdvice)
		return after
	}
	from.stateValues = c.stateValues(state, sub.Values, nil)
	for _, name := range c.glob(path.Join(state.dir, sub.Path)) {
		if !c.exists(name) {
			c.fail(faultAt(written.location(), "%s %v", sub.Path, errMissing), from)
			continue
		}
		after = c.readHelmfile(name, from, after)
	}
	return after
}

// helmfileStates returns one state, or for the output of helmfile build one for each document.
func (c *cluster) helmfileStates(f *file) ([]*helmfileState, error) {
	documents, err := f.parse()
	groups := [][]node{documents}
	if first(documents...).at("filepath").present() {
		groups = nil
		for _, document := range documents {
			document.shared = true // it is no file to edit
			groups = append(groups, []node{document})
		}
	}
	var states []*helmfileState
	for _, group := range groups {
		state := &helmfileState{dir: path.Dir(f.name), written: map[string]node{}, inputs: []string{f.name}}
		fields := map[string]any{}
		err = cmp.Or(err, c.layer(state, group, &fields))
		err = cmp.Or(err, decode(mustJSON(fields), state, func(keys ...string) model.Location {
			return first(append([]node{state.written[strings.Join(keys[:min(1, len(keys))], "")]}, group...)...).location()
		}))
		if built := path.Join(state.dir, path.Dir(state.Filepath)); state.Filepath != "" && c.isDir(built) {
			state.dir = built
		}
		states = append(states, state)
	}
	return states, err
}

// layer merges documents and their bases. Maps merge, and lists replace each other.
func (c *cluster) layer(state *helmfileState, documents []node, fields *map[string]any) error {
	for _, document := range documents {
		for _, base := range document.at("bases").children() {
			name := path.Join(state.dir, base.Value)
			if strings.HasSuffix(name, ".gotmpl") || looksRemote(base.Value) {
				return errTemplate
			}
			if slices.Contains(state.inputs, name) {
				continue
			}
			state.inputs, c.reached[name] = append(state.inputs, name), true
			layers, err := c.file(name).parse()
			if err = cmp.Or(err, c.layer(state, layers, fields)); err != nil {
				return placed(err, base.location())
			}
		}
		var own map[string]any
		data, err := document.toJSON()
		if err != nil || json.Unmarshal(data, &own) != nil {
			return cmp.Or(err, faultAt(document.location(), "a helmfile must be a map"))
		}
		*fields = overlaid(*fields, own)
		maps.Insert(state.written, document.children())
	}
	return nil
}

// stateValues merges values of the helmfile itself. One that is not read shows when a template asks for it.
func (c *cluster) stateValues(state *helmfileState, entries []rawJSON, values map[string]any) map[string]any {
	for _, entry := range entries {
		var name string
		texts := [][]byte{entry}
		if json.Unmarshal(entry, &name) == nil {
			texts = nil
			for _, name := range c.glob(path.Join(state.dir, name)) {
				texts, state.inputs = append(texts, c.file(name).data), append(state.inputs, name)
			}
		}
		for _, text := range texts {
			var more map[string]any
			if kubeyaml.Unmarshal(text, &more) == nil {
				values = overlaid(values, more)
			}
		}
	}
	return values
}

// helmfileReleases follows pkg/state/state_run.go: releases run in groups, by the depth of their needs.
func (c *cluster) helmfileReleases(state *helmfileState, from lineage, after *Unit) []*Unit {
	state.values = overlaid(c.stateValues(state, slices.Concat(state.Values, state.Environments["default"].Values), nil), from.stateValues)
	from.inputs = state.inputs
	var units []*Unit
	needs, named := map[*Unit][]string{}, map[identity]*Unit{}
	written := map[*Unit]node{}
	for i, fields := range state.Releases {
		entry := state.written["releases"].at(strconv.Itoa(i))
		u := c.add(&Unit{Release: model.Release{At: first(entry.at("name"), entry).quoted()}, Declaration: entry.place()}, nil, from)
		needs[u], written[u] = c.helmfileRelease(u, state, fields, entry), entry
		named[identity{model.Ref{Namespace: u.Namespace, Name: u.Name}, u.Destination}], units = u, append(units, u)
		if after != nil {
			// The output of helmfile build does not say whether its files ran at once.
			u.After = append(u.After, model.Order{Kind: model.EarlierFile, On: after.index, At: u.At, Unconfirmed: state.Filepath != ""})
		}
	}
	for _, u := range units {
		for i, need := range needs[u] {
			order := model.Order{Kind: model.Needs, On: model.NoRelease, Name: need, At: cmp.Or(written[u].at("needs", strconv.Itoa(i)).quoted(), u.At)}
			if other := named[needed(u, need)]; other != nil {
				order.On = other.index
			} else {
				order.Unconfirmed = strings.Contains(need, "{{") || slices.ContainsFunc(units, func(other *Unit) bool {
					return other.Broken != "" || strings.Contains(other.Name+other.Namespace, "{{")
				})
			}
			u.After = append(u.After, order)
		}
	}
	c.inStages(c.groups(units), func(u *Unit) model.Order {
		return model.Order{Kind: model.EarlierGroup, At: cmp.Or(written[u].at("needs").quoted(), u.At)}
	})
	return units
}

// needed reads [[context/]namespace/]name. A context may hold slashes itself.
func needed(from *Unit, need string) identity {
	name := identity{model.Ref{Namespace: from.Namespace}, from.Destination}
	parts := strings.Split(need, "/")
	last := len(parts) - 1
	if name.Name = parts[last]; last > 0 {
		name.Namespace = parts[last-1]
	}
	if last > 1 {
		name.destination = strings.Join(parts[:last-1], "/")
	}
	return name
}

// groups returns none if the needs have a cycle, at which helmfile stops anyway.
func (c *cluster) groups(units []*Unit) [][]*Unit {
	unmet, dependents := map[*Unit]int{}, map[*Unit][]*Unit{}
	for _, u := range units {
		for _, order := range u.After {
			if order.Kind == model.Needs && order.On != model.NoRelease {
				unmet[u]++
				dependents[c.Units[order.On]] = append(dependents[c.Units[order.On]], u)
			}
		}
	}
	var groups [][]*Unit
	placed := 0
	for group := slices.DeleteFunc(slices.Clone(units), func(u *Unit) bool { return unmet[u] > 0 }); len(group) > 0; {
		groups, placed = append(groups, group), placed+len(group)
		var next []*Unit
		for _, u := range group {
			for _, dependent := range dependents[u] {
				if unmet[dependent]--; unmet[dependent] == 0 {
					next = append(next, dependent)
				}
			}
		}
		group = next
	}
	if placed < len(units) {
		return nil
	}
	return groups
}

// inherited fills a release in from the templates that it names. Their values come before its own.
func (s *helmfileState) inherited(fields map[string]json.RawMessage, depth int) map[string]json.RawMessage {
	const deepest = 8
	var inherit []struct {
		Template string
		Except   []string
	}
	if json.Unmarshal(fields["inherit"], &inherit) != nil || depth > deepest {
		return fields
	}
	merged := map[string]json.RawMessage{}
	add := func(fields map[string]json.RawMessage, except []string) {
		for key, value := range fields {
			var before, more []json.RawMessage
			if json.Unmarshal(merged[key], &before) == nil && json.Unmarshal(value, &more) == nil {
				value = mustJSON(append(before, more...))
			}
			if !slices.Contains(except, key) {
				merged[key] = value
			}
		}
	}
	for _, entry := range inherit {
		add(s.inherited(s.Templates[entry.Template], depth+1), entry.Except)
	}
	add(fields, nil)
	return merged
}

// helmfileRelease fills a unit in, and returns its needs.
func (c *cluster) helmfileRelease(u *Unit, state *helmfileState, fields map[string]json.RawMessage, written node) []string {
	var spec helmfileRelease
	err := decode(mustJSON(state.inherited(fields, 0)), &spec, (&object{origin: written, fallback: u.At}).locate)
	values := &helmfileValues{cluster: c, state: state, written: written}
	values.data = map[string]any{
		"Environment": map[string]any{"Name": "default", "Values": state.values}, "Values": state.values, "StateValues": state.values,
	}
	u.Kind, u.Name = "Release", values.fill(string(spec.Name))
	release := map[string]any{"Name": u.Name}
	values.data["Release"] = release
	u.Namespace = cmp.Or(state.Namespace, values.fill(string(spec.Namespace)))
	release["Namespace"], values.data["Namespace"] = u.Namespace, u.Namespace
	u.Destination = cmp.Or(spec.KubeContext, state.Environments["default"].KubeContext, state.HelmDefaults.KubeContext, state.KubeContext)
	for i, need := range spec.Needs {
		spec.Needs[i] = values.fill(need)
	}
	if err == nil && !values.installs(spec) {
		u.Kind = ""
		return spec.Needs
	}
	is := func(field func(helmfileWaits) *bool) bool {
		return *cmp.Or(field(spec.helmfileWaits), field(state.HelmDefaults), new(false))
	}
	waits := is(func(w helmfileWaits) *bool { return w.Wait }) || is(func(w helmfileWaits) *bool { return w.Atomic }) ||
		is(func(w helmfileWaits) *bool { return w.RollbackOnFailure })
	u.Helm = &Helm{
		Name: u.Name, Namespace: u.Namespace, WaitForJobs: is(func(w helmfileWaits) *bool { return w.WaitForJobs }),
		KubeVersion: string(cmp.Or(spec.KubeVersion, state.KubeVersion)), APIVersions: slices.Concat(state.APIVersions, spec.APIVersions),
	}
	u.Helm.Install.NoWait, u.Helm.Upgrade.NoWait = !waits, !waits
	if err == nil && (u.Name == "" || spec.Chart == "") {
		err = errors.New("a release needs a name and a chart")
	}
	if err == nil {
		c.helmfileChart(u, state, values.fill(spec.Chart), values.fill(string(spec.Version)))
		err = values.read(spec, &u.Helm.Values)
	}
	if values.giveTo(u); err != nil {
		u.Broken = placed(err, u.At).Error()
	}
	return spec.Needs
}

func (c *cluster) helmfileChart(u *Unit, state *helmfileState, chart, version string) {
	dir := path.Join(state.dir, chart)
	if filepath.IsAbs(chart) {
		dir = repo.Relative(c.Root, repo.Real(chart))
	}
	alias, name, _ := strings.Cut(chart, "/")
	switch at := strings.LastIndex(chart, "/"); {
	case strings.Contains(chart+u.Name+u.Namespace, "{{"):
		u.Unread = "its name or its chart is a template that needs more than the default environment; " + buildAdvice
	case strings.HasPrefix(chart, "oci://"):
		u.Helm.Chart = Chart{Address: Address{Repository: chart[:at], Name: chart[at+1:], Version: version}}
	case strings.HasPrefix(chart, "https://") && strings.HasSuffix(chart, ".tgz"):
		u.Helm.Chart = Chart{Address: Address{Repository: chart}}
	case looksRemote(chart):
		u.Unread = fmt.Sprintf("its chart %s is not in this repository", withoutCredentials(chart))
	case below("..", dir):
		u.Unread = fmt.Sprintf("its chart %s lies outside the repository", chart)
	case c.isDir(dir) && !c.isChart(dir):
		u.Unread = fmt.Sprintf("%s holds no chart, but files of which helmfile makes one", chart)
	case c.exists(dir) || strings.HasPrefix(chart, ".") || name == "":
		u.Helm.Chart = Chart{Path: dir}
	default:
		u.Helm.Chart = Chart{Address: Address{Repository: "@" + alias, Name: name, Version: version}}
		for _, repository := range state.Repositories {
			if repository.Name == alias && repository.OCI {
				u.Helm.Chart.Repository = "oci://" + strings.TrimPrefix(repository.URL, "oci://")
			} else if repository.Name == alias {
				u.Helm.Chart.Repository = repository.URL
			}
		}
	}
}
