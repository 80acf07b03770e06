apiVersion: batch/v1
kind: Job
metadata:
  name: prepare-{{ .Release.Revision }}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: prepare, image: "registry.example.com/gated:1.0.0"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      serviceAccountName: made-elsewhere
      initContainers:
        - name: wait
          image: groundnuty/k8s-wait-for:v2.0
          args: [job, "prepare-{{ .Release.Revision }}"]
      containers:
        - {name: web, image: "registry.example.com/gated:1.0.0"}
