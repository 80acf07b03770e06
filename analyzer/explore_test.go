package analyzer_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/internal/load/loadtest"
	"github.com/waitlint/waitlint/analyzer/model"
)

const (
	// stuckHook needs a Secret that comes only after it.
	stuckHook = `
apiVersion: v1
kind: Secret
metadata: {name: db}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations: {helm.sh/hook: pre-install}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: shop, envFrom: [{secretRef: {name: db}}]}]}}}
`
	// waitingWeb waits for the host that replaces HOST.
	waitingWeb = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      initContainers: [{name: wait, image: busybox, command: [sh, -c, 'until nc -z HOST 5432; do sleep 1; done']}]
      containers: [{name: c, image: shop}]
`
	bundledDatabase = `{{ if .Values.bundled }}
apiVersion: v1
kind: Service
metadata: {name: {{ .Release.Name }}-db}
spec: {selector: {app: db}, ports: [{port: 5432}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db}
spec: {selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: c, image: postgres}]}}}
{{ end }}`
)

// gated is a chart in which the stuck hook stands between open and {{ end }}.
func gated(values, open string, more ...string) loadtest.Files {
	files := loadtest.Files{"values.yaml": values, "templates/job.yaml": open + stuckHook + "{{ end }}"}
	for pair := range slices.Chunk(more, 2) {
		files[pair[0]] = pair[1]
	}
	return files
}

// nested puts a gated chart into charts/, with a dependency entry.
func nested(values, entry string, subchart loadtest.Files) loadtest.Files {
	files := loadtest.Files{
		"Chart.yaml":           loadtest.Metadata("shop", "dependencies: [{name: db, version: 1.0.0, "+entry+"}]"),
		"values.yaml":          values,
		"charts/db/Chart.yaml": loadtest.Metadata("db", ""),
	}
	for name, content := range subchart {
		files["charts/db/"+name] = content
	}
	return files
}

func loadFiles(t *testing.T, files loadtest.Files) *analyzer.Chart {
	t.Helper()
	all := loadtest.Files{"Chart.yaml": loadtest.Metadata("shop", "")}
	maps.Copy(all, files)
	chart, err := analyzer.Load(loadtest.Write(t, all), analyzer.LoadOptions{Name: "shop"})
	if err != nil {
		t.Fatal(err)
	}
	return chart
}

func mustAnalyze(t *testing.T, chart *analyzer.Chart, options analyzer.Options) *analyzer.Result {
	t.Helper()
	result, err := analyzer.Analyze(t.Context(), chart, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// explored returns the arguments of each explored finding, and checks that they reproduce it.
func explored(t *testing.T, chart *analyzer.Chart, findings []model.Finding) []string {
	t.Helper()
	var all []string
	for _, finding := range findings {
		if finding.Explored == nil {
			continue
		}
		all = append(all, strings.Join(finding.Explored.Args, " "))
		if finding.Severity != model.Warning {
			t.Errorf("%s is explored, and has the severity %s", finding.Message, finding.Severity)
		}
		again := mustAnalyze(t, chart, optionsOf(finding.Explored.Args))
		if !slices.ContainsFunc(slices.Concat(again.Findings, ignoredFindings(again)), func(f model.Finding) bool { return f.Fingerprint == finding.Fingerprint }) {
			t.Errorf("%v does not reproduce %s", finding.Explored.Args, finding.Message)
		}
	}
	return all
}

func optionsOf(args []string) analyzer.Options {
	options := analyzer.Options{Values: make([]analyzer.Values, 1)}
	for pair := range slices.Chunk(args, 2) {
		switch values := &options.Values[0]; pair[0] {
		case "--set":
			values.Set = append(values.Set, pair[1])
		case "--set-string":
			values.SetString = append(values.SetString, pair[1])
		case "--release-name":
			options.ReleaseName = pair[1]
		}
	}
	return options
}

type exploreCase struct {
	name  string
	files loadtest.Files
	// want is empty where nothing may be found.
	want string
}

func runExploreCases(t *testing.T, cases []exploreCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			chart := loadFiles(t, c.files)
			result := mustAnalyze(t, chart, analyzer.Options{ExploreBudget: 200})
			if got := strings.Join(explored(t, chart, result.Findings), "; "); got != c.want {
				t.Errorf("found %q, want %q", got, c.want)
			}
			if len(result.Gaps) > 0 && !result.Gaps.Has(model.NoObjects) || result.Coverage.Tried == 0 || result.Coverage.Left > 0 {
				t.Errorf("the status is %s, with %+v", result.Gaps.Status(), result.Coverage)
			}
		})
	}
}

func TestExploreReadsConditions(t *testing.T) {
	const helpers = "templates/_helpers.tpl"
	runExploreCases(t, []exploreCase{
		{"boolean", gated("a: false", `{{ if .Values.a }}`), "--set a=true"},
		{"else", gated("a: true", `{{ if .Values.a }}{{ else }}`), "--set a=false"},
		{"no default", gated("", `{{ if (.Values.a).enabled }}`), "--set a.enabled=true"},
		{"literal", gated("a: x", `{{ if eq .Values.a "pg" }}`), "--set a=pg"},
		{"other than a literal", gated("a: none", `{{ if eq .Values.a "pg" }}{{ end }}{{ if ne .Values.a "none" }}`), "--set a=pg"},
		{"list of literals", gated("a: x", `{{ if has .Values.a (list "pg" "my") }}`), "--set a=pg"},
		{"string that looks typed", gated(`a: "false"`, `{{ if eq .Values.a "true" }}`), "--set-string a=true"},
		{"number", gated("a: 1", `{{ if gt (int .Values.a) 1 }}`), "--set a=2"},
		{"key with a dot", gated("a: {b.c: false}", `{{ if index .Values.a "b.c" }}`), `--set a.b\.c=true`},
		{"conjunction", gated("{a: false, b: x, c: true}", `{{ if and .Values.a (eq .Values.b "z") .Values.c }}`), "--set a=true --set b=z"},
		{"with", gated("a: {b: false}", `{{ $on := false }}{{ with .Values.a }}{{ if .b }}{{ $on = true }}{{ end }}{{ end }}{{ if $on }}`), "--set a.b=true"},
		{"default", gated("{a: '', b: x}", `{{ if eq (.Values.a | default .Values.b) "pg" }}`), "--set a=pg"},
		{"include", gated("a: x", `{{ if eq (include "on" (dict "root" $)) "yes" }}`,
			helpers, `{{ define "on" }}{{ if eq .root.Values.a "pg" }}yes{{ else }}no{{ end }}{{ end }}`), "--set a=pg"},
		{"set", gated("a: false", `{{ template "mode" . }}{{ if eq .mode "ha" }}`,
			helpers, `{{ define "mode" }}{{ $_ := set . "mode" (ternary "ha" "one" .Values.a) }}{{ end }}`), "--set a=true"},
		{"a long chain of merges", gated("{a: {enabled: false}, b: {x: 1}}", `{{ $m := .Values.a }}`+
			strings.Repeat(`{{ if $m.x }}{{ $m = merge (dict) $m $m .Values.b }}{{ end }}`, 60)+`{{ if .Values.a.enabled }}`), "--set a.enabled=true"},
		{"recursion", gated("a: false", `{{ include "r" (list 1) }}{{ if .Values.a }}`,
			helpers, `{{ define "r" }}{{ if . }}{{ include "r" (rest .) }}{{ end }}{{ end }}`), "--set a=true"},
		{"range over a map", gated("jobs: {a: {enabled: false}}", `{{ $on := false }}{{ range $_, $job := .Values.jobs }}{{ $on = $job.enabled }}{{ end }}{{ if $on }}`),
			"--set jobs.a.enabled=true"},
		{"range over an empty list", gated("jobs: []", `{{ range .Values.jobs }}`), "--set jobs[0].name=placeholder"},
		{"schema enum", gated("a: none", `{{ if ne .Values.a "none" }}`,
			"values.schema.json", `{"properties": {"a": {"enum": ["none", "pg"]}}}`), "--set a=pg"},
		{"condition and alias", nested("store: {enabled: false}", "alias: store, condition: store.enabled", gated("a: false", `{{ if .Values.a }}`)),
			"--set store.a=true --set store.enabled=true"},
		{"condition without a default", nested("", "condition: db.enabled", gated("a: false", `{{ if .Values.a }}`)), "--set db.a=true"},
		{"tag", nested("tags: {data: false}", "tags: [data]", gated("", `{{ if true }}`)), "--set tags.data=true"},
		{"global", nested("", "", gated("global: {a: false}", `{{ if .Values.global.a }}`)), "--set global.a=true"},
		{"release name", gated("", `{{ if contains .Chart.Name .Release.Name }}`), "--release-name shop"},
	})
}

func TestExploreRespectsTheChart(t *testing.T) {
	const check, open = "templates/check.yaml", `{{ if .Values.a }}`
	waitsFor := func(values, host string) loadtest.Files {
		return loadtest.Files{"values.yaml": values, "templates/db.yaml": bundledDatabase, "templates/web.yaml": strings.Replace(waitingWeb, "HOST", host, 1)}
	}
	podless := waitsFor("bundled: true", `{{ .Release.Name }}-db`)
	service, server, _ := strings.Cut(strings.TrimPrefix(bundledDatabase, "{{ if .Values.bundled }}"), "---")
	podless["templates/db.yaml"] = service + "---\n{{ if .Values.bundled }}" + server
	wrongPort := waitsFor("bundled: true\nweb: false", `{{ .Release.Name }}-db`)
	wrongPort["templates/web.yaml"] = "{{ if .Values.web }}" + strings.Replace(wrongPort["templates/web.yaml"], "5432", "5433", 1) + "{{ end }}"
	runExploreCases(t, []exploreCase{
		{"pods that the user supplies", podless, ""},
		{"a port that no user can supply", wrongPort, "--set web=true"},
		{"an account that the user supplies", loadtest.Files{
			"values.yaml": "create: true",
			"templates/account.yaml": "{{ if .Values.create }}\napiVersion: v1\nkind: ServiceAccount\n" +
				"metadata: {name: {{ .Release.Name }}-web, annotations: {helm.sh/hook: pre-install}}\n{{ end }}",
			"templates/web.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec: {serviceAccountName: {{ .Release.Name }}-web, containers: [{name: c, image: shop}]}",
		}, ""},
		{"fail", gated("a: false", open, check, open+`{{ fail "unsupported" }}{{ end }}`), ""},
		{"fail in the notes", gated("a: false", open, "templates/NOTES.txt", open+`{{ fail "unsupported" }}{{ end }}`), ""},
		{"notes that always fail", gated("a: false", open, "templates/NOTES.txt", `{{ fail "always" }}`), "--set a=true"},
		{"schema", gated("a: false", open, "values.schema.json", `{"properties": {"a": {"const": false}}}`), ""},
		{"required string", gated("{a: false, url: ''}", open+`# {{ required "give a url" .Values.url }}`), "--set a=true --set url=placeholder"},
		{"required choice", gated("{a: false, b: x}", open, check, `{{ if and .Values.a (ne .Values.b "z") }}{{ fail "no" }}{{ end }}`), "--set a=true --set b=z"},
		{"required by the schema", gated("a: false", open, "values.schema.json",
			`{"if": {"properties": {"a": {"const": true}}}, "then": {"required": ["url"]}}`), "--set a=true --set url=placeholder"},
		{"required in a list by the schema", gated("", `{{ range .Values.jobs }}`, "values.schema.json",
			`{"properties": {"jobs": {"items": {"required": ["name", "db"]}}}}`), "--set jobs[0].db=placeholder --set jobs[0].name=placeholder"},
		{"diagnostic mode", gated("diagnosticMode: false", `{{ if .Values.diagnosticMode }}`), ""},
		{"an address that the user supplies", waitsFor("{bundled: true, host: ''}", `{{ .Values.host | default (printf "%s-db" .Release.Name) }}`), ""},
		{"an address that the user cannot supply", waitsFor("bundled: true", `{{ .Release.Name }}-db`), "--set bundled=false"},
		{"what the defaults show", gated("{a: true, b: false}", open, check,
			"{{ if .Values.b }}\napiVersion: batch/v1\nkind: Job\nmetadata: {name: other, annotations: {helm.sh/hook: post-install}}\n{{ end }}"), ""},
	})
}

func TestExploreTellsOfAFaultBehindARefusal(t *testing.T) {
	const open = "{{ if .Values.a }}"
	const notes = open + `{{ if not (regexFind "^[0-9]+[.]" .Values.tag) }}{{ fail "pin the tag" }}{{ end }}{{ end }}`
	chart := loadFiles(t, gated("{a: false, tag: latest}", open, "templates/NOTES.txt", notes))
	result := mustAnalyze(t, chart, analyzer.Options{ExploreBudget: 50})
	notices := strings.Join(result.Notices, "\n")
	if len(result.Findings) > 0 {
		t.Errorf("values that the chart refuses give the findings %v", result.Findings)
	}
	for _, want := range []string{"hook-before-dependency fault with `--set a=true`", "pin the tag"} {
		if !strings.Contains(notices, want) {
			t.Errorf("the notices lack %q: %s", want, notices)
		}
	}
}

func TestExploreLeavesASwitchedOffMigrationToTheUser(t *testing.T) {
	job := func(event string) string {
		return "\napiVersion: batch/v1\nkind: Job\nmetadata: {name: " + event + ", annotations: {helm.sh/hook: " + event + "}}\n" +
			"spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: shop, command: [python, manage.py, migrate]}]}}}\n"
	}
	files := loadtest.Files{
		"values.yaml": "early: true", "templates/early.yaml": "{{ if .Values.early }}" + job("pre-install") + "{{ end }}", "templates/late.yaml": job("post-install"),
		"templates/web.yaml": strings.Replace(waitingWeb, "until nc -z HOST 5432", "until python manage.py migrate --check", 1),
	}
	if result := mustAnalyze(t, loadFiles(t, files), optionsOf([]string{"--set", "early=false"})); len(result.Findings) == 0 {
		t.Fatal("the chart does not hang without its early Job")
	}
	runExploreCases(t, []exploreCase{{"early Job", files, ""}})
}

func TestExploreReducesABatch(t *testing.T) {
	files := loadtest.Files{"values.yaml": "{a: false, b: false, c: false, d: false, e: false}"}
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		files["templates/"+name+".yaml"] = "{{ if .Values." + name + " }}\napiVersion: v1\nkind: Secret\nmetadata: {name: " + name + "}\n{{ end }}"
	}
	_, job, _ := strings.Cut(stuckHook, "---")
	files["templates/job.yaml"] = strings.Replace(job, "name: db", "name: d", 1)
	runExploreCases(t, []exploreCase{{"five Secrets", files, "--set d=true"}})
}

func TestExploreFillsWhatTheDefaultsLack(t *testing.T) {
	chart := loadFiles(t, gated("{a: false, url: ''}", `# {{ required "give a url" .Values.url }}`+"\n{{ if .Values.a }}"))
	if _, err := analyzer.Analyze(t.Context(), chart, analyzer.Options{}); err == nil {
		t.Error("the defaults were checked without exploring")
	}
	result := mustAnalyze(t, chart, analyzer.Options{ExploreBudget: 50})
	if !result.Gaps.Has(model.MadeUpValues) || !strings.Contains(result.Gaps.Reason(), "--set url=placeholder") {
		t.Errorf("the status is %s: %s", result.Gaps.Status(), result.Gaps.Reason())
	}
	if got, want := explored(t, chart, result.Findings), []string{"--set a=true --set url=placeholder"}; !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
	hopeless := loadFiles(t, loadtest.Files{"templates/a.yaml": `{{ fail "retired" }}`})
	if _, err := analyzer.Analyze(t.Context(), hopeless, analyzer.Options{ExploreBudget: 50}); err == nil || !strings.Contains(err.Error(), "retired") {
		t.Errorf("got %v, want the chart's own refusal", err)
	}
}

func TestExploreSaysWhatAMissingDependencyHides(t *testing.T) {
	chart := loadFiles(t, gated("db: {enabled: false}", `{{ if .Values.db.enabled }}`,
		"Chart.yaml", loadtest.Metadata("shop", "dependencies: [{name: db, version: 1.0.0, condition: db.enabled}]")))
	result := mustAnalyze(t, chart, analyzer.Options{ExploreBudget: 50})
	if len(result.Findings) > 0 || result.Coverage.Refused > 0 || !strings.Contains(strings.Join(result.Notices, "\n"), "dependency that is missing") {
		t.Errorf("found %v, with %+v and the notices %q", result.Findings, result.Coverage, result.Notices)
	}
}

func TestExploreHonoursTheIgnoreAnnotation(t *testing.T) {
	files := gated("a: false", `{{ if .Values.a }}`)
	files["templates/job.yaml"] = strings.Replace(files["templates/job.yaml"], "pre-install", `pre-install, waitlint/ignore: "hook-before-dependency: it is there"`, 1)
	chart := loadFiles(t, files)
	result := mustAnalyze(t, chart, analyzer.Options{ExploreBudget: 50})
	if len(explored(t, chart, result.Findings)) != 0 || len(explored(t, chart, ignoredFindings(result))) != 1 {
		t.Errorf("found %v, and ignored %v", result.Findings, result.Ignored)
	}
}

func TestExploreKeepsToItsBudgetAndRepeats(t *testing.T) {
	chart := loadFiles(t, gated("{a: false, b: false, c: x}", `{{ if and .Values.a .Values.b (eq .Values.c "z") }}`))
	for budget := 1; budget <= 30; budget++ {
		done := 0
		options := analyzer.Options{ExploreBudget: budget, Progress: func(now, _ int) { done = now }}
		result := mustAnalyze(t, chart, options)
		if result.Coverage.Renders > budget || result.Coverage.Renders != done {
			t.Errorf("a budget of %d: %+v, and progress ended at %d", budget, result.Coverage, done)
		}
		if len(explored(t, chart, result.Findings)) == 0 && result.Coverage.Left == 0 {
			t.Errorf("a budget of %d finds nothing, and claims that nothing is left", budget)
		}
		if again := mustAnalyze(t, chart, options); !reflect.DeepEqual(result, again) {
			t.Errorf("a budget of %d gives two results:\n%+v\n%+v", budget, result, again)
		}
	}
}

func TestExploreSaysWhenItCannotPlanForEverything(t *testing.T) {
	for switches, cut := range map[int]bool{2000: false, 2001: true} {
		var template strings.Builder
		for i := range switches {
			fmt.Fprintf(&template, "{{ if .Values.on%d }}\n---\nkind: Service\n{{ end }}\n", i)
		}
		result := mustAnalyze(t, loadFiles(t, map[string]string{"templates/all.yaml": template.String()}), analyzer.Options{ExploreBudget: 1})
		if said := strings.Contains(strings.Join(result.Notices, " "), "too many conditions to explore"); said != cut {
			t.Errorf("with %d switches, the notices are %q", switches, result.Notices)
		}
	}
}

func ignoredFindings(result *analyzer.Result) []model.Finding {
	var findings []model.Finding
	for _, ignored := range result.Ignored {
		findings = append(findings, ignored.Finding)
	}
	return findings
}
