apiVersion: batch/v1
kind: Job
metadata:
  name: register
  annotations:
    helm.sh/hook: pre-install
spec:
  template:
    metadata:
      annotations:
        acme.example.com/tunnel: "true"
    spec:
      restartPolicy: Never
      containers: [{name: register, image: "registry.example.com/acme/shop:1.0.0"}]
