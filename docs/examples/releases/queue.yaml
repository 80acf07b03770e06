helmDefaults:
  wait: true
releases:
  - name: queue
    namespace: store
    chart: ./charts/server
    values:
      - waitFor: queue
