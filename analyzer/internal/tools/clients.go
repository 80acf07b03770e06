package tools

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/model"
)

// clients are programs that fail when their server does not answer.
func clients() []entry {
	const postgres = "-p --port -U --username -d --dbname -t --timeout -v -o -O"
	return []entry{
		{"nc ncat netcat", readNetcat},
		{"dev-tcp telnet ssh", client{operand: true, valued: "-p -i -o -l"}.read},
		{"nslookup host ping getent dig", readLookup},
		{"curl", httpClient{
			valued: "-o --output -w --write-out -H --header -d --data --data-binary --data-raw --data-urlencode --json -u --user " +
				"-X --request -m --max-time --connect-timeout --retry --retry-delay --retry-max-time --cacert --cert --key " +
				"-F --form -T --upload-file -A -b -c -e -E --url -x --proxy --resolve",
			method: "-X --request", strict: "-f --fail --fail-with-body", diverted: "-x --proxy --resolve --unix-socket",
		}.read},
		{"wget", httpClient{
			valued: "-O -o -T -t -P -U --header --user --password --timeout --tries --post-data --method --body-data --ca-certificate",
			method: "--method",
		}.read},
		{"pg_isready", client{hosts: "-h --host", env: "PGHOST", valued: postgres}.read},
		{"psql", client{hosts: "-h --host", env: "PGHOST", valued: strings.Replace(postgres, "-t ", "", 1), query: "-c --command -f --file", database: "-d --dbname"}.read},
		{"createdb", client{hosts: "-h --host", env: "PGHOST", valued: postgres, creates: "database"}.read},
		{"createuser", client{hosts: "-h --host", env: "PGHOST", valued: "-p -U", creates: "user"}.read},
		{"mysql mariadb mysqladmin mariadb-admin", client{hosts: "-h --host", env: "MYSQL_HOST", valued: "-u --user -P --port -p", query: "-e --execute", database: "-D --database"}.read},
		{"cqlsh", client{operand: true, env: "CQLSH_HOST", valued: "-u --username -p --password --cqlversion", query: "-e --execute -f --file", database: "-k --keyspace"}.read},
		{"clickhouse-client", client{hosts: "-h --host", valued: "-u --user --password --port", query: "-q --query", database: "-d --database"}.read},
		{"sqlcmd", client{hosts: "-S", valued: "-U -P", query: "-Q -q -i", database: "-d"}.read},
		{"mongo mongosh", client{hosts: "-h --host", valued: "-u --username -p --password --port --authenticationDatabase", query: "--eval -f --file"}.read},
		{"redis-cli valkey-cli keydb-cli", readRedis},
		{"etcdctl", client{hosts: "--endpoints", env: "ETCDCTL_ENDPOINTS"}.read},
		{"grpc_health_probe grpc-health-probe", client{hosts: "-addr --addr"}.read},
		{"kcat kafkacat", client{hosts: "-b"}.read},
		{"kafka-topics kafka-topics.sh kafka-broker-api-versions kafka-broker-api-versions.sh kafka-configs kafka-configs.sh", readKafka},
		{"mc", readMinio},
		{"aws", readAWS},
		{"cockroach", readCockroach},
		{"vault bao", readVault},
		{"cadence-cassandra-tool temporal-cassandra-tool", schemaTool("keyspace", "-k --keyspace", "CASSANDRA_KEYSPACE", "CASSANDRA_HOST")},
		{"cadence-sql-tool temporal-sql-tool", schemaTool("database", "--db --database", "SQL_DATABASE", "SQL_HOST")},
	}
}

// client describes a command-line client. Each field is a space-separated list of options.
type client struct {
	// hosts name the server, and env does when they are absent.
	hosts, env string
	// operand says that the first operand is the server.
	operand bool
	// query options hold statements, or name a file of them.
	query string
	// database options name something that has to exist.
	database string
	// creates is the kind of thing that the last operand names.
	creates string
	// valued lists the other options that take a value.
	valued string
}

func (c client) read(call Call, args []string) Reading {
	o := parse(args, strings.Join([]string{c.hosts, c.query, c.database, c.valued}, " "))
	servers := append(o.all(c.hosts), connectionStrings(append(o.all(c.database), o.operands...))...)
	if c.operand && len(o.operands) > 0 {
		servers = o.operands[:1]
	}
	if len(servers) == 0 {
		servers = []string{call.firstSet(c.env)}
	}
	reading := Reading{Wants: reach(model.ForAnswer, servers[0])}
	host := firstHost(servers[0])
	if name := o.value(c.database); isIdentifier(name) {
		reading.want(Want{Kind: model.ForStore, Host: host, Store: Store{Kind: "database", Name: name}})
	}
	if c.creates != "" && len(o.operands) > 0 {
		reading.give(Gift{Host: host, Store: Store{Kind: c.creates, Name: o.operands[len(o.operands)-1]}})
	}
	if c.query != "" {
		readStatements(&reading, call, host, slices.Concat(o.all(c.query), o.operands))
	}
	return reading
}

func readNetcat(_ Call, args []string) Reading {
	o := parse(args, "-w -i -q -p -s -x -X --wait")
	host := o.operand(max(0, len(o.operands)-2)) // the port comes last
	switch {
	case o.has("-l"):
		return Reading{}
	case o.has("-u"): // a datagram needs no answer
		return Reading{Wants: reach(model.ForName, host)}
	}
	return Reading{Wants: reach(model.ForAnswer, host)}
}

func readLookup(call Call, args []string) Reading {
	operands := slices.DeleteFunc(parse(args, "-c -W -w -t -i").operands, func(word string) bool {
		return oneOf(word, "hosts ahosts ahostsv4 ahostsv6 A SRV") || strings.HasPrefix(word, "+")
	})
	wants := reach(model.ForName, at(operands, 0))
	if len(wants) > 0 && strings.HasSuffix(call.Argv[0], "dig") {
		wants[0].Failure = shell.FindsNothing // it exits 0 on an unknown name
	}
	return Reading{Wants: wants}
}

type httpClient struct {
	valued, method string
	// strict options make an HTTP error a failure; with none listed it always is.
	strict string
	// diverted options send the request somewhere else than to the URL's host.
	diverted string
}

func (h httpClient) read(call Call, args []string) Reading {
	o := parse(args, h.valued)
	found := Addresses(at(append(o.all("--url"), o.operands...), 0))
	if len(found) == 0 || o.has(h.diverted) {
		return Reading{}
	}
	host, resource := found[0].Host, Store{Kind: URL, Name: "/" + strings.TrimSuffix(found[0].Path, "/")}
	reading := Reading{Wants: []Want{{Kind: model.ForAnswer, Host: host}}, Waits: o.has("--retry --retry-connrefused")}
	switch method := strings.ToUpper(o.value(h.method)); {
	case resource.Name == "/":
	case method == "PUT":
		reading.give(Gift{Host: host, Store: resource})
	case method == "" || method == "GET" || method == "HEAD":
		if h.strict == "" || o.has(h.strict) {
			reading.want(Want{Kind: model.ForStore, Host: host, Store: resource})
		} else if call.inspected() {
			reading.want(Want{Kind: model.ForStore, Host: host, Store: resource, Failure: shell.FindsNothing, Likely: true})
		}
	}
	return reading
}

func readRedis(call Call, args []string) Reading {
	o := parse(args, "-h -u -p -a -n --cluster")
	if o.value("--cluster") == "create" {
		return Reading{Gifts: []Gift{{Store: Store{Kind: Cluster, Name: "Redis"}}}}
	}
	return client{hosts: "-h -u", valued: "-p -a -n"}.read(call, args)
}

func readKafka(call Call, args []string) Reading {
	o := parse(args, "--bootstrap-server --zookeeper --topic")
	server := o.value("--bootstrap-server --zookeeper")
	reading := Reading{Wants: reach(model.ForAnswer, server)}
	topic := Store{Kind: "topic", Name: o.value("--topic")}
	if o.has("--list") {
		topic.Name = grepped(call)
	}
	switch {
	case topic.Name == "":
	case o.has("--create"):
		reading.give(Gift{Host: firstHost(server), Store: topic})
	case o.has("--list"):
		reading.want(Want{Kind: model.ForStore, Host: firstHost(server), Store: topic, Failure: shell.FindsNothing})
	case o.has("--describe"):
		reading.want(Want{Kind: model.ForStore, Host: firstHost(server), Store: topic})
	}
	return reading
}

func readMinio(_ Call, args []string) Reading {
	o := parse(args, "--config-dir -C --region")
	reading := Reading{Wants: reach(model.ForAnswer, connectionStrings(o.operands)...)}
	for _, operand := range o.operands {
		if parts := strings.Split(operand, "/"); len(parts) > 1 && parts[0] != "" {
			reading.useBucket(parts[1], o.operand(0) == "mb", oneOf(o.operand(0), "ls stat"))
		}
	}
	return reading
}

func readAWS(_ Call, args []string) Reading {
	o := parse(args, "--endpoint-url --bucket --region --profile")
	reading := Reading{Wants: reach(model.ForAnswer, o.all("--endpoint-url")...)}
	bucket, _, _ := strings.Cut(strings.TrimPrefix(o.value("--bucket")+o.operand(2), "s3://"), "/")
	reading.useBucket(bucket, oneOf(o.operand(1), "mb create-bucket"), oneOf(o.operand(1), "ls head-bucket"))
	return reading
}

func (r *Reading) useBucket(name string, creates, reads bool) {
	switch bucket := (Store{Kind: "bucket", Name: name}); {
	case name == "":
	case creates:
		r.give(Gift{Store: bucket})
	case reads:
		r.want(Want{Kind: model.ForStore, Store: bucket})
	}
}

func readCockroach(call Call, args []string) Reading {
	c := client{hosts: "--host --url", env: "COCKROACH_HOST", query: "-e --execute -f --file", valued: "--certs-dir --port -u --user -d"}
	cluster := Store{Kind: Cluster, Name: "CockroachDB"}
	reading := c.read(call, args)
	host := ""
	if len(reading.Wants) > 0 {
		host = reading.Wants[0].Host
	}
	switch at(args, 0) {
	case "init":
		reading.give(Gift{Host: host, Store: cluster})
	case "sql", "node":
		reading.want(Want{Kind: model.ForStore, Host: host, Store: cluster})
	default:
		return Reading{}
	}
	return reading
}

func readVault(call Call, args []string) Reading {
	reading := client{hosts: "-address --address", env: "VAULT_ADDR BAO_ADDR"}.read(call, args)
	switch at(args, 0) {
	case "server", "agent":
		return Reading{Endless: args[0] == "server"}
	case "operator":
		if oneOf(at(args, 1), "init unseal") {
			reading.give(Gift{Store: Store{Kind: Cluster, Name: "Vault"}})
		}
	}
	return reading
}

// schemaTool reads the schema tools that Cadence and its fork Temporal ship.
func schemaTool(noun, nameOptions, nameEnv, hostEnv string) reader {
	return func(call Call, args []string) Reading {
		o := parse(args, nameOptions+" --ep --endpoint -u --user --pw --password -p --port --pl --plugin -v -d")
		server := at(append(o.all("--ep --endpoint"), call.Env(hostEnv)), 0)
		reading := Reading{Wants: reach(model.ForAnswer, server)}
		host, thing := firstHost(server), Store{Kind: noun, Name: at(append(o.all(nameOptions), call.Env(nameEnv)), 0)}
		switch verb := o.operand(0); {
		case strings.HasPrefix(verb, "create"):
			reading.give(Gift{Host: host, Store: thing})
		case strings.HasSuffix(verb, "-schema"):
			reading.want(Want{Kind: model.ForStore, Host: host, Store: thing})
			reading.give(Gift{Host: host, Store: Store{Kind: Schema}})
		}
		return reading
	}
}
