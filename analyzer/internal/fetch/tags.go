package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/helmpath"
	"helm.sh/helm/v3/pkg/registry"
	oras "oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
)

// highestTag picks a tag as Flux does: getTagBySemver in internal/controller/ocirepository_controller.go
// of source-controller. Unlike Helm, it also takes a tag that starts with a v.
func highestTag(tags []string, pattern, constraint string) (string, error) {
	filter, err := regexp.Compile(pattern)
	if err != nil {
		return "", errors.New("its semverFilter is not a valid regular expression")
	}
	wanted, err := semver.NewConstraint(constraint)
	if err != nil {
		return "", fmt.Errorf("%.60q is not a valid version range", constraint)
	}
	var highest *semver.Version
	var best string
	for _, tag := range slices.Sorted(slices.Values(tags)) {
		// A tag cannot hold a plus, so Helm writes an underscore.
		version, err := semver.StrictNewVersion(strings.ReplaceAll(strings.TrimPrefix(tag, "v"), "_", "+"))
		isMatch := err == nil && filter.MatchString(tag) && wanted.Check(version)
		if isMatch && (highest == nil || version.GreaterThan(highest)) {
			highest = version
			best = tag
		}
	}
	if best == "" {
		return "", errors.New("the repository has no such version")
	}
	return best, nil
}

// allTags lists a chart's tags as the registry has them. Helm's own client leaves out all but strict versions.
func (f *Fetcher) allTags(ctx context.Context, source repository, chart Chart) ([]string, error) {
	httpClient, err := f.client(ctx, source)
	if err != nil {
		return nil, err
	}
	list, err := remote.NewRepository(chart.reference())
	if err != nil {
		return nil, errors.New("its address does not name a repository in a registry")
	}
	list.Client = &auth.Client{Client: httpClient, Cache: auth.NewCache(), Credential: loginFor(source, chart)}
	var tags []string
	err = f.overEitherScheme(source, chart, func(plainHTTP bool) error {
		list.PlainHTTP = plainHTTP
		found, err := oras.Tags(ctx, list)
		tags = found
		return err
	})
	return tags, err
}

// loginFor gives the credentials that registryClient does: none, the source's own, or those of Helm's and Docker's stores.
func loginFor(source repository, chart Chart) auth.CredentialFunc {
	return func(ctx context.Context, host string) (auth.Credential, error) {
		switch {
		case source.untrusted:
			return auth.EmptyCredential, nil
		case source.passwordGoesTo(chart.Repository):
			return auth.Credential{Username: source.Username, Password: source.Password}, nil
		}
		file := cmp.Or(os.Getenv("HELM_REGISTRY_CONFIG"), helmpath.ConfigPath(registry.CredentialsFileBasename))
		helm, helmErr := credentials.NewStore(file, credentials.StoreOptions{})
		docker, dockerErr := credentials.NewStoreFromDocker(credentials.StoreOptions{})
		if helmErr != nil || dockerErr != nil {
			// The decoder's message could quote a password.
			return auth.EmptyCredential, failure("the file that `helm registry login` or `docker login` writes cannot be read")
		}
		return credentials.Credential(credentials.NewStoreWithFallbacks(helm, docker))(ctx, host)
	}
}
