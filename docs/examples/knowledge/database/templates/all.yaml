apiVersion: v1
kind: Secret
metadata: {name: db}
stringData:
  POSTGRES_PASSWORD: {{ randAlphaNum 32 | quote }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
        - name: db
          image: registry.example.com/acme/orders-db:17
          envFrom: [{secretRef: {name: db}}]
          volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}}
