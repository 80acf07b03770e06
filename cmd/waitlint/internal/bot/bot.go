// Package bot keeps a GitHub pull request or a GitLab merge request up to date with a report.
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

// Options says where to post. What is left empty comes from the CI's environment.
type Options struct {
	// Forge is one of Forges.
	Forge string
	// Repository is owner/name, or a GitLab project's path or id.
	Repository  string
	PullRequest int
	// Commit is the head that the report is about. Nothing is posted once the head has moved on.
	Commit string
	// APIURL is the address of the REST API, on a server of one's own.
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

	// shorten lets tests see a pause, and skip it.
	shorten func(time.Duration) time.Duration
}

// Run posts the report. A token that may not write, a lock or a merge queue is no error: the report then goes
// to the step summary and to annotations.
func Run(ctx context.Context, r report.Report, options Options) error {
	r.Site = options.Site()
	if options.DryRun {
		return printInstead(r, options)
	}
	host, err := options.forge()
	if err == nil {
		err = options.post(ctx, host, r)
	} else if !errors.Is(err, errMergeQueue) {
		return err
	}
	_, refused := errors.AsType[refusal](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errOutdated):
		options.tell("nothing was posted: %v", err)
		return nil
	case refused:
		options.tell("%v, so here is the report instead", err)
		return fallBack(r, options)
	}
	// The report is not lost with the comment.
	return errors.Join(errors.New(options.redact(err.Error())), fallBack(r, options))
}

func (o Options) post(ctx context.Context, host forge, r report.Report) error {
	if err := host.open(ctx); err != nil {
		return err
	}
	site := host.site()
	r.Site.Files = cmp.Or(site.Files, r.Site.Files)
	r.Site.Head = site.Head
	candidates := fixesToSuggest(r, o.Notes)
	keepComment := func() error {
		return o.keepComment(ctx, host, draft{r, o.Notes, suggested(ctx, host, candidates)})
	}
	// The comment comes first, so that it stands above the suggestions that it explains.
	if err := o.retryUnsure(ctx, keepComment); err != nil || len(candidates) == 0 {
		return err
	}
	var added bool
	err := o.retryUnsure(ctx, func() error {
		tried, err := o.suggest(ctx, host, candidates)
		added = added || tried
		return err
	})
	// The comment has every patch, so neither suggestions nor the links to them are worth a failed run.
	if err != nil {
		o.tell("could not add inline suggestions: %v", err)
	} else if added {
		if err := o.retryUnsure(ctx, keepComment); err != nil {
			o.tell("could not link to the suggestions: %v", err)
		}
	}
	return ctx.Err()
}

func printInstead(r report.Report, options Options) error {
	var out strings.Builder
	out.WriteString(draft{report: r, notes: options.Notes}.body(maxBody))
	for _, fix := range fixesToSuggest(r, options.Notes) {
		on := surface{forge: options.forgeName(), lines: fix.before, sketch: true}
		for _, s := range on.place(fix) {
			where := report.MarkdownText(fmt.Sprintf("%s:%d-%d", s.file, s.first, s.last))
			fmt.Fprintf(&out, "\n---\nInline at %s, if the pull request's diff has all lines of this fix:\n\n", where)
			out.WriteString(s.body(on.forge))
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
	return errors.Join(
		report.Write(summary, "markdown", r, shown),
		summary.Close(),
		report.Write(options.Stdout, "github", r, shown),
	)
}

// redact guards against a server or a proxy that quotes the request in its answer.
func (o Options) redact(text string) string {
	if token := o.token(); token != "" {
		text = strings.ReplaceAll(text, token, "***")
	}
	return report.Sanitize(text)
}

func (o Options) tell(format string, args ...any) {
	fmt.Fprintln(o.Stderr, "waitlint:", o.redact(fmt.Sprintf(format, args...)))
}
