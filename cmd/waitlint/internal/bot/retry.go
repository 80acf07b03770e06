package bot

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	// requestTimeout and maxRetries keep a host that is down from holding a CI job up.
	requestTimeout = time.Minute
	maxRetries     = 3
	// maxPause keeps a CI job from idling until the hourly limit resets.
	maxPause = 5 * time.Minute
	pageSize = 100
	// maxPages ends a list whose server always names a next page.
	maxPages = 100
)

var errRateLimit = errors.New("the API's rate limit is used up; try again later")

// httpClient returns a client that waits out rate limits and retries passing faults.
func (o Options) httpClient() *http.Client {
	retrying := &retryablehttp.Client{
		HTTPClient: &http.Client{
			Timeout:       requestTimeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax:     maxRetries,
		RetryWaitMin: time.Second,
		RetryWaitMax: maxPause,
		CheckRetry:   shouldRetry,
		Backoff:      o.backoff,
		ErrorHandler: giveUp,
	}
	client := retrying.StandardClient()
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		first := via[0].URL
		if next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(via) > maxRetries {
			return errors.New("the API redirects elsewhere, and the token does not follow; check --api-url")
		}
		return nil
	}
	return client
}

// shouldRetry repeats a POST only after a rate limit. One that failed otherwise may have gone through.
func shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if response != nil && isRateLimit(response) {
		return pauseAfter(response, 0) <= maxPause, errRateLimit
	}
	failure, failed := errors.AsType[*url.Error](err)
	if failed && failure.Op == "Post" || response != nil && response.Request.Method == http.MethodPost {
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

func (o Options) backoff(least, most time.Duration, attempt int, response *http.Response) time.Duration {
	pause := retryablehttp.DefaultBackoff(least, most, attempt, response)
	limited := []int{http.StatusForbidden, http.StatusTooManyRequests}
	if response != nil && slices.Contains(limited, response.StatusCode) {
		pause = pauseAfter(response, attempt)
	}
	pause = min(pause, maxPause)
	o.tell("the API is busy or failing; trying again in %s", pause.Round(time.Second))
	if o.shorten != nil {
		return o.shorten(pause)
	}
	return pause
}

// giveUp hands on the last answer, unless that was a rate limit, whose 403 would pass for a lack of permission.
func giveUp(response *http.Response, err error, _ int) (*http.Response, error) {
	if err != nil && response != nil {
		_ = response.Body.Close()
		return nil, err
	}
	return response, err
}

func isRateLimit(response *http.Response) bool {
	if response.StatusCode != http.StatusForbidden {
		return response.StatusCode == http.StatusTooManyRequests
	}
	const longest = 1 << 20
	body, _ := io.ReadAll(io.LimitReader(response.Body, longest))
	_ = response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	saysSo := bytes.Contains(bytes.ToLower(body), []byte("rate limit"))
	return saysSo || usedUp(response) || response.Header.Get("Retry-After") != ""
}

// rateHeader reads GitHub's spelling, or else GitLab's.
func rateHeader(response *http.Response, name string) string {
	return cmp.Or(response.Header.Get("X-RateLimit-"+name), response.Header.Get("RateLimit-"+name))
}

func usedUp(response *http.Response) bool { return rateHeader(response, "Remaining") == "0" }

// pauseAfter follows GitHub's order: Retry-After, the limit's reset, or a minute that doubles.
func pauseAfter(response *http.Response, attempt int) time.Duration {
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if reset, err := strconv.ParseInt(rateHeader(response, "Reset"), 10, 64); err == nil && usedUp(response) {
		return max(time.Until(time.Unix(reset, 0)), 0) + time.Second
	}
	return time.Minute << attempt
}

// writeFailure words a write that failed with a status, or with none. A fault that may pass is an errUnsure.
func writeFailure(what string, status int, err error) error {
	if status >= http.StatusInternalServerError || status == 0 && !errors.Is(err, errRateLimit) {
		return fmt.Errorf("posting %s met %w: %w", what, errUnsure, err)
	}
	return fmt.Errorf("posting %s: %w", what, err)
}

// everyPage collects a list, without its nulls.
// A page returns its items and the next page's number, which is 0 at the end.
func everyPage[T any](page func(number int) ([]*T, int, error)) ([]*T, error) {
	var all []*T
	next := 1
	for range maxPages {
		items, after, err := page(next)
		all = append(all, withoutNulls(items)...)
		next = after
		if err != nil || next == 0 {
			return all, err
		}
	}
	return nil, fmt.Errorf("the list has more than %d pages", maxPages)
}

func withoutNulls[T any](items []*T) []*T {
	return slices.DeleteFunc(items, func(item *T) bool { return item == nil })
}
