apiVersion: acme.example.com/v1
kind: Database
metadata: {name: orders}
spec:
  users: [{name: reader}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: register
  annotations:
    helm.sh/hook: pre-install
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: register
          image: registry.example.com/acme/shop:1.0.0
          envFrom: [{secretRef: {name: orders-reader}}]
