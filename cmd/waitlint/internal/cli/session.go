package cli

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/check"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/config"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/repo"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/worker"
)

// session is one run of a command that analyses charts.
type session struct {
	flags *cli.Context
	// paths are the operands, and cwd is the real working folder.
	paths []string
	cwd   string

	// These come from the command line, and are empty or nil where it is silent.
	release            config.Release
	values, fromValues *analyzer.Values
	manifests          []byte

	limits   limits
	stored   stored
	catalog  repo.Catalog
	history  history
	pool     *worker.Pool[check.Request, check.Response]
	notices  []string
	hasStdin bool
}

func openSession(flags *cli.Context) (*session, error) {
	limits, err := limitsOf(flags)
	if err != nil {
		return nil, err
	}
	s := &session{flags: flags, paths: flags.Args().Slice(), cwd: repo.Real("."), limits: limits, hasStdin: true}
	s.pool = worker.NewPool[check.Request, check.Response](worker.Config{
		Args: []string{workerArgument}, Size: limits.jobs, MaxMemory: limits.memory.Value(),
	})
	for _, read := range []func() error{s.readRelease, s.readStored, s.readValues, s.readManifests} {
		if err := read(); err != nil {
			s.close()
			return nil, err
		}
	}
	return s, nil
}

func (s *session) close() {
	s.pool.Close()
	s.history.remove()
}

func (s *session) readRelease() error {
	s.release = config.Release{
		Name:        s.flags.String("release-name"),
		Namespace:   cmp.Or(s.flags.String("namespace"), pluginNamespace()),
		KubeVersion: s.flags.String("kube-version"),
		APIVersions: commaList[string](s.flags, "api-versions"),
		Deployers:   commaList[string](s.flags, "deployer"),
		Actions:     commaList[model.Action](s.flags, "action"),
		Wait:        s.switchFlag("wait"),
		WaitForJobs: s.switchFlag("wait-for-jobs"),
	}
	return cmp.Or(s.release.Validate(), config.Threshold(s.flags.String("fail-on")).Validate())
}

func (s *session) switchFlag(name string) config.Switch {
	if !s.flags.IsSet(name) {
		return 0
	}
	return config.SwitchOf(s.flags.Bool(name))
}

// pluginNamespace recovers the -n that Helm takes off a plugin's command line. Without one
// Helm says "default", which must not override the configuration.
func pluginNamespace() string {
	if namespace := os.Getenv("HELM_NAMESPACE"); os.Getenv("HELM_PLUGIN_NAME") != "" && namespace != "default" {
		return namespace
	}
	return ""
}

func (s *session) readManifests() (err error) {
	if !slices.Contains(s.paths, check.Stdin) {
		return nil
	}
	if s.values != nil || s.fromValues != nil || s.limits.budget > 0 || s.flags.String("from") != "" {
		return errors.New("manifests on standard input are rendered already, so values, --from and --explore do not apply")
	}
	s.manifests, err = s.readStdin()
	return err
}

func (s *session) readStdin() ([]byte, error) {
	const largest = 100 << 20
	if !s.hasStdin {
		return nil, errors.New("standard input can be read only once")
	}
	s.hasStdin = false
	return repo.ReadAll("standard input", os.Stdin, largest)
}

// shown spells a real path for the user.
func (s *session) shown(path string) string { return repo.Relative(s.cwd, path) }
