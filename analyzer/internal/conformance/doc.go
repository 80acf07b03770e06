// Package conformance holds the tests that compare waitlint's verdicts with those of real deployers.
// The plain tests use recorded verdicts. Those behind the build tag "conformance" run the deployers
// against a real control plane, and write the records. See docs/contributing/conformance.md.
package conformance
