package tools

import (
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
	if store, ok := queried(call, tokens(text)); ok {
		reading.want(Want{Kind: model.ForStore, Host: host, Store: store})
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

// queried returns the thing without which a query fails, or finds nothing.
func queried(call Call, words []string) (Store, bool) {
	text := strings.ToLower(strings.Join(words, " "))
	after := func(keywords string) string {
		i := slices.IndexFunc(words, func(word string) bool { return oneOf(strings.ToLower(word), keywords) })
		if i < 0 {
			return ""
		}
		return at(words, i+1)
	}
	if !mentions(text, "system_schema system. information_schema pg_ regclass show describe desc") {
		if table := after("from"); isIdentifier(table) {
			return Store{Kind: "table", Name: unqualified(table)}, true
		}
	}
	if name := after("use keyspace"); isIdentifier(name) {
		return Store{Kind: "database", Name: name}, true
	}
	// A catalogue answers even if the thing is absent, so the script has to look at the rows.
	name := unqualified(after("keyspace_name table_name tablename datname schema_name rolname usename to_regclass like"))
	if !strings.Contains(text, " where ") && !mentions(text, "regclass like") {
		name = grepped(call)
	} else if where := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, "where") }); where >= 0 {
		words = words[where:]
		name = unqualified(after("keyspace_name table_name tablename datname schema_name rolname usename name"))
	}
	if !call.inspected() || !isIdentifier(name) {
		return Store{}, false
	}
	for _, kind := range [][2]string{{"table regclass dt", "table"}, {"keyspace", "keyspace"}, {"database schemata", "database"}, {"pg_roles pg_user", "user"}} {
		if mentions(text, kind[0]) {
			return Store{Kind: kind[1], Name: name}, true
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
