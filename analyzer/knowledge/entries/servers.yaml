# Servers that are not ready until something else has happened, and what servers set up by themselves.
version: 1
servers:
  - name: CockroachDB
    commands: cockroach
    images: cockroach
    source: https://www.cockroachlabs.com/docs/stable/cockroach-start
    when: start --join
    probe: ready=1
    needs: cluster
    examples:
      - {run: cockroach start --join=db, probe: "/health?ready=1", means: needs cluster CockroachDB}

  - name: Vault
    commands: [vault, bao]
    images: [vault, openbao, vault-enterprise]
    source: https://developer.hashicorp.com/vault/api-docs/system/health
    probe: [vault status, bao status, /v1/sys/health]
    unless: [uninitcode=2*, -dev, $VAULT_DEV_ROOT_TOKEN_ID]
    needs: cluster
    likely: true
    examples:
      - {run: vault server, probe: vault status, means: "needs cluster Vault?"}

  - name: Redis
    commands: [redis-server, valkey-server]
    images: [redis*, valkey*]
    source: https://redis.io/docs/latest/commands/cluster-info/
    probe: [cluster_state, cluster info]
    needs: cluster
    likely: true
    examples:
      - {run: redis-server, probe: "redis-cli cluster info | grep cluster_state:ok", means: "needs cluster Redis?"}

  - name: MongoDB
    commands: mongod
    images: [mongo*, percona-server-mongodb]
    source: https://www.mongodb.com/docs/manual/reference/command/hello/
    when: [--replSet, replSetName, $MONGODB_REPLICA_SET_MODE]
    probe: ["*ismaster*", "*iswritableprimary*", "rs.status*"]
    needs: cluster
    likely: true
    examples:
      - {run: mongod --replSet rs0, probe: "mongosh --eval 'rs.status()'", means: "needs cluster MongoDB?"}

  - commands: etcd
    images: etcd
    source: https://etcd.io/docs/v3.5/op-guide/monitoring/
    when: [$ETCD_INITIAL_CLUSTER, --initial-cluster]
    probe: [endpoint health, /health, /readyz]
    unless: [serializable*]
    needs: quorum
    likely: true
    examples:
      - {run: "etcd --initial-cluster a=http://a:2380", probe: /health, means: "needs quorum?"}

  - commands: [elasticsearch, opensearch]
    images: [elasticsearch*, opensearch]
    source: https://www.elastic.co/guide/en/elasticsearch/reference/current/cluster-health.html
    when: ["*initial_master_nodes*", "*initial_cluster_manager_nodes*", "*minimum_master_nodes*", $cluster.initial_master_nodes,
      $cluster.initial_cluster_manager_nodes, $discovery.zen.minimum_master_nodes]
    probe: "*_cluster/health*"
    unless: ["*local=true*"]
    needs: quorum
    likely: true
    examples:
      - {image: elasticsearch, env: {cluster.initial_master_nodes: "a,b,c"}, probe: /_cluster/health, means: "needs quorum?"}

  - commands: zkServer.sh
    images: ["*zookeeper"]
    source: https://zookeeper.apache.org/doc/current/zookeeperAdmin.html
    when: $ZOO_SERVERS
    probe: ["*zkServer.sh status", mntr]
    needs: quorum
    likely: true
    examples:
      - {image: zookeeper, env: {ZOO_SERVERS: "a b c"}, probe: zkServer.sh status, means: "needs quorum?"}

  - commands: nats-server
    images: nats
    source: https://docs.nats.io/running-a-nats-service/nats_admin/monitoring
    when: [jetstream, --jetstream]
    probe: /healthz
    unless: [js-server-only*, js-enabled*]
    needs: quorum
    likely: true
    examples:
      - {run: nats-server --jetstream, probe: /healthz, means: "needs quorum?"}

  - commands: consul
    images: consul
    source: https://developer.hashicorp.com/consul/api-docs/status
    when: [-bootstrap-expect*, bootstrap_expect, $CONSUL_BOOTSTRAP_EXPECT]
    probe: "*/v1/status/leader"
    needs: quorum
    likely: true
    examples:
      - {run: consul agent -server -bootstrap-expect=3, probe: /v1/status/leader, means: "needs quorum?"}
