// Package crash turns a panic into an error that says whose fault it is.
package crash

import (
	"fmt"
	"runtime/debug"

	aherr "ah/errors"
)

// Guard returns job, with a panic as its error. A panic that leaves a goroutine
// ends the process before any clean-up, and with no report.
func Guard(job func() error) func() error {
	return func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = aherr.New(aherr.Unexpected, "ah stopped at a fault of its own, and has no answer: %w", &Error{cause, string(debug.Stack())}).
					Hint("ah --version", "report the fault, with this version and the trace on standard error")
			}
		}()
		return job()
	}
}

// An Error is a panic, and where it happened.
type Error struct {
	Cause any
	Trace string
}

func (e *Error) Error() string { return fmt.Sprint(e.Cause) }
