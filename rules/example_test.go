package rules_test

import (
	"fmt"
	"strings"

	"github.com/waitlint/waitlint/docs"
	"github.com/waitlint/waitlint/rules"
)

// Every rule has a page of the manual, which `waitlint explain` prints.
func ExampleAll() {
	rule := rules.All()[0]
	page, _ := docs.RulePage(rule.Name)
	title, _, _ := strings.Cut(page, "\n")
	fmt.Println(title)
	// Output: # hook-after-wait
}
