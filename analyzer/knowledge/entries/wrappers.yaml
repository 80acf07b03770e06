# Programs whose work is to run another.
version: 1
tools:
  - commands: [tini, tini-static, dumb-init, catatonit]
    source: [https://github.com/krallin/tini, https://github.com/Yelp/dumb-init, https://github.com/openSUSE/catatonit]
    options: [-p, -e, -r, --rewrite]
    runs: <1>
    examples:
      - {run: tini -g -- nc -z db 5432, means: answer db:5432}

  - commands: [nohup, nice, stdbuf, setsid, ionice, busybox]
    source: [https://www.gnu.org/software/coreutils/manual/, https://busybox.net/downloads/BusyBox.html]
    options: [-n, -c, -i, -o, -e]
    runs: <1>
    examples:
      - {run: nice -n 5 busybox nc -z db 5432, means: answer db:5432}

  - commands: sudo
    source: https://www.sudo.ws/docs/man/sudo.man/
    options: [-u, --user, -g, --group, -D]
    runs: <1>
    examples:
      - {run: sudo -u postgres pg_isready -h db, means: answer db}

  - commands: [gosu, su-exec, chroot]
    source: [https://github.com/tianon/gosu, https://github.com/ncopa/su-exec, https://www.gnu.org/software/coreutils/manual/]
    runs: <2>
    examples:
      - {run: gosu postgres pg_isready -h db, means: answer db}

  - commands: [su, runuser]
    source: https://man7.org/linux/man-pages/man1/su.1.html
    options: [-s, --shell, -g, --group, -u, --user]
    modes:
      - {when: [-c, --command], script: [-c, --command]}
      - {when: [-u, --user], runs: <1>}
    examples:
      - {run: su postgres -c "pg_isready -h db", means: answer db}
      - {run: runuser -u postgres -- pg_isready -h db, means: answer db}

  - commands: [npx, bunx, pnpx]
    source: https://docs.npmjs.com/cli/commands/npx
    options: [-p, --package]
    runs: <1>
    examples:
      - {run: npx --yes wait-on tcp:db:5432, means: answer db:5432}

  - commands: [bundle, poetry, pipenv, uv, pdm]
    source: [https://bundler.io/man/bundle-exec.1.html, https://python-poetry.org/docs/cli/#run, https://docs.astral.sh/uv/reference/cli/#uv-run]
    modes:
      - {when: [exec, run], runs: <2>}
    examples:
      - {run: bundle exec rails db:migrate, means: provides schema Rails}

  - commands: [yarn, npm, pnpm]
    source: [https://yarnpkg.com/cli/run, https://docs.npmjs.com/cli/commands/npm-run-script]
    modes:
      - {when: [exec, run, dlx], runs: <2>}
      - {unless: [start, install], runs: <1>}
    examples:
      - {run: yarn prisma migrate deploy, means: provides schema Prisma}

  # By convention, an image's entrypoint script ends by running its arguments.
  - commands: "*entrypoint*"
    source: https://docs.docker.com/build/building/best-practices/#entrypoint
    modes:
      - {unless: "-*", runs: <1>}
    examples:
      - {run: /docker-entrypoint.sh kong migrations bootstrap, means: provides schema Kong}

  # Functions of the shell library in Bitnami's images.
  - commands: retry_while
    source: https://github.com/bitnami/containers (prebuildfs/opt/bitnami/scripts/libos.sh)
    script: <1>
    waits: true
    examples:
      - {run: 'check() { nc -z db 5432; }; retry_while check 12 5', means: answer db:5432}
  - commands: debug_execute
    source: https://github.com/bitnami/containers (prebuildfs/opt/bitnami/scripts/libos.sh)
    runs: <1>
    examples:
      - {run: debug_execute nc -z db 5432, means: answer db:5432}
