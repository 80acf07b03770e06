package check

import (
	"context"
	"errors"

	"github.com/waitlint/waitlint/analyzer/internal/fetch"
)

// Download is the path of a dependency's archive, or why there is none. With both, the archive is an earlier download.
type Download struct {
	Archive, Error string
}

// downloader is the type of analyzer.LoadOptions.Download.
type downloader = func(repository, name, version string) (string, error)

// dependencies lists what the loader would like to have downloaded. A worker never uses the network itself.
func (r Request) dependencies() []fetch.Chart {
	var wanted []fetch.Chart
	sources := []Source{r.Chart}
	if r.From != nil {
		sources = append(sources, *r.From)
	}
	if r.Base != nil {
		sources = append(sources, r.Base.Chart)
	}
	for _, source := range sources {
		// The analysis reports a chart that does not load.
		_, _ = source.load(r.cache, func(repository, name, version string) (string, error) {
			wanted = append(wanted, fetch.Chart{Repository: repository, Name: name, Version: version})
			return "", nil
		})
	}
	return wanted
}

// download answers the loader with what --fetch has got, or without that flag from the cache.
func (r Request) download(ctx context.Context) downloader {
	return func(repository, name, version string) (string, error) {
		chart := fetch.Chart{Repository: repository, Name: name, Version: version}
		if r.Downloads == nil {
			// That the cache lacks a chart is no failure: nobody has asked for a download.
			archive, _ := new(fetch.Fetcher).Get(ctx, chart)
			return archive, nil
		}
		download := r.Downloads[chart]
		if download.Error != "" {
			return download.Archive, errors.New(download.Error)
		}
		return download.Archive, nil
	}
}
