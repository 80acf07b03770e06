package analyzer_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// gatedChart has a pod that waits for a Job, with the rest of its init container in the place of WAIT.
const gatedChart = `apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-migrate-{{ .Release.Revision }}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: migrate, image: "shop:1"}]}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: web}, rules: [{apiGroups: [batch], resources: [jobs], verbs: [get, list, watch]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: web}, roleRef: {kind: Role, name: web}, subjects: [{kind: ServiceAccount, name: web}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      serviceAccountName: web
      containers: [{name: web, image: "shop:1"}]
      initContainers:
        - name: wait
WAIT`

// stubKubectl answers as kubectl does for a Job in the state $JOB. A pending Job completes at the third look,
// and a late one is created while the guard sleeps.
const stubKubectl = `#!/bin/sh
if [ $JOB = late ] && [ ! -e slept ]; then JOB=gone; fi
case $JOB in
forbidden) echo 'Error from server (Forbidden)' >&2; exit 1 ;;
unreachable) echo 'Unable to connect to the server' >&2; exit 1 ;;
gone)
  case "$*" in *--ignore-not-found*) exit 0 ;; esac
  echo 'Error from server (NotFound)' >&2; exit 1 ;;
esac
if [ "$1" = get ]; then echo job.batch/migrate; exit 0; fi
echo look >> looks
if [ $JOB = pending ] && [ "$(wc -l < looks)" -lt 3 ]; then echo 'timed out waiting for the condition' >&2; exit 1; fi
touch completed
`

func TestGuardsPassOnlyOnACompleteOrAbsentJob(t *testing.T) {
	t.Parallel()
	busybox := findBusyBox(t)
	const job, wait = "{{ .Release.Name }}-migrate-{{ .Release.Revision }}", "kubectl wait --for=condition=complete job/JOB"
	for name, container := range map[string]string{
		"k8s-wait-for":      "image: groundnuty/k8s-wait-for:v2.0\nargs:\n  - job\n  - JOB",
		"a plain item":      "command:\n  - sh\n  - -c\n  - " + wait,
		"double quotes":     `command: ["sh", "-c", "until ` + wait + ` -n {{ .Release.Namespace }}; do sleep 0; done"]`,
		"single quotes":     `command: [sh, -c, '` + wait + ` && echo started']`,
		"a loop in a block": "command:\n  - sh\n  - -c\n  - |\n    echo waiting\n    until " + wait + "; do\n      sleep 0\n    done\n    echo started",
		"a continued line":  "command:\n  - sh\n  - -ec\n  - |\n    kubectl wait --for=condition=complete \\\n      job/JOB\n    echo started",
		"a folded block":    "command:\n  - sh\n  - -c\n  - >\n    until " + wait + ";\n    do sleep 0; done",
		"a negated test":    "command:\n  - sh\n  - -c\n  - |\n    if ! " + wait + "; then\n      exit 1\n    fi",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if !strings.HasPrefix(container, "image:") {
				container = "image: bitnami/kubectl:1.34\n" + container
			}
			argv := guardedCommand(t, "          "+strings.NewReplacer("\n", "\n          ", "JOB", job).Replace(container)+"\n")
			for state, want := range map[string]bool{"present": true, "late": true, "gone": true, "forbidden": false, "unreachable": false, "pending": false} {
				passed, completed := runGuard(t, busybox, argv, state)
				// A script that retries sees a pending Job complete, and any other fails.
				want = want || completed
				if passed != want || (state == "present" || state == "late") && !completed {
					t.Errorf("with the Job %s, passed is %t and completed %t:\n%q", state, passed, completed, argv)
				}
			}
		})
	}
}

func findBusyBox(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath("busybox")
	if err != nil && os.Getenv("WAITLINT_REQUIRE_SHELLS") != "" {
		t.Fatal("WAITLINT_REQUIRE_SHELLS is set, and busybox is not installed")
	} else if err != nil {
		t.Skip("this test runs scripts under BusyBox, which is not installed")
	}
	return path
}

// guardedCommand fixes a chart with this init container, and returns what the container then runs.
func guardedCommand(t *testing.T, container string) []string {
	t.Helper()
	dir := t.TempDir()
	writeChartFile(t, filepath.Join(dir, "Chart.yaml"), "apiVersion: v2\nname: shop\nversion: 1.0.0\n")
	writeChartFile(t, filepath.Join(dir, "templates", "all.yaml"), strings.Replace(gatedChart, "WAIT", container, 1))
	result := analyzeFolder(t, dir, analyzer.Options{Patch: true, Unsafe: true, FixNotes: true})
	if result.Patch == nil || result.Patch.Kind != model.GuardWait {
		t.Fatalf("there is no guard: %+v", result.Findings)
	}
	applyEdits(t, result.Patch.Edits)
	chart, err := load.Open(dir, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	renderer, err := render.New(chart, render.Config{})
	if err != nil {
		t.Fatal(err)
	}
	release, err := renderer.Render(t.Context(), render.Revision{Number: 1})
	if err != nil {
		t.Fatal(err)
	}
	pod, _ := release.Objects[len(release.Objects)-1].Pod()
	argv := slices.Concat(pod.Spec.InitContainers[0].Command, pod.Spec.InitContainers[0].Args)
	for i := range argv {
		argv[i] = strings.ReplaceAll(argv[i], "sleep 30", "touch slept")
	}
	return argv
}

func runGuard(t *testing.T, busybox string, argv []string, state string) (passed, completed bool) {
	t.Helper()
	dir := t.TempDir()
	// The shell writes the stubs, since a file that this process has open for writing cannot be run while other tests fork.
	const install = `printf %s "$1" > kubectl; printf '#!/bin/sh\nexec kubectl wait "$@"\n' > wait_for.sh; chmod +x kubectl wait_for.sh; shift; exec "$0" "$@"`
	command := exec.CommandContext(t.Context(), busybox, append([]string{"sh", "-c", install, busybox, stubKubectl}, argv...)...)
	command.Dir = dir
	command.Env = []string{"JOB=" + state, "PATH=" + dir + ":/usr/bin:/bin"}
	passed = command.Run() == nil
	_, err := os.Stat(filepath.Join(dir, "completed"))
	return passed, err == nil
}
