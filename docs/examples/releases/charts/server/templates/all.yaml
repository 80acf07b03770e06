apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  selector: {app: "{{ .Release.Name }}"}
  ports: [{port: 8080}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  selector: {matchLabels: {app: "{{ .Release.Name }}"}}
  template:
    metadata: {labels: {app: "{{ .Release.Name }}"}}
    spec:
      {{- with .Values.waitFor }}
      initContainers:
        - name: wait
          image: registry.example.com/busybox:1.37
          command: [sh, -c, "until nc -z {{ . }} 8080; do sleep 2; done"]
      {{- end }}
      containers:
        - name: server
          image: registry.example.com/server:1.0.0
          readinessProbe: {tcpSocket: {port: 8080}}
