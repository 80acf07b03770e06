package shell_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/analyzer/internal/shell"
)

func read(script string) *shell.Script {
	files := map[string]string{
		"/scripts/wait.sh": "#!/bin/bash\nset -eu\nhost=${1?host}\nprobe $host\necho up",
		"/scripts/lib.sh":  `await() { until probe "$1"; do sleep 1; done; }`,
	}
	return shell.Read([]string{"sh", "-c", script}, shell.Container{
		Env:  map[string]string{"HOST": "db", "HOSTS": "cache,db", "ENABLED": "true"},
		File: func(path string) (string, bool) { content, ok := files[path]; return content, ok },
	})
}

func gateCases() map[shell.Gate][]string {
	return map[shell.Gate][]string{
		shell.Required: {
			`probe db`,
			`until probe db; do sleep 1; done; echo up`,
			`while ! probe "$HOST"; do sleep 1; done; exec app`,
			`set -e; probe ${ABSENT:-db}; echo up`,
			`for n in 1 2 3; do probe db && exit 0; sleep 3; done; exit 1`,
			`for i in $(seq 1 60); do if probe db; then break; fi; if [ "$i" = 60 ]; then exit 1; fi; done; app`,
			`for i in {1..5000}; do probe db && break; [[ $i -eq 5000 ]] && exit 1; done; app`,
			`n=0; while [ $n -lt 30 ]; do probe db && break; n=$((n+1)); done; [ $n -lt 30 ] || exit 1; app`,
			`n=0; until probe db; do n=$(expr $n + 1); echo $n; done`,
			`while true; do probe db; if [ $? -eq 0 ]; then break; fi; sleep 1; done`,
			`while :; do out=$(probe db || true); case "$out" in *up*) exit 0;; esac; done`,
			`until probe db | grep -q ready; do sleep 1; done`,
			`until [ "$(probe db | wc -l)" -gt 0 ]; do sleep 1; done`,
			`until probe cache && probe db; do sleep 1; done`,
			`CHECK="probe db"; until $CHECK; do sleep 1; done`,
			`for h in ${HOSTS//,/ }; do until probe $h; do sleep 1; done; done`,
			`for h in $(echo $HOSTS | tr ',' ' '); do probe $h || exit 1; done; app`,
			`url=tcp://db:1; h=$(echo $url | sed 's|tcp://||' | cut -d: -f1); probe $h`,
			`IFS=, read -ra all <<< "$HOSTS"; for h in "${all[@]}"; do probe "$h" || exit 1; done`,
			`again() { local ok=1; read -r -a c <<< "$1"; for ((i=0;i<9;i++)); do "${c[@]}" && ok=0 && break; done; return $ok; }
			 check() { probe "$1"; }; if ! again "check db"; then exit 1; fi; app`,
			`. /image/lib.sh; check() { probe db; }; retry_while "check" 12 5 || exit 1; app`,
			`timeout 60 bash -c 'until probe db; do sleep 1; done'`,
			`if [ "$ENABLED" = true ]; then until probe db; do sleep 1; done; fi`,
			`/scripts/wait.sh db`,
			`source /scripts/lib.sh; await db; app`,
			`set -eo pipefail; probe db | tee log; app`,
			`until probe db; do sleep 1; done; while true; do work; sleep 60; done`,
		},
		shell.Conditional: {
			`if [ ! -f /data/done ]; then until probe db; do sleep 1; done; fi`,
			`[ "$(hostname)" = db-0 ] && exit 0; until probe db; do sleep 1; done`,
		},
		shell.Undecided: {
			`for a in $(seq 300); do for b in $(seq 300); do probe db && exit; done; done; exit 1`,
		},
		shell.Optional: {
			`probe db; echo done`,
			`probe db || true`,
			`for n in 1 2 3; do probe db && break; sleep 3; done`,
			`n=0; until probe db || [ $n -ge 5 ]; do n=$((n+1)); done; app`,
			`end=$(( $(date +%s) + 60 )); until probe db; do [ $(date +%s) -gt $end ] && break; done`,
			`while true; do probe db; sleep 60; done`,
			`while probe db; do sleep 1; done`,
			`until probe db; do sleep 1; done & app`,
			`set -e; probe db | tee log; app`,
			`set -e; local_check() { probe db; echo; }; if local_check; then echo up; fi`,
			`until probe db || probe cache; do sleep 1; done`,
			`timeout 60 bash -c 'until probe db; do sleep 1; done'; app`,
			`timeout 60 bash -c 'until probe db; do sleep 1; done' || echo gave up`,
		},
	}
}

func TestAFailingCallBlocksOrLetsTheScriptCarryOn(t *testing.T) {
	for want, scripts := range gateCases() {
		for _, text := range scripts {
			script := read(text)
			i := slices.IndexFunc(script.Calls, func(c *shell.Call) bool { return strings.Join(c.Argv, " ") == "probe db" })
			if i < 0 {
				t.Errorf("no call of probe db in: %s", text)
			} else if got := script.Gate(shell.Fails, script.Calls[i]); got != want {
				t.Errorf("gate %d, want %d, in: %s", got, want, text)
			}
		}
	}
}

func TestCallsKeepTheirInputAndReaders(t *testing.T) {
	script := read("cat > /tmp/a <<EOF\nname: $HOST\nEOF\nuntil echo query | client | grep row; do sleep 1; done")
	call := script.Calls[0]
	written, _ := call.Written("/tmp/a")
	if call.Stdin != "query\n" || !call.Retried || written != "name: db\n" ||
		len(call.Filters) != 1 || !slices.Equal(call.Filters[0], []string{"grep", "row"}) {
		t.Errorf("got %+v, with the file %q", call, written)
	}
}

func TestEndlessScripts(t *testing.T) {
	for text, want := range map[string]bool{
		"work; sleep infinity":                          true,
		"while true; do work; sleep 5; done":            true,
		"while true; do work && exit 0; sleep 5; done":  false,
		"done_() { exit 0; }; while :; do done_; done":  false,
		"if [ -f /debug ]; then tail -f /dev/null; fi":  false,
		"set -e; while true; do work; sleep 5; done; x": true,
	} {
		if got := read(text).Endless; got != want {
			t.Errorf("endless = %t for: %s", got, text)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, scripts := range gateCases() {
		for _, text := range scripts {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		script := read(text)
		for _, call := range script.Calls[:min(3, len(script.Calls))] {
			if first, again := script.Gate(shell.Fails, call), script.Gate(shell.Fails, call); len(call.Argv) == 0 || first != again {
				t.Errorf("the call %q is empty, or its gate is unstable", call.Argv)
			}
		}
	})
}
