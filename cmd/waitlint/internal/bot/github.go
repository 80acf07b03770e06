package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

const (
	errGitHubReadOnly refusal = "the token may not comment " +
		"(it needs pull-requests: write, which a fork's pull request never gets)"
	errGitHubScope refusal = "GitHub answers 404 to the comment, though it shows the pull request, " +
		"as it does where a token may only read"
)

var lockWord = regexp.MustCompile(`(?i)\block(ed)?\b`)

// gitHub calls GitHub's API on behalf of one pull request.
type gitHub struct {
	target
	api  *github.Client
	pull *github.PullRequest
	// login is empty for the token of Actions or of an app, which cannot ask who it is.
	login string
}

func newGitHub(options Options) (*gitHub, error) {
	t, err := findTarget(options)
	if err != nil {
		return nil, err
	}
	api, err := github.NewClient(
		github.WithHTTPClient(options.httpClient()),
		github.WithURLs(&t.address, &t.address),
		github.WithAuthToken(options.token()),
		github.WithUserAgent("waitlint"),
		// The HTTP client does the waiting, also for the limits that the library does not recognise.
		github.WithDisableRateLimitCheck(),
	)
	return &gitHub{target: t, api: api, login: options.Author}, err
}

func (g *gitHub) open(ctx context.Context) (err error) {
	g.pull, err = g.findPull(ctx)
	if err != nil {
		return err
	}
	g.number = g.pull.GetNumber()
	if g.login != "" {
		return nil
	}
	user, _, err := g.api.Users.Get(ctx, "")
	if err == nil && user.GetLogin() == "" {
		err = errEmpty
	}
	if status := gitHubStatus(err); err != nil && status != http.StatusForbidden && status != http.StatusNotFound {
		return g.readError(ctx, "the token's user", err)
	}
	g.login = user.GetLogin()
	return nil
}

func (g *gitHub) site() report.Site {
	site := report.Site{Head: g.pull.GetHead().GetSHA()}
	if repository := g.pull.GetBase().GetRepo().GetHTMLURL(); repository != "" {
		site.Files = repository + gitHubFiles
	}
	return site
}

// owns tells the bot's own posts, since anyone can copy a marker. Only maintainers install bots.
func (g *gitHub) owns(author *github.User) bool {
	if g.login == "" {
		return author.GetType() == "Bot"
	}
	return strings.EqualFold(author.GetLogin(), g.login)
}

func gitHubPages[T any](list func(github.ListOptions) ([]*T, *github.Response, error)) ([]*T, error) {
	return everyPage(func(number int) ([]*T, int, error) {
		items, response, err := list(github.ListOptions{PerPage: pageSize, Page: number})
		if err != nil {
			return nil, 0, err
		}
		return items, response.NextPage, nil
	})
}

func (g *gitHub) ownComments(ctx context.Context) ([]comment, error) {
	all, err := gitHubPages(func(page github.ListOptions) ([]*github.IssueComment, *github.Response, error) {
		options := &github.IssueListCommentsOptions{ListOptions: page}
		return g.api.Issues.ListComments(ctx, g.owner, g.repo, g.number, options)
	})
	var own []comment
	for _, c := range all {
		if g.owns(c.GetUser()) {
			own = append(own, gitHubComment(c))
		}
	}
	return own, g.readError(ctx, "the comments", err)
}

func gitHubComment(c *github.IssueComment) comment {
	return comment{id: c.GetID(), author: c.GetUser().GetLogin(), body: c.GetBody(), url: c.GetHTMLURL()}
}

func (g *gitHub) ownSuggestions(ctx context.Context) ([]comment, error) {
	all, err := gitHubPages(func(page github.ListOptions) ([]*github.PullRequestComment, *github.Response, error) {
		options := &github.PullRequestListCommentsOptions{ListOptions: page}
		return g.api.PullRequests.ListComments(ctx, g.owner, g.repo, g.number, options)
	})
	var own []comment
	for _, c := range all {
		if g.owns(c.GetUser()) {
			own = append(own, comment{
				id:       c.GetID(),
				author:   c.GetUser().GetLogin(),
				body:     c.GetBody(),
				url:      c.GetHTMLURL(),
				at:       position{file: c.GetPath(), number: c.GetLine()},
				outdated: c.Line == nil && c.OriginalLine != nil,
			})
		}
	}
	return own, g.readError(ctx, "the review comments", err)
}

func (g *gitHub) save(ctx context.Context, c comment) (comment, error) {
	var saved *github.IssueComment
	var err error
	if request := (github.IssueCommentRequest{Body: c.body}); c.id == 0 {
		saved, _, err = g.api.Issues.CreateComment(ctx, g.owner, g.repo, g.number, request)
	} else {
		saved, _, err = g.api.Issues.UpdateComment(ctx, g.owner, g.repo, c.id, request)
	}
	if err == nil && saved.GetID() == 0 {
		err = errEmpty
	}
	switch status := gitHubStatus(err); {
	case status == http.StatusNotFound && c.id != 0 && !stillListed(ctx, g, c):
		return comment{}, errDeleted
	case status == http.StatusUnprocessableEntity && !saysLocked(err):
		return comment{}, fmt.Errorf("%w: %w", errTooLong, err)
	}
	return gitHubComment(saved), g.writeError(ctx, "the comment", err)
}

func (g *gitHub) remove(ctx context.Context, c comment) error {
	remove := g.api.Issues.DeleteComment
	if c.at.file != "" {
		remove = g.api.PullRequests.DeleteComment
	}
	if _, err := remove(ctx, g.owner, g.repo, c.id); gitHubStatus(err) != http.StatusNotFound {
		return err
	}
	return nil
}

func (g *gitHub) surface(ctx context.Context, wanted map[string]bool) (surface, error) {
	files, err := gitHubPages(func(page github.ListOptions) ([]*github.CommitFile, *github.Response, error) {
		return g.api.PullRequests.ListFiles(ctx, g.owner, g.repo, g.number, &page)
	})
	diff := lines{}
	for _, file := range files {
		if wanted[file.GetFilename()] {
			diff.addAfter(file.GetFilename(), file.GetPreviousFilename(), file.GetPatch())
		}
	}
	return surface{forge: GitHub, lines: diff}, g.readError(ctx, "the changed files", err)
}

func (g *gitHub) suggest(ctx context.Context, suggestions []suggestion) error {
	_, _, err := g.api.PullRequests.CreateReview(ctx, g.owner, g.repo, g.number, review(g.pull, suggestions))
	return g.writeError(ctx, "the review", err)
}

func review(pull *github.PullRequest, suggestions []suggestion) *github.PullRequestReviewRequest {
	request := &github.PullRequestReviewRequest{
		CommitID: new(pull.GetHead().GetSHA()),
		Event:    new("COMMENT"),
		Body:     new("waitlint has verified these fixes. Its comment on this pull request explains the findings."),
	}
	for _, s := range suggestions {
		comment := &github.DraftReviewComment{
			Path: new(s.file),
			Body: new(s.body(GitHub)),
			Line: new(s.last),
			Side: new("RIGHT"),
		}
		if s.first < s.last {
			comment.StartLine = new(s.first)
			comment.StartSide = new("RIGHT")
		}
		request.Comments = append(request.Comments, comment)
	}
	return request
}

// gitHubStatus returns the HTTP status that an error stands for, or 0.
func gitHubStatus(err error) int {
	if answer, ok := errors.AsType[*github.ErrorResponse](err); ok && answer.Response != nil {
		return answer.Response.StatusCode
	}
	return 0
}

// saysLocked reads the message, since a lock has no status of its own.
func saysLocked(err error) bool {
	answer, ok := errors.AsType[*github.ErrorResponse](err)
	return ok && lockWord.MatchString(fmt.Sprint(answer.Message, " ", answer.Errors))
}

func (g *gitHub) readError(ctx context.Context, what string, err error) error {
	switch status := gitHubStatus(err); {
	case err == nil:
		return nil
	case status == http.StatusUnauthorized:
		return errors.New("GitHub does not accept the token: check GITHUB_TOKEN")
	case status == http.StatusForbidden:
		return errGitHubReadOnly
	case status != http.StatusNotFound:
		return fmt.Errorf("reading %s: %w", what, err)
	}
	// GitHub answers 404 also for what a token may not see.
	if _, _, err := g.api.Repositories.Get(ctx, g.owner, g.repo); err != nil {
		return fmt.Errorf("cannot find %s, nor the repository %s/%s: "+
			"check --repo and --api-url, and that the token may read it", what, g.owner, g.repo)
	}
	return fmt.Errorf("cannot find %s in %s/%s: check --pr", what, g.owner, g.repo)
}

func (g *gitHub) writeError(ctx context.Context, what string, err error) error {
	switch status := gitHubStatus(err); {
	case err == nil:
		return nil
	case saysLocked(err), status == http.StatusForbidden && g.pull.GetLocked():
		return errLocked
	case status == http.StatusForbidden:
		return errGitHubReadOnly
	case status == http.StatusNotFound:
		// Where the token can still read the pull request, it lacks the scope to write.
		_, err := g.findPull(ctx)
		return cmp.Or(err, error(errGitHubScope))
	default:
		return writeFailure(what, status, err)
	}
}
