// Package flux reads Flux's Kustomizations and HelmReleases with their sources, and the Flux Operator's ResourceSets.
//
// The structs for a spec list every field of its schema. A field of the type files.Irrelevant cannot bear on a wait.
// A field that is not listed leaves a gap.
package flux

import (
	"cmp"
	"strconv"
	"sync"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/model"
)

const (
	kustomizeGroup = "kustomize.toolkit.fluxcd.io"
	helmGroup      = "helm.toolkit.fluxcd.io"
	operatorGroup  = "fluxcd.controlplane.io"
)

// reader reads Flux's declarations into one cluster.
type reader struct {
	*cluster.Builder
	survey *Survey
	// ownFolders is first asked once the cluster's files are applied.
	ownFolders func() []string
}

// Register has a builder read Flux's declarations.
func Register(b *cluster.Builder, survey *Survey) {
	r := &reader{Builder: b, survey: survey}
	r.ownFolders = sync.OnceValue(r.findOwnFolders)
	b.Handle(kustomizeGroup, "Kustomization", r.readKustomization)
	b.Handle(helmGroup, "HelmRelease", r.readHelmRelease)
	b.Handle(operatorGroup, "ResourceSet", r.readResourceSet)
}

// reference is how Flux's objects name each other.
type reference struct {
	Kind            string
	Name, Namespace files.Scalar
	APIVersion      files.Irrelevant
}

// from returns the identity of what an object means by the reference.
func (r reference) from(o *files.Object, destination string) cluster.Identity {
	namespace := cmp.Or(r.Namespace, o.Metadata.Namespace)
	ref := model.Ref{Kind: r.Kind, Namespace: string(namespace), Name: string(r.Name)}
	return cluster.Identity{Ref: ref, Destination: destination}
}

// dependency is an entry of dependsOn.
type dependency struct {
	reference
	// ReadyExpr replaces the test for readiness.
	ReadyExpr string
}

// healthCheckExpr gives a kind a test for readiness of its own.
type healthCheckExpr struct {
	Kind                                    string
	APIVersion, InProgress, Failed, Current files.Irrelevant
}

func kindsOf(expressions []healthCheckExpr) []string {
	var kinds []string
	for _, expression := range expressions {
		kinds = append(kinds, expression.Kind)
	}
	return kinds
}

// commonSpec is what Kustomizations and HelmReleases share.
type commonSpec struct {
	DependsOn        []dependency
	TargetNamespace  string
	Suspend          bool
	HealthCheckExprs []healthCheckExpr
	KubeConfig       struct {
		SecretRef, ConfigMapRef struct {
			Name string
			Key  files.Irrelevant
		}
	}

	Interval, Timeout, ServiceAccountName, CommonMetadata files.Irrelevant
}

// declaration is an object of Flux's with its unit.
type declaration struct {
	*cluster.Unit
	object *files.Object
	// from is the lineage that has led to the object, with the object's own gaps.
	from cluster.Lineage
}

// identify returns what a reference in the object names. Flux looks that up in its own cluster.
func (d declaration) identify(ref reference) cluster.Identity {
	return ref.from(d.object, d.from.Destination)
}

// declare adds the unit of an object and decodes its spec. It returns false if the cluster has the unit already.
func (r *reader) declare(o *files.Object, from cluster.Lineage, spec any) (declaration, bool) {
	u := r.Declare(o, cluster.Identity{Ref: o.Ref(), Destination: from.Destination}, from)
	if u == nil {
		return declaration{}, false
	}
	// Flux would not run without its own definitions.
	r.HasDefinitions("*.toolkit.fluxcd.io", "fluxinstances."+operatorGroup)
	u.UnknownKind = model.Heals
	gaps, err := o.DecodeSpec(spec)
	if err != nil {
		r.Break(u, err)
	}
	return declaration{Unit: u, object: o, from: from.WithGaps(gaps...)}, true
}

// readCommon reads the fields of commonSpec.
func (r *reader) readCommon(d *declaration, spec commonSpec) {
	d.Destination = cmp.Or(spec.KubeConfig.SecretRef.Name, spec.KubeConfig.ConfigMapRef.Name, d.Destination)
	d.Declaration = d.object.MappingFor("spec", "dependsOn")
	if spec.Suspend && d.from.Suspended == "" {
		d.from.Suspended = d.String()
	}
	if d.from.Suspended != "" {
		return
	}
	for i, entry := range spec.DependsOn {
		entry.Kind = d.Kind
		r.Link(d.Unit, dependsOn(d.object, i, entry), d.identify(entry.reference))
	}
}

func dependsOn(o *files.Object, index int, entry dependency) model.Order {
	at := o.Locate("spec", "dependsOn", strconv.Itoa(index))
	return model.Order{Kind: model.DependsOn, At: at, Unconfirmed: entry.ReadyExpr != ""}
}

// under returns the lineage of what a declaration applies.
func (d declaration) under(url string) cluster.Lineage { return d.Under(d.from, url) }
