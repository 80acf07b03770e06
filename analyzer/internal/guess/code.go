package guess

import (
	"regexp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/argv"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// token is a name, a string or a mark of a program in Python, JavaScript, Ruby or PHP.
type token struct {
	text     string
	isString bool
}

type program []token

// tokenPattern matches five forms of a string, a comment, and a name or a mark, each in a group of its own.
var tokenPattern = regexp.MustCompile(`(?s)"""(.*?)"""|'''(.*?)'''|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|` + "`([^`]*)`" +
	`|(#[^\n]*|//[^\n]*|/\*.*?\*/)|([\pL\d_` + shell.Marks + `]+|[()=;\n])`)

// lex drops the comments. Those languages agree closely enough on strings and names.
func lex(code string) program {
	const comment, other = 6, 7
	var tokens program
	for _, match := range tokenPattern.FindAllStringSubmatch(code, -1) {
		isDocstring := len(match[1]+match[2]) > 0 && (len(tokens) == 0 || tokens[len(tokens)-1].text == "\n")
		if match[other] != "" {
			tokens = append(tokens, token{text: match[other]})
		} else if match[comment] == "" && !isDocstring {
			tokens = append(tokens, token{strings.Join(match[1:comment], ""), true})
		}
	}
	return tokens
}

func (p program) names() []string {
	var names []string
	for _, t := range p {
		if !t.isString {
			names = append(names, strings.ToLower(t.text))
		}
	}
	return names
}

// arguments returns the tokens in the brackets that follow an index, or in Ruby's manner the rest of the line.
func (p program) arguments(i int) program {
	// maxTokens keeps the work linear in code whose brackets never close. Later arguments are not read.
	const maxTokens = 60
	depth := 0
	rest := p[i+1 : min(len(p), i+maxTokens)]
	for j, t := range rest {
		switch {
		case t.isString:
		case t.text == "(":
			depth++
		case t.text == ")" && depth <= 1, depth == 0 && (t.text == "\n" || t.text == ";"):
			return rest[:j]
		case t.text == ")":
			depth--
		}
	}
	return rest
}

// values returns the texts that some tokens stand for: strings, variables of the environment, and
// what the program has assigned to a name.
func (p program) values(call *shell.Call, assigned map[string][]string) []string {
	var values []string
	for i, t := range p {
		fromEnv := i > 0 && hasWord(p[max(0, i-3):i].names(), "env environ getenv _env")
		switch {
		case fromEnv && call.Env(t.text) != "":
			values = append(values, call.Env(t.text))
		case t.isString && (!fromEnv || t.text != strings.ToUpper(t.text)):
			values = append(values, t.text)
		case !t.isString:
			values = append(values, assigned[t.text]...)
		}
	}
	return values[:min(len(values), 8)]
}

// readCode reads the connections that a program opens. It cannot follow control flow, so it goes
// by whether the program handles errors, and whether it then tries again or gives up.
func readCode(call *shell.Call, code string) Reading {
	var reading Reading
	tokens := lex(code)
	names := tokens.names()
	handles := hasWord(names, "except catch rescue connect_ex") || slices.Contains(tokens, token{"error", true})
	repeats := hasWord(names, "while until loop retry for") && hasWord(names, "sleep") || hasWord(names, "settimeout setinterval")
	givesUp := hasWord(names, "raise throw die abort") || exitsWithError(tokens)
	reading.Waits = repeats && (handles || hasWord(names, "while until"))

	assigned := map[string][]string{}
	for i, t := range tokens {
		name := strings.ToLower(t.text)
		switch {
		case t.isString:
			reading.provide(CreateStatement, "", tools.Created(t.text)...)
			reading.Local = reading.Local || isLoopback(t.text)
		case t.text == "=" && i > 0:
			assigned[tokens[i-1].text] = tokens.arguments(i).values(call, assigned)
		case handles && !repeats && !givesUp: // it carries on
		case strings.HasPrefix(name, "read_namespaced_"):
			reading.readObject(
				strings.TrimSuffix(strings.TrimPrefix(name, "read_namespaced_"), "_status"),
				tokens.arguments(i).values(call, assigned),
				names,
			)
		case opens(tokens, i):
			reading.readConnection(tokens.arguments(i).values(call, assigned), name)
		}
	}
	return reading
}

func exitsWithError(tokens program) bool {
	for i, t := range tokens {
		if !t.isString && strings.EqualFold(t.text, "exit") &&
			slices.ContainsFunc(tokens.arguments(i).names(), func(name string) bool {
				return name != "(" && name != "0"
			}) {
			return true
		}
	}
	return false
}

// opens reports whether a name is that of a function which opens a connection.
func opens(tokens program, i int) bool {
	name := strings.ToLower(tokens[i].text)
	owner := ""
	if before := tokens[max(0, i-2):i].names(); i > 0 {
		owner = argv.At(before, len(before)-1)
	}
	return hasWord(
		[]string{name},
		"connect connect_ex create_connection createconnection urlopen fetch fsockopen tcpsocket stream_socket_client "+
			"mongoclient mysqli mysqli_connect pg_connect pdo file_get_contents httpconnection gethostbyname getaddrinfo",
	) ||
		hasWord([]string{name}, "get head post get_response") && hasWord([]string{owner}, "requests httpx http https axios )")
}

func (r *Reading) readConnection(values []string, function string) {
	for _, value := range values {
		if found := tools.Addresses(
			value,
		); len(found) > 0 &&
			(found[0].Scheme != "" || !hasWord([]string{function}, "get head post file_get_contents")) {
			r.dial(InlineProgram, found[0].Host, true)
			if strings.HasPrefix(function, "get") && function != "get" && function != "get_response" {
				r.Guesses = r.Guesses[:len(r.Guesses)-1] // it only looks the name up
			}
			return
		}
	}
}

// readObject covers Kubernetes' own client for Python.
func (r *Reading) readObject(resource string, values, names []string) {
	target := tools.Object{Resource: strings.ReplaceAll(resource, "_", ""), Name: argv.At(values, 0)}
	if target.Name == "" {
		return
	}
	r.need(InlineProgram, tools.Need{Kind: model.ForObject, Object: target, NeverMissing: true})
	switch {
	case resource == "job" && hasWord(names, "succeeded completion_time conditions"):
		r.need(InlineProgram, tools.Need{Kind: model.ForCompletion, Object: target, NeverMissing: true})
	case hasWord(names, "ready_replicas available_replicas"):
		r.need(InlineProgram, tools.Need{Kind: model.ForReadiness, Object: target, NeverMissing: true})
	}
}
