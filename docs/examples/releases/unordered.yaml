helmDefaults:
  wait: true
releases:
  - name: operator
    namespace: system
    chart: ./charts/operator
  - name: widgets
    namespace: store
    chart: ./charts/widgets
