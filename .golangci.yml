version: "2"

run:
  tests: true
  build-tags: [conformance]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gochecknoglobals
    - gochecknoinits
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        everywhere:
          deny:
            - pkg: helm.sh/helm/v3/pkg/action
              desc: it brings in a cluster client; render with pkg/engine
        rules:
          files: ["${base-path}/rules/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/waitlint/waitlint/analyzer/model]
          deny:
            - pkg: github.com/waitlint/waitlint
              desc: rules only read analyzer/model
        model:
          files: ["${base-path}/analyzer/model/*.go", "!$test"]
          deny:
            - pkg: github.com/waitlint/waitlint
              desc: every stage imports the model, so it imports none of them
        stages:
          files: ["${base-path}/analyzer/internal/**", "!${base-path}/analyzer/internal/conformance/**", "!$test"]
          deny:
            - pkg: github.com/waitlint/waitlint/analyzer$
              desc: the front door imports the stages, never the reverse
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
