package bot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/google/go-github/v93/github"
)

const (
	testToken = "s3cret-token"
	testHead  = "0123456789abcdef"
)

// server stands in for GitHub's API on loopback. It has pull request 7 of acme/charts,
// from guest:topic, and refuses what GitHub is documented to refuse.
type server struct {
	url string
	mu  sync.Mutex

	// user is who the token acts as.
	user     *github.User
	readOnly bool
	maxBody  int
	// refusals answer the next writes, one each.
	refusals []rebuff
	// failingReads and lostAnswers count the reads that are to fail, and the writes that are to seem to.
	failingReads, lostAnswers int
	beforeWrite               func()
	// canned, if it returns a body, is the answer to a request.
	canned func(*http.Request) string

	files    []*github.CommitFile
	comments []*github.IssueComment
	inline   []*github.PullRequestComment
	requests int
	writes   int
}

type rebuff struct {
	status  int
	message string
	headers map[string]string
}

func newServer(t *testing.T) *server {
	t.Helper()
	s := &server{user: account("github-actions[bot]", "Bot"), maxBody: 65_536}
	mux := http.NewServeMux()
	for route, handler := range map[string]http.HandlerFunc{
		"GET /user":                    s.getUser,
		"GET @":                        func(w http.ResponseWriter, _ *http.Request) { answer(w, github.Repository{}) },
		"GET @/pulls":                  s.listPulls,
		"GET @/pulls/7":                func(w http.ResponseWriter, _ *http.Request) { answer(w, pull(7, testHead)) },
		"GET @/pulls/7/files":          func(w http.ResponseWriter, r *http.Request) { page(w, r, s.files) },
		"GET @/pulls/7/comments":       func(w http.ResponseWriter, r *http.Request) { page(w, r, s.inline) },
		"GET @/issues/7/comments":      func(w http.ResponseWriter, r *http.Request) { page(w, r, s.comments) },
		"POST @/issues/7/comments":     s.saveComment,
		"PATCH @/issues/comments/{n}":  s.saveComment,
		"POST @/pulls/7/reviews":       s.createReview,
		"DELETE @/issues/comments/{n}": remover(&s.comments, (*github.IssueComment).GetID),
		"DELETE @/pulls/comments/{n}":  remover(&s.inline, (*github.PullRequestComment).GetID),
	} {
		mux.Handle(strings.Replace(route, "@", "/repos/acme/charts", 1), handler)
	}
	listener := httptest.NewServer(http.StripPrefix("/api/v3", s.guard(mux)))
	t.Cleanup(listener.Close)
	s.url = listener.URL + "/api/v3"
	return s
}

func account(login, kind string) *github.User { return &github.User{Login: &login, Type: &kind} }

func pull(number int, head string) *github.PullRequest {
	base := &github.PullRequestBranch{Repo: &github.Repository{HTMLURL: new("https://hub.example/acme/charts")}}
	return &github.PullRequest{Number: &number, Head: &github.PullRequestBranch{SHA: &head}, Base: base}
}

func (s *server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests++
		write := r.Method != http.MethodGet
		if write && s.beforeWrite != nil {
			s.beforeWrite()
		}
		switch {
		case s.canned != nil && s.canned(r) != "":
			fmt.Fprint(w, s.canned(r))
		case r.Header.Get("Authorization") != "Bearer "+testToken && r.Header.Get("Private-Token") != testToken:
			refuse(w, rebuff{status: http.StatusUnauthorized, message: "Bad credentials"})
		case write && s.readOnly:
			refuse(w, notAccessible())
		case write && len(s.refusals) > 0:
			refuse(w, s.refusals[0])
			s.refusals = s.refusals[1:]
		case !write && s.failingReads > 0:
			s.failingReads--
			refuse(w, rebuff{status: http.StatusServiceUnavailable})
		case write && s.lostAnswers > 0:
			s.lostAnswers--
			next.ServeHTTP(httptest.NewRecorder(), r)
			refuse(w, rebuff{status: http.StatusBadGateway})
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func notAccessible() rebuff {
	headers := map[string]string{"X-RateLimit-Remaining": "999"}
	return rebuff{http.StatusForbidden, "Resource not accessible by integration", headers}
}

func invalid(message string) rebuff {
	return rebuff{status: http.StatusUnprocessableEntity, message: message}
}

func refuse(w http.ResponseWriter, r rebuff) {
	for name, value := range r.headers {
		w.Header().Set(name, value)
	}
	w.WriteHeader(r.status)
	answer(w, map[string]string{"message": r.message})
}

func answer[T any](w http.ResponseWriter, body T) { _ = json.NewEncoder(w).Encode(body) }

func page[T any](w http.ResponseWriter, r *http.Request, items []T) {
	query := r.URL.Query()
	size, _ := strconv.Atoi(query.Get("per_page"))
	number, _ := strconv.Atoi(query.Get("page"))
	size = min(cmp.Or(size, 30), 100)
	number = max(number, 1)
	if number*size < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		w.Header().Set("X-Next-Page", query.Get("page"))
		w.Header().Set("Link", fmt.Sprintf(`<http://%s/api/v3%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
	}
	answer(w, items[min((number-1)*size, len(items)):min(number*size, len(items))])
}

// remover deletes the item whose id is in the request's path.
func remover[T any](items *[]T, id func(T) int64) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		*items = slices.DeleteFunc(*items, func(item T) bool { return fmt.Sprint(id(item)) == r.PathValue("n") })
		w.WriteHeader(http.StatusNoContent)
	}
}

func (s *server) getUser(w http.ResponseWriter, _ *http.Request) {
	if s.user.GetType() == "Bot" {
		refuse(w, notAccessible())
		return
	}
	answer(w, s.user)
}

func (s *server) listPulls(w http.ResponseWriter, r *http.Request) {
	pulls := []*github.PullRequest{pull(6, "another")}
	if r.URL.Query().Get("head") == "guest:topic" {
		pulls = append(pulls, pull(7, testHead))
	}
	page(w, r, pulls)
}

func (s *server) addComment(author *github.User, body string) *github.IssueComment {
	id := int64(len(s.comments) + 1)
	comment := &github.IssueComment{ID: &id, User: author, Body: &body, HTMLURL: new(fmt.Sprint("comment-", id))}
	s.comments = append(s.comments, comment)
	return comment
}

func (s *server) saveComment(w http.ResponseWriter, r *http.Request) {
	var request github.IssueCommentRequest
	if json.NewDecoder(r.Body).Decode(&request) != nil || utf8.RuneCountInString(request.Body) > s.maxBody {
		refuse(w, invalid("Body is too long"))
		return
	}
	s.writes++
	if id, err := strconv.Atoi(r.PathValue("n")); err == nil && id > len(s.comments) {
		refuse(w, rebuff{status: http.StatusNotFound})
		return
	} else if err == nil {
		s.comments[id-1].Body = &request.Body
		answer(w, s.comments[id-1])
		return
	}
	answer(w, s.addComment(s.user, request.Body))
}

// createReview refuses the whole review for one bad anchor.
func (s *server) createReview(w http.ResponseWriter, r *http.Request) {
	var request github.PullRequestReviewRequest
	err := json.NewDecoder(r.Body).Decode(&request)
	if err != nil || request.GetCommitID() != testHead || request.GetEvent() != "COMMENT" || request.GetBody() == "" {
		refuse(w, invalid("Invalid review"))
		return
	}
	for _, c := range request.Comments {
		anchored := s.inOneHunk(c) && c.GetSide() == "RIGHT" && c.GetStartLine() < c.GetLine()
		if !anchored || utf8.RuneCountInString(c.GetBody()) > s.maxBody {
			refuse(w, invalid("Line could not be resolved"))
			return
		}
	}
	s.writes++
	for _, c := range request.Comments {
		s.inline = append(s.inline, &github.PullRequestComment{
			ID: new(int64(len(s.inline) + 1)), User: s.user, Path: c.Path, StartLine: c.StartLine, Line: c.Line, Body: c.Body,
			HTMLURL: new(fmt.Sprint("https://hub.example/acme/charts/pull/7#discussion_r", len(s.inline)+1)),
		})
	}
	answer(w, github.PullRequestReview{})
}

// inOneHunk reads only hunk headers, and so shares no code with the bot.
func (s *server) inOneHunk(c *github.DraftReviewComment) bool {
	for _, file := range s.files {
		for _, header := range regexp.MustCompile(`(?m)^@@ \S+ \+(\d+),(\d+) @@`).FindAllStringSubmatch(file.GetPatch(), -1) {
			start, _ := strconv.Atoi(header[1])
			length, _ := strconv.Atoi(header[2])
			inside := start <= cmp.Or(c.GetStartLine(), c.GetLine()) && c.GetLine() < start+length
			if inside && file.GetFilename() == c.GetPath() {
				return true
			}
		}
	}
	return false
}
