package apply

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	aherr "ah/errors"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/shell"
	"ah/internal/trailer"
)

// DefaultVerifyTimeout stops a command that hangs, as code written by a model may.
const DefaultVerifyTimeout = 30 * time.Minute

const checkedTrailer = "Ah-Checked-By: "

// byModel matches the value of an Ah-Resolved-By trailer for a file that a model resolved.
var byModel = regexp.MustCompile(`^.* \(model\): (.*)$`)

// stagedProposals returns the files that a model resolved for a merge that was
// staged earlier. The index may have changed since it was verified.
func (d *Draft) stagedProposals(ctx context.Context) (paths []string, err error) {
	if d.res.Merge.Stage != selection.InProgress {
		return nil, nil
	}
	message, err := d.repo.MergeMessage(ctx)
	for _, value := range trailer.OwnValues(message, "Ah-Resolved-By") {
		if found := byModel.FindStringSubmatch(value); found != nil {
			paths = append(paths, found[1])
		}
	}
	return paths, err
}

// Verify runs a command line at the root of a copy of the drafted tree and, if
// it passes, records it in a trailer. A failure is an [aherr.VerifyFailed].
func (d *Draft) Verify(ctx context.Context, line string, timeout time.Duration, output io.Writer) error {
	dir, err := d.repo.Export(ctx, d.Tree)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it was stopped after %v; --verify-timeout allows more", timeout))
	defer cancel()
	err = shell.Command{Line: line, Dir: dir, Stdout: output, Stderr: output}.Run(limited)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	shown := shell.Redact(line)
	if err != nil {
		return aherr.New(aherr.VerifyFailed, "the merged tree does not pass `%s`: %w", shown, err)
	}
	d.Trailers = append(d.Trailers, checkedTrailer+strings.TrimSpace(shown))
	return nil
}
