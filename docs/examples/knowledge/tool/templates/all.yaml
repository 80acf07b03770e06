apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      initContainers:
        - name: wait
          image: registry.example.com/acme/shop:1.0.0
          command: [shopctl, db, wait, --db, "orders.example.com:5432"]
      containers: [{name: web, image: "registry.example.com/acme/shop:1.0.0"}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    helm.sh/hook: post-install
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: registry.example.com/acme/shop:1.0.0
          command: [shopctl, db, upgrade, --db, "orders.example.com:5432"]
