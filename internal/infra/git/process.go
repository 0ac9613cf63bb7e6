package git

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os/exec"
	"strings"
)

// A process is a running git that answers requests on its standard streams.
type process struct {
	command *command
	cmd     *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	pipe    io.Closer // the pipe that out reads from
	stderr  bytes.Buffer
}

// start starts the command. The caller must call stop.
func (c *command) start(ctx context.Context) (*process, error) {
	p := &process{command: c}
	p.cmd = c.build(ctx, &p.stderr)
	out, err := p.cmd.StdoutPipe()
	if err == nil && c.stdin == nil {
		p.in, err = p.cmd.StdinPipe()
	}
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, c.failure(ctx, err, "")
	}
	p.out, p.pipe = bufio.NewReaderSize(out, 64<<10), out
	return p, nil
}

// ask sends a request and returns the first line of the answer.
func (p *process) ask(request string) (string, error) {
	if _, err := io.WriteString(p.in, request); err != nil {
		return "", err
	}
	return p.readLine()
}

func (p *process) readLine() (string, error) {
	line, err := p.out.ReadString('\n')
	return strings.TrimSuffix(line, "\n"), err
}

// stop closes both streams, which ends git, and returns its failure, if any.
func (p *process) stop(ctx context.Context) error {
	if p.in != nil {
		_ = p.in.Close() // Wait reports whatever went wrong
	}
	_ = p.pipe.Close()
	err := p.cmd.Wait()
	return p.command.failure(ctx, err, p.stderr.String())
}

// fail stops a process whose stream failed with cause, and returns the most informative error.
func (p *process) fail(ctx context.Context, cause error) error {
	if err := p.stop(ctx); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return unreadable(p.command.verb(), cause.Error())
}
