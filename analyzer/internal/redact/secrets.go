// Package redact keeps credentials out of results, which end up in logs and on pull requests.
//
// It knows a credential by its value, from the release's values and Secrets, or by its place,
// as in a URL or after "password=". All that waitlint hides is decided here.
package redact

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Secrets holds what is known of a release's credentials. Once filled, it is safe for concurrent use.
type Secrets struct {
	values map[string]secrecy
	// public holds the keys of the values and the words of the objects' names, which a report has to spell.
	public map[string]bool
	// credentials holds the values that stand under the name of one.
	credentials map[string]bool
	// names holds what the release calls itself, its users, databases, ports and volumes, and its Secrets' keys.
	names map[string]bool
	// templates holds the values that tpl would expand.
	templates []string
	// searched holds the texts in which the patterns have looked. Each render repeats most of them.
	searched map[string]bool
	patterns patterns
}

// secrecy says why a value is hidden.
type secrecy int

const (
	// kept values lie in a Secret or near a credential, as host names and modes also do.
	kept secrecy = iota + 1
	// named values stand under the name of a credential.
	named
	// private values are from the command line.
	private
)

// New returns a set that knows no value yet, and so finds credentials only by their place.
func New() *Secrets {
	s := &Secrets{
		values:      map[string]secrecy{},
		public:      map[string]bool{},
		credentials: map[string]bool{},
		names:       map[string]bool{},
		searched:    map[string]bool{},
		patterns:    compiledPatterns(),
	}
	for word := range strings.FieldsSeq(vocabulary) {
		s.public[word] = true
	}
	return s
}

// vocabulary holds the words of waitlint's and Helm's messages that charts also use as stand-in
// passwords. Hiding one would garble the message, and give the password away all the same.
const vocabulary = `Chart Release Values before chart cluster complete container create creation database default delete error failed
	helm hook init install job name password placeholder pod post pre ready release required rollback schema secret service succeeded
	template test token upgrade value values wait
	Secret calling data defined evaluating expected field function interface invalid kind matches pointer string type`

// AddValues learns from a chart's values.
func (s *Secrets) AddValues(values map[string]any) { s.walk(values, "", 0) }

// AddNames learns the names of a chart, a release or a namespace.
func (s *Secrets) AddNames(names ...string) {
	for _, name := range names {
		s.names[name] = true
	}
}

// AddPrivate learns texts that are hidden whatever their keys are called.
func (s *Secrets) AddPrivate(texts []string) {
	for _, text := range texts {
		s.learn(text, private)
	}
}

func (s *Secrets) walk(value any, key string, level secrecy) {
	switch value := value.(type) {
	case map[string]any:
		variable, _ := value["name"].(string)
		entry, _ := value["key"].(string)
		for child, item := range value {
			s.public[child] = true
			switch {
			case child == remoteRef || child == mappedKey && value[remoteRef] != nil:
			case isCredential(key+"."+child) || child == "value" && isCredential(cmp.Or(variable, entry)):
				s.walk(item, child, named)
			case level == 0 || isSetting(child):
				s.walk(item, child, 0)
			default:
				s.walk(item, child, min(level, kept))
			}
		}
	case []any:
		for i, item := range value {
			text, _ := item.(string)
			if flag, _ := value[max(i-1, 0)].(string); i > 0 && passesCredential(flag, text) {
				s.walk(item, key, named)
			} else {
				s.walk(item, key, level)
			}
		}
	case string:
		if strings.Contains(value, "{{") {
			s.templates = append(s.templates, value)
		}
		if isLogin(key, value) {
			level = named
		}
		s.learn(value, level)
		s.learnName(key, value)
		for _, word := range randomWords(value) {
			s.add(word, named)
		}
	case int64:
		s.learn(strconv.FormatInt(value, 10), level)
	case float64:
		s.learn(strconv.FormatFloat(value, 'f', -1, 64), level)
	}
}

// AddObjects learns from the objects of a render.
func (s *Secrets) AddObjects(objects []*model.Object) {
	for _, object := range objects {
		s.publish(object.Name)
		s.AddNames(object.Namespace)
		switch api := object.API.(type) {
		case *corev1.Secret:
			for key, value := range api.StringData {
				s.learnEntry(key, value)
			}
			for key, value := range api.Data {
				s.learnEntry(key, string(value))
			}
		case *corev1.ConfigMap:
			for key, value := range api.Data {
				// A value of several lines is a script or a file, whatever its name.
				if isCredential(key) && !strings.Contains(strings.TrimSpace(value), "\n") {
					s.learn(value, named)
				}
			}
		}
		if template, _ := object.Pod(); template != nil {
			for _, container := range slices.Concat(template.Spec.InitContainers, template.Spec.Containers) {
				s.publish(container.Name)
				for _, port := range container.Ports {
					s.AddNames(port.Name)
				}
				for _, mount := range container.VolumeMounts {
					s.AddNames(mount.Name)
				}
				for _, variable := range container.Env {
					s.learn(variable.Value, secrecyOf(variable.Name))
					s.learnName(variable.Name, variable.Value)
				}
			}
		}
	}
}

// learnEntry records an entry of a Secret.
func (s *Secrets) learnEntry(key, value string) {
	s.AddNames(key)
	s.learn(value, max(kept, secrecyOf(key)))
}

func (s *Secrets) learnName(key, value string) {
	if holdsName(key) {
		s.AddNames(value)
	}
}

func secrecyOf(key string) secrecy {
	if isCredential(key) {
		return named
	}
	return 0
}

func (s *Secrets) publish(name string) {
	s.public[name] = true
	for _, word := range nameWords(name) {
		s.public[word] = true
	}
}

func nameWords(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '.' || r == ',' })
}

// learn records a value of some secrecy, and the credentials that any text holds, as a connection string does.
func (s *Secrets) learn(text string, level secrecy) {
	text = strings.TrimSpace(text)
	if !s.searched[text] && (strings.Contains(text, "@") || strings.ContainsAny(text, "=:-") && hasStem(text)) {
		s.searched[text] = true
		for _, found := range s.patterns.find(text, s.patterns.inSource) {
			s.add(text[found.start:found.end], named)
		}
	}
	if level == 0 {
		return
	}
	s.add(text, level)
	for line := range strings.Lines(text) {
		// The lines of a key or a certificate.
		const shortest = 16
		line = strings.TrimSpace(line)
		if line != text && len(line) >= shortest && !strings.Contains(line, " ") {
			s.add(line, kept)
		}
	}
}

// add records a value in each form that a template, an error or the name of a command can give it.
func (s *Secrets) add(value string, level secrecy) {
	if isSwitch(value) {
		return
	}
	if level == named {
		s.credentials[value] = true
	}
	quoted := strconv.Quote(value)
	encoded := base64.StdEncoding.EncodeToString([]byte(value))
	for _, form := range []string{value, quoted[1 : len(quoted)-1], url.QueryEscape(value), encoded} {
		s.values[form] = max(s.values[form], level)
	}
	if level >= named {
		for _, piece := range pieces(value) {
			s.values[piece] = max(s.values[piece], named)
		}
	}
}

// pieces returns the words into which a shell or a template splits a credential that was not quoted.
// Any of them can end up as the name of a command. Those that could be ordinary words are left out.
func pieces(value string) []string {
	const longestPassword, shortestPlain = 200, 8
	if len(value) > longestPassword || strings.Contains(value, "\n") {
		return nil
	}
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \t;&|()<>{}/\\$'\"`", r) })
	return slices.DeleteFunc(words, func(word string) bool {
		isMixed := strings.ContainsFunc(word, func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) })
		return word[0] == '.' || len(word) < shortestPlain && !isMixed
	})
}
