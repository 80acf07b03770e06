package bot

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"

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

// ownership returns a test for the bot's own posts, since anyone can copy a marker.
func (c *client) ownership(ctx context.Context) (func(*github.User) bool, error) {
	login := c.options.Author
	if login == "" {
		user, _, err := retry(ctx, c, func() (*github.User, *github.Response, error) { return c.github.Users.Get(ctx, "") })
		if status := statusOf(err); status == http.StatusForbidden || status == http.StatusNotFound {
			// The token of Actions or of an app cannot ask who it is. Only maintainers install bots.
			return func(author *github.User) bool { return author.GetType() == "Bot" }, nil
		} else if err != nil {
			return nil, readError("the token's user", err)
		}
		login = user.GetLogin()
	}
	return func(author *github.User) bool { return strings.EqualFold(author.GetLogin(), login) }, nil
}

func (c *client) keepComment(ctx context.Context, pull *github.PullRequest, isOwn func(*github.User) bool, r report.Report) error {
	comments, err := everyPage(ctx, c, func(page github.ListOptions) ([]*github.IssueComment, *github.Response, error) {
		return c.github.Issues.ListComments(ctx, c.owner, c.repo, pull.GetNumber(), &github.IssueListCommentsOptions{ListOptions: page})
	})
	if err != nil {
		return readError("the comments", err)
	}
	var own *github.IssueComment
	if i := slices.IndexFunc(comments, func(comment *github.IssueComment) bool {
		return isOwn(comment.GetUser()) && strings.HasPrefix(comment.GetBody(), strings.TrimSpace(commentMarker))
	}); i >= 0 {
		own = comments[i]
	}
	if own == nil && !worthAComment(r, c.options.Notes) {
		c.options.tell("nothing to report, so pull request %d gets no comment", pull.GetNumber())
		return nil
	}
	for limit := maxBody; ; limit /= 2 {
		err := c.write(ctx, pull.GetNumber(), own, commentBody(r, c.options.Notes, limit))
		if statusOf(err) != http.StatusUnprocessableEntity || limit/2 < minBody {
			return err
		}
	}
}

// write creates the comment, or edits own if there is one.
func (c *client) write(ctx context.Context, number int, own *github.IssueComment, body string) error {
	if strings.TrimSpace(own.GetBody()) == strings.TrimSpace(body) {
		c.options.tell("the comment is up to date: %s", own.GetHTMLURL())
		return nil
	}
	request := github.IssueCommentRequest{Body: body}
	posted, _, err := retry(ctx, c, func() (*github.IssueComment, *github.Response, error) {
		if own == nil {
			return c.github.Issues.CreateComment(ctx, c.owner, c.repo, number, request)
		}
		return c.github.Issues.UpdateComment(ctx, c.owner, c.repo, own.GetID(), request)
	})
	if err != nil {
		return writeError("the comment", err)
	}
	c.options.tell("posted the comment: %s", posted.GetHTMLURL())
	return nil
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
