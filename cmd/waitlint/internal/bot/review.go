package bot

import (
	"context"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// maxSuggestions keeps one review below GitHub's limit on creating content.
const maxSuggestions = 30

// suggest posts one review with the verified fixes that lie in the diff and were not posted before.
func (c *client) suggest(ctx context.Context, pull *github.PullRequest, isOwn func(*github.User) bool, r report.Report) error {
	candidates := fixesToSuggest(r, c.options.Notes)
	if len(candidates) == 0 {
		return nil
	}
	diff, err := c.diff(ctx, pull.GetNumber())
	if err != nil {
		return err
	}
	posted, err := c.postedMarkers(ctx, pull.GetNumber(), isOwn)
	if err != nil {
		return err
	}
	chosen := choose(candidates, diff, posted)
	if len(chosen) == 0 {
		return nil
	}
	_, _, err = retry(ctx, c, func() (*github.PullRequestReview, *github.Response, error) {
		return c.github.PullRequests.CreateReview(ctx, c.owner, c.repo, pull.GetNumber(), review(pull, chosen))
	})
	if err != nil {
		return writeError("the review", err)
	}
	c.options.tell("inline suggestions added: %d", len(chosen))
	return nil
}

func choose(candidates []candidate, diff lines, posted map[string]bool) []suggestion {
	var chosen []suggestion
	for _, fix := range candidates {
		placed := fix.place(diff)
		if marker := fix.marker(); !posted[marker] && len(placed) > 0 && len(chosen)+len(placed) <= maxSuggestions {
			chosen = append(chosen, placed...)
			posted[marker] = true
		}
	}
	return chosen
}

func (c *client) diff(ctx context.Context, number int) (lines, error) {
	files, err := everyPage(ctx, c, func(page github.ListOptions) ([]*github.CommitFile, *github.Response, error) {
		return c.github.PullRequests.ListFiles(ctx, c.owner, c.repo, number, &page)
	})
	if err != nil {
		return nil, readError("the changed files", err)
	}
	diff := lines{}
	for _, file := range files {
		diff.addAfter(file.GetFilename(), file.GetPatch())
	}
	return diff, nil
}

func (c *client) postedMarkers(ctx context.Context, number int, isOwn func(*github.User) bool) (map[string]bool, error) {
	comments, err := everyPage(ctx, c, func(page github.ListOptions) ([]*github.PullRequestComment, *github.Response, error) {
		return c.github.PullRequests.ListComments(ctx, c.owner, c.repo, number, &github.PullRequestListCommentsOptions{ListOptions: page})
	})
	if err != nil {
		return nil, readError("the review comments", err)
	}
	markers := map[string]bool{}
	for _, comment := range comments {
		if isOwn(comment.GetUser()) {
			firstLine, _, _ := strings.Cut(comment.GetBody(), "\n")
			markers[strings.TrimSpace(firstLine)] = true
		}
	}
	return markers, nil
}

func review(pull *github.PullRequest, suggestions []suggestion) *github.PullRequestReviewRequest {
	request := &github.PullRequestReviewRequest{
		CommitID: new(pull.GetHead().GetSHA()),
		Event:    new("COMMENT"),
		Body:     new("waitlint simulated these fixes. Its comment on this pull request explains the findings."),
	}
	for _, s := range suggestions {
		comment := &github.DraftReviewComment{Path: new(s.file), Body: new(s.body), Line: new(s.last), Side: new("RIGHT")}
		if s.first < s.last {
			comment.StartLine, comment.StartSide = new(s.first), new("RIGHT")
		}
		request.Comments = append(request.Comments, comment)
	}
	return request
}
