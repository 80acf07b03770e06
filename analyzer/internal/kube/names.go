package kube

import (
	_ "crypto/sha256" // The parser of image names knows only the digests whose hashes are linked in.
	_ "crypto/sha512"
	"regexp"
	"strings"

	"github.com/distribution/reference"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/waitlint/waitlint/analyzer/model"
)

// textFormat is the syntax of a name or a label.
type textFormat struct {
	description string
	problems    func(text string) []string
	// longest is a limit on the length, or 0.
	longest int
}

// The characters that names allow, as a message words them.
const (
	labelCharacters     = "lower-case letters, digits and dashes, with no dash at either end"
	subdomainCharacters = "lower-case letters, digits, dashes and dots, with a letter or digit at each end"
	valueCharacters     = "letters, digits, dashes, dots and underscores, with a letter or digit at each end"
)

var (
	dnsLabel     = &textFormat{"at most 63 " + labelCharacters, validation.IsDNS1123Label, 63}
	dnsSubdomain = &textFormat{"at most 253 " + subdomainCharacters, validation.IsDNS1123Subdomain, 253}
	jobName      = &textFormat{"at most 63 " + subdomainCharacters, validation.IsDNS1123Subdomain, 63}
	cronJobName  = &textFormat{"at most 52 " + subdomainCharacters, validation.IsDNS1123Subdomain, 52}
	envFromName  = &textFormat{dnsSubdomain.description, problemsOfPrefix, 0}
	anyName      = &textFormat{"a name without / and %", content.IsPathSegmentName, 0}
	portName     = &textFormat{"at most 15 " + labelCharacters, validation.IsValidPortName, 0}
	labelKey     = &textFormat{"a key such as example.com/name", content.IsLabelKey, 0}
	labelValue   = &textFormat{"at most 63 " + valueCharacters, content.IsLabelValue, 63}
)

// problemsOfPrefix lets a name end in a dash, as the API does in envFrom.
func problemsOfPrefix(name string) []string { return apivalidation.NameIsDNSSubdomain(name, true) }

// nameFormats holds the built-in kinds whose names are narrower than anyName. Where releases of Kubernetes
// differ, as for a Service whose name starts with a digit, the laxer rule counts.
var nameFormats = map[string]*textFormat{
	"ConfigMap":               dnsSubdomain,
	"CronJob":                 cronJobName,
	"DaemonSet":               dnsSubdomain,
	"Deployment":              dnsSubdomain,
	"HorizontalPodAutoscaler": dnsSubdomain,
	"Ingress":                 dnsSubdomain,
	"IngressClass":            dnsSubdomain,
	"Job":                     jobName,
	"Namespace":               dnsLabel,
	"NetworkPolicy":           dnsSubdomain,
	"PersistentVolume":        dnsSubdomain,
	ClaimKind:                 dnsSubdomain,
	"Pod":                     dnsSubdomain,
	"PriorityClass":           dnsSubdomain,
	"ReplicaSet":              dnsSubdomain,
	"Secret":                  dnsSubdomain,
	"Service":                 dnsLabel,
	"ServiceAccount":          dnsSubdomain,
	"StatefulSet":             dnsLabel,
	"StorageClass":            dnsSubdomain,
}

func (f *textFormat) allows(text string) bool {
	return len(f.problems(text)) == 0 && (f.longest == 0 || len(text) <= f.longest)
}

func (f *textFormat) defect(kind model.DefectKind, path model.Path, text string) model.Defect {
	defect := model.Defect{Kind: kind, Path: path, Found: text, Expected: f.description, Origin: OriginOf(text)}
	if defect.Origin != model.Written {
		return defect
	}
	trimmed := strings.Trim(text, "-.")
	switch {
	case f.longest > 0 && len(text) > f.longest:
		defect.Origin = model.TooLong
	case trimmed != text && len(text) == f.longest:
		defect.Origin = model.TooLong // it was cut off after a dash
	case trimmed != text:
		defect.Origin = model.LeftBlank // as in "shop-", where a value was to follow
	}
	return defect
}

var (
	// nilText is what Go's templates and printf make of a value that is not set.
	nilText = regexp.MustCompile(`<nil>|<no value>`)
	// toolToken matches what a pipeline replaces: ${NAME}, $(NAME), $NAME, {{ name }}, %NAME%, @NAME@ and ko's import paths.
	toolToken = regexp.MustCompile(`\$[{(A-Za-z]|\{.+\}|%\w+%|@\w+@|^ko://`)
	// blankToFill matches <name>, [name], words such as CHANGE_ME or TODO, and fillers such as xxx, *** or "...".
	blankToFill = regexp.MustCompile(`<.+>|^\[.+\]|\b[A-Z_]{4,}\b|^(?i:x{3,32}|tbd|todo|[.*?]{3,})$`)
	// instruction matches words that address the user, as in "change me" or "the key goes here".
	instruction = regexp.MustCompile(
		`(?i)(change|replace|fill|set)[-_ ]?(me|this)\b|\bplease\b|\b(set|enter|insert|provide|specify) (the|an?) |` +
			`\byour|[-_ ]here\W*$|placeholder|base-?64[-_ ]?encoded`)
)

// OriginOf says whether a text that is not valid looks unfinished.
func OriginOf(text string) model.DefectOrigin {
	switch {
	case strings.TrimSpace(text) == "" || nilText.MatchString(text):
		return model.LeftBlank
	case toolToken.MatchString(text) || blankToFill.MatchString(text) || instruction.MatchString(text):
		return model.ToBeReplaced
	}
	return model.Written
}

// imageDefect parses an image's name as the kubelet does: pkg/util/parsers in Kubernetes.
func imageDefect(image string) (model.Defect, bool) {
	if _, err := reference.ParseNormalizedNamed(image); err == nil {
		return model.Defect{}, false
	}
	defect := model.Defect{Kind: model.InvalidImage, Found: image, Origin: OriginOf(image)}
	// Nothing runs without a repository, so the user has to give that or the tag. An empty registry is different:
	// it is a usual way to ask for the default one, and a slash that is left over is the template's mistake.
	repository, _, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":")
	lacksPart := repository == "" || strings.HasSuffix(image, ":") || strings.HasSuffix(image, "@")
	if lacksPart && defect.Origin == model.Written {
		defect.Origin = model.LeftBlank
	}
	return defect, true
}
