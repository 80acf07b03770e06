version: 2
project_name: waitlint

before:
  hooks:
    # The archives' Helm plugin has the release's version, and no hooks that build it.
    - sh -c 'mkdir -p bin && sed -e "s/^version:.*/version:\ {{ .Version }}/" -e "/^# A release archive/,\$d" plugin.yaml > bin/plugin.yaml'

builds:
  - main: ./cmd/waitlint
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    # Helm takes the folder for the plugin's name.
    wrap_in_directory: waitlint
    files:
      - LICENSE
      - README*
      - CHANGELOG.md
      - docs/*.md
      - docs/*.svg
      - docs/*.json
      - docs/rules/*.md
      - docs/contributing/*.md
      - src: bin/plugin.yaml
        strip_parent: true

checksum:
  name_template: checksums.txt
