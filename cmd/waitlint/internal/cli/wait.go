package cli

import (
	"errors"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/workspace"
)

// waitValue is what --wait takes: a boolean as in Helm 3, or a strategy of Helm 4.
type waitValue struct {
	text         string
	wait, legacy workspace.Switch
}

func waitFlag() cli.Flag {
	return &optionalValueFlag{cli.GenericFlag{
		Category: aboutRelease,
		Name:     "wait",
		Usage:    "simulate Helm's --wait, unless --wait=false; --wait=legacy is as in Helm 4",
		Value:    &waitValue{},
	}}
}

func waitOf(flags *cli.Context) waitValue {
	if value, isDefined := flags.Generic("wait").(*waitValue); isDefined {
		return *value
	}
	return waitValue{}
}

func (w *waitValue) Set(text string) error {
	switch text {
	case "legacy", "watcher":
		*w = waitValue{wait: workspace.On, legacy: workspace.SwitchOf(text == "legacy")}
	case "hookOnly":
		*w = waitValue{wait: workspace.SwitchOf(false)}
	default:
		waits, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("use true, false, watcher, legacy or hookOnly")
		}
		*w = waitValue{wait: workspace.SwitchOf(waits)}
	}
	w.text = text
	return nil
}

func (w *waitValue) String() string { return w.text }

// Get implements flag.Getter.
func (w *waitValue) Get() any { return w.text }

// IsBoolFlag has the flag package take a bare --wait for --wait=true.
func (*waitValue) IsBoolFlag() bool { return true }

// optionalValueFlag is a switch that may be given a value with =.
type optionalValueFlag struct{ cli.GenericFlag }

func (*optionalValueFlag) TakesValue() bool { return false }

func (f *optionalValueFlag) String() string { return toggle(f.Category, f.Name, f.Usage).String() }
