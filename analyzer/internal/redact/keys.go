package redact

import (
	"slices"
	"strings"
)

// stems are the parts of the names under which credentials are kept.
const stems = "pass|pwd|secret|token|credential|license|licence|salt|cookie|dsn|key"

// Beside a remoteRef, as in an ExternalSecret, a secretKey is the name of a key.
const mappedKey, remoteRef = "secretKey", "remoteRef"

func hasStem(text string) bool { return containsAny(strings.ToLower(text), stems) }

// isCredential judges a key, a variable or a flag by its name. Of a path it reads the last two parts.
func isCredential(key string) bool {
	if !hasStem(key) {
		return false
	}
	parts := strings.Split(strings.ToLower(key), ".")
	last := parts[len(parts)-1]
	parent := ""
	if len(parts) > 1 {
		parent = parts[len(parts)-2]
	}
	switch {
	case isSetting(last):
		return false
	case last == "key":
		return parent != "" && !containsAny(parent, "toleration|selector|expression|label|ref|item|existing|taint")
	}
	return namesCredential(last) ||
		namesCredential(parent) && endsWithAny(parent, stems+"|password|secrets|passwords|tokens|credentials|keys")
}

func namesCredential(word string) bool {
	for lookalike := range strings.SplitSeq("bypass|compass|passive|passthrough|keycloak|keyspace|keydb|valkey", "|") {
		word = strings.ReplaceAll(word, lookalike, "")
	}
	return !isSetting(word) && hasStem(word)
}

// isSetting is true of the keys that say where or how a credential is kept. Their values decide verdicts.
func isSetting(key string) bool {
	key = strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(key), "_", ""), "-", "")
	return containsAny(key, "existing|pullsecret|annotation") || endsWithAny(key,
		"name|names|namespace|ref|file|path|dir|length|ttl|seconds|enabled|create|class|type|mode|policy|provider|host|port|user|"+
			"image|repository|tag|hook|labels|passwordkey|tokenkey|userkey|usernamekey|labelkey|labelkeys|topologykey")
}

// holdsName is true of the keys whose values name a user, a database, a host or an object.
func holdsName(key string) bool {
	return !isCredential(key) && endsWithAny(strings.ToLower(key),
		"name|nameoverride|user|database|db|host|bucket|keyspace")
}

// passesCredential judges two arguments in a row. After -p come ports, paths and patches too.
func passesCredential(flag, value string) bool {
	if flag == "-p" {
		return strings.Trim(value, "0123456789:") != "" && !strings.ContainsAny(value[:1], "/.{[-")
	}
	return strings.HasPrefix(flag, "--") && !strings.ContainsAny(flag, "= ") && isCredential(flag)
}

// isLogin is true of a user and a password in one value, as in basicAuth: "admin:secret".
func isLogin(key, value string) bool {
	return endsWithAny(strings.ToLower(key), "auth|login") && strings.Contains(value, ":") && !strings.Contains(value, "://")
}

// isSwitch is true of the values that are no credential under any key.
func isSwitch(value string) bool {
	return slices.Contains([]string{"", "true", "false", "null", "~"}, strings.ToLower(value))
}

func containsAny(text, alternatives string) bool { return anyOf(strings.Contains, text, alternatives) }
func endsWithAny(text, alternatives string) bool { return anyOf(strings.HasSuffix, text, alternatives) }

func anyOf(holds func(text, word string) bool, text, alternatives string) bool {
	for word := range strings.SplitSeq(alternatives, "|") {
		if holds(text, word) {
			return true
		}
	}
	return false
}
