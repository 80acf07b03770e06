# Programs that exist in order to wait.
version: 1
tools:
  - commands: [wait-for-it, wait-for-it.sh]
    source: https://github.com/vishnubob/wait-for-it
    options: [-t, --timeout]
    host: [-h, --host, <1>]
    port: [-p, --port]
    waits: true
    runs: --
    modes:
      - {when: [-t=0, --timeout=0], fails: {absent: {hangs: true}, unready: {hangs: true}}}
      - {when: [-s, --strict]}
      - anyway: true
    examples:
      - {run: "./wait-for-it.sh db:5432 -t 60", means: answer db:5432}
      - {run: "./wait-for-it.sh db:5432 -- echo up", means: []}

  - commands: [wait-for, wait-for.sh]
    source: https://github.com/eficode/wait-for
    options: [-t, --timeout]
    host: <1>
    waits: true
    runs: --
    examples:
      - {run: "wait-for db:5432 -- echo up", means: answer db:5432}

  - commands: wait-for-port
    source: https://github.com/bitnami/wait-for-port
    options: [-s, --state, -t, --timeout]
    host: [-h, --host]
    port: <1>
    waits: true
    modes:
      - {when: [-s=free, --state=free], local: true}
      - {}
    examples:
      - {run: wait-for-port --host=db --state=inuse 5432, means: answer db:5432}

  - commands: dockerize
    images: [dockerize]
    source: https://github.com/jwilder/dockerize
    options: [-timeout, --timeout, -template, --template, -stdout, --stdout, -stderr, --stderr, -delims, --delims,
      -wait-retry-interval, --wait-retry-interval, -wait-http-header, --wait-http-header]
    hosts: [-wait, --wait]
    waits: true
    runs: <1>
    fails: {absent: {exit: 1}, unready: {exit: 1}}
    examples:
      - {run: "dockerize -wait tcp://db:5432 -wait file:///ready -timeout 1m", means: answer db:5432}

  - commands: wait4x
    images: wait4x
    source: https://github.com/wait4x/wait4x
    options: [-t, --timeout, -i, --interval, -n, --nameserver, --backoff-policy, --connection-timeout, --expect-status-code,
      --expect-body-regex, --expect-body-json, --expect-header, --request-header, --request-body, --expect-key, --ca-file]
    waits: true
    runs: --
    modes:
      - {when: [-v, --invert-check, exec], local: true}
      - {when: dns, host: <3>, resolves: true}
      - {when: temporal, host: <3>}
      - {hosts: <2...>, needs: {kind: table, name: --expect-table}}
    examples:
      - {image: wait4x/wait4x, args: [tcp, "db:5432"], means: answer db:5432}
      - {run: wait4x dns A db, means: resolve db}

  - commands: wait-on
    source: https://github.com/jeffbski/wait-on
    options: [-c, --config, -d, --delay, -i, --interval, -s, --simultaneous, -t, --timeout, -w, --window, --httpTimeout, --tcpTimeout]
    hosts: <1...>
    waits: true
    modes:
      - {when: [-r, --reverse], local: true}
      - {}
    examples:
      - {run: "wait-on -t 60000 tcp:db:5432", means: answer db:5432}

  - name: docker-compose-wait
    commands: wait
    images: docker-compose-wait
    source: https://github.com/ufoscout/docker-compose-wait
    modes:
      - {when: $WAIT_HOSTS, hosts: $WAIT_HOSTS, script: $WAIT_COMMAND, waits: true}
    examples:
      - {run: /wait, env: {WAIT_HOSTS: "db:5432, cache:6379"}, means: [answer db:5432, answer cache:6379]}
