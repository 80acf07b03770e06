# Clients of message brokers.
version: 1
tools:
  - commands: [kcat, kafkacat]
    source: https://github.com/edenhill/kcat
    host: -b
    examples:
      - {run: "kcat -b db:9092 -L", means: answer db:9092}

  - commands: [kafka-topics, kafka-topics.sh]
    source: https://kafka.apache.org/documentation/#basic_ops
    host: [--bootstrap-server, --zookeeper]
    modes:
      - {when: --create, provides: {kind: topic, name: --topic}}
      - {when: --list, needs: {kind: topic, name: <grep>, fails: {exit: 0}}}
      - {when: --describe, needs: {kind: topic, name: --topic}}
      - {}
    examples:
      - {run: "kafka-topics.sh --bootstrap-server db:9092 --list | grep orders", means: [answer db:9092, needs topic orders]}

  - commands: [kafka-broker-api-versions, kafka-broker-api-versions.sh, kafka-configs, kafka-configs.sh]
    source: https://kafka.apache.org/documentation/#basic_ops
    host: [--bootstrap-server, --zookeeper]
    examples:
      - {run: "kafka-broker-api-versions --bootstrap-server db:9092", means: answer db:9092}
