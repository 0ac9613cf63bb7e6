// Package errors defines how ah fails: a stable label, a message that names
// the cause, the steps that fix it, and an exit code.
//
// It shares its name with the standard library's package, so it is imported as
// aherr throughout.
package errors

import (
	"context"
	"errors"
	"fmt"
)

// An Error is a failure that the user can act on.
type Error struct {
	Code        Code   `json:"code"`
	Message     string `json:"message"`
	Remediation []Step `json:"remediation"`

	cause error
}

// New returns an error with the given label. The message is formatted as by
// [fmt.Errorf], so %w records a cause.
func New(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

// Hint appends a step to the remediation and returns e. Build a command that
// holds a user's text with [Command].
func (e *Error) Hint(command, description string) *Error {
	e.Remediation = append(e.Remediation, Step{Command: command, Description: description})
	return e
}

// Cure appends a step to the remediation and returns e.
//
// Deprecated: Use [Error.Hint].
func (e *Error) Cure(command, description string) *Error { return e.Hint(command, description) }

func (e *Error) Error() string { return e.Message }

// Unwrap returns the cause given to [New], if any.
func (e *Error) Unwrap() error { return e.cause }

// Has reports whether err is, or wraps, an Error with the given label.
func Has(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

// From returns err as an Error with at least one step. A wrapped Error keeps its
// label and steps, and its message includes the wrappers' text.
func From(err error) *Error {
	out := &Error{Code: Unexpected, Message: err.Error(), cause: err}
	if errors.Is(err, context.Canceled) {
		out.Code, out.Message = Interrupted, "interrupted"
		return out.Hint("git status", "see where things stand, then run the command again")
	}
	if e, ok := errors.AsType[*Error](err); ok {
		out.Code, out.Remediation = e.Code, e.Remediation
	}
	if len(out.Remediation) == 0 {
		return out.Hint("git status", "make sure that git can use the repository, then run the command again")
	}
	return out
}
