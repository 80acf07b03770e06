# Proxies and agents that run until they are stopped, and what stops them.
version: 1
tools:
  - commands: &sql [cloud_sql_proxy, cloud-sql-proxy, gce-proxy, cloudsql-proxy, alloydb-auth-proxy]
    images: *sql
    source: https://github.com/GoogleCloudPlatform/cloud-sql-proxy
    modes:
      - {when: [--quitquitquit, -version, wait], local: true}
      - endless: true
    examples:
      - {run: "cloud-sql-proxy shop:europe-west1:db", means: endless}

  - commands: [envoy, pilot-agent, linkerd2-proxy]
    images: [envoy]
    source: https://www.envoyproxy.io/docs/envoy/latest/operations/cli
    modes:
      - {when: [validate, --mode=validate, wait, request], local: true}
      - {endless: true, likely: true}
    examples:
      - {run: envoy -c /etc/envoy.yaml, means: "endless?"}

  - commands: nginx
    images: nginx
    source: https://nginx.org/en/docs/switches.html
    default: [nginx, -g, daemon off;]
    modes:
      - {when: [-t, -T, -v, -s], local: true}
      - {when: -g=daemon*off*, endless: true}
      - local: true
    options: [-g, -c, -p, -e]
    examples:
      - {run: nginx -g 'daemon off;', means: endless}
      - {run: nginx -t, means: []}

  - commands: haproxy
    images: haproxy
    source: https://docs.haproxy.org/3.0/management.html
    modes:
      - {when: [-c, -v, -vv, -D], local: true}
      - endless: true
    examples:
      - {run: haproxy -c -f /etc/haproxy.cfg, means: []}

  - commands: &agents [pgbouncer, proxysql, oauth2-proxy, fluent-bit, fluentd, otelcol, otelcol-contrib, redis-server]
    images: *agents
    source: https://www.pgbouncer.org/usage.html
    modes:
      - {when: [-d, -V, --daemon, --daemonize, --dry-run, validate], local: true}
      - endless: true
    examples:
      - {run: pgbouncer /etc/pgbouncer.ini, means: endless}

  - commands: [pkill, killall]
    source: https://man7.org/linux/man-pages/man1/pkill.1.html
    stops: true
    examples:
      - {run: pkill cloud_sql_proxy, means: stops}

  - commands: scuttle
    source: https://github.com/redboxllc/scuttle
    stops: true
    runs: <1>
    examples:
      - {run: scuttle nc -z db 5432, means: [stops, answer db:5432]}

  - commands: linkerd-await
    source: https://github.com/linkerd/linkerd-await
    options: [-p, --port, -b, --backoff, -t, --timeout]
    runs: <1>
    modes:
      - {when: [-S, --shutdown], stops: true}
      - {}
    examples:
      - {run: linkerd-await --shutdown -- nc -z db 5432, means: [stops, answer db:5432]}
