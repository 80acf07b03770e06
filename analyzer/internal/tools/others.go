package tools

import "strings"

// sidecars are proxies and agents that run until they are stopped.
func sidecars() []entry {
	return []entry{
		{"cloud_sql_proxy cloud-sql-proxy gce-proxy cloudsql-proxy alloydb-auth-proxy pgbouncer proxysql envoy pilot-agent " +
			"linkerd2-proxy oauth2-proxy haproxy nginx fluent-bit fluentd otelcol otelcol-contrib redis-server", readServer},
	}
}

func readServer(_ Call, args []string) Reading {
	first := at(args, 0)
	serves := first == "" || first == "proxy" || strings.ContainsAny(first, "-:/")
	oneOff := mentions(strings.Join(args, " "), "-version -help daemonize validate") || oneOf(first, "-t -v -s -d")
	return Reading{Endless: serves && !oneOff}
}

// utilities neither wait nor provide, whatever their arguments look like.
func utilities() []entry {
	return []entry{
		{"cp mv rm ln ls mkdir chmod chown touch date hostname id whoami find tar gzip unzip mktemp dirname basename " +
			"which type command hash kill pkill sysctl sync xargs stat openssl keytool cfssl git apk apt-get pip " +
			"info warn error debug log", func(Call, []string) Reading { return Reading{Local: true} }},
	}
}
