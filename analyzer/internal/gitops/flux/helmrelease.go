package flux

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/kustomize"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/values"
	"github.com/waitlint/waitlint/analyzer/model"
)

// helmReleaseSpec follows api/v2/helmrelease_types.go of helm-controller.
type helmReleaseSpec struct {
	commonSpec
	ReleaseName string
	Chart       struct {
		Spec     *chartSpec
		Metadata files.Irrelevant
	}
	ChartRef                              *reference
	Install, Upgrade, Rollback, Uninstall operationSpec
	Test                                  struct {
		Enable, IgnoreFailures bool
		Timeout                files.Irrelevant
	}
	WaitStrategy  struct{ Name string }
	ValuesFrom    []valuesReference
	Values        files.RawJSON
	PostRenderers []struct {
		Kustomize struct {
			Patches []types.Patch
			Images  []types.Image
		}
	}
	PostRenderStrategy string

	StorageNamespace, MaxHistory, PersistentClient, DriftDetection files.Irrelevant
}

// operationSpec holds the fields of install, upgrade, rollback and uninstall.
type operationSpec struct {
	DisableWait, DisableWaitForJobs, DisableHooks bool
	DisableTakeOwnership, DisableSchemaValidation bool
	CRDs                                          string
	// ServerSideApply is a boolean for an install, and otherwise enabled, disabled or auto.
	ServerSideApply files.Scalar
	Remediation     struct {
		Retries                        int
		IgnoreTestFailures             *bool
		RemediateLastFailure, Strategy files.Irrelevant
	}
	Strategy struct {
		Name          string
		RetryInterval files.Irrelevant
	}

	// SkipCRDs is deprecated, and the controller does not read it.
	SkipCRDs                                                      files.Irrelevant
	Timeout, DisableOpenAPIValidation, Replace, CreateNamespace   files.Irrelevant
	Force, PreserveValues, CleanupOnFail, ChartNameChangeStrategy files.Irrelevant
	Recreate, KeepHistory, DeletionPropagation                    files.Irrelevant
}

// valuesReference is an entry of valuesFrom.
type valuesReference struct {
	dataReference
	ValuesKey, TargetPath string
	Literal               bool
}

// release is the work on one HelmRelease.
type release struct {
	declaration
	spec   helmReleaseSpec
	layers values.Layers
}

func (r *reader) readHelmRelease(o *files.Object, from cluster.Lineage) *cluster.Unit {
	hr := &release{}
	var isNew bool
	hr.declaration, isNew = r.declare(o, from, &hr.spec)
	if !isNew {
		return nil
	}
	r.readCommon(&hr.declaration, hr.spec.commonSpec)
	hr.Helm = &cluster.Helm{
		Name:                 hr.spec.releaseName(hr.Name),
		Namespace:            cmp.Or(hr.spec.TargetNamespace, hr.Namespace),
		Values:               values.Values{Home: o.MappingFor("spec", "values"), HomeKeys: []string{"values"}},
		Gaps:                 slices.Clone(hr.from.Gaps),
		Deployers:            []string{"flux"},
		SkipSchemaValidation: hr.spec.Install.DisableSchemaValidation || hr.spec.Upgrade.DisableSchemaValidation,
	}
	for _, renderer := range hr.spec.PostRenderers {
		top := types.Kustomization{Patches: renderer.Kustomize.Patches, Images: renderer.Kustomize.Images}
		hr.Helm.PostRenderers = append(hr.Helm.PostRenderers, kustomize.PostRenderer{
			Recipe:    kustomize.NewRecipe(nil, top),
			SkipHooks: hr.spec.PostRenderStrategy == "nohooks",
		})
	}
	if hr.Broken == "" {
		r.Schedule(cluster.Releasing, func() { r.release(hr) })
	}
	return hr.Unit
}

func (r *reader) release(hr *release) {
	hr.Refusal = hr.spec.Install.recovery(r.survey.retriesOnFailure.isOpen(r.ownFolders))
	hr.Helm.Tunings = hr.spec.tunings(r.survey.usesHelm3Defaults.isOpen(r.ownFolders))
	err := cmp.Or(r.findChart(hr), r.readValues(hr))
	hr.SetValues(&hr.layers)
	if hr.from.Suspended != "" {
		hr.Unread = hr.from.Suspended + " is suspended"
	} else if err != nil {
		hr.Broken = files.WithLine(err, hr.At).Error()
	}
	parameters := slices.Insert(hr.layers.Documents, 0, hr.object.Node("spec", "values"))
	r.FollowChart(hr.Unit, parameters, cluster.Lineage{URL: hr.from.URL})
}

// releaseName follows GetReleaseName and internal/release/name.go of helm-controller.
func (s helmReleaseSpec) releaseName(objectName string) string {
	const keptLength = 40
	name := objectName
	if s.TargetNamespace != "" {
		name = s.TargetNamespace + "-" + objectName
	}
	name = cmp.Or(s.ReleaseName, name)
	if len(name) > cluster.LongestReleaseName {
		return fmt.Sprintf("%s-%.6x", name[:keptLength], sha256.Sum256([]byte(name)))
	}
	return name
}

// tunings follows internal/action of helm-controller.
func (s helmReleaseSpec) tunings(usesHelm3Defaults bool) deployer.Tunings {
	// The later operations keep the install's method unless they name one.
	installsClientSide := s.Install.isClientSide(usesHelm3Defaults)
	tuning := func(operation operationSpec) deployer.Tuning {
		ignoresTests := *cmp.Or(operation.Remediation.IgnoreTestFailures, &s.Test.IgnoreFailures)
		return deployer.Tuning{
			NoWait:          operation.DisableWait,
			NoWaitForJobs:   operation.DisableWaitForJobs,
			NoHooks:         operation.DisableHooks,
			SkipCRDs:        operation.CRDs == "Skip",
			LegacyWait:      s.WaitStrategy.Name == "legacy" || s.WaitStrategy.Name == "" && usesHelm3Defaults,
			ClientSide:      operation.isClientSide(installsClientSide),
			OwnHealthChecks: kindsOf(s.HealthCheckExprs),
			NoAdoption:      operation.DisableTakeOwnership,
			RunsTests:       s.Test.Enable && !ignoresTests,
		}
	}
	return deployer.Tunings{
		Install:   tuning(s.Install),
		Upgrade:   tuning(s.Upgrade),
		Rollback:  tuning(s.Rollback),
		Uninstall: tuning(s.Uninstall),
	}
}

func (s operationSpec) isClientSide(byDefault bool) bool {
	switch s.ServerSideApply {
	case "false", "disabled":
		return true
	case "true", "enabled":
		return false
	}
	return byDefault
}

func (s operationSpec) recovery(retriesByDefault bool) model.Recovery {
	retries := s.Strategy.Name == "RetryOnFailure" || s.Strategy.Name == "" && retriesByDefault
	switch {
	case retries || s.Remediation.Retries < 0:
		return model.Heals
	case s.Remediation.Retries > 0:
		return model.RetriedBriefly
	}
	return model.StaysFailed
}

// readValues follows ChartValuesFromReferences in chartutil/values.go of fluxcd/pkg. The inline values
// override the references, but for one with a targetPath, which Flux writes into the inline values themselves.
func (r *reader) readValues(hr *release) error {
	var targeted []func() error
	for i, ref := range hr.spec.ValuesFrom {
		at := hr.object.Locate("spec", "valuesFrom", strconv.Itoa(i))
		found := r.lookUp(hr.declaration, ref.dataReference, at)
		add := func() error { return files.WithLine(addReferenced(&hr.layers, ref, found, at), at) }
		if ref.TargetPath != "" {
			targeted = append(targeted, add)
		} else if err := add(); err != nil {
			return err
		}
	}
	if hr.object.IsEncrypted() {
		hr.layers.AddGap("%s is encrypted", hr.Ref)
	}
	if err := hr.layers.AddYAML(hr.spec.Values, hr.object.ValuesAt("spec", "values")); err != nil {
		return files.WithLine(err, hr.object.Locate("spec", "values"))
	}
	for _, add := range targeted {
		if err := add(); err != nil {
			return err
		}
	}
	return nil
}

func addReferenced(layers *values.Layers, ref valuesReference, found holder, at model.Location) error {
	if found.Object != nil {
		layers.Inputs = append(layers.Inputs, found.Inputs...)
		layers.Gaps = append(layers.Gaps, found.Gaps...)
	}
	key := cmp.Or(ref.ValuesKey, "values.yaml")
	text, hasKey := found.data[key]
	switch {
	case found.gap != "":
		layers.AddGap("%s", found.gap)
		return nil
	case !hasKey && ref.Optional:
		return nil
	case !hasKey:
		return fmt.Errorf("%s has no key %s", found.Ref(), key)
	case ref.TargetPath != "":
		flag, value := ref.asFlag(text)
		return layers.AddParsed(flag, ref.TargetPath, value, files.AllAt(at))
	}
	if err := layers.AddYAML([]byte(text), found.ValuesIn(key)); err != nil {
		return fmt.Errorf("the key %s of %s: %w", key, found.Ref(), err)
	}
	return nil
}

// asFlag says as which of Helm's flags Flux reads the value for a targetPath.
func (ref valuesReference) asFlag(text string) (values.Flag, string) {
	const quotes = `"'`
	isQuoted := text != "" && text[0] == text[len(text)-1] && strings.ContainsAny(text[:1], quotes)
	switch {
	case ref.Literal:
		return values.SetLiteral, text
	case isQuoted:
		return values.SetString, strings.Trim(text, quotes)
	}
	return values.Set, text
}
