package shell_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/model"
)

func container(env, files map[string]string) shell.Container {
	return shell.Container{
		Env:     func(name string) (string, bool) { value, ok := env[name]; return value, ok },
		File:    func(path string) (string, bool) { content, ok := files[path]; return content, ok },
		Paths:   slices.Collect(maps.Keys(files)),
		Shared:  func(path string) bool { return strings.HasPrefix(path, "/shared/") },
		Program: func(call *shell.Call) shell.Program { return shell.Program{Endless: call.Argv[0] == "server"} },
	}
}

func readAs(interpreter, script string) *shell.Script {
	return shell.Read([]string{interpreter, "-c", script}, container(
		map[string]string{"HOST": "db", "HOSTS": "cache,db", "ENABLED": "true"},
		map[string]string{
			"/scripts/wait.sh":  "#!/bin/bash\nset -eu\nhost=${1?host}\nprobe $host\necho up",
			"/scripts/lib.sh":   `await() { until probe "$1"; do sleep 1; done; }`,
			"/scripts/main.sh":  "\ufeff. \"$(dirname \"$0\")/lib.sh\"\r\nawait db\r\n",
			"/scripts/flags.sh": `while getopts vh: o; do case $o in h) H=$OPTARG;; esac; done; shift $((OPTIND-1)); probe $H`,
			"/scripts/again.sh": `probe db && exit; sleep 1; exec "$0"`,
		}))
}

func probesDB(call *shell.Call) bool { return len(call.Argv) == 2 && call.Argv[1] == "db" }

// withoutDB is a world in which every call on db fails with the code 6.
func withoutDB(call *shell.Call) []shell.Outcome {
	if !probesDB(call) {
		return nil
	}
	return []shell.Outcome{{Exit: 6, Stderr: "cannot resolve db\n"}}
}

func verdictOn(script *shell.Script) string {
	i := slices.IndexFunc(script.Calls, probesDB)
	if i < 0 {
		return "no call"
	}
	switch verdict := script.Judge(script.Calls[i], withoutDB); {
	case verdict.Undecided:
		return "undecided"
	case verdict.Held:
		return verdict.Evidence.String()
	}
	return "free"
}

func verdictCases() map[string][]string {
	return map[string][]string{
		"proved": {
			`probe db`,
			`until probe db; do sleep 1; done; echo up`,
			`while ! probe "$HOST"; do sleep 1; done; exec app`,
			`set -e; probe ${ABSENT:-db}; echo up`,
			`for n in 1 2 3; do probe db && exit 0; sleep 3; done; exit 1`,
			`for i in $(seq 1 60); do if probe db; then break; fi; if [ "$i" = 60 ]; then exit 1; fi; done; app`,
			`for i in {1..3000}; do probe db && break; [[ $i -eq 3000 ]] && exit 1; done; app`,
			`n=0; while [ $n -lt 30 ]; do probe db && break; n=$((n+1)); done; [ $n -lt 30 ] || exit 1; app`,
			`n=0; until probe db; do n=$(expr $n + 1); echo $n; done`,
			`while true; do probe db; if [ $? -eq 0 ]; then break; fi; sleep 1; done`,
			`probe db; while [ $? -ne 0 ]; do sleep 1; probe db; done`,
			`probe db || [ $? -eq 7 ]`,
			`while :; do out=$(probe db || true); case "$out" in *up*) exit 0;; esac; done`,
			`while probe db 2>&1 | grep -q 'cannot resolve'; do sleep 1; done`,
			`until probe db | grep -q ready; do sleep 1; done`,
			`until [ "$(probe db | wc -l)" -gt 0 ]; do sleep 1; done`,
			`until probe cache && probe db; do sleep 1; done`,
			`until probe db || ping db; do sleep 1; done`,
			`CHECK="probe db"; until $CHECK; do sleep 1; done`,
			`for h in ${HOSTS//,/ }; do until probe $h; do sleep 1; done; done`,
			`for h in $(echo $HOSTS | tr ',' ' '); do probe $h || exit 1; done; app`,
			`url=tcp://db:1; h=$(echo $url | sed 's|.*://||' | cut -d: -f1); probe $h`,
			`IFS=, read -ra all <<< "$HOSTS"; for h in "${all[@]}"; do probe "$h" || exit 1; done`,
			`printf 'cache 1\ndb 2\n' | while read -r h p; do until probe $h; do sleep 1; done; done`,
			`echo cache db | xargs -n1 probe`,
			`probe $(echo tcp://db:1 | sed 's/^tcp:\/\///; s|:.*||')`,
			`probe $(printf 'a=b\nhost=db\n' | sed -n -E 's/^host=(.*)/\1/p')`,
			`probe $(echo pg://u:p@db:1/x | awk -F'[@:/]' '{print $6}')`,
			`probe $(echo pg://u:p@db | awk -F@ '{print $NF}')`,
			`[[ pg://u:p@db:1 =~ @([^:]+):([0-9]+) ]] && probe "${BASH_REMATCH[1]}"`,
			`mapfile -t all < <(printf 'cache\ndb\n'); for h in "${all[@]}"; do probe "$h" || exit 1; done`,
			`again() { local ok=1; read -r -a c <<< "$1"; for ((i=0;i<9;i++)); do "${c[@]}" && ok=0 && break; done; return $ok; }
			 check() { probe "$1"; }; if ! again "check db"; then exit 1; fi; app`,
			`w() { probe db || { sleep 1; w; }; }; w; app`,
			`w() { probe db && return; [ $1 -ge 50 ] && return 1; w $(($1+1)); }; w 0`,
			`timeout 60 bash -c 'until probe $0; do sleep 1; done' db`,
			`if [ "$ENABLED" = true ]; then until probe db; do sleep 1; done; fi`,
			`/scripts/wait.sh db`, `/scripts/main.sh`, `sh /scripts/flags.sh -vh db`, `/scripts/again.sh`,
			`cp -r /scripts /tmp/own && cd /tmp/own && ./wait.sh db`,
			`source /scripts/lib.sh; await db; app`,
			`set -eo pipefail; probe db | tee log; app`,
			`until probe db; do echo waiting; done | tee log; app`,
			`until probe db; do sleep 1; done; while true; do work; sleep 60; done`,
			`probe db & wait $!`,
			`while :; do out=$(mktemp); err=$(mktemp); probe db > $out 2> $err; grep -q resolve $err || break; done`,
			`new() { mktemp; }; a=$(new); b=$(new); echo db > $a; echo cache > $b; probe $(cat $a)`,
			`for h in cache db; do until probe $h; do sleep 1; done & done; wait; app`,
			`trap 'rm -f /tmp/x' EXIT; probe db`,
			`trap 'exit 1' ERR; probe db; app`,
			`end=$((SECONDS+60)); until probe db; do [ $SECONDS -gt $end ] && exit 1; done`,
		},
		"indicated": {
			`if [ ! -f /data/done ]; then until probe db; do sleep 1; done; fi`,
			`[ "$(hostname)" = db-0 ] && exit 0; until probe db; do sleep 1; done`,
			`eval "$(settings)"; probe db`,
			`sh -c 'until probe db &>/dev/null; do sleep 1; done'`,
			`sh -c 'while [[ -z "$(probe db)" ]]; do sleep 1; done'`,
		},
		"possible": {
			`end=$(( $(date +%s) + 60 )); until probe db; do [ $(date +%s) -gt $end ] && break; done`,
			`until probe db || probe cache; do sleep 1; done`,
			`until probe db | decode; do sleep 1; done`,
		},
		"undecided": {
			`for a in $(seq 900); do for b in $(seq 900); do probe db && exit; done; done; exit 1`,
		},
		"free": {
			`probe db; echo done`,
			`probe db || true`,
			`probe db || [ $? -eq 6 ]`,
			`out=$(probe db 2>&1) || echo "$out" | grep -q resolve`,
			`trap 'exit 0' EXIT; probe db`,
			`set -e; trap 'exit 0' ERR; probe db`,
			`for n in 1 2 3; do probe db && break; sleep 3; done`,
			`for i in $(seq 3000); do probe db && break; [ $i = 2000 ] && exit 0; [ $i = 3000 ] && exit 1; done`,
			`n=0; until probe db || [ $n -ge 5 ]; do n=$((n+1)); done; app`,
			`while true; do probe db; sleep 60; done`,
			`while probe db; do sleep 1; done`,
			`until probe db; do sleep 1; done & app`,
			`probe db & wait`,
			`! probe db & ! wait $!`,
			`set -e; probe db | tee log; app`,
			`set -e; local_check() { probe db; echo; }; if local_check; then echo up; fi`,
			`work || { probe db; exit 1; }`,
			`timeout 60 bash -c 'until probe db; do sleep 1; done' || echo gave up`,
			`until probe db; do sleep 1; done & p=$!; (sleep 9; kill $p) & wait $p; app`,
		},
	}
}

func TestAScriptIsJudgedInAWorldWithoutItsTarget(t *testing.T) {
	for want, scripts := range verdictCases() {
		for _, text := range scripts {
			if got := verdictOn(readAs("bash", text)); got != want {
				t.Errorf("%s, want %s, for: %s", got, want, text)
			}
		}
	}
}

func TestCallsKeepTheirInputAndReaders(t *testing.T) {
	script := readAs("sh", "cat > /tmp/a <<EOF\nname: $HOST\nEOF\n"+
		"A=1; export B=2; until echo query | client | grep row; do sleep 1; done")
	call := script.Calls[0]
	written, _ := call.Read("/tmp/a")
	if call.Stdin != "query\n" || !call.Retried || written != "name: db\n" || call.Env("A") != "" || call.Env("B") != "2" ||
		len(call.Filters) != 1 || !slices.Equal(call.Filters[0], []string{"grep", "row"}) {
		t.Errorf("got %+v, with the file %q", call, written)
	}
}

func TestEndlessScripts(t *testing.T) {
	for text, want := range map[string]bool{
		"work; sleep infinity":                                          true,
		"server & wait":                                                 true,
		"server & work":                                                 false,
		"timeout 60 server; true":                                       false,
		"while true; do work; sleep 5; done":                            true,
		"until false; do until work; do :; done; done":                  true,
		"while true; do work && exit 0; sleep 5; done":                  false,
		"done_() { exit 0; }; while :; do done_; done":                  false,
		". /image/lib.sh; while :; do step; done":                       false,
		"if [ -f /debug ]; then tail -f /dev/null; fi":                  false,
		": > /shared/x; until grep -q done /shared/x; do sleep 1; done": false,
		"set -e; while true; do work; sleep 5; done; x":                 true,
	} {
		if got := readAs("sh", text).Endless; got != want {
			t.Errorf("endless = %t for: %s", got, text)
		}
	}
}

func TestAScriptThatIsNotFollowedSaysWhy(t *testing.T) {
	if script := readAs("sh", "until probe db; do"); script.Unread == "" {
		t.Error("a script with a syntax error counts as read")
	}
	if script := readAs("sh", strings.Repeat("echo a valid line\n", 17000)); !strings.Contains(script.Unread, "too long") {
		t.Errorf("a script past the limit is unread because %q", script.Unread)
	}
}

func manyWaits(count int) (judged int) {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "host%d=db-%d\nuntil probe $host%d; do echo waiting; sleep 1; done\n", i, i, i)
	}
	script := readAs("sh", text.String())
	for _, call := range script.Calls {
		if script.Judge(call, func(other *shell.Call) []shell.Outcome {
			return map[bool][]shell.Outcome{true: {{Exit: 1}}}[other == call]
		}).Evidence == model.Proved {
			judged++
		}
	}
	return judged
}

func TestEachOfManyWaitsIsProved(t *testing.T) {
	if got := manyWaits(2000); got != 2000 {
		t.Errorf("proved %d waits of 2000", got)
	}
}

func BenchmarkWaits(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				manyWaits(count)
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	for _, scripts := range verdictCases() {
		for _, text := range scripts {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if first, again := verdictOn(readAs("sh", text)), verdictOn(readAs("sh", text)); first != again {
			t.Errorf("the verdict is %s, and then %s", first, again)
		}
	})
}
