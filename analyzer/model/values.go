package model

// Values is one set of values, as Helm's flags of the same names give it.
type Values struct {
	// Name labels the set in Scenario.Values.
	Name                                         string
	Files                                        []ValuesFile
	Set, SetString, SetFile, SetJSON, SetLiteral []string
	// Private keeps the texts in Set and its relatives out of results, whatever their keys are called.
	Private bool
	// Optional lets the chart refuse this set, if another set renders.
	Optional bool
	// Placeholders lets values that the chart requires be made up, which is a gap unless the set is Optional.
	Placeholders bool
}

// ValuesFile is the content of a values file, and its name for messages.
type ValuesFile struct {
	Name string
	Data []byte
}
