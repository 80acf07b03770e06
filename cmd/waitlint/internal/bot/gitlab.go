package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

const errGitLabReadOnly refusal = "the token may not comment (it needs the scope api, and at least the role Reporter)"

// diffPageSize is GitLab's default. Some servers answer 500 to a request for more than 30 diffs, as in
// https://github.com/runatlantis/atlantis/issues/6645.
const diffPageSize = 20

// gitLab calls GitLab's API on behalf of one merge request.
type gitLab struct {
	api             *gitlab.Client
	project, commit string
	number          int64
	login           string
	request         *gitlab.MergeRequest
}

func (o Options) gitLabAPI() string {
	return cmp.Or(o.APIURL, o.Getenv("CI_API_V4_URL"), "https://gitlab.com/api/v4")
}

func newGitLab(options Options) (*gitLab, error) {
	env := options.Getenv
	fromEvent, _ := strconv.ParseInt(env("CI_MERGE_REQUEST_IID"), 10, 64)
	pipelineProject := cmp.Or(env("CI_PROJECT_ID"), env("CI_PROJECT_PATH"))
	g := &gitLab{
		// A fork's pipeline runs in another project than its merge request.
		project: cmp.Or(options.Repository, env("CI_MERGE_REQUEST_PROJECT_ID"), pipelineProject),
		number:  cmp.Or(int64(options.PullRequest), fromEvent),
		commit:  options.Commit,
		login:   options.Author,
	}
	if g.number == fromEvent {
		// Where the pipeline checks the merged result, CI_COMMIT_SHA is not the branch's head.
		g.commit = cmp.Or(g.commit, env("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), env("CI_COMMIT_SHA"))
	}
	address := options.gitLabAPI()
	switch err := checkAPI(address); {
	case options.token() == "":
		return nil, errors.New("no token: set GITLAB_TOKEN to an access token with the scope api, " +
			"as a job's own token may not comment, or use --dry-run")
	case err != nil:
		return nil, err
	case g.project == "":
		return nil, errors.New("no project: use --repo GROUP/NAME")
	case g.number <= 0:
		return nil, errors.New("no merge request: use --pr, or run in a merge request pipeline")
	}
	var err error
	g.api, err = gitlab.NewClient(options.token(),
		gitlab.WithBaseURL(address),
		gitlab.WithUserAgent("waitlint"),
		gitlab.WithHTTPClient(options.httpClient()),
		gitlab.WithoutRetries(),
	)
	return g, err
}

func (g *gitLab) open(ctx context.Context) error {
	if err := g.findRequest(ctx); err != nil || g.login != "" {
		return err
	}
	user, _, err := g.api.Users.CurrentUser(gitlab.WithContext(ctx))
	if err == nil && (user == nil || user.Username == "") {
		err = errEmpty
	}
	if err != nil {
		return g.readError(ctx, "the token's user", err)
	}
	g.login = user.Username
	return nil
}

func (g *gitLab) findRequest(ctx context.Context) error {
	request, _, err := g.api.MergeRequests.GetMergeRequest(g.project, g.number, nil, gitlab.WithContext(ctx))
	if err == nil && (request == nil || request.SHA == "") {
		err = errEmpty
	}
	if err != nil {
		return g.readError(ctx, fmt.Sprint("merge request ", g.number), err)
	}
	g.request = request
	return outdated(g.commit, request.SHA)
}

func (g *gitLab) site() report.Site {
	site := report.Site{Head: g.request.SHA}
	if project, _, found := strings.Cut(g.request.WebURL, "/-/merge_requests/"); found {
		site.Files = project + gitLabFiles
	}
	return site
}

func gitLabPages[T any](list func(gitlab.ListOptions) ([]*T, *gitlab.Response, error)) ([]*T, error) {
	return everyPage(func(number int) ([]*T, int, error) {
		items, response, err := list(gitlab.ListOptions{PerPage: pageSize, Page: int64(number)})
		if err != nil {
			return nil, 0, err
		}
		return items, int(response.NextPage), nil
	})
}

func (g *gitLab) ownComments(ctx context.Context) ([]comment, error) {
	notes, err := gitLabPages(func(page gitlab.ListOptions) ([]*gitlab.Note, *gitlab.Response, error) {
		options := &gitlab.ListMergeRequestNotesOptions{ListOptions: page}
		return g.api.Notes.ListMergeRequestNotes(g.project, g.number, options, gitlab.WithContext(ctx))
	})
	return g.own(notes), g.readError(ctx, "the notes", err)
}

func (g *gitLab) ownSuggestions(ctx context.Context) ([]comment, error) {
	threads, err := gitLabPages(func(page gitlab.ListOptions) ([]*gitlab.Discussion, *gitlab.Response, error) {
		options := &gitlab.ListMergeRequestDiscussionsOptions{ListOptions: page}
		return g.api.Discussions.ListMergeRequestDiscussions(g.project, g.number, options, gitlab.WithContext(ctx))
	})
	var own []comment
	for _, thread := range threads {
		own = append(own, g.own(withoutNulls(thread.Notes))...)
	}
	return own, g.readError(ctx, "the threads", err)
}

func (g *gitLab) own(notes []*gitlab.Note) []comment {
	var own []comment
	for _, note := range notes {
		if strings.EqualFold(note.Author.Username, g.login) {
			own = append(own, g.commentOf(note))
		}
	}
	return own
}

func (g *gitLab) commentOf(note *gitlab.Note) comment {
	c := comment{
		id:     note.ID,
		author: note.Author.Username,
		body:   note.Body,
		url:    fmt.Sprintf("%s#note_%d", g.request.WebURL, note.ID),
	}
	if at := note.Position; at != nil {
		c.at = position{file: at.NewPath, number: int(at.NewLine)}
	}
	return c
}

func (g *gitLab) save(ctx context.Context, c comment) (comment, error) {
	var saved *gitlab.Note
	var err error
	if c.id == 0 {
		options := &gitlab.CreateMergeRequestNoteOptions{Body: &c.body}
		saved, _, err = g.api.Notes.CreateMergeRequestNote(g.project, g.number, options, gitlab.WithContext(ctx))
	} else {
		options := &gitlab.UpdateMergeRequestNoteOptions{Body: &c.body}
		saved, _, err = g.api.Notes.UpdateMergeRequestNote(g.project, g.number, c.id, options, gitlab.WithContext(ctx))
	}
	if err == nil && (saved == nil || saved.ID == 0) {
		err = errEmpty
	}
	switch status := gitLabStatus(err); {
	case err == nil:
		return g.commentOf(saved), nil
	case status == http.StatusNotFound && c.id != 0 && !stillListed(ctx, g, c):
		return comment{}, errDeleted
	case status == http.StatusRequestEntityTooLarge, strings.Contains(err.Error(), "too long"):
		return comment{}, fmt.Errorf("%w: %w", errTooLong, err)
	}
	return comment{}, g.writeError(ctx, "the note", err)
}

func (g *gitLab) remove(ctx context.Context, c comment) error {
	_, err := g.api.Notes.DeleteMergeRequestNote(g.project, g.number, c.id, gitlab.WithContext(ctx))
	if gitLabStatus(err) == http.StatusNotFound {
		return nil
	}
	return err
}

// surface also has the lines outside the diff, which a suggestion on GitLab may reach.
func (g *gitLab) surface(ctx context.Context, wanted map[string]bool) (surface, error) {
	files, err := gitLabPages(func(page gitlab.ListOptions) ([]*gitlab.MergeRequestDiff, *gitlab.Response, error) {
		page.PerPage = diffPageSize
		options := &gitlab.ListMergeRequestDiffsOptions{ListOptions: page}
		return g.api.MergeRequests.ListMergeRequestDiffs(g.project, g.number, options, gitlab.WithContext(ctx))
	})
	diff := lines{}
	for _, file := range files {
		if !wanted[file.NewPath] {
			continue
		}
		diff.addAfter(file.NewPath, file.OldPath, strings.TrimSuffix(file.Diff, "\n"))
		atHead := &gitlab.GetRawFileOptions{Ref: &g.request.SHA}
		content, _, err := g.api.RepositoryFiles.GetRawFile(g.project, file.NewPath, atHead, gitlab.WithContext(ctx))
		// A token that may not read the file can still suggest within the diff.
		if err == nil {
			diff.addRest(file.NewPath, string(content))
		}
	}
	return surface{forge: GitLab, lines: diff}, g.readError(ctx, "the changed files", err)
}

// suggest starts a thread for each suggestion. GitLab knows a line that the
// request has not changed only by both of its numbers.
func (g *gitLab) suggest(ctx context.Context, suggestions []suggestion) error {
	refs := g.request.DiffRefs
	for _, s := range suggestions {
		at := &gitlab.PositionOptions{
			PositionType: new("text"), BaseSHA: &refs.BaseSha, StartSHA: &refs.StartSha, HeadSHA: &refs.HeadSha,
			NewPath: &s.file, NewLine: new(int64(s.line)), OldPath: new(cmp.Or(s.origin.file, s.file)),
		}
		if s.origin.number > 0 {
			at.OldLine = new(int64(s.origin.number))
		}
		options := &gitlab.CreateMergeRequestDiscussionOptions{Body: new(s.body(GitLab)), Position: at}
		_, _, err := g.api.Discussions.CreateMergeRequestDiscussion(g.project, g.number, options, gitlab.WithContext(ctx))
		if err != nil {
			return g.writeError(ctx, "a suggestion", err)
		}
	}
	return nil
}

// gitLabStatus returns the HTTP status that an error stands for, or 0.
func gitLabStatus(err error) int {
	if answer, ok := errors.AsType[*gitlab.ErrorResponse](err); ok {
		return answer.StatusCode
	}
	return 0
}

func (g *gitLab) readError(ctx context.Context, what string, err error) error {
	switch status := gitLabStatus(err); {
	case err == nil:
		return nil
	case status == http.StatusUnauthorized:
		return errors.New("GitLab does not accept the token: check GITLAB_TOKEN")
	case status == http.StatusForbidden:
		return errGitLabReadOnly
	case status != http.StatusNotFound:
		return fmt.Errorf("reading %s: %w", what, err)
	}
	// GitLab answers 404 also for what a token may not see.
	if _, _, err := g.api.Projects.GetProject(g.project, nil, gitlab.WithContext(ctx)); err != nil {
		return fmt.Errorf("cannot find %s, nor the project %s: "+
			"check --repo and --api-url, and that the token may read it", what, g.project)
	}
	return fmt.Errorf("cannot find %s in the project %s: check --pr", what, g.project)
}

func (g *gitLab) writeError(ctx context.Context, what string, err error) error {
	status := gitLabStatus(err)
	if status != http.StatusForbidden && status != http.StatusNotFound {
		return writeFailure(what, status, err)
	}
	// The answer gives no cause, but the merge request does.
	if err := g.findRequest(ctx); err != nil {
		return err
	}
	if g.request.DiscussionLocked {
		return errLocked
	}
	return errGitLabReadOnly
}
