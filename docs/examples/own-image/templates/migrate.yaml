apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-migrate
  annotations:
    helm.sh/hook: pre-install
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: registry.example.com/acme/migrate:1.0.0
          env:
            - name: DB_URL
              value: postgres://{{ .Release.Name }}-db:5432/shop
