// Package crash turns a panic into an error that identifies it as a bug in ah.
package crash

import (
	"fmt"
	"runtime/debug"

	aherr "ah/errors"
)

// Guard wraps job so that it returns a panic as an error. An unrecovered panic in
// a goroutine would end the process with no clean-up and no report.
func Guard(job func() error) func() error {
	return func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = aherr.New(aherr.Unexpected, "internal error in ah, so there is no result: %w", &Error{cause, string(debug.Stack())}).
					Hint("ah --version", "report the bug, with this version and the trace on standard error")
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
