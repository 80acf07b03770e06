// Package bot keeps a GitHub pull request up to date with a report.
package bot

import (
	"context"
	"errors"
	"io"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// Options says where to post. What is left empty comes from GitHub Actions' environment.
type Options struct {
	// Repository is owner/name.
	Repository  string
	PullRequest int
	// APIURL is the address of the REST API, for GitHub Enterprise.
	APIURL string
	// Author is the login that the token posts as, where the API does not tell.
	Author string
	// DryRun prints what would be posted, and makes no request.
	DryRun bool
	// Notes shows notes, which are otherwise only counted.
	Notes bool

	// Getenv reads the environment, which alone holds the token.
	Getenv         func(string) string
	Stdout, Stderr io.Writer
}

// Run posts the report. A token that may not write is no error: the report then goes
// to the step summary and to annotations.
func Run(context.Context, report.Report, Options) error { return errors.ErrUnsupported }
