helmDefaults:
  wait: true
releases:
  - name: web
    namespace: store
    chart: ./charts/server
    values:
      - waitFor: api
  - name: api
    namespace: store
    chart: ./charts/server
    needs: [web]
