# Utilities that neither wait nor provide, whatever their arguments look like.
version: 1
tools:
  - commands: [mv, rm, ln, ls, mkdir, chmod, chown, date, hostname, id, whoami, find, tar, gzip, unzip, mktemp, dirname, basename,
      which, sysctl, sync, stat, keytool, cfssl, git, apk, apt-get, pip, info, warn, error, debug, log]
    source: https://www.gnu.org/software/coreutils/manual/
    local: true
    examples:
      - {run: "mkdir -p /data/db:5432", means: []}
