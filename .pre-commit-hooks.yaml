# always_run: pre-commit passes no deleted file, so the hook asks git for those itself.
# require_serial: a chart is checked once, however many of its files changed.
# stages: with always_run, the hook would otherwise run for commit messages and checkouts too.
- id: waitlint
  name: waitlint
  description: Find the waits on which the Helm charts that a commit touches would hang
  entry: waitlint pre-commit --allow-missing-deps
  language: golang
  types: []
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: waitlint-system
  name: waitlint
  description: The same, with the waitlint that is on PATH
  entry: waitlint pre-commit --allow-missing-deps
  language: system
  types: []
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: waitlint-releases
  name: waitlint releases
  description: Check the releases of a GitOps repository that a commit touches, and their order
  entry: waitlint pre-commit --releases
  language: golang
  types: []
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
