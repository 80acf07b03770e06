package bot

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-github/v93/github"
	"sigs.k8s.io/yaml"
)

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			ID, Run string
			Env     map[string]string
		}
	}
}

// runner runs the script steps of action.yml as GitHub's runner would, in a pull request's checkout.
type runner struct {
	*job
	action    action
	workspace string
	// base is what a pull request's event says of the base branch, and queueBase what a merge queue's does.
	base, queueBase string
}

func newRunner(t *testing.T, temp string) *runner {
	t.Helper()
	root, err := filepath.Abs("../../../..")
	must(t, err)
	data, err := os.ReadFile(filepath.Join(root, "action.yml"))
	must(t, err)
	r := &runner{job: newJob(t), workspace: t.TempDir(), base: "HEAD~"}
	must(t, yaml.Unmarshal(data, &r.action))
	delete(r.env, "GITHUB_TOKEN")
	r.env["GITHUB_SHA"] = ""
	r.env["GITLAB_CI"] = ""
	r.env["GITHUB_ACTION_PATH"] = root
	r.env["GITHUB_EVENT_NAME"] = "pull_request"
	r.env["RUNNER_TEMP"] = temp
	r.env["GITHUB_OUTPUT"] = filepath.Join(t.TempDir(), "output")

	r.git("init", "--quiet")
	for _, twin := range []string{"fixed", "failing"} {
		chart := filepath.Join(r.workspace, "my charts", "shop")
		must(t, os.RemoveAll(chart))
		must(t, os.CopyFS(chart, os.DirFS(filepath.Join(root, "fixtures", "hook-after-wait", twin))))
		r.git("add", "--all")
		r.git("commit", "--quiet", "--message", twin)
	}
	r.showWholeTemplates()
	return r
}

// showWholeTemplates puts every line of the chart's templates in the pull request's diff.
func (r *runner) showWholeTemplates() {
	const folder = "my charts/shop/templates/"
	entries, err := os.ReadDir(filepath.Join(r.workspace, folder))
	must(r.t, err)
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(r.workspace, folder, entry.Name()))
		must(r.t, err)
		added := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
		patch := fmt.Sprintf("@@ -0,0 +1,%d @@\n+%s", len(added), strings.Join(added, "\n+"))
		r.files = append(r.files, &github.CommitFile{Filename: new(folder + entry.Name()), Patch: &patch})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *runner) git(args ...string) {
	r.t.Helper()
	git := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	git.Dir = r.workspace
	git.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
	if output, err := git.CombinedOutput(); err != nil {
		r.t.Fatalf("git %s: %v\n%s", args, err, output)
	}
}

// step runs one step, checks its exit code and returns its log.
func (r *runner) step(id string, wantCode int, with map[string]string) string {
	r.t.Helper()
	contexts := strings.NewReplacer(
		"${{ github.token }}", testToken,
		"${{ github.event.pull_request.base.sha }}", r.base,
		"${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}", cmp.Or(r.base, r.queueBase),
	)
	bash := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c")
	bash.Dir = r.workspace
	bash.Env = os.Environ()
	for name, value := range r.env {
		bash.Env = append(bash.Env, name+"="+value)
	}
	for _, step := range r.action.Runs.Steps {
		if step.ID != id {
			continue
		}
		bash.Args = append(bash.Args, step.Run)
		for name, expression := range step.Env {
			input := strings.TrimSuffix(strings.TrimPrefix(expression, "${{ inputs."), " }}")
			bash.Env = append(bash.Env, name+"="+cmp.Or(with[input], contexts.Replace(r.action.Inputs[input].Default)))
			if !strings.Contains(expression, "inputs.") {
				bash.Env = append(bash.Env, name+"="+contexts.Replace(expression))
			}
		}
	}
	log, err := bash.CombinedOutput()
	if bash.ProcessState.ExitCode() != wantCode || strings.Contains(string(log), testToken) {
		r.t.Fatalf("step %s: %v, want exit code %d and no token in:\n%s", id, err, wantCode, log)
	}
	return string(log)
}

func (r *runner) output(name string) string {
	r.t.Helper()
	data, err := os.ReadFile(r.env["GITHUB_OUTPUT"])
	must(r.t, err)
	_, rest, _ := strings.Cut(string(data), name+"=")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

func TestAction(t *testing.T) {
	for _, program := range []string{"bash", "git"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	temp := t.TempDir()
	builder := newRunner(t, temp)
	builder.step("source", 0, nil)
	if builder.output("hash") == "" {
		t.Error("the cache has no key")
	}
	// A real build would take most of a minute. This test's own program is waitlint already; see TestMain.
	builder.env["GOFLAGS"] = "-n"
	program := filepath.Join(temp, "waitlint-bin", "waitlint")
	wantText(t, builder.step("build", 0, nil), program)
	self, err := exec.LookPath("waitlint")
	must(t, err)
	must(t, os.MkdirAll(filepath.Dir(program), 0o700))
	must(t, os.Symlink(self, program))

	t.Run("a new fault fails the step, and gets a comment", func(t *testing.T) {
		r := newRunner(t, temp)
		inputs := map[string]string{"comment": "true", "paths": "my charts\n", "args": "--deployer=helm4\n--notes"}
		log := r.step("waitlint", 1, inputs)
		wantText(t, log, "error[hook-after-wait]", "::error file=my charts/shop/templates/")
		wantText(t, r.summary(), "1 new error")
		r.wantComments(1)
		wantText(t, r.comments[0].GetBody(), "hook-after-wait", "helm4", "```diff", "Apply the suggestion")
		wantText(t, r.comments[0].GetBody(), "/blob/"+testHead+"/my%20charts/shop/templates/")
		wantText(t, strings.Join(r.suggested(), ""), ".Release.Revision")
	})
	t.Run("an old fault passes, and stays in SARIF", func(t *testing.T) {
		r := newRunner(t, temp)
		r.step("waitlint", 0, map[string]string{"base": "HEAD", "sarif-file": "out.sarif"})
		sarif, err := os.ReadFile(filepath.Join(r.workspace, "out.sarif"))
		must(t, err)
		wantText(t, string(sarif), `"baselineState": "unchanged"`)
		r.wantComments(0)
	})
	t.Run("a fork's report is posted by a second run", func(t *testing.T) {
		fork := newRunner(t, temp)
		fork.readOnly = true
		log := fork.step("waitlint", 0, map[string]string{"comment": "true", "fail-on": "never"})
		if strings.Count(log, "::error ") != 1 || strings.Count(fork.summary(), "## waitlint") != 1 {
			t.Errorf("want one annotation and one summary:\n%s\n%s", log, fork.summary())
		}
		trusted := newRunner(t, temp)
		trusted.env["GITHUB_EVENT_NAME"] = "workflow_run"
		trusted.event(forkRun(testHead))
		trusted.step("waitlint", 0, map[string]string{"report": fork.output("report")})
		trusted.wantComments(1)
		wantText(t, trusted.comments[0].GetBody(), "1 new error", "hook-after-wait")
		trusted.step("waitlint", 1, map[string]string{"report": fork.output("report"), "fail-on": "error"})
	})
	t.Run("a fault of the base branch is not blamed on a pull request", func(t *testing.T) {
		r := newRunner(t, temp)
		r.git("tag", "lagging", "HEAD~")
		r.git("tag", "tip")
		r.git("checkout", "--quiet", "-b", "topic", "lagging")
		r.git("commit", "--quiet", "--allow-empty", "--message", "harmless")
		r.git("checkout", "--quiet", "tip")
		r.git("merge", "--quiet", "--no-ff", "--no-edit", "topic")
		r.base = "lagging"
		r.step("waitlint", 0, map[string]string{"fetch": "true"})
		r.step("waitlint", 1, map[string]string{"base": "topic"})
	})
	t.Run("in a merge queue, only a new fault fails the step", func(t *testing.T) {
		r := newRunner(t, temp)
		r.env["GITHUB_EVENT_NAME"] = "merge_group"
		r.base = ""
		r.queueBase = "HEAD"
		r.step("waitlint", 0, map[string]string{"comment": "true"})
		r.queueBase = "HEAD~"
		r.step("waitlint", 1, map[string]string{"comment": "true"})
		r.wantComments(0)
	})
	t.Run("bad usage fails the step", func(t *testing.T) {
		wantText(t, newRunner(t, temp).step("waitlint", 2, map[string]string{"fail-on": "$(exit 0)"}), "$(exit 0)")
	})
}
