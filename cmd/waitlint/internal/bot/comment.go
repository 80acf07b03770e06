package bot

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"github.com/waitlint/waitlint/analyzer/model"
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

// retryUnsure repeats work after a write that may or may not have gone through. The work must first look at what is
// posted, so that nothing is posted twice.
func (o Options) retryUnsure(ctx context.Context, work func() error) error {
	pauses := wait.Backoff{Steps: 1 + maxRetries, Duration: time.Second, Factor: 2}
	if o.shorten != nil {
		pauses.Duration = 0
	}
	return retry.OnError(pauses, func(err error) bool { return errors.Is(err, errUnsure) && ctx.Err() == nil }, work)
}

// keepComment leaves one comment with the report. No API can create a comment only if there is none, so two runs at
// once may both create one. They then agree on the oldest.
func (o Options) keepComment(ctx context.Context, host forge, d draft) error {
	posted, err := reportComments(ctx, host)
	if err != nil {
		return err
	}
	if len(posted) == 0 {
		return o.addComment(ctx, host, d)
	}
	oldest := posted[0]
	if _, err := o.writeComment(ctx, host, oldest, d); err != nil {
		return err
	}
	for _, later := range posted[1:] {
		// Where the API does not tell who the token is, any bot's comment is listed.
		if later.author == oldest.author {
			o.removeDuplicate(ctx, host, later)
		}
	}
	return nil
}

func (o Options) addComment(ctx context.Context, host forge, d draft) error {
	if !d.isWorthPosting() {
		o.tell("nothing to report, so no comment was posted")
		return nil
	}
	added, err := o.writeComment(ctx, host, comment{}, d)
	if err != nil {
		return err
	}
	posted, err := reportComments(ctx, host)
	if err != nil {
		// The report is posted, and the next run removes a duplicate.
		o.tell("could not look for another run's comment: %v", err)
		return nil
	}
	if len(posted) == 0 || posted[0].id >= added.id {
		return nil
	}
	o.removeDuplicate(ctx, host, added)
	_, err = o.writeComment(ctx, host, posted[0], d)
	return err
}

// reportComments lists the bot's comments that hold a report, oldest first.
func reportComments(ctx context.Context, host forge) ([]comment, error) {
	comments, err := host.ownComments(ctx)
	marker := strings.TrimSpace(commentMarker)
	comments = slices.DeleteFunc(comments, func(c comment) bool { return !strings.HasPrefix(c.body, marker) })
	slices.SortFunc(comments, oldestFirst)
	return comments, err
}

// writeComment puts the report in a comment, or in a new one if that has no id.
func (o Options) writeComment(ctx context.Context, host forge, own comment, d draft) (comment, error) {
	for limit := maxBody; ; limit /= 2 {
		body := d.body(limit)
		if strings.TrimSpace(own.body) == strings.TrimSpace(body) {
			o.tell("the comment is up to date: %s", own.url)
			return own, nil
		}
		saved, err := host.save(ctx, comment{id: own.id, body: body})
		if err == nil {
			o.tell("posted the comment: %s", saved.url)
		}
		if !errors.Is(err, errTooLong) || limit/2 < minBody {
			return saved, err
		}
	}
}

// removeDuplicate only tells of a failure, since a duplicate is not worth a failed run.
func (o Options) removeDuplicate(ctx context.Context, host forge, c comment) {
	if err := host.remove(ctx, c); err != nil {
		o.tell("could not delete a duplicate: %v", err)
		return
	}
	o.tell("deleted a duplicate of another run's comment: %s", c.url)
}

// draft is what the comment is to say.
type draft struct {
	report    report.Report
	notes     bool
	suggested map[string]report.Suggested
}

func (d draft) body(limit int) string {
	options := report.CommentOptions{Notes: d.notes, Limit: limit - len(commentMarker), Suggested: d.suggested}
	return commentMarker + report.Comment(d.report, options)
}

// isWorthPosting keeps the bot quiet on a pull request that leaves things as they were.
func (d draft) isWorthPosting() bool {
	for _, finding := range d.report.Findings(d.notes) {
		if !finding.Existing {
			return true
		}
	}
	isShown := func(fixed report.Finding) bool { return d.notes || fixed.Severity != model.Note }
	return d.report.AcceptsMore(d.notes) || slices.ContainsFunc(d.report.Charts, func(chart report.Chart) bool {
		hasGaps := chart.Status == model.Failed || chart.Status == model.Partial
		return hasGaps || slices.ContainsFunc(chart.Fixed, isShown)
	})
}
