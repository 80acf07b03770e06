package bot

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"
)

const (
	requestTimeout = time.Minute
	maxRetries     = 3
	// maxPause keeps a CI job from idling until the hourly limit resets.
	maxPause = 5 * time.Minute
	pageSize = 100
	maxPages = 100
)

var errReadOnly = errors.New("the token lacks a permission")

// client calls the API on behalf of one pull request.
type client struct {
	target
	github  *github.Client
	options Options
}

func newClient(t target, options Options) (*client, error) {
	api, err := github.NewClient(
		github.WithURLs(&t.api, &t.api),
		github.WithAuthToken(options.token()),
		github.WithUserAgent("waitlint"),
		github.WithTimeout(requestTimeout),
		// retry does the waiting, also for the limits that the library does not recognise.
		github.WithDisableRateLimitCheck(),
	)
	if options.sleep == nil {
		options.sleep = sleep
	}
	return &client{t, api, options}, err
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// retry repeats a call that hit a rate limit. Other failures are final, as a
// write that seems to have failed may have gone through.
func retry[T any](ctx context.Context, c *client, call func() (T, *github.Response, error)) (T, *github.Response, error) {
	for attempt := 0; ; attempt++ {
		result, response, err := call()
		if !isRateLimit(response, err) {
			return result, response, err
		}
		pause := pauseAfter(response, attempt)
		if attempt == maxRetries || pause > maxPause {
			// The cause is left out, as its 403 would pass for a lack of permission.
			return result, nil, fmt.Errorf("GitHub's rate limit is used up: try again in %s", pause.Round(time.Second))
		}
		c.options.tell("GitHub's rate limit is reached; waiting %s", pause.Round(time.Second))
		if err := c.options.sleep(ctx, pause); err != nil {
			return result, nil, err
		}
	}
}

func isRateLimit(response *github.Response, err error) bool {
	if err == nil || response == nil {
		return false
	}
	if response.StatusCode != http.StatusForbidden {
		return response.StatusCode == http.StatusTooManyRequests
	}
	_, secondary := errors.AsType[*github.AbuseRateLimitError](err)
	refusal, refused := errors.AsType[*github.ErrorResponse](err)
	return secondary || usedUp(response) || response.Header.Get("Retry-After") != "" ||
		refused && strings.Contains(strings.ToLower(refusal.Message), "rate limit")
}

func usedUp(response *github.Response) bool {
	return response.Header.Get(github.HeaderRateRemaining) == "0"
}

// pauseAfter follows GitHub's order: Retry-After, the limit's reset, or a minute that doubles.
func pauseAfter(response *github.Response, attempt int) time.Duration {
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if reset := response.Rate.Reset.Time; usedUp(response) && !reset.IsZero() {
		return max(time.Until(reset), 0) + time.Second
	}
	return time.Minute << attempt
}

func everyPage[T any](ctx context.Context, c *client, list func(github.ListOptions) ([]T, *github.Response, error)) ([]T, error) {
	var all []T
	page := github.ListOptions{PerPage: pageSize}
	for range maxPages {
		items, response, err := retry(ctx, c, func() ([]T, *github.Response, error) { return list(page) })
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if page.Page = response.NextPage; page.Page == 0 {
			return all, nil
		}
	}
	return nil, fmt.Errorf("the list has more than %d pages", maxPages)
}

// statusOf returns the HTTP status that an error stands for, or 0.
func statusOf(err error) int {
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok && refusal.Response != nil {
		return refusal.Response.StatusCode
	}
	return 0
}

func readError(what string, err error) error {
	switch statusOf(err) {
	case http.StatusUnauthorized:
		return errors.New("GitHub does not accept the token: check GITHUB_TOKEN")
	case http.StatusForbidden:
		return errReadOnly
	case http.StatusNotFound:
		return fmt.Errorf("cannot find %s: check --repo, --pr and --api-url, and that the token may read it", what)
	}
	return fmt.Errorf("reading %s: %w", what, err)
}

// writeError takes 404 for a refusal too, which it is where the token could read the same thing.
func writeError(what string, err error) error {
	if status := statusOf(err); status == http.StatusForbidden || status == http.StatusNotFound {
		return errReadOnly
	}
	return fmt.Errorf("posting %s: %w", what, err)
}
