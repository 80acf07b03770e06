package needs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/model"
)

const secretWord = "hunter2"

// planOf reads a Deployment with one init container, in a release that has the Service db.
func planOf(t testing.TB, c corev1.Container, annotations map[string]string) (*needs.Plan, error) {
	t.Helper()
	c.Name = "wait"
	c.Env = append(c.Env, corev1.EnvVar{Name: "TARGET", Value: "db"})
	c.EnvFrom = []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "keys"}}}}
	c.VolumeMounts = []corev1.VolumeMount{{Name: "scripts", MountPath: "/scripts"}}
	ref := func(kind, name string) model.Ref { return model.Ref{Kind: kind, Namespace: "demo", Name: name} }
	web := &model.Object{Ref: ref("Deployment", "web"), Annotations: annotations, API: &appsv1.Deployment{Spec: appsv1.DeploymentSpec{
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "web"}}, Spec: corev1.PodSpec{
			InitContainers: []corev1.Container{c},
			Volumes: []corev1.Volume{{Name: "scripts", VolumeSource: corev1.VolumeSource{
				ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: "scripts"}},
			}}},
		}},
	}}}
	release, err := needs.Read([]*model.Object{
		web,
		{Ref: ref("Service", "db"), API: &corev1.Service{}},
		{Ref: ref("Secret", "keys"), API: &corev1.Secret{StringData: map[string]string{
			"URI": "postgres://app:" + secretWord + "@db:5432/app", "HIDDEN": secretWord,
		}}},
		{Ref: ref("ConfigMap", "scripts"), API: &corev1.ConfigMap{Data: map[string]string{
			"wait.sh":   "until nc -z \"$1\" 5432; do sleep 1; done",
			"wait.py":   "import os, socket\nsocket.create_connection((os.environ['TARGET'], 5432))",
			"setup.sql": "CREATE USER shop; CREATE DATABASE IF NOT EXISTS orders;",
		}}},
	}, needs.Origin{Namespace: "demo"})
	if err != nil {
		return nil, err
	}
	return release.Plan(web), nil
}

// summary lists a plan's waits and provisions in words. A question mark follows a guess.
func summary(t testing.TB, c corev1.Container) string {
	t.Helper()
	plan, err := planOf(t, c, nil)
	if err != nil {
		t.Fatal(err)
	}
	var parts []string
	add := func(what string, evidence model.Evidence) {
		what = strings.NewReplacer("waits for ", "", "uses ServiceAccount/default to ", "may ", `"`, "").Replace(what)
		if !evidence.Certain() {
			what += "?"
		}
		if !slices.Contains(parts, what) {
			parts = append(parts, what)
		}
	}
	for _, need := range plan.Needs() {
		if need.Explicit || need.Kind() != model.ForObject {
			add(need.Describe(), need.Evidence)
		}
	}
	for _, milestone := range plan.Milestones {
		if gives := milestone.Gives; gives != nil && gives.Evidence >= model.Indicated && gives.Deletes == nil {
			add(gives.What, gives.Evidence)
		}
	}
	return strings.Join(parts, "; ")
}

func scriptCases() [][2]string {
	const answer, resolve = "Service/db to answer", "Service/db to resolve"
	loop := func(check string) string { return fmt.Sprintf("until %s; do sleep 1; done", check) }
	return [][2]string{
		{loop("nc -z -w 2 db 5432"), answer},
		{loop("nc -zvw3 $TARGET.demo.svc.cluster.local 5432"), answer},
		{loop("nc -z db-0.db 5432"), "pod db-0 of " + answer},
		{loop("nc -z localhost 5432"), ""},
		{loop("(echo > /dev/tcp/$TARGET/5432) 2>/dev/null"), answer},
		{loop(`timeout 2 bash -c "</dev/tcp/db/5432"`), answer},
		{loop("nslookup db.demo"), resolve},
		{loop("dig +short db.demo.svc.cluster.local | grep ."), resolve},
		{"IP=$(dig +short db.demo.svc.cluster.local); echo $IP", ""},
		{loop("getent hosts db"), resolve},
		{loop("curl -sS -o /dev/null http://db:8080"), answer},
		{`while [ "$(curl -s -o /dev/null -w '%{http_code}' db:80)" != 200 ]; do sleep 1; done`, answer},
		{"curl --retry 30 --retry-connrefused -f http://db/index", answer + "; resource /index"},
		{loop("wget -q -O - db:8123"), answer},
		{loop("pg_isready -U app -h db -p 5432"), answer},
		{loop(`psql "$URI" -c 'select 1'`), answer + "; its database"},
		{loop(`psql -h db -d shop -tc 'select 1 from public.orders'`), answer + "; database shop; table orders"},
		{loop(`psql -h db -tAc "select 1 from pg_database where datname='shop'" | grep -q 1`), answer + "; database shop"},
		{loop(`psql -h db -c "select 1 from pg_database where datname='shop'"`), answer},
		{loop(`psql -h db -tAc "select to_regclass('public.orders')" | grep orders`), answer + "; table orders"},
		{loop(`psql -h db -d $HIDDEN -c 'select 1'`), answer + "; its database"},
		{loop(`mysql -hdb -uapp -p -e 'SHOW TABLES LIKE "orders"' | grep orders`), answer + "; table orders"},
		{`psql -h db -v hook=http://other:80 -c 'select 1'`, answer},
		{loop("mysqladmin ping -h db"), answer},
		{loop(`cqlsh db 9042 -e 'DESCRIBE KEYSPACES' | grep -qw shop`), answer + "; keyspace shop"},
		{loop(`[ "$(redis-cli -h db ping)" = PONG ]`), answer},
		{loop(`mongosh --host db --eval 'db.ping()'`), answer},
		{loop("kafka-topics.sh --bootstrap-server db:9092 --list | grep orders"), answer + "; topic orders"},
		{"mc alias set s3 http://db:9000 a b && " + loop("mc ls s3/media"), answer + "; bucket media"},
		{loop("ownclient --peer db:7933"), answer + "?"},
		{"ownclient --url http://db:80", answer + "?"},
		{"openssl req -subj /CN=db -addext DNS:db", ""},
		{loop("[ -f /shared/ready ]"), "the file /shared/ready?"},
		{loop("ownclient ready"), "connects to Service/db, named in URI?"},

		{"wait-for-port --host=db --state=inuse 5432", answer},
		{"wait-for-port --host=db --state=free 5432", ""},
		{"./wait-for-it.sh db:5432 -t 60", answer},
		{"./wait-for-it.sh db:5432 -- echo up", ""},
		{"./wait-for-it.sh -h db -p 5432 --strict -- echo up", answer},
		{"./wait-for-it.sh db:5432 -t 0 -- echo up", answer},
		{"wait-for db:5432 -- echo up", answer},
		{"dockerize -wait tcp://db:5432 -wait file:///ready -timeout 1m", answer},
		{`wait4x postgresql "$URI" -t 1m --expect-table orders`, answer + "; table orders"},
		{"wait4x tcp db:5432 --invert-check", ""},
		{"wait4x dns A db", resolve},
		{"sh /scripts/wait.sh db", answer},
		{"./scripts/wait.sh db", answer},
		{"kubectl label pods $HOSTNAME role=peer", "may patch pods"},
		{"python3 /scripts/wait.py", answer + "?"},
		{loop(`python -c "import socket; socket.socket().connect(('db', 5432))"`), answer + "?"},
		{`python -c "
while True:
  try: urllib.request.urlopen('http://db:80'); break
  except Exception: time.sleep(1)"`, answer + "?"},
		{`python -c "
try: socket.create_connection(('db', 5432))
except OSError: print('carrying on')"`, ""},
		{`python -c "import os, hashlib; print(hashlib.sha256(os.environ.get('URI')))"`, ""},
		{loop(`node -e "require('net').connect(5432, process.env.TARGET)"`), answer + "?"},

		{"kubectl wait --for=condition=complete job/migrate", "may get jobs; may list jobs; Job/migrate to complete"},
		{"kubectl -n demo wait pods -l app=db --for condition=Ready", "may list pods; Pods labelled app=db to be ready"},
		{"kubectl wait --for=delete job/migrate", ""},
		{"kubectl rollout status sts db", "may get statefulsets; may list statefulsets; StatefulSet/db to be ready"},
		{loop("kubectl get secret tls"), "may get secrets; Secret/tls to exist"},
		{loop(`[ "$(kubectl get job migrate -o jsonpath='{.status.succeeded}')" = 1 ]`), "may get jobs; Job/migrate to complete"},
		{loop(`kubectl get ep db -o jsonpath='{.subsets[*].addresses}' | grep -q ip`), "may get endpoints; Service/db to be ready"},
		{"PODS=$(kubectl get pods -l app=db -o name); echo $PODS", "may list pods"},
		{"DONE=$(kubectl get job migrate -o jsonpath='{.status.succeeded}'); echo $DONE", "may get jobs; Job/migrate to exist"},
		{`ROW=$(psql -h db -c "select 1 from pg_database where datname='shop'"); echo $ROW`, answer},
		{`while [ "$(curl -s -o /dev/null -w '%{http_code}' db/index)" = 000 ]; do sleep 1; done`, answer},
		{"wait_for.sh job-wr -lapp=migrate", "may list jobs; Jobs labelled app=migrate to complete"},

		{loop("python manage.py migrate --check"), "the Django schema"},
		{"while ./manage.py showmigrations | grep -q '\\[ \\]'; do sleep 1; done", "the Django schema?"},
		{loop("bundle exec rails db:abort_if_pending_migrations"), "the Rails schema"},
		{loop("alembic current | grep -q head"), "the Alembic schema?"},
		{"airflow db check-migrations -t 60", "the Airflow schema"},
		{loop("npx prisma migrate status"), "the Prisma schema"},
		{loop("php artisan migrate:status"), "the Laravel schema"},
		{"shop wait-for-migrations", "the database schema?"},
		{"until flyway validate; do flyway migrate; done", "sets up the Flyway schema"},
		{"liquibase --url=jdbc:postgresql://db:5432/shop update", answer + "; sets up the Liquibase schema"},
		{`migrate -path /sql -database "$URI" up`, answer + "; sets up the golang-migrate schema"},
		{"goose up", "sets up the goose schema"},
		{"yarn run db:migrate", "sets up the database schema?"},
		{"mysql -h db < /scripts/setup.sql", answer + "; sets up user shop; sets up database orders"},
		{"kubectl get secret tls || kubectl create secret tls tls --cert a --key b", "may create secrets?; creates Secret/tls"},
		{"cat <<EOF | kubectl apply -f -\nkind: ConfigMap\nmetadata:\n  name: ca\ndata:\n  name: $(cat ca)\nEOF", "may create configmaps; creates ConfigMap/ca"},
	}
}

func script(text string) corev1.Container {
	return corev1.Container{Image: "tools", Command: []string{"bash", "-ec", text}}
}

func TestScripts(t *testing.T) {
	for _, c := range scriptCases() {
		if got := summary(t, script(c[0])); got != c[1] {
			t.Errorf("%s\n got: %s\nwant: %s", c[0], got, c[1])
		}
	}
}

func TestEntrypoints(t *testing.T) {
	for want, c := range map[string]corev1.Container{
		"may get jobs; Job/migrate to complete":  {Image: "example.com/fork/k8s-wait-for:v2", Args: []string{"job", "migrate"}},
		"may get jobs; Job/db-setup to complete": {Image: "k8s-wait-for", Args: []string{"job", "$(TARGET)-setup"}},
		"Service/db to answer":                   {Image: "wait4x/wait4x", Args: []string{"tcp", "db:5432"}},
		"sets up the Kong schema":                {Image: "kong:3", Args: []string{"migrations", "bootstrap"}},
		"the Airflow schema":                     {Image: "own/image", Args: []string{"bash", "-c", "airflow db check-migrations"}},
		"may create secrets; creates Secret/tls": {Image: "kube-webhook-certgen", Args: []string{"create", "--host=db", "--secret-name=tls"}},
		"may get endpoints; Service/db to be ready; may list jobs; Jobs labelled app=init to complete": {Image: "kubernetes-entrypoint", Env: []corev1.EnvVar{
			{Name: "DEPENDENCY_SERVICE", Value: "demo:db"}, {Name: "DEPENDENCY_JOBS_JSON", Value: `[{"labels": {"app": "init"}}]`},
		}},
	} {
		if got := summary(t, c); got != want {
			t.Errorf("%s %q\n got: %s\nwant: %s", c.Image, c.Args, got, want)
		}
	}
}

func TestMalformedAnnotationsNameTheEntry(t *testing.T) {
	for _, entry := range []string{"", "migrate", "Job/", "/x", "widget/x", "Job/a b", "store:", "Job/a/b"} {
		_, err := planOf(t, script("true"), map[string]string{"waitlint/needs": "Service/db, " + entry})
		if err == nil || !strings.Contains(err.Error(), fmt.Sprintf("%q", entry)) {
			t.Errorf("%q gives: %v", entry, err)
		}
	}
}

// FuzzScript covers command lines and addresses: no script may bring a Secret's value into a message.
func FuzzScript(f *testing.F) {
	for _, c := range scriptCases() {
		f.Add(c[0])
	}
	f.Add("kubectl wait job -l app=$HIDDEN; kubectl create secret generic $HIDDEN; kubectl get $HIDDEN x; nc db-$HIDDEN 1; nc $HIDDEN.db 1")
	f.Fuzz(func(t *testing.T, text string) {
		if got := summary(t, script(text)); strings.Contains(got, secretWord) && !strings.Contains(strings.ToLower(text), "hunter") {
			t.Errorf("the secret shows in: %s", got)
		}
	})
}

func FuzzAnnotation(f *testing.F) {
	f.Add("Job/migrate, store:orders, deploy/web")
	f.Fuzz(func(t *testing.T, value string) {
		plan, err := planOf(t, script("true"), map[string]string{"waitlint/needs": value, "waitlint/provides": value})
		if err == nil && len(plan.Needs()) <= strings.Count(value, ",") {
			t.Errorf("an entry of %q was dropped silently", value)
		}
	})
}
