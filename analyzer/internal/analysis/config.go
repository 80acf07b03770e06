package analysis

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// config checks the options, and resolves their names and defaults.
func (o *Options) config() (pipeline.Config, error) {
	resolved := pipeline.Config{
		Render: render.Config{
			ReleaseName:          o.Name,
			Namespace:            o.Namespace,
			KubeVersion:          o.KubeVersion,
			APIVersions:          o.APIVersions,
			SkipSchemaValidation: o.SkipSchemaValidation == config.On,
			PostRender:           o.PostRender,
		},
		Actions:     orElse(o.Actions, model.Actions()...),
		Knowledge:   o.Knowledge,
		Scripts:     &needs.Scripts{},
		NoWait:      o.Wait == config.Off,
		WaitForJobs: o.WaitForJobs == config.On,
		From:        o.From,
		Existing:    o.Existing,
		Umbrella:    o.Umbrella,
		KeepGoing:   o.KeepGoing,
		Shared:      o.Shared,
		Busy:        o.Busy,
	}
	for _, values := range orElse(o.Values, model.Values{}) {
		resolved.Values = append(resolved.Values, pipeline.Values{
			Values:    flagsOf(values),
			Name:      values.Name,
			Optional:  values.Optional,
			ChartsOwn: values.Placeholders,
			Base:      o.Base.of(values),
		})
	}
	if o.FromValues != nil {
		resolved.FromValues = new(flagsOf(*o.FromValues))
	}
	if slices.Contains(o.Knowledge, nil) {
		return resolved, errors.New("Options.Knowledge holds nil")
	}
	for _, action := range resolved.Actions {
		if !slices.Contains(model.Actions(), action) {
			return resolved, fmt.Errorf("unknown action %q; the actions are %v", action, model.Actions())
		}
	}
	var err error
	resolved.Rules, err = withOwnRules(o.Rules)
	if err != nil {
		return resolved, err
	}
	resolved.Deployers, err = o.deployers()
	return resolved, err
}

func (o *Options) deployers() ([]*deployer.Deployer, error) {
	all := append(deployer.All(), deployer.Kubectl())
	tunings := o.Tunings
	tunings.Install = o.withFlags(tunings.Install)
	tunings.Upgrade = o.withFlags(tunings.Upgrade)
	tunings.Rollback = o.withFlags(tunings.Rollback)
	var chosen []*deployer.Deployer
	for _, name := range lists.AppendNew(nil, orElse(o.Deployers, "helm3", "helm4")...) {
		i := slices.IndexFunc(all, func(d *deployer.Deployer) bool { return d.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown deployer %q; the deployers are %s", name, strings.Join(config.DeployerNames(), ", "))
		}
		chosen = append(chosen, all[i].Tuned(tunings))
	}
	return chosen, nil
}

// withFlags adds what Helm's own flags change in the deployer's work.
func (o *Options) withFlags(tuning deployer.Tuning) deployer.Tuning {
	tuning.LegacyWait = tuning.LegacyWait || o.LegacyWait == config.On
	tuning.ClientSide = tuning.ClientSide || o.ServerSide == config.Off
	return tuning
}

// of returns the base of one set of values. If the set is new, the base is supposed to run with it too.
func (b *Base) of(set model.Values) *pipeline.Base {
	if b == nil {
		return nil
	}
	for _, values := range orElse(b.Values, model.Values{}) {
		if values.Name == set.Name {
			return &pipeline.Base{Name: b.Name, Chart: b.Chart, Values: flagsOf(values)}
		}
	}
	return &pipeline.Base{Name: b.Name, Chart: b.Chart, Values: flagsOf(set), IsSupposed: true}
}

func orElse[T any](given []T, defaults ...T) []T {
	if len(given) == 0 {
		return defaults
	}
	return given
}

func flagsOf(v model.Values) render.Values {
	flags := render.Values{
		Files: v.Files, Set: v.Set, SetString: v.SetString, SetFile: v.SetFile, SetJSON: v.SetJSON, SetLiteral: v.SetLiteral,
	}
	if v.Private {
		flags.Private = flags.FlagTexts()
	}
	return flags
}

// HiddenAssignments returns an argument of --set for each key that the flags of a set give, without its value.
func HiddenAssignments(set model.Values) []string { return flagsOf(set).HiddenAssignments() }
