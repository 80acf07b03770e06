package tools

import (
	"path"
	"strconv"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// infer reads a program that no table knows, by the words on its command line.
func infer(call Call, argv []string) Reading {
	words := verbs(argv)
	reading := Reading{Waits: mentions(words, "wait")}
	reading.want(hostsGiven(argv[1:], call.Retried || reading.Waits)...)

	host := firstHost(connectionStrings(argv[1:])...)
	aboutSchema := mentions(words, "migrat schema")
	switch {
	case aboutSchema && mentions(words, "wait check status pending verify ready up-to-date"):
		reading.want(Want{Kind: model.ForStore, Host: host, Store: Store{Kind: Schema}, Likely: true})
	case NamesMigration(words):
		reading.give(Gift{Host: host, Store: Store{Kind: Schema}, Likely: true})
	}
	for _, store := range Created(call.Stdin + "\n" + strings.Join(argv[1:], "\n")) {
		reading.give(Gift{Host: host, Store: store, Likely: true})
	}
	return reading
}

// verbs joins the parts of a command line that say what it does, leaving out paths and values.
func verbs(argv []string) string {
	words := []string{path.Base(argv[0])}
	for _, arg := range argv[1:] {
		name, value, _ := strings.Cut(arg, "=")
		if !strings.ContainsAny(name, "/ \n") && value != "false" && !mentions(name, "no- skip disable -dir -path") {
			words = append(words, name)
		}
	}
	return strings.Join(words, " ")
}

// NamesMigration reports whether words, such as a subcommand or an image's name, speak of setting up a database.
func NamesMigration(words string) bool {
	joined := strings.NewReplacer(" ", "", "-", "", "_", "", ":", "", ".", "").Replace(words)
	if mentions(joined, "migrat") {
		return !mentions(joined, "makemigrations rollback")
	}
	for _, noun := range []string{"db", "database", "schema"} {
		for _, verb := range []string{"init", "setup", "upgrade", "update", "prepare", "sync", "bootstrap"} {
			if mentions(joined, noun+verb+" "+verb+noun) {
				return true
			}
		}
	}
	return false
}

// hostsGiven finds the addresses among an unknown program's arguments. Only a program that
// is retried surely waits for them.
func hostsGiven(args []string, retried bool) []Want {
	var wants []Want
	for i, arg := range args {
		option, value := "", arg
		if name, attached, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(arg, "-") {
			option, value = name, attached
		} else if i > 0 && strings.HasPrefix(args[i-1], "-") {
			option = args[i-1]
		}
		found := Addresses(value)
		if len(found) == 0 || mentions(option, "advertise listen bind public external callback redirect") {
			continue
		}
		_, err := strconv.Atoi(at(args, i+1))
		address := found[0]
		dialled := address.Scheme != "" || address.Port != 0
		named := option == "-h" || mentions(option, "host addr server") || err == nil || strings.Contains(address.Host, ".")
		if dialled || retried && named {
			wants = append(wants, Want{Kind: model.ForAnswer, Host: address.Host, Likely: !retried, Incidental: !retried || !dialled})
		}
	}
	return wants
}
