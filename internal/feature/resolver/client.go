package resolver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	aherr "ah/errors"
	"ah/internal/infra/shell"
)

var errOutputTooLong = errors.New("its output is longer than any valid answer")

// declined is the error for a resolver that ran correctly and refused the request.
type declined struct{ Refusal }

func (d *declined) Error() string { return d.Refusal.Error }

// call sends a request to a command or a URL, within the entry's timeout.
func (e entry) call(ctx context.Context, req Request) (*Reply, error) {
	body, err := json.Marshal(req)
	if err != nil {
		return nil, err
	}
	ctx, cancel := e.withTimeout(ctx)
	defer cancel()
	// Base64 takes four bytes for three, and the rest is room for messages.
	maxBytes := 2*req.Limits.MaxFileBytes*int64(len(req.Files)) + 1<<20
	exchange := e.pipe
	if e.URL != "" {
		exchange = e.post
	}
	out, err := exchange(ctx, body, maxBytes)
	if err != nil {
		return nil, err
	}
	var reply Reply
	if err := json.Unmarshal(out, &reply); err != nil {
		return nil, fmt.Errorf("its reply is not valid JSON of the protocol: %w", err)
	}
	if reply.Version != Version {
		return nil, fmt.Errorf("its reply has version %d, not %d", reply.Version, Version)
	}
	return &reply, nil
}

func (e entry) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, e.timeout, fmt.Errorf("it gave no answer within %v", e.timeout))
}

// asDeclined returns the refusal that a reply holds, or nil.
func asDeclined(reply []byte) error {
	var d declined
	if json.Unmarshal(reply, &d.Refusal) == nil && d.Refusal.Error != "" {
		return &d
	}
	return nil
}

func (e entry) pipe(ctx context.Context, request []byte, maxBytes int64) (reply []byte, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	out := &limitedWriter{limit: maxBytes, overflow: func() { cancel(errOutputTooLong) }}
	err = inTempDir(func(dir string) error {
		return run(ctx, shell.Command{Line: e.Command, Dir: dir, Stdin: bytes.NewReader(request), Stdout: out})
	})
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		err = cmp.Or(asDeclined(out.data), err)
	}
	return out.data, err
}

func (e entry) post(ctx context.Context, request []byte, maxBytes int64) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(request))
	if err != nil {
		return nil, withoutURL(err)
	}
	req.Header.Set("Content-Type", "application/json")
	var token string
	if e.TokenFile != "" {
		if token, err = ReadToken(e.TokenFile); err != nil {
			return nil, err
		}
		req.Header.Set("Authorization", "Bearer "+token)
	}
	// A redirect would send the files to a place that the user never named.
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), withoutURL(err))
	}
	defer func() { _ = resp.Body.Close() }() // it was only read
	reply, err := readAtMost(resp.Body, maxBytes)
	switch {
	case errors.Is(err, errOversized):
		return nil, errOutputTooLong
	case err != nil:
		return nil, cmp.Or(context.Cause(ctx), err)
	case len(token) >= minSecretBytes && bytes.Contains(reply, []byte(token)):
		return nil, errors.New("its reply repeats the token, which must not reach a report or a commit")
	case resp.StatusCode == http.StatusOK:
		return reply, nil
	}
	refusal := asDeclined(reply)
	if refusal == nil {
		return nil, fmt.Errorf("it answered HTTP %d", resp.StatusCode)
	} else if resp.StatusCode != http.StatusUnprocessableEntity {
		return nil, fmt.Errorf("it answered HTTP %d: %s", resp.StatusCode, refusal.Error())
	}
	return nil, refusal
}

// minSecretBytes is the length below which a token may be in a reply by chance.
const minSecretBytes = 8

// withoutURL drops the address from an error, since it may hold a credential.
func withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}

var plainExtension = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\.[A-Za-z0-9]{1,16}$`) })

// runTool has a merge tool merge one file. The files that it is given keep only
// the extension of the real name, which a commit chooses.
func (e entry) runTool(ctx context.Context, f File, maxBytes int64) (Resolution, error) {
	ctx, cancel := e.withTimeout(ctx)
	defer cancel()
	r := Resolution{Path: f.Path, Action: Write, Mode: f.MergedMode(), Origin: e.Origin}
	ext := plainExtension().FindString(path.Ext(f.Path))
	err := inTempDir(func(dir string) (err error) {
		out := filepath.Join(dir, "out"+ext)
		words := []string{"{out}", aherr.Command(out)}
		for name, side := range map[string]*Side{"base": cmp.Or(f.Base, &Side{}), "ours": f.Ours, "theirs": f.Theirs} {
			file := filepath.Join(dir, name+ext)
			if err := os.WriteFile(file, side.Content, 0o600); err != nil {
				return err
			}
			words = append(words, "{"+name+"}", aherr.Command(file))
		}
		if err := run(ctx, shell.Command{Line: strings.NewReplacer(words...).Replace(e.Tool), Dir: dir}); err != nil {
			return err
		}
		if info, err := os.Lstat(out); errors.Is(err, fs.ErrNotExist) || err == nil && (!info.Mode().IsRegular() || info.Size() == 0) {
			return errors.New("it wrote nothing to {out}")
		}
		r.Content, err = readBounded(out, maxBytes)
		return err
	})
	return r, err
}

// inTempDir gives work an empty folder. In the work tree, a resolver could pick
// up a script or a setting from the very branch that it is merging.
func inTempDir(work func(dir string) error) error {
	dir, err := os.MkdirTemp("", "ah-resolver-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // a failed cleanup must not discard the answer
	return work(dir)
}

// run runs a command, and adds the start of its stderr to any error.
func run(ctx context.Context, cmd shell.Command) error {
	stderr := &limitedWriter{limit: maxReasonBytes}
	cmd.Stderr = stderr
	err := cmd.Run(ctx)
	if output := bytes.TrimSpace(stderr.data); err != nil && len(output) > 0 {
		return fmt.Errorf("%w: %s", err, output)
	}
	return err
}

// A limitedWriter keeps the first bytes, and discards the rest.
type limitedWriter struct {
	data     []byte
	limit    int64
	overflow func()
}

func (c *limitedWriter) Write(p []byte) (int, error) {
	fits := min(int64(len(p)), c.limit-int64(len(c.data)))
	c.data = append(c.data, p[:fits]...)
	if fits < int64(len(p)) && c.overflow != nil {
		c.overflow()
	}
	return len(p), nil
}
