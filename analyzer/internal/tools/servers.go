package tools

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Server is a long-lived container, as far as its readiness is concerned.
type Server struct {
	// Settings holds its image, command lines, variables as NAME=value, and configuration files.
	Settings string
	// Probe holds the path or the command of its readiness and startup probes, with their scripts.
	Probe string
}

// server describes software that is not ready until something else has happened. Each field
// is a comma-separated list of phrases, of which one must be there.
type server struct {
	settings, probe string
	// unless is a setting or a probe with which it is ready anyway.
	unless string
	// cluster names what an init command has to set up. If it is empty, the server needs a quorum.
	cluster string
	likely  bool
}

func servers() []server {
	return []server{
		{settings: "cockroach start --join", probe: "ready=1", cluster: "CockroachDB"},
		{settings: "vault, bao", probe: "vault status, bao status, /v1/sys/health", unless: "uninitcode=2, -dev, vault_dev", cluster: "Vault", likely: true},
		{settings: "redis, valkey", probe: "cluster_state, cluster info", cluster: "Redis", likely: true},
		{settings: "replset, replica_set", probe: "ismaster, iswritableprimary, rs.status", cluster: "MongoDB", likely: true},
		{settings: "etcd_initial_cluster=, --initial-cluster", probe: "endpoint health, /health, /readyz", unless: "serializable"},
		{settings: "initial_master_nodes, initial_cluster_manager_nodes, minimum_master_nodes", probe: "_cluster/health", unless: "local=true"},
		{settings: "zoo_servers=", probe: "zkserver.sh status, mntr"},
		{settings: "jetstream", probe: "/healthz", unless: "js-server-only, js-enabled"},
		{settings: "bootstrap-expect, bootstrap_expect", probe: "/v1/status/leader"},
	}
}

// Gate is what a server needs in order to pass its probe.
type Gate struct {
	// Quorum says that most of its replicas have to run. Otherwise Want is set.
	Quorum bool
	Want   Want
}

// GateOf returns what a server needs in order to pass its probe, if it is known to need anything.
func GateOf(s Server) (Gate, bool) {
	settings, probe := strings.ToLower(s.Settings), strings.ToLower(s.Probe)
	for _, known := range servers() {
		if holds(settings, known.settings) && holds(probe, known.probe) && !holds(settings+probe, known.unless) {
			store := Store{Kind: Cluster, Name: known.cluster}
			return Gate{Quorum: known.cluster == "", Want: Want{Kind: model.ForStore, Store: store, Likely: known.likely}}, true
		}
	}
	return Gate{}, false
}

// holds reports whether a line of text has every word of one of the phrases.
func holds(text, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, ",") {
		words := strings.Fields(phrase)
		if len(words) == 0 || !strings.Contains(text, words[0]) {
			continue
		}
		for line := range strings.Lines(text) {
			if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(line, word) }) {
				return true
			}
		}
	}
	return false
}
