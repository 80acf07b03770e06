// Package fetch downloads charts from chart repositories and OCI registries, and keeps them in a cache.
//
// A repository is trusted, or else a stranger may have named it. One that is not trusted gets no stored credentials,
// reaches only public addresses, and has a cache of its own. Errors are worded here, and never quote a server.
//
// Registries are left to Helm's client. Helm's client for chart repositories cannot bound a download,
// and links a cluster client that would slow the start of every worker, so indexes are read here.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"helm.sh/helm/v3/pkg/registry"
)

// The limits are listed in docs/limits.md.
const (
	// maxBytes bounds an index, and all that a server answers for one chart.
	maxBytes = 64 << 20
	// maxUntrustedBytes bounds all that a run takes from repositories that are not trusted.
	maxUntrustedBytes = 1 << 30
	// maxTime is for one chart with its retries, so that a server which stalls cannot hold the run up.
	maxTime = 2 * time.Minute
)

// anyVersion is the constraint that Helm's --devel stands for.
const anyVersion = ">0.0.0-0"

// ErrNotCached is the answer for a chart that only the network has.
var ErrNotCached = errors.New("it is not in the cache, and only --fetch lets waitlint download it")

var errTooSlow = outOfReach("it took longer than the limit of " + maxTime.String())

// Options are what the command line says about downloads. With the zero value, only the cache answers.
type Options struct {
	// Online allows the network.
	Online bool
	// PlainHTTP speaks to registries without TLS.
	PlainHTTP bool
	// Devel lets a prerelease be the newest version of a chart that the user names.
	Devel bool
	// Login is for the server of the first repository that the user names.
	Login Login
	// Trusted lists the repositories that the user vouches for.
	Trusted []string
	// ReviewBase is the ref of the base that the CI gives for the pull request under review, if there is one.
	ReviewBase string
	// Announce, if set, is told of each chart before the network is asked for it.
	Announce func(chart string)
}

// Distrust returns why a chart's repository is not trusted, or nil if it is.
type Distrust func(context.Context, Chart) error

// Fetcher gets charts, each at most once. It is safe for concurrent use, and its zero value answers from the cache.
type Fetcher struct {
	options  Options
	named    []Chart
	distrust Distrust
	network  network

	untrustedBytes quota
	archives       memo[Chart, string]
	indexes        memo[repository, *index]
}

// New returns a Fetcher that trusts the repositories of the charts that the user names, and those of
// Options.Trusted. Of any other it asks distrust. If that is nil, it trusts them all.
func New(options Options, named []Chart, distrust Distrust) *Fetcher {
	f := &Fetcher{options: options, named: slices.Clone(named), distrust: distrust, network: systemNetwork}
	f.untrustedBytes.limit = maxUntrustedBytes
	for _, address := range options.Trusted {
		// The name stands for any chart of the repository.
		f.named = append(f.named, Chart{Repository: address, Name: "*"})
	}
	return f
}

// Get returns the path of a chart's archive, whose name is NAME-VERSION.tgz.
func (f *Fetcher) Get(ctx context.Context, chart Chart) (string, error) {
	return f.archives.get(chart, func() (string, error) {
		archive, err := f.get(ctx, chart)
		if err != nil {
			return "", fmt.Errorf("cannot fetch %s: %w", chart, err)
		}
		return archive, nil
	})
}

func (f *Fetcher) get(ctx context.Context, chart Chart) (string, error) {
	source, err := storedRepository(chart)
	if err != nil {
		return "", err
	}
	wanted := Chart{Repository: source.URL, Name: chart.Name, Version: chart.Version, TagPattern: chart.TagPattern}
	if f.options.Devel && chart.Name != "" && chart.Version == "" && slices.Contains(f.named, chart) {
		wanted.Version = anyVersion
	}
	if !f.options.Online {
		return fromAnyCache(wanted)
	}

	var doubt error
	isNamed := slices.ContainsFunc(f.named, chart.sharesRepository)
	switch {
	case isNamed:
		if serverOf(f.named[0]) == serverOf(chart) {
			source.Login = f.options.Login.over(source.Login)
		}
	case f.distrust != nil:
		doubt = f.distrust(ctx, chart)
	}
	if doubt != nil {
		// The URL behind a name is stored too, and may hold a token.
		if chart.isAlias() {
			return "", withDoubt(errors.New("its URL is known only from `helm repo add`"), doubt)
		}
		source = repository{URL: source.URL, untrusted: true}
	}

	if wanted.isExact() {
		if archive, found := source.cache().find(wanted); found {
			return archive, nil
		}
	}
	if f.options.Announce != nil {
		f.options.Announce(chart.String())
	}
	archive, err := f.download(ctx, source, wanted)
	if doubt != nil && needsTrust(err) {
		return "", withDoubt(err, doubt)
	}
	if !isNamed && needsTrust(err) {
		return "", fmt.Errorf("%w; such flags reach a dependency's repository only with --trust-repo URL", err)
	}
	if _, isOffline := errors.AsType[outOfReach](err); isOffline {
		if cached, found := source.cache().find(wanted); found {
			return "", StaleError{err, cached}
		}
	}
	return archive, err
}

func withDoubt(err, doubt error) error {
	const remedy = "so it gets no stored credentials and must be public; pass --trust-repo URL to trust it"
	return fmt.Errorf("%w; %w, %s", err, doubt, remedy)
}

func (f *Fetcher) download(ctx context.Context, source repository, chart Chart) (archive string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, errTooSlow)
	defer cancel()
	switch {
	case registry.IsOCI(source.URL):
		archive, err = f.fromRegistry(ctx, source, chart)
	case !isHTTP(source.URL):
		err = errors.New("only https://, http:// and oci:// addresses can be fetched, as Helm's plugins are not run")
	case chart.Name == "":
		archive, err = f.fromURL(ctx, source, chart)
	default:
		archive, err = f.fromIndex(ctx, source, chart)
	}
	if err != nil && ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	return archive, err
}

func (f *Fetcher) fromURL(ctx context.Context, source repository, chart Chart) (string, error) {
	data, err := f.read(ctx, source, source.URL)
	if err != nil {
		return "", err
	}
	return source.cache().store(chart, data)
}

// memo computes each value once, however many ask for it at the same time.
type memo[K comparable, V any] struct {
	mutex  sync.Mutex
	values map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mutex.Lock()
	if m.values == nil {
		m.values = map[K]func() (V, error){}
	}
	if m.values[key] == nil {
		m.values[key] = sync.OnceValues(compute)
	}
	once := m.values[key]
	m.mutex.Unlock()
	return once()
}
