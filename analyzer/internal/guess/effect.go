package guess

import "regexp"

// Effect is the most that a command's words say it does to what a server or a volume holds.
type Effect int

// The effects, the mildest first.
const (
	// Reads is the effect of a command that has none of the words.
	Reads Effect = iota
	Writes
	// Removes takes something away, which may be no more than an object of the cluster or a scratch file.
	Removes
	// Destroys takes data away, or puts other data in its place.
	Destroys
)

// effectWords holds the words of each effect, the worst first.
var effectWords = []struct {
	effect Effect
	words  *regexp.Regexp
}{
	{Destroys, regexp.MustCompile(`(?i)\b(drop|flush|reset|purge|wipe|truncate|destroy|overwrite|seed|loaddata|zero\b|` +
		`delete\s+(ns|namespaces?)\b)|-X\s*DELETE`)},
	{Removes, regexp.MustCompile(`(?i)\b(delete|remove|(del|unlink|rm|clean)\b)`)},
	{Writes, regexp.MustCompile(`(?i)\b(insert|update|` +
		`(alter|create|replace|merge|post|put|patch|apply|exec|scale|restart|eval|data)\b)|\.(sql|cql|js)\b`)},
}

// EffectOf judges a command by its words. It serves only to doubt that a command may be run, never to show that.
func EffectOf(command string) Effect {
	for _, each := range effectWords {
		if each.words.MatchString(command) {
			return each.effect
		}
	}
	return Reads
}

var dataHolder = regexp.MustCompile(
	`(?i)\b(pvcs?|pvs?|persistentvolume\w*|crds?|customresourcedefinitions?|buckets?|s3|gs|topics?)\b`)

// NamesDataHolder reports whether a text names a kind of thing that holds data, in a cluster or outside it.
func NamesDataHolder(text string) bool { return dataHolder.MatchString(text) }
