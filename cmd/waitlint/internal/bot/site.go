package bot

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// What stands between a repository's address and a commit in a permanent link.
const (
	gitHubFiles = "/blob"
	gitLabFiles = "/-/blob"
)

// Site says where the code host shows the files that are checked, as far as the options and the CI's variables tell.
// It makes no request.
func (o Options) Site() report.Site {
	site := o.gitHubSite()
	if o.forgeName() == GitLab {
		site = o.gitLabSite()
	}
	site.Head = cmp.Or(o.Commit, site.Head, site.Merge)
	if site.Merge == site.Head {
		site.Merge = ""
	}
	return site
}

func (o Options) gitHubSite() report.Site {
	// An event that cannot be read is reported when the bot looks for the pull request.
	e, _ := readEvent(o.Getenv)
	var t target
	t.follow(e)
	site := report.Site{Head: t.commit, Merge: o.Getenv("GITHUB_SHA")}
	server := cmp.Or(o.Getenv("GITHUB_SERVER_URL"), serverOf(o.gitHubAPI(), "/api/v3"))
	if repository := cmp.Or(o.Repository, o.Getenv("GITHUB_REPOSITORY")); repository != "" {
		site.Files = server + "/" + repository + gitHubFiles
	}
	return site
}

func (o Options) gitLabSite() report.Site {
	site := report.Site{Head: o.Getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), Merge: o.Getenv("CI_COMMIT_SHA")}
	project := cmp.Or(o.Getenv("CI_MERGE_REQUEST_PROJECT_URL"), o.Getenv("CI_PROJECT_URL"))
	// A project's number does not give its address.
	if strings.Contains(o.Repository, "/") {
		project = serverOf(o.gitLabAPI(), "/api/v4") + "/" + o.Repository
	}
	if project != "" {
		site.Files = project + gitLabFiles
	}
	return site
}

// serverOf returns the address of the web pages that go with an API. That lies either below a path of theirs, or on a
// host whose name is theirs after "api.".
func serverOf(api, path string) string {
	address, err := url.Parse(strings.TrimSuffix(api, "/"))
	if err != nil {
		return ""
	}
	root, isBelow := strings.CutSuffix(address.Path, path)
	if !isBelow {
		address.Host = strings.TrimPrefix(address.Host, "api.")
	}
	return address.Scheme + "://" + address.Host + root
}
