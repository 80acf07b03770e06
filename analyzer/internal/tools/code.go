package tools

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

func isInterpreter(name string) bool {
	return strings.HasPrefix(name, "python") || oneOf(name, "node nodejs bun ruby php perl yarn npm pnpm")
}

// interpreted returns the code that an interpreter is given, if it can be seen, and otherwise
// the command line of the script or module that it runs.
func interpreted(call Call) (code string, argv []string) {
	args := call.Argv[1:]
	for len(args) > 0 && (strings.HasPrefix(args[0], "-") || oneOf(args[0], "run exec")) {
		if oneOf(args[0], "-c -e -r --eval") {
			return at(args, 1), nil
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return call.Stdin, nil
	}
	code, _ = call.file(args[0])
	return code, args
}

// readCode reads a program in Python, JavaScript or the like by its string literals. It cannot
// follow control flow, so code that handles errors is at best a likely wait.
func readCode(call Call, code string) Reading {
	var reading Reading
	for _, store := range Created(code) {
		reading.give(Gift{Store: store, Likely: true})
	}
	// In a longer program, a literal need have nothing to do with the call that connects.
	const longest = 1500
	if len(code) > longest || !mentions(code, "connect( connect_ex( connection( urlopen( requests.get( fetch( http.get( ').get( fsockopen( tcpsocket mongoclient( redis(") {
		return reading
	}
	handles := mentions(code, "except catch rescue connect_ex 'error' \"error\"")
	persists := mentions(code, "while raise exit(1 exit(2 exit(s settimeout( setinterval(")
	if handles && !persists {
		return reading
	}
	reading.Waits = handles && mentions(code, "while settimeout( setinterval(")
	likely := handles || slices.Contains(tokens(code), "if")
	literals := strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune("'\"`", r) })
	for i, literal := range literals {
		if i > 0 && mentions(tail(literals[i-1]), "environ getenv") {
			literal = call.Env(literal)
		}
		reading.want(hostInCode(literal, i > 0 && mentions(tail(literals[i-1]), "connect host (( environ getenv"), likely)...)
	}
	for _, word := range tokens(code) {
		if name, ok := strings.CutPrefix(word, "process.env."); ok {
			reading.want(hostInCode(call.Env(name), true, likely)...)
		}
	}
	return reading
}

func tail(text string) string { return text[max(0, len(text)-20):] }

func hostInCode(literal string, dialled, likely bool) []Want {
	found := Addresses(literal)
	if len(found) == 0 || !dialled && found[0].Scheme == "" {
		return nil
	}
	return []Want{{Kind: model.ForAnswer, Host: found[0].Host, Likely: likely, Incidental: true}}
}
