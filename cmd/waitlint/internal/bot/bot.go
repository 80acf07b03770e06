// Package bot keeps a GitHub pull request up to date with a report.
package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// Options says where to post. What is left empty comes from GitHub Actions' environment.
type Options struct {
	// Repository is owner/name.
	Repository  string
	PullRequest int
	// Commit is the head that the report is about. Nothing is posted once the head has moved on.
	Commit string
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

	// sleep stands in for the clock in tests.
	sleep func(context.Context, time.Duration) error
}

// Run posts the report. A token that may not write is no error: the report then goes
// to the step summary and to annotations.
func Run(ctx context.Context, r report.Report, options Options) error {
	if options.DryRun {
		return printInstead(r, options)
	}
	target, err := findTarget(options)
	if err != nil {
		return err
	}
	c, err := newClient(target, options)
	if err != nil {
		return err
	}
	err = c.post(ctx, r)
	if err == nil {
		return nil
	}
	if errors.Is(err, errReadOnly) {
		options.tell("the token may not comment (it needs pull-requests: write, which a fork's pull request never gets), so here is the report instead")
		return fallBack(r, options)
	}
	// The report is not lost with the comment.
	return errors.Join(errors.New(options.redact(err.Error())), fallBack(r, options))
}

func (c *client) post(ctx context.Context, r report.Report) error {
	pull, err := c.findPull(ctx)
	if errors.Is(err, errOutdated) {
		c.options.tell("nothing was posted: %v", err)
		return nil
	} else if err != nil {
		return err
	}
	isOwn, err := c.ownership(ctx)
	if err != nil {
		return err
	}
	if err := c.keepComment(ctx, pull, isOwn, r); err != nil {
		return err
	}
	// The comment has every patch, so suggestions are not worth a failed run.
	if err := c.suggest(ctx, pull, isOwn, r); err != nil {
		c.options.tell("could not add inline suggestions: %v", err)
	}
	return ctx.Err()
}

func printInstead(r report.Report, options Options) error {
	var out strings.Builder
	out.WriteString(commentBody(r, options.Notes, maxBody))
	for _, fix := range fixesToSuggest(r, options.Notes) {
		for _, s := range fix.place(fix.before) {
			where := report.MarkdownText(fmt.Sprintf("%s:%d-%d", s.file, s.first, s.last))
			fmt.Fprintf(&out, "\n---\nInline at %s, if the pull request's diff has all lines of this fix:\n\n%s", where, s.body)
		}
	}
	_, err := io.WriteString(options.Stdout, out.String())
	return err
}

func fallBack(r report.Report, options Options) error {
	shown := report.Options{Notes: options.Notes}
	path := options.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return report.Write(options.Stdout, "markdown", r, shown)
	}
	summary, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return fmt.Errorf("writing the step summary: %w", err)
	}
	return errors.Join(report.Write(summary, "markdown", r, shown), summary.Close(), report.Write(options.Stdout, "github", r, shown))
}

func (o Options) token() string {
	return strings.TrimSpace(cmp.Or(o.Getenv("GITHUB_TOKEN"), o.Getenv("GH_TOKEN")))
}

// redact guards against a server or a proxy that quotes the request in its answer.
func (o Options) redact(text string) string {
	return report.Sanitize(strings.ReplaceAll(text, o.token(), "***"))
}

func (o Options) tell(format string, args ...any) {
	fmt.Fprintln(o.Stderr, "waitlint:", o.redact(fmt.Sprintf(format, args...)))
}
