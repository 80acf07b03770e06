package redact

import (
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/waitlint/waitlint/analyzer/model"
)

func knowing(t *testing.T, values string) *Secrets {
	t.Helper()
	var parsed map[string]any
	if err := yaml.Unmarshal([]byte(values), &parsed); err != nil {
		t.Fatal(err)
	}
	s := New()
	s.AddValues(parsed)
	s.AddObjects([]*model.Object{{
		Ref: model.Ref{Kind: "Secret", Name: "shop-postgres"},
		API: &corev1.Secret{StringData: map[string]string{"smtp": "Kept9InASecret", "mode": "standalone"}},
	}, {
		Ref: model.Ref{Kind: "ConfigMap", Name: "shop"},
		API: &corev1.ConfigMap{Data: map[string]string{"password": "Kept9InAMap\n"}},
	}})
	return s
}

func TestTextHidesCredentialsAndNoOtherWord(t *testing.T) {
	for _, test := range []struct{ values, text, want string }{
		{"a: {password: Hunter2xyzzy}", "got -pHunter2xyzzy and SHVudGVyMnh5enp5", "got -p*** and ***"},
		{`password: "a\"b 12345"`, `"a\"b 12345" is weak`, `"***" is weak`},
		{"password: swordfish", "swordfish. swordfishName a-swordfish swordfish.io 'swordfish'", "***. swordfishName a-swordfish swordfish.io '***'"},
		{"auth: {secret: token}", "set tokenSecretName, or a token", ""},
		{"password: postgres", "Service/shop-postgres runs postgres", ""},
		{"password: post-install", "it is a post-install hook", ""},
		{"auth: {existingSecret: vault1234, secretName: other1234}", "needs vault1234 and other1234", ""},
		{"env: [{name: DB_PASSWORD, value: Hunter2xyzzy}, {name: HOST, value: db123456}]", "Hunter2xyzzy db123456", "*** db123456"},
		{"args: [--password, Hunter2xyzzy]", "Hunter2xyzzy", "***"},
		{"url: postgres://app:Hunter2xyzzy@db/app", "until Hunter2xyzzy succeeds", "until *** succeeds"},
		{"apiKey: abc/Hunter2xyzzy", "until Hunter2xyzzy succeeds", "until *** succeeds"},
		{"password: 'for it;Hunter2 x'", "waits for it until Hunter2 succeeds", "waits for it until *** succeeds"},
		{"", "redis://:p@ss@db:6379 http://db:8080/a@b", "redis://:***@db:6379 http://db:8080/a@b"},
		{"", "redis://:p@ss/w#1@db postgres://a:$up3r@db mysql://a:$DB_PW@db a://b:$password@c a://b:$(pw)@c", "redis://:***@db postgres://a:***@db mysql://a:$DB_PW@db a://b:$password@c a://b:$(pw)@c"},
		{"", "until app:abc@db succeeds; shop:1@sha256:0f", "until app:***@db succeeds; shop:1@sha256:0f"},
		{"", "Server=db;Password=a&b;Port=1 x?token=abc&ssl=1", "Server=db;Password=***;Port=1 x?token=***&ssl=1"},
		{"", ".Values.db.password: nil pointer; use --set db.password=<yours>", ""},
	} {
		want := test.want
		if want == "" {
			want = test.text
		}
		if got := knowing(t, test.values).Text(test.text); got != want {
			t.Errorf("with %s:\n got %s\nwant %s", test.values, got, want)
		}
	}
}

func TestTemplateErrorsQuoteNoPieceOfACredential(t *testing.T) {
	s := knowing(t, "password: 'x{{swordfish .Hunter2 $marlin}}'\nbanner: '{{ nosuch }}'")
	const text = `function "swordfish" not defined, <.Hunter2> "$marlin" .Values.password "nosuch"`
	if got, want := s.TemplateError(text, false), `function "***" not defined, <.***> "***" .Values.password "nosuch"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := knowing(t, "url: 'amqp://a:{{nosuch}}@mq'").TemplateError(text, false); strings.Contains(got, "nosuch") {
		t.Errorf("for the password of a URL, got %s", got)
	}
	const absent = ".Values.global.cloud.type: nil pointer evaluating interface {}.type"
	if got := knowing(t, "banner: '{{ .Values.global.cloud.type }}'").TemplateError(absent, true); got != absent {
		t.Errorf("for a key that is absent, got %s", got)
	}
	if got := s.TemplateError(text, true); strings.Contains(got, "nosuch") {
		t.Errorf("in a Secret's template, got %s", got)
	}
}

func TestPatchesLoseOnlyTheLinesThatShowACredential(t *testing.T) {
	for _, test := range []struct{ before, after, want string }{
		{"a\nb\nc\npassword: abc\nd\n", "a\nB\nc\npassword: abc\nd\n", "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n"},
		{"a\r\nsmtp: Kept9InASecret\r\nb\r\n", "A\r\nsmtp: Kept9InASecret\r\nb\r\nc\r\n", "@@ -1,1 +1,1 @@\n-a\r\n+A\r\n@@ -3,1 +3,2 @@\n b\r\n+c\r\n"},
		{"- name: API_TOKEN\n  value: abc\n", "- name: API_TOKEN\n  value: abc\nb\n", "@@ -2,0 +3,1 @@\n+b\n"},
		{"a\npassword: {{ print .Values.a \"abc\" }}\n", "A\npassword: {{ print .Values.a \"abc\" }}\n", "@@ -1,1 +1,1 @@\n-a\n+A\n"},
		{"a\n  Kept9InAMap\n", "A\n  Kept9InAMap\n", "@@ -1,1 +1,1 @@\n-a\n+A\n"},
		{"a\n", "a\n- secretKey: key-base\n  remoteRef: {key: b}\n", "@@ -1 +1,3 @@\n a\n+- secretKey: key-base\n+  remoteRef: {key: b}\n"},
		{"secretName: db\npassword: {{ .Values.a }}\nkey: password\nb\n", "secretName: db\npassword: {{ .Values.a }}\nkey: password\nB\n",
			"@@ -1,4 +1,4 @@\n secretName: db\n password: {{ .Values.a }}\n key: password\n-b\n+B\n"},
	} {
		got, _ := knowing(t, "").patch(udiff.Unified("a/f", "b/f", test.before, test.after))
		if want := "--- a/f\n+++ b/f\n" + test.want; got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestAFixThatChangesACredentialsLineHasNoPatch(t *testing.T) {
	for line, withheld := range map[string]bool{"a: b\n": false, "secretKey: abc\n": true, "mysql -pabc\n": true} {
		fix := knowing(t, "").Finding(model.Finding{Fixes: []model.Fix{
			{Diff: udiff.Unified("a/f", "b/f", "c\n", "c\n"+line), Edits: []model.Edit{{Text: line}}},
		}}).Fixes[0]
		if (fix.Diff == "") != withheld || (fix.Edits == nil) != withheld || (len(fix.Costs) == 1) != withheld {
			t.Errorf("for %q, got %+v", line, fix)
		}
	}
}

func FuzzNoTextBreaksRedaction(f *testing.F) {
	f.Add(`a={b,"c"},password=" "://:@`, `Hunter2"xyzzy`)
	f.Fuzz(func(t *testing.T, text, secret string) {
		s := New()
		s.AddValues(map[string]any{"password": secret, "other": text})
		s.TemplateError(text, true)
		s.MayReveal(text)
		s.Sentence(text + secret)
		s.Demand(text+" "+secret, text, [][]byte{[]byte(text)})
		s.patch(udiff.Unified("a/f", "b/f", text, secret))
		if isWordlike(secret) || secret != strings.TrimSpace(secret) || strings.Contains(secret, "*") || s.isPublic(secret) {
			return
		}
		if hidden := s.Text(text + secret); strings.Contains(hidden, secret) {
			t.Errorf("%q still holds %q", hidden, secret)
		}
	})
}

func TestAValueFromTheCommandLineIsHiddenAsTheNameOfAnObject(t *testing.T) {
	secrets := New()
	secrets.AddPrivate([]string{"ledger.corp.example"})
	got := secrets.Text("it waits for Service/ledger.corp.example to answer")
	if want := "it waits for Service/*** to answer"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
