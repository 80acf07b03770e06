package needs

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/waitlint/waitlint/analyzer/model"
)

func (*Release) knownFinalizer(*model.Object, *finalizer) (string, bool) { return "", false }

// yield describes a custom resource from which a well-known controller makes a Secret.
type yield struct {
	group, kind string
	// name is the field with the Secret's name. Where it is empty, the resource's own name is used.
	name string
}

func yields() []yield {
	return []yield{
		{"cert-manager.io", "Certificate", "spec.secretName"},
		{"certmanager.k8s.io", "Certificate", "spec.secretName"},
		{"external-secrets.io", "ExternalSecret", "spec.target.name"},
		{"bitnami.com", "SealedSecret", "spec.template.metadata.name"},
		{"secrets.hashicorp.com", "VaultStaticSecret", "spec.destination.name"},
		{"secrets.hashicorp.com", "VaultDynamicSecret", "spec.destination.name"},
		{"onepassword.com", "OnePasswordItem", "metadata.name"},
	}
}

func controllerSteps(object *model.Object) []Milestone {
	api, custom := object.API.(*unstructured.Unstructured)
	if !custom {
		return nil
	}
	field := func(path string) string {
		value, _, _ := unstructured.NestedString(api.Object, strings.Split(path, ".")...)
		return value
	}
	var steps []Milestone
	for _, y := range yields() {
		if y.group != object.Group || y.kind != object.Kind {
			continue
		}
		if name := field("spec.issuerRef.name"); name != "" {
			issuer := model.Ref{Kind: cmp.Or(field("spec.issuerRef.kind"), "Issuer"), Namespace: object.Namespace, Name: name}
			steps = append(steps, reference(issuer, "", "is issued by", object.At("spec", "issuerRef")))
		}
		secret := model.Ref{Kind: "Secret", Namespace: object.Namespace, Name: cmp.Or(field(y.name), object.Name)}
		steps = append(steps, Milestone{Gives: &Provision{
			Creates: secret, Evidence: model.Proved, What: "yields " + secret.String(), At: object.At(strings.Split(y.name, ".")...),
		}})
	}
	return steps
}
