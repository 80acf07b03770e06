package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"

	"github.com/google/go-github/v93/github"
)

// target says which pull request to post on. It never comes from the report, which a fork can forge.
type target struct {
	address, owner, repo string
	number               int
	// head is "owner:branch". It stands in for the number, which workflow_run events lack for forks.
	head string
	// commit is empty where nothing says what was checked.
	commit string
}

// event is what GitHub's pull_request, workflow_run and merge_group events say about the change.
type event struct {
	PullRequest *github.PullRequest `json:"pull_request"`
	WorkflowRun *github.WorkflowRun `json:"workflow_run"`
	MergeGroup  *github.MergeGroup  `json:"merge_group"`
}

// A merge queue's commit can hold several pull requests, each of which has had its own run.
const errMergeQueue refusal = "a merge queue has no pull request to comment on"

var repositoryName = regexp.MustCompile(`^([\w-]+)/([\w.-]+)$`)

func (o Options) gitHubAPI() string {
	return cmp.Or(o.APIURL, o.Getenv("GITHUB_API_URL"), "https://api.github.com")
}

func findTarget(options Options) (target, error) {
	t := target{
		address: options.gitHubAPI(),
		number:  options.PullRequest,
		commit:  options.Commit,
	}
	e, err := readEvent(options.Getenv)
	// The event says nothing about another pull request than its own.
	if t.number == 0 || t.number == e.PullRequest.GetNumber() {
		if err != nil {
			return t, fmt.Errorf("reading GITHUB_EVENT_PATH: %w", err)
		}
		if e.MergeGroup != nil {
			return t, errMergeQueue
		}
		t.follow(e)
	}
	if options.token() == "" {
		return t, errors.New("no token: set GITHUB_TOKEN, or use --dry-run to print the comment")
	}
	if err := checkAPI(t.address); err != nil {
		return t, err
	}
	repository := cmp.Or(options.Repository, options.Getenv("GITHUB_REPOSITORY"))
	parts := repositoryName.FindStringSubmatch(repository)
	if parts == nil {
		return t, fmt.Errorf("the repository must be OWNER/NAME, not %q: use --repo or set GITHUB_REPOSITORY",
			repository)
	}
	t.owner = parts[1]
	t.repo = parts[2]
	if t.number <= 0 && t.head == "" {
		return t, errors.New("no pull request: use --pr, or run on a pull_request or workflow_run event")
	}
	return t, nil
}

// readEvent returns the event of the running workflow, which is empty outside GitHub Actions.
func readEvent(getenv func(string) string) (event, error) {
	var e event
	path := getenv("GITHUB_EVENT_PATH")
	if path == "" {
		return e, nil
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &e)
	}
	return e, err
}

func (t *target) follow(e event) {
	if pull := e.PullRequest; pull != nil {
		t.number = pull.GetNumber()
		t.commit = cmp.Or(t.commit, pull.GetHead().GetSHA())
	} else if run := e.WorkflowRun; run != nil {
		t.head = run.GetHeadRepository().GetOwner().GetLogin() + ":" + run.GetHeadBranch()
		t.commit = cmp.Or(t.commit, run.GetHeadSHA())
	}
}

func (g *gitHub) findPull(ctx context.Context) (*github.PullRequest, error) {
	if g.number == 0 {
		return g.findPullByHead(ctx)
	}
	pull, _, err := g.api.PullRequests.Get(ctx, g.owner, g.repo, g.number)
	if err == nil && pull.GetHead().GetSHA() == "" {
		err = errEmpty
	}
	if err != nil {
		return nil, g.readError(ctx, fmt.Sprint("pull request ", g.number), err)
	}
	return pull, outdated(g.commit, pull.GetHead().GetSHA())
}

func (g *gitHub) findPullByHead(ctx context.Context) (*github.PullRequest, error) {
	pulls, err := gitHubPages(func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
		options := &github.PullRequestListOptions{State: "open", Head: g.head, ListOptions: page}
		return g.api.PullRequests.List(ctx, g.owner, g.repo, options)
	})
	if err != nil {
		return nil, g.readError(ctx, "the open pull requests", err)
	}
	for _, pull := range pulls {
		if pull.GetHead().GetSHA() == g.commit {
			return pull, nil
		}
	}
	return nil, fmt.Errorf("%w: no open pull request from %s is at commit %s", errOutdated, g.head, g.commit)
}
