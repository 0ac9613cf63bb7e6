package git

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
)

// A batchReader looks up objects through one long-lived `git cat-file` process,
// and restarts it if a request makes it exit.
type batchReader struct {
	repo *Repo

	mu      sync.Mutex
	process *process // nil until needed
	closed  bool
}

// A header is cat-file's first line about an object. It is zero if there is no such object.
type header struct {
	id   OID
	kind string
	size int64
}

func parseHeader(line string) (header, error) {
	if strings.HasSuffix(line, " missing") || strings.HasSuffix(line, " ambiguous") {
		return header{}, nil
	}
	fields := strings.Fields(line)
	if len(fields) == 2 && fields[1] == "submodule" {
		return header{}, nil
	}
	if len(fields) != 3 || !IsID(fields[0]) {
		return header{}, errors.New(line)
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	return header{fields[0], fields[1], size}, err
}

func (p *process) header() (header, error) {
	line, err := p.readLine()
	if err != nil {
		return header{}, err
	}
	return parseHeader(line)
}

// body reads the object that follows h, and the newline after it.
func (p *process) body(h header) (object, error) {
	data, err := readString(p.out, h.size)
	if err == nil {
		_, err = p.out.Discard(1)
	}
	return object{h.kind, data}, err
}

// exchange sends some requests, and lets receive read the answers. Git reads all the
// requests before it answers, so neither pipe can fill up. receive reports whether it
// has read to the end.
func (b *batchReader) exchange(ctx context.Context, requests string, receive func(*process) (bool, error)) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	p, err := b.running(ctx)
	if err != nil {
		return err
	}
	keep := context.AfterFunc(ctx, func() { _ = p.cmd.Cancel() }) // the read below then fails
	readAll := false
	if _, err = io.WriteString(p.in, requests+"flush\n"); err == nil {
		readAll, err = receive(p)
	}
	if alive := keep(); err != nil {
		b.process, err = nil, p.fail(ctx, err)
	} else if !alive || !readAll {
		b.stop()
	}
	return err
}

func (b *batchReader) running(ctx context.Context) (p *process, err error) {
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case b.closed:
		return nil, os.ErrClosed
	case b.process == nil:
		b.process, err = b.repo.git("cat-file", "--batch-command", "--buffer").start(context.WithoutCancel(ctx))
	}
	return b.process, err
}

func (b *batchReader) stop() {
	if b.process != nil {
		_ = b.process.stop(context.Background()) // no request is pending
		b.process = nil
	}
}

func (b *batchReader) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	b.stop()
}

// lookup returns the header of the object with the given name, in git's revision syntax.
func (b *batchReader) lookup(ctx context.Context, name string) (h header, err error) {
	if name == "" || strings.ContainsAny(name, "\x00\r\n") {
		return header{}, nil
	}
	err = b.exchange(ctx, "info "+name+"\n", func(p *process) (_ bool, err error) {
		h, err = p.header()
		return true, err
	})
	return h, err
}

func (b *batchReader) read(ctx context.Context, id OID, maxBytes int64) (o object, err error) {
	var h header
	err = b.exchange(ctx, "contents "+id+"\n", func(p *process) (_ bool, err error) {
		if h, err = p.header(); err == nil && h.id != "" && h.size <= maxBytes {
			o, err = p.body(h)
		}
		return h.size <= maxBytes, err
	})
	if err == nil {
		err = h.refusal(id, maxBytes)
	}
	return o, err
}

// worthABatch is the fewest objects that readMany reads faster than one at a time.
const worthABatch = 2

// readMany reads trees or commits in one round trip, and passes over the missing ones.
// yield must not read an object.
func (b *batchReader) readMany(ctx context.Context, ids []OID, yield func(OID, object)) error {
	return b.exchange(ctx, "contents "+strings.Join(ids, "\ncontents ")+"\n", func(p *process) (bool, error) {
		for _, id := range ids {
			h, o, err := p.next(NoLimit)
			if err != nil {
				return false, err
			}
			if h.id != "" {
				yield(id, o)
			}
		}
		return true, nil
	})
}

// refusal returns why the object cannot be read, or nil.
func (h header) refusal(id OID, maxBytes int64) error {
	switch {
	case h.id == "":
		return missing(id)
	case h.size > maxBytes:
		return tooLarge(id, h.size, maxBytes)
	}
	return nil
}

// stream reads many blobs through a process of their own, with no round trips.
func (r *Repo) stream(ctx context.Context, ids []OID, maxBytes int64, yield func(int, object, error)) error {
	p, err := r.git("cat-file", "--batch", "--buffer").input(join(ids, "\n")).start(ctx)
	if err != nil {
		return err
	}
	widen(p.pipe)
	for i, id := range ids {
		h, o, err := p.next(maxBytes)
		if err != nil {
			return p.fail(ctx, err)
		}
		yield(i, o, h.refusal(id, maxBytes))
	}
	return p.stop(ctx)
}

// next reads one object of a stream, or skips it if it is too large.
func (p *process) next(maxBytes int64) (h header, o object, err error) {
	switch h, err = p.header(); {
	case err != nil || h.id == "":
	case h.size > maxBytes:
		_, err = io.CopyN(io.Discard, p.out, h.size+1)
	default:
		o, err = p.body(h)
	}
	return h, o, err
}
