# Programs that open a connection, or look a name up.
version: 1
tools:
  - commands: [nc, ncat, netcat, nc.openbsd, nc.traditional]
    source: https://man.openbsd.org/nc.1
    options: [-w, --wait, -i, --idle-timeout, -q, -p, --source-port, -s, --source, -X, -I, -O, -T, -W, -e, --exec, -o]
    host: <1>
    port: <2>
    modes:
      - {when: [-l, --listen, -U, --unixsock, -x, --proxy], local: true}
      - {when: [-u, --udp], resolves: true} # a datagram needs no answer
      - {}
    examples:
      - {run: nc -zvw3 db 5432, means: answer db:5432}
      - {run: nc -zu db 53, means: resolve db}

  # The shell's name for a redirection to /dev/tcp/HOST/PORT.
  - commands: dev-tcp
    source: https://www.gnu.org/software/bash/manual/html_node/Redirections.html
    host: <1>
    port: <2>
    fails: {absent: {exit: 1}, unready: {exit: 1}}
    examples:
      - {run: echo > /dev/tcp/db/5432, means: answer db:5432}

  - commands: telnet
    source: https://www.gnu.org/software/inetutils/manual/
    options: [-l, -e, -b, -n]
    host: <1>
    port: [<2>, 23]
    fails:
      absent: [{exit: 1}, {exit: 1, stdout: "Server lookup failure:  {host}:*, Name or service not known\n"}]
      unready: [{exit: 1}, {exit: 1, stdout: "Trying *...\n"}]
    examples:
      - {run: telnet db 5432, means: answer db:5432}

  - commands: ssh
    source: https://man.openbsd.org/ssh.1
    options: [-i, -o, -l, -L, -R, -D, -E, -b, -c, -m, -W]
    host: <1>
    port: -p
    fails: {absent: {exit: 255}, unready: {exit: 255}}
    modes:
      - {unless: [-J, -F, -G, -V]}
    examples:
      - {run: ssh -p 2222 db true, means: answer db:2222}

  - commands: socat
    source: http://www.dest-unreach.org/socat/doc/socat.html
    options: [-T, -t, -b]
    modes:
      - {when: ["*-listen:*", "*-l:*"], unless: ["*fork*"], local: true}
      - {when: ["*-listen:*fork*", "*-l:*fork*"], endless: true}
      - {host: <url>, fails: {absent: {exit: 1}, unready: {exit: 1}}}
    examples:
      - {run: "socat -T2 /dev/null TCP:db:5432", means: answer db:5432}

  - commands: openssl
    source: https://docs.openssl.org/master/man1/openssl-s_client/
    modes:
      - when: s_client
        unless: -proxy
        host: [-connect, -host]
        port: -port
        fails: {absent: {exit: 1}, unready: {exit: 1}}
      - local: true
    examples:
      - {run: "openssl s_client -connect db:443 -servername shop", means: answer db:443}
      - {run: "openssl req -subj /CN=db -addext DNS:db", means: []}

  - commands: getent
    source: https://man7.org/linux/man-pages/man1/getent.1.html
    options: [-s, --service]
    modes:
      - {when: [hosts, ahosts, ahostsv4, ahostsv6], hosts: <2...>, resolves: true, fails: {absent: {exit: 2, stderr: ""}}}
      - local: true
    examples:
      - {run: getent hosts db, means: resolve db}

  - commands: host
    source: https://bind9.readthedocs.io/en/latest/manpages.html
    options: [-t, -c, -N, -R, -W, -p, -m]
    host: <1>
    resolves: true
    fails: {absent: {exit: 1, stdout: "Host {host} not found: 3(NXDOMAIN)\n", stderr: ""}}
    examples:
      - {run: host -t A db, means: resolve db}

  - commands: dig
    source: https://bind9.readthedocs.io/en/latest/manpages.html
    options: [-t, -c, -p, -b, -k, -y]
    host: [-q, <1>, <2>, <3>, <4>]
    resolves: true
    modes:
      - {when: +short, fails: {absent: {exit: 0, stderr: ""}}}
      - fails: {absent: {exit: 0, stdout: "*status: NXDOMAIN*ANSWER: 0*", stderr: ""}}
    examples:
      - {run: dig +short db | grep ., means: resolve db}
      - {run: dig +short db, means: []}

  # Whether a Service's address answers a ping depends on the cluster's network.
  - commands: [ping, ping4, ping6]
    source: https://man7.org/linux/man-pages/man8/ping.8.html
    options: [-c, -W, -w, -t, -i, -I, -s]
    host: <1>
    resolves: true
    fails: {absent: {exit: [1, 2]}}
    examples:
      - {run: ping -c 1 db, means: resolve db}

  - commands: [grpc_health_probe, grpc-health-probe]
    source: https://github.com/grpc-ecosystem/grpc-health-probe
    options: [-service, --service, -connect-timeout, --connect-timeout, -rpc-timeout, --rpc-timeout]
    host: [-addr, --addr]
    fails: {absent: {exit: 2}, unready: {exit: [2, 3, 4]}}
    examples:
      - {run: "grpc_health_probe -addr=db:9090", means: answer db:9090}
