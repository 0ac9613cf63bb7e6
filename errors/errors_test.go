package errors_test

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	aherr "ah/errors"
)

func TestCommandSurvivesAShell(t *testing.T) {
	words := []string{"plain", "", "two words", "it's", "$(echo no)", "a;b", "~", "*", "new\nline", "返金", `back\slash`, "#x"}
	out, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s|' `+aherr.Command(words...)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("the shell read %q, %v; want %q", out, err, want)
	}
}

func TestFromAlwaysGivesALabelAndAHint(t *testing.T) {
	typed := aherr.New(aherr.Collision, "both minted x").Hint("ah rename x y", "rename one")
	for _, c := range []struct {
		err     error
		code    aherr.Code
		exit    int
		message string
	}{
		{fmt.Errorf("check: %w", typed), aherr.Collision, 1, "check: both minted x"},
		{io.ErrUnexpectedEOF, aherr.Unexpected, 2, "unexpected EOF"},
		{fmt.Errorf("read: %w", context.Canceled), aherr.Interrupted, 2, "interrupted"},
	} {
		got := aherr.From(c.err)
		if got.Code != c.code || got.Code.Exit() != c.exit || got.Message != c.message || len(got.Remediation) != 1 {
			t.Errorf("From(%v) = %+v", c.err, *got)
		}
	}
}
