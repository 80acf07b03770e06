package bot

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

const (
	// commentMarker opens the comment, where no text of a chart can stand.
	commentMarker = "<!-- waitlint -->\n"
	// GitHub refuses a body of more than 65,536 characters. A server that takes
	// less gets shorter ones, down to minBody.
	maxBody = 60_000
	minBody = 3_000
)

// afresh repeats work that first looks at what is posted, so that a write which went through unseen is not made twice.
func (o Options) afresh(ctx context.Context, work func() error) error {
	pauses := wait.Backoff{Steps: 1 + maxRetries, Duration: time.Second, Factor: 2}
	if o.shorten != nil {
		pauses.Duration = 0
	}
	return retry.OnError(pauses, func(err error) bool { return errors.Is(err, errUnsure) && ctx.Err() == nil }, work)
}

func (o Options) keepComment(ctx context.Context, host forge, r report.Report) error {
	comments, err := host.ownComments(ctx)
	if err != nil {
		return err
	}
	var own comment
	if i := slices.IndexFunc(comments, func(c comment) bool { return strings.HasPrefix(c.body, strings.TrimSpace(commentMarker)) }); i >= 0 {
		own = comments[i]
	} else if !worthAComment(r, o.Notes) {
		o.tell("nothing to report, so no comment was posted")
		return nil
	}
	for limit := maxBody; ; limit /= 2 {
		body := commentBody(r, o.Notes, limit)
		if strings.TrimSpace(own.body) == strings.TrimSpace(body) {
			o.tell("the comment is up to date: %s", own.url)
			return nil
		}
		address, err := host.save(ctx, comment{id: own.id, body: body})
		if err == nil {
			o.tell("posted the comment: %s", address)
		}
		if !errors.Is(err, errTooLong) || limit/2 < minBody {
			return err
		}
	}
}

func commentBody(r report.Report, notes bool, limit int) string {
	return commentMarker + report.Markdown(r, report.Options{Notes: notes}, limit-len(commentMarker))
}

// worthAComment keeps the bot quiet on a pull request that is simply fine.
func worthAComment(r report.Report, notes bool) bool {
	for range r.Findings(notes) {
		return true
	}
	return slices.ContainsFunc(r.Charts, func(chart report.Chart) bool {
		return len(chart.Fixed) > 0 || chart.Status == report.Failed || chart.Status == report.Partial
	})
}
