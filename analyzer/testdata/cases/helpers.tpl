{{/* workload: kind, name, annotations, further spec fields, pod spec. Flow YAML without its braces. */}}
{{- define "workload" }}
{{- $job := eq (index . 0) "Job" }}
---
apiVersion: {{ ternary "batch/v1" "apps/v1" $job }}
kind: {{ index . 0 }}
metadata: {name: {{ index . 1 }}, annotations: { {{ index . 2 }} }}
spec: {template: {metadata: {labels: {app: {{ index . 1 }} }}, spec: { {{ index . 4 }} }}, {{ index . 3 }} }
{{ end }}

{{/* web: a Deployment of that name, by its pod spec. */}}
{{- define "web" }}{{ include "workload" (list "Deployment" "web" "" "" .) }}{{ end }}

{{/* hook: name, events, pod spec. */}}
{{- define "hook" }}{{ include "workload" (list "Job" (index . 0) (printf "helm.sh/hook: %q" (index . 1)) "" (index . 2)) }}{{ end }}

{{/* service: name, which is also the app that it selects, and further spec fields. */}}
{{- define "service" }}
---
apiVersion: v1
kind: Service
metadata: {name: {{ index . 0 }} }
spec: {selector: {app: {{ index . 0 }} }, {{ index . 1 }} }
{{ end }}

{{/* db: a PostgreSQL server behind a Service, by its env list. */}}
{{- define "db" }}
{{- include "service" (list "db" "ports: [{port: 5432}]") }}
{{- include "workload" (list "StatefulSet" "db" "" "" (printf "containers: [{name: db, image: postgres, env: [%s]}]" .)) }}
{{- end }}

{{/* rights: the account "waiter", bound to a Role. Takes the annotations of the binding, and the rules. */}}
{{- define "rights" }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: waiter, annotations: {helm.sh/hook: pre-install, helm.sh/hook-weight: "-9"}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: waiter, annotations: {helm.sh/hook: pre-install, helm.sh/hook-weight: "-9"}}
rules: [{{ index . 1 }}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: waiter, annotations: { {{ index . 0 }} }}
roleRef: {kind: Role, name: waiter}
subjects: [{kind: ServiceAccount, name: waiter}]
{{ end }}
