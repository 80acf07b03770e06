package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// The names that Options.Forge takes.
const (
	GitHub = "github"
	GitLab = "gitlab"
)

// Forges lists them.
func Forges() []string { return []string{GitHub, GitLab} }

// forge is a code host's API, for one pull request or merge request.
type forge interface {
	// open finds the request, and learns who the token posts as.
	open(ctx context.Context) error
	// site says where the request's head is shown. Its Files is empty if the API does not tell.
	site() report.Site
	// ownComments lists the bot's comments on the request, and ownSuggestions those on its lines.
	ownComments(ctx context.Context) ([]comment, error)
	ownSuggestions(ctx context.Context) ([]comment, error)
	// save edits a comment, or creates it if it has no id.
	save(ctx context.Context, c comment) (comment, error)
	// remove deletes a comment or a suggestion. One that is gone already is no error.
	remove(ctx context.Context, c comment) error
	// surface returns the lines of these files that a suggestion can replace.
	surface(ctx context.Context, files map[string]bool) (surface, error)
	suggest(ctx context.Context, suggestions []suggestion) error
}

type comment struct {
	// id is higher for a later comment.
	id     int64
	author string
	body   string
	url    string
	// at is the line of a suggestion, and empty for a comment on the whole request.
	at position
	// outdated says that a later commit has changed the lines of a suggestion, so that it cannot be applied.
	outdated bool
}

func oldestFirst(a, b comment) int { return cmp.Compare(a.id, b.id) }

// The failures of a forge on which the bot acts.
var (
	// errOutdated follows a newer push, whose own run a slow one must not overwrite.
	errOutdated = errors.New("the report is out of date")
	errTooLong  = errors.New("the comment is too long")
	// errUnsure is a write after which the bot has to look again at what is posted.
	errUnsure  = errors.New("a passing fault")
	errDeleted = fmt.Errorf("%w: the comment was deleted while it was being edited", errUnsure)
	// errEmpty is a success whose body is null, or lacks what was asked for.
	errEmpty = errors.New("the API's answer is empty; check --api-url")
)

// refusal says why the bot may not post, where that is a maintainer's choice and no fault.
type refusal string

func (r refusal) Error() string { return string(r) }

const errLocked refusal = "the conversation is locked"

func outdated(checked, head string) error {
	if strings.HasPrefix(head, checked) {
		return nil
	}
	return fmt.Errorf("%w: it is about commit %s, and the branch is at %s", errOutdated, checked, head)
}

// stillListed tells a comment that the token may not edit from one that was deleted.
func stillListed(ctx context.Context, host forge, c comment) bool {
	listed, err := host.ownComments(ctx)
	return err != nil || slices.ContainsFunc(listed, func(other comment) bool { return other.id == c.id })
}

// forgeName is that of the CI that runs the bot, or else of the one token that is set.
func (o Options) forgeName() string {
	onGitHub := cmp.Or(o.Getenv("GITHUB_TOKEN"), o.Getenv("GH_TOKEN"), o.Getenv("GITHUB_ACTIONS")) != ""
	hasGitLabToken := o.Getenv("GITLAB_TOKEN") != ""
	// GitLab's CI can also check a repository that lives on GitHub.
	namesGitHub := o.Getenv("GITHUB_REPOSITORY") != "" || o.Repository != "" && !hasGitLabToken
	switch {
	case o.Forge != "":
		return o.Forge
	case o.Getenv("GITLAB_CI") != "" && !namesGitHub, hasGitLabToken && !onGitHub:
		return GitLab
	}
	return GitHub
}

func (o Options) token() string {
	if o.forgeName() == GitLab {
		return strings.TrimSpace(o.Getenv("GITLAB_TOKEN"))
	}
	return strings.TrimSpace(cmp.Or(o.Getenv("GITHUB_TOKEN"), o.Getenv("GH_TOKEN")))
}

func (o Options) forge() (forge, error) {
	if o.forgeName() == GitLab {
		return newGitLab(o)
	}
	return newGitHub(o)
}

// Base returns the ref that the CI's request is to be compared with, or "" outside one.
func Base(getenv func(string) string) string {
	if branch := getenv("GITHUB_BASE_REF"); branch != "" {
		return "origin/" + branch
	}
	// An event that cannot be read is reported when the bot looks for the pull request.
	if e, _ := readEvent(getenv); e.MergeGroup != nil {
		return e.MergeGroup.GetBaseSHA()
	}
	// GitLab sets the first only where it checks out the merged result.
	return cmp.Or(getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"))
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
