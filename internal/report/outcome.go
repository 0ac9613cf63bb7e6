// Package report renders what a command found, for a terminal or a program.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"
	"unicode/utf8"

	aherr "ah/errors"
	"ah/internal/infra/program"
)

// An Outcome is the answer of one command.
type Outcome struct {
	// Data marshals to a JSON object: the command's own fields of `data`.
	Data any
	// Failure is nil exactly when the command exits 0.
	Failure *aherr.Error
	// Warnings never change the exit code.
	Warnings []string
	// Hints are what to run after a command that succeeded.
	Hints []aherr.Step
	// Text prints the outcome for a person. Warnings, and the steps of Failure
	// or Hints, follow it. When it is nil, Failure's message stands in for it.
	Text func(*Printer)
	// Document, if set, replaces the whole text output with a file format.
	Document func(io.Writer) error
}

// Exit returns the process exit code.
func (o Outcome) Exit() int {
	if o.Failure == nil {
		return aherr.ExitOK
	}
	return o.Failure.Code.Exit()
}

func (o Outcome) steps() []aherr.Step {
	if o.Failure != nil {
		return o.Failure.Remediation
	}
	return o.Hints
}

// AsInvoked returns the outcome with its commands under the name that the user
// ran ah by. Everything that prints an outcome calls it first.
func (o Outcome) AsInvoked() Outcome {
	rename := func(steps []aherr.Step) (renamed []aherr.Step) {
		for _, step := range steps {
			step.Command, step.Description = program.Command(step.Command), program.Prose(step.Description)
			renamed = append(renamed, step)
		}
		return renamed
	}
	if !program.ViaGit() {
		return o
	}
	if o.Failure != nil {
		failure := *o.Failure
		failure.Remediation = rename(failure.Remediation)
		o.Failure = &failure
	}
	o.Hints, o.Warnings = rename(o.Hints), slices.Clone(o.Warnings)
	for i, warning := range o.Warnings {
		o.Warnings[i] = program.Prose(warning)
	}
	return o
}

// Print writes the outcome as text.
func (o Outcome) Print(p *Printer) {
	o = o.AsInvoked()
	switch {
	case o.Text != nil:
		o.Text(p)
	case o.Failure != nil:
		p.Prosef("%s %s", Bad("error:"), o.Failure.Message)
	}
	for _, warning := range o.Warnings {
		p.Prosef("%s %s", Warn("warning:"), warning)
	}
	p.Steps(o.steps())
}

type envelope struct {
	OK              bool                       `json:"ok"`
	EnvelopeVersion string                     `json:"envelope_version"`
	CLIVersion      string                     `json:"cli_version"`
	EnvelopeKind    string                     `json:"envelope_kind"`
	Data            map[string]json.RawMessage `json:"data"`
	Warnings        []envelopeWarning          `json:"warnings"`
	Hints           []aherr.Step               `json:"hints"`
	Meta            envelopeMeta               `json:"meta"`
}

type envelopeWarning struct {
	RuleName string `json:"rule_name"`
	Message  string `json:"message"`
}

type envelopeMeta struct {
	DurationMS int64   `json:"duration_ms"`
	TX         *string `json:"tx"`
	RequestID  *string `json:"request_id"`
}

// WriteJSON writes the outcome as one envelope on one line.
func (o Outcome) WriteJSON(w io.Writer, version string, took time.Duration) error {
	o = o.AsInvoked()
	env := envelope{
		OK: o.Failure == nil, EnvelopeVersion: "0.1", CLIVersion: version, EnvelopeKind: "ok",
		Data:     map[string]json.RawMessage{},
		Warnings: []envelopeWarning{},
		Hints:    append([]aherr.Step{}, o.steps()...),
		Meta:     envelopeMeta{DurationMS: took.Milliseconds()},
	}
	var parts []any
	if o.Data != nil {
		parts = append(parts, o.Data)
	}
	if o.Failure != nil {
		env.EnvelopeKind = "error"
		parts = append(parts, o.Failure)
	}
	for _, part := range parts {
		fields, err := json.Marshal(part)
		if err == nil {
			err = json.Unmarshal(fields, &env.Data)
		}
		if err != nil {
			return fmt.Errorf("encode the report: %w", err)
		}
	}
	for _, warning := range o.Warnings {
		env.Warnings = append(env.Warnings, envelopeWarning{Message: warning})
	}
	line, err := json.Marshal(env)
	if err == nil {
		_, err = w.Write(append(escapeJSON(line), '\n'))
	}
	return err
}

// escapeJSON escapes the control characters that JSON allows raw, and that a
// terminal would act on. They can only be within strings, and each fits \uXXXX.
func escapeJSON(line []byte) []byte {
	out := make([]byte, 0, len(line)+1)
	for _, r := range string(line) {
		if r > '~' && unsafeRune(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}
