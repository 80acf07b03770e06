package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/google/go-github/v93/github"
)

var errOutdated = errors.New("the report is out of date")

// target says which pull request to post on. It never comes from the report, which a fork can forge.
type target struct {
	api, owner, repo string
	number           int
	// head is "owner:branch". It stands in for the number, which workflow_run events lack for forks.
	head string
	// commit is empty where nothing says what was checked.
	commit string
}

// event is what pull_request and workflow_run events say about the pull request.
type event struct {
	PullRequest *github.PullRequest `json:"pull_request"`
	WorkflowRun *github.WorkflowRun `json:"workflow_run"`
}

func findTarget(options Options) (target, error) {
	t := target{
		api:    cmp.Or(options.APIURL, options.Getenv("GITHUB_API_URL"), "https://api.github.com"),
		number: options.PullRequest,
		commit: options.Commit,
	}
	if options.token() == "" {
		return t, errors.New("no token: set GITHUB_TOKEN, or use --dry-run to print the comment")
	}
	if err := checkAPI(t.api); err != nil {
		return t, err
	}
	repository := cmp.Or(options.Repository, options.Getenv("GITHUB_REPOSITORY"))
	parts := regexp.MustCompile(`^([\w-]+)/([\w.-]+)$`).FindStringSubmatch(repository)
	if parts == nil {
		return t, fmt.Errorf("the repository must be OWNER/NAME, not %q: use --repo or set GITHUB_REPOSITORY", repository)
	}
	t.owner, t.repo = parts[1], parts[2]
	if path := options.Getenv("GITHUB_EVENT_PATH"); t.number == 0 && path != "" {
		if err := t.readEvent(path); err != nil {
			return t, fmt.Errorf("reading GITHUB_EVENT_PATH: %w", err)
		}
	}
	if t.number <= 0 && t.head == "" {
		return t, errors.New("no pull request: use --pr, or run on a pull_request or workflow_run event")
	}
	return t, nil
}

// checkAPI keeps the token off the network in clear text.
func checkAPI(address string) error {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return errors.New("the API address must be a URL, such as https://HOST/api/v3")
	}
	loopback := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
	if u.Scheme != "https" && (u.Scheme != "http" || !loopback) {
		return fmt.Errorf("the API address %s must use https, as the token is sent to it", u.Redacted())
	}
	return nil
}

func (t *target) readEvent(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var e event
	if err := json.Unmarshal(data, &e); err != nil {
		return err
	}
	if pull := e.PullRequest; pull != nil {
		t.number, t.commit = pull.GetNumber(), cmp.Or(t.commit, pull.GetHead().GetSHA())
	} else if run := e.WorkflowRun; run != nil {
		t.head = run.GetHeadRepository().GetOwner().GetLogin() + ":" + run.GetHeadBranch()
		t.commit = cmp.Or(t.commit, run.GetHeadSHA())
	}
	return nil
}

// findPull returns errOutdated after a newer push, whose own run a slow one must not overwrite.
func (c *client) findPull(ctx context.Context) (*github.PullRequest, error) {
	if c.number == 0 {
		return c.findPullByHead(ctx)
	}
	pull, _, err := retry(ctx, c, func() (*github.PullRequest, *github.Response, error) {
		return c.github.PullRequests.Get(ctx, c.owner, c.repo, c.number)
	})
	if err != nil {
		return nil, readError(fmt.Sprintf("pull request %d of %s/%s", c.number, c.owner, c.repo), err)
	}
	if head := pull.GetHead().GetSHA(); !strings.HasPrefix(head, c.commit) {
		return nil, fmt.Errorf("%w: it is about commit %s, and the pull request is at %s", errOutdated, c.commit, head)
	}
	return pull, nil
}

func (c *client) findPullByHead(ctx context.Context) (*github.PullRequest, error) {
	pulls, err := everyPage(ctx, c, func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
		return c.github.PullRequests.List(ctx, c.owner, c.repo, &github.PullRequestListOptions{State: "open", Head: c.head, ListOptions: page})
	})
	if err != nil {
		return nil, readError("the open pull requests", err)
	}
	for _, pull := range pulls {
		if pull.GetHead().GetSHA() == c.commit {
			return pull, nil
		}
	}
	return nil, fmt.Errorf("%w: no open pull request from %s is at commit %s", errOutdated, c.head, c.commit)
}
