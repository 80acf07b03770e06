# Clients of object stores, secret stores and other services.
version: 1
tools:
  - commands: mc
    images: [minio/mc]
    source: https://github.com/minio/mc
    options: [--config-dir, -C, --region]
    host: <url>
    modes:
      - {when: mb, provides: {kind: bucket, name: <2...>}}
      - {when: [ls, stat], needs: {kind: bucket, name: <2>}}
      - {}
    examples:
      - {run: "mc alias set s3 http://db:9000 a b && mc ls s3/media", means: [answer db:9000, needs bucket media]}

  - commands: aws
    source: https://docs.aws.amazon.com/cli/latest/
    options: [--region, --profile]
    host: --endpoint-url
    modes:
      - {when: [s3 mb, create-bucket], provides: {kind: bucket, name: [--bucket, <3>]}}
      - {when: [s3 ls, head-bucket], needs: {kind: bucket, name: [--bucket, <3>]}}
      - {}
    examples:
      - {run: "aws --endpoint-url http://db:9000 s3 mb s3://media", means: [answer db:9000, provides bucket media]}

  - name: Vault
    commands: [vault, bao]
    source: https://developer.hashicorp.com/vault/docs/commands
    modes:
      - {when: server, endless: true}
      - {when: agent, local: true}
      - {when: [operator init, operator unseal], host: &vault [-address, --address, $VAULT_ADDR, $BAO_ADDR], provides: cluster}
      - host: *vault
    examples:
      - {run: "vault operator init -address=http://db:8200", means: [answer db:8200, provides cluster Vault]}

  - commands: [kube-webhook-certgen, webhook-certgen]
    images: [kube-webhook-certgen, webhook-certgen]
    source: https://github.com/kubernetes/ingress-nginx/tree/main/images/kube-webhook-certgen
    options: [--host, --webhook-name]
    modes:
      - {when: create, provides: {kind: Secret, name: --secret-name, namespace: --namespace}}
      - {when: patch, needs: {kind: Secret, name: --secret-name, namespace: --namespace}}
    examples:
      - {image: kube-webhook-certgen, args: [create, --host=db, --secret-name=tls], means: [may get secrets, creates Secret/tls]}
