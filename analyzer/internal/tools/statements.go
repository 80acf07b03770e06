package tools

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/model"
)

// tokens splits SQL, CQL or JavaScript into names. Dots and dashes stay inside them.
func tokens(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-."+shell.Unknown, r)
	})
}

func isIdentifier(word string) bool {
	found := tokens(word)
	return len(found) == 1 && found[0] == word && shell.Known(word)
}

// readStatements reads what a database client is told to do, by its arguments, files and input.
func readStatements(reading *Reading, call Call, host string, args []string) {
	texts := []string{call.Stdin}
	for _, arg := range args {
		for path := range strings.FieldsSeq(arg) {
			if content, ok := call.file(strings.TrimSuffix(path, ";")); ok {
				texts = append(texts, content)
			}
		}
		texts = append(texts, arg)
	}
	text := strings.Join(texts, "\n")
	created := Created(text)
	for _, store := range created {
		reading.give(Gift{Host: host, Store: store})
	}
	if len(created) > 0 {
		return
	}
	q := query(tokens(text))
	if store, ok := q.read(); ok {
		reading.want(Want{Kind: model.ForStore, Host: host, Store: store})
	} else if store, ok := q.lookedUp(call); ok {
		reading.want(Want{Kind: model.ForStore, Host: host, Store: store, Failure: shell.FindsNothing})
	}
}

// Created lists what the statements in a text create.
func Created(text string) []Store {
	var stores []Store
	words := slices.DeleteFunc(tokens(text), func(word string) bool { return oneOf(strings.ToLower(word), "if not exists") })
	mongoUsers := strings.Contains(text, "createUser")
	for i, word := range words {
		noun, name := strings.ToLower(at(words, i+1)), unqualified(at(words, i+2))
		switch {
		case strings.EqualFold(word, "create") && oneOf(noun, "database keyspace table user role") && isIdentifier(name):
			stores = append(stores, Store{Kind: strings.Replace(noun, "role", "user", 1), Name: name})
		case mongoUsers && word == "user" && isIdentifier(noun):
			stores = append(stores, Store{Kind: "user", Name: words[i+1]})
		case word == "rs.initiate":
			stores = append(stores, Store{Kind: Cluster, Name: "MongoDB"})
		}
	}
	return stores
}

func unqualified(name string) string { return name[strings.LastIndex(name, ".")+1:] }

// query is a statement's words.
type query []string

func (q query) from(keywords string) query {
	i := slices.IndexFunc(q, func(word string) bool { return oneOf(strings.ToLower(word), keywords) })
	if i < 0 {
		return nil
	}
	return q[i:]
}

// after returns the name that follows the first of the keywords.
func (q query) after(keywords string) string { return unqualified(at(q.from(keywords), 1)) }

func (q query) mentions(words string) bool { return mentions(strings.Join(q, " "), words) }

// read returns the thing without which the query fails.
func (q query) read() (Store, bool) {
	if table := q.after("from"); isIdentifier(table) && !q.mentions("system_schema system. information_schema pg_ regclass show desc") {
		return Store{Kind: "table", Name: table}, true
	}
	name := q.after("use keyspace")
	return Store{Kind: "database", Name: name}, isIdentifier(name)
}

// lookedUp returns the thing that the query seeks in a catalogue, which answers even if it is absent.
func (q query) lookedUp(call Call) (Store, bool) {
	name := cmp.Or(
		q.from("where").after("keyspace_name table_name tablename datname schema_name rolname usename name"),
		q.after("to_regclass like"),
		grepped(call),
	)
	for _, kind := range []struct{ signs, name string }{
		{"table regclass dt", "table"}, {"keyspace", "keyspace"}, {"database schemata", "database"}, {"pg_roles pg_user", "user"},
	} {
		if q.mentions(kind.signs) {
			return Store{Kind: kind.name, Name: name}, call.inspected() && isIdentifier(name)
		}
	}
	return Store{}, false
}

// grepped returns the one name that a pipeline searches the call's output for.
func grepped(call Call) string {
	for _, filter := range call.Filters {
		if len(filter) > 1 && strings.HasSuffix(filter[0], "grep") {
			o := parse(filter[1:], "")
			if name := strings.Trim(strings.ReplaceAll(o.operand(0), `\b`, ""), "^$ "); !o.has("-v") && isIdentifier(name) {
				return name
			}
		}
	}
	return ""
}
