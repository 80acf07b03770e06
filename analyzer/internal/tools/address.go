package tools

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Address is a host as a command line or a connection string spells it.
type Address struct {
	Scheme, Host, Path string
	Port               int
}

// Addresses reads a host, host:port, URL, JDBC string or DSN, or a comma-separated list of them.
func Addresses(text string) []Address {
	text = strings.TrimSpace(text)
	if len(text) > 4096 || strings.Contains(text, "\n") {
		return nil
	}
	if host, ok := keywordHost(text); ok {
		text = host
	}
	var found []Address
	scheme := ""
	for part := range strings.SplitSeq(text, ",") {
		address, ok := parseAddress(strings.TrimSpace(part))
		if address.Scheme == "" {
			address.Scheme = scheme // as in mongodb://a,b/db
		}
		if scheme = address.Scheme; ok {
			found = append(found, address)
		}
	}
	return found
}

// keywordHost reads "host=db port=5432" and "Server=db;Database=app".
func keywordHost(text string) (string, bool) {
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ' ' || r == ';' }) {
		if key, value, ok := strings.Cut(field, "="); ok && oneOf(strings.ToLower(key), "host server") {
			return value, true
		}
	}
	return "", false
}

func parseAddress(text string) (Address, bool) {
	var address Address
	if scheme, rest, ok := strings.Cut(text, "://"); ok {
		address.Scheme, text = scheme[strings.LastIndexAny(scheme, ":=")+1:], rest
	}
	text, _, _ = strings.Cut(text, "?")
	if address.Scheme != "" || strings.Contains(text, "@") {
		if authority, _, _ := strings.Cut(text, "/"); strings.Contains(authority, "@") {
			text = text[strings.LastIndex(authority, "@")+1:]
		}
	}
	if inner, ok := strings.CutPrefix(text, "tcp("); ok {
		text = strings.Replace(inner, ")", "", 1)
	}
	text, address.Path, _ = strings.Cut(text, "/")
	text, _, _ = strings.Cut(text, ";")
	host, port, _ := strings.Cut(text, ":")
	address.Host = strings.ToLower(strings.TrimSuffix(host, "."))
	address.Port, _ = strconv.Atoi(port)
	return address, isHost(address.Host)
}

func isHost(name string) bool {
	return name != "" && name[0] >= 'a' && name[0] <= 'z' && name != "localhost" && len(validation.IsDNS1123Subdomain(name)) == 0
}

// reach returns a want for each host in the texts. A list within one text is a choice, of
// which the client needs only one.
func reach(kind model.WaitKind, texts ...string) []Want {
	var wants []Want
	for _, text := range texts {
		if found := Addresses(text); len(found) > 0 {
			wants = append(wants, Want{Kind: kind, Host: found[0].Host, Likely: len(found) > 1})
		}
	}
	return wants
}

func firstHost(texts ...string) string {
	if wants := reach(model.ForAnswer, texts...); len(wants) > 0 {
		return wants[0].Host
	}
	return ""
}

// connectionStrings picks the arguments that can only be an address.
func connectionStrings(args []string) []string {
	var found []string
	for _, arg := range args {
		_, keyword := keywordHost(arg)
		if keyword || strings.Contains(arg, "://") && !strings.ContainsAny(arg, " {") && !strings.Contains(arg, "file://") ||
			strings.Contains(arg, "@tcp(") {
			found = append(found, arg)
		}
	}
	return found
}

// IsStorePort reports whether a port is the usual one of a database, cache or broker.
func IsStorePort(port int) bool {
	return oneOf(strconv.Itoa(port), "1433 1521 2181 2379 3306 4222 5432 5433 5672 5984 6379 6432 7687 8086 8123 8529 9000 9042 9092 9200 26257 27017")
}
