# The lists that heuristics go by. No error rests on any of them.
version: 1
hints:
  databasePorts:
    - 1433 # SQL Server
    - 1521 # Oracle
    - 2379 # etcd
    - 3306 # MySQL
    - 5432 # PostgreSQL
    - 5433 # PostgreSQL's second port, and YugabyteDB
    - 5984 # CouchDB
    - 6432 # PgBouncer
    - 7687 # Neo4j
    - 8086 # InfluxDB
    - 8123 # ClickHouse
    - 8529 # ArangoDB
    - 9000 # ClickHouse and MinIO
    - 9042 # Cassandra
    - 9200 # Elasticsearch
    - 26257 # CockroachDB
    - 27017 # MongoDB
  cachePorts:
    - 2181 # ZooKeeper
    - 4222 # NATS
    - 5672 # AMQP
    - 6379 # Redis
    - 9092 # Kafka
  toolImages: [busybox, alpine, ubuntu, debian, minideb, bash, shell, curl, kubectl, k8s, cli, python]
  nameSettings: [user, "*_user", "*username", "*user_name", db_name, "*_db_name", "*database_name", "*postgres_name", "*mysql_name", "otel_*name"]
  passiveKinds: [monitor, rule, secret, dashboard, config]
  passiveGroups: [cert-manager, istio, traefik, external-secrets, keda, cilium, openshift]
  injectors:
    - {key: sidecar.istio.io/inject, value: "true", unless: sidecar.istio.io/nativeSidecar}
    - {key: linkerd.io/inject, value: enabled, unless: config.alpha.linkerd.io/proxy-enable-native-sidecar}
    - {key: dapr.io/enabled, value: "true", unless: dapr.io/enable-native-sidecar}
    - {key: vault.hashicorp.com/agent-inject, value: "true", unless: vault.hashicorp.com/agent-pre-populate-only}
