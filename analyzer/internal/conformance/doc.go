// Package conformance holds the tests that compare waitlint's verdicts with real Helm's.
// The plain tests use recorded verdicts. Those behind the build tag "conformance" run Helm
// against a real control plane, and write the records. See docs/conformance.md.
package conformance
