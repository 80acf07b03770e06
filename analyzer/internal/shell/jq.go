package shell

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/waitlint/waitlint/analyzer/internal/argv"
)

// jq runs a query on a known document, such as a sample of the API's answer.
func jq(line argv.Line, input string) (string, Status, bool) {
	strict := line.Has("-e", "--exit-status")
	if input == "" && !line.Has("-n", "-s", "--null-input", "--slurp") {
		return "", statusOf(!strict).class(), true
	}
	query, err := gojq.Parse(line.Operand(0))
	if err != nil || !Known(input) || !line.Only("-e", "-r", "-c", "-M", "--exit-status", "--raw-output") {
		return "", Unsure, false
	}
	var document any
	decoder := json.NewDecoder(strings.NewReader(input))
	if err := decoder.Decode(&document); err != nil {
		return "", Failed, !errors.Is(err, io.EOF)
	}
	var out strings.Builder
	status := statusOf(!strict).class()
	budget := &steps{Context: context.Background()}
	for results := query.RunWithContext(budget, document); ; {
		result, more := results.Next()
		if _, failed := result.(error); failed {
			return out.String(), Failed, budget.Err() == nil
		} else if !more {
			return out.String(), status, !decoder.More()
		}
		text, isText := result.(string)
		if !isText || !line.Has("-r", "--raw-output") {
			encoded, _ := gojq.Marshal(result)
			text = string(encoded)
			if !line.Has("-c") && strings.ContainsAny(text[:1], "[{") && len(text) > 2 {
				text = text[:1] + Unknown // jq lays it out on many lines
			}
		}
		out.WriteString(text + "\n")
		if out.Len() > maxText {
			return "", Unsure, false
		}
		status = statusOf(!strict || result != nil && result != false)
	}
}

// steps is a context that ends after a number of looks, so that a query is bounded by its work and not by time.
type steps struct {
	context.Context
	taken int
}

// maxQuerySteps ends a query that loops. Its output and its exit code are then unknown.
const maxQuerySteps = 2000

func (s *steps) Done() <-chan struct{} {
	s.taken++
	if s.Err() == nil {
		return nil
	}
	done := make(chan struct{})
	close(done)
	return done
}

func (s *steps) Err() error {
	if s.taken > maxQuerySteps {
		return context.DeadlineExceeded
	}
	return nil
}
