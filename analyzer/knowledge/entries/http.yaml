# Clients whose options change what they print and how they exit, so that Go code reads them.
version: 1
tools:
  - commands: curl
    images: [curl, curl-jq]
    source: [https://curl.se/docs/manpage.html, "run: curl 7.88.1"]
    reader: curl
    options: [-o, --output, -w, --write-out, -H, --header, -d, --data, --data-binary, --data-raw, --data-urlencode, --json, -u, --user,
      -X, --request, -m, --max-time, --connect-timeout, --retry, --retry-delay, --retry-max-time, --cacert, --capath, --cert, --key,
      -F, --form, -T, --upload-file, -A, --user-agent, -b, --cookie, -c, --cookie-jar, -e, --referer, -E, --url, -x, --proxy, --noproxy,
      --resolve, --connect-to, --unix-socket, -t, --telnet-option, -D, --dump-header, -K, --config, -r, --range, --max-redirs,
      --stderr, --netrc-file, --aws-sigv4, --oauth2-bearer, --proto, --cert-type, --pass, --interface, --output-dir, -C, -y, -Y]
    fails:
      absent: {exit: 6, stderr: "*curl: (6) Could not resolve host: {host}\n"}
      unready:
        - {exit: 7, stderr: "*curl: (7) Failed to connect to {host} port {port} after * ms: Couldn't connect to server\n"}
        - {exit: 7, stderr: "*curl: (7) Failed to connect to {host} port {port}*: Connection refused\n"}
        - {exit: 28, stderr: "*curl: (28) * timed out *\n"}
    examples:
      - {run: "curl -sS -o /dev/null http://db:8080", means: answer db:8080}
      - {run: "curl --retry 30 -f http://db/index", means: [answer db:80, needs resource /index]}
      - {run: "curl -X PUT db:9200/index", means: [answer db:9200, provides resource /index]}
      - {run: "curl db:8080 || [ $? -eq 6 ]", means: answer db:8080 while present}
      - {run: 'while [ "$(curl -s -o /dev/null -w %{http_code} db)" != 200 ]; do sleep 1; done', means: answer db:80}
      - run: curl -sf https://kubernetes.default.svc/apis/batch/v1/namespaces/demo/jobs/migrate | jq -e .status.succeeded
        means: "complete Job/migrate?"
      - run: >-
          curl -X POST https://$KUBERNETES_SERVICE_HOST/api/v1/namespaces/demo/secrets -H "Authorization: Bearer x"
          -d '{"kind": "Secret", "metadata": {"name": "tls"}}'
        means: creates Secret/tls

  - commands: wget
    source: [https://www.gnu.org/software/wget/manual/wget.html, "run: GNU Wget 1.21.3, BusyBox 1.35.0"]
    reader: wget
    options: [-O, --output-document, -o, --output-file, -a, -T, --timeout, -t, --tries, -w, --wait, --waitretry, -P, --directory-prefix,
      -U, --user-agent, -Y, --header, --user, --password, --http-user, --http-password, --dns-timeout, --connect-timeout, --read-timeout,
      --post-data, --post-file, --method, --body-data, --body-file, --ca-certificate, --ca-directory, --certificate, --private-key,
      --retry-on-http-error, --max-redirect, --progress, -i, --input-file, -e, --execute]
    fails:
      absent:
        - {exit: 4, stderr: "*failed: Name or service not known.\nwget: unable to resolve host address *\n"}
        - {exit: 1, stderr: "*wget: bad address '{host}*'\n"}
      unready:
        - {exit: 4, stderr: "*failed: Connection refused.\n"}
        - {exit: 1, stderr: "*wget: can't connect to remote host (*): Connection refused\n"}
    examples:
      - {run: "wget -q --waitretry 2 --spider http://db/", means: answer db:80}
      - run: wget -qO- https://kubernetes.default/api/v1/namespaces/demo/secrets/tls
        means: exists Secret/tls

  - commands: nslookup
    source: [https://bind9.readthedocs.io/en/latest/manpages.html, "run: BusyBox 1.35.0"]
    reader: nslookup
    options: [-type, -query, -timeout, -retry, -port]
    resolves: true
    fails:
      absent:
        - {exit: 1, stdout: "Server:\t\t*\nAddress:\t*\n\n* server can't find {host}*: NXDOMAIN\n\n", stderr: ""}
        - {exit: 1, stdout: "Server:    *\nAddress 1: *\n\n", stderr: "nslookup: can't resolve '{host}'\n"}
    examples:
      - {run: nslookup db.demo, means: resolve db}
      - {run: "until nslookup db.demo; do sleep 1; done", image: "busybox:1.36", means: [resolve db, unresolved]}
      - {run: "until nslookup db.demo; do sleep 1; done", image: "busybox:1.28", means: resolve db}
