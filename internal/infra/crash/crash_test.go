package crash_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	aherr "ah/errors"
	"ah/internal/infra/crash"
)

func TestGuard(t *testing.T) {
	if err := crash.Guard(func() error { return io.EOF })(); !errors.Is(err, io.EOF) {
		t.Errorf("a job's own error became %v", err)
	}
	err := crash.Guard(func() error { panic("out of range") })()
	failure := aherr.From(err)
	if failure.Code.Exit() != aherr.ExitCannotRun || !strings.Contains(failure.Message, "out of range") {
		t.Errorf("a panic became %s: %s", failure.Code, failure.Message)
	}
	if panicked, ok := errors.AsType[*crash.Error](err); !ok || !strings.Contains(panicked.Trace, "crash_test.go") {
		t.Errorf("%v does not say where the panic was", err)
	}
}
