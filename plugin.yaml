# Helm 3 and Helm 4 both read this form. Helm 3 refuses any key that it does not know.
name: waitlint
version: 0.0.0-dev
usage: find the waits on which a chart would hang
description: Simulates a chart's install and upgrade without a cluster, and reports --wait deadlocks with their fixes.
command: $HELM_PLUGIN_DIR/waitlint
# A release archive holds the program, and its copy of this file ends here.
hooks:
  install: cd "$HELM_PLUGIN_DIR" && go build -o waitlint ./cmd/waitlint
  update: cd "$HELM_PLUGIN_DIR" && go build -o waitlint ./cmd/waitlint
