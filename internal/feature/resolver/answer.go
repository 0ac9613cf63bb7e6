package resolver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ah/merge"
	"ah/specgraph/layout"
)

// Respond answers a request that [Decode] returned, with a value to be encoded
// as JSON. It reports false for a [Refusal]. The answer for a file depends on
// that file alone: no repository or setting is read.
func Respond(ctx context.Context, req *Request) (response any, ok bool) {
	if req.Operation == checkOperation {
		return checkResolution(req), true
	}
	reply := Reply{Version: Version, Resolver: Name, RulesOnly: req.RulesOnly, Explanation: "Both sides' changes are kept, matched by row, cell, key and entry."}
	var refusal Refusal
	for _, f := range req.Files {
		status := Status{Path: f.Path, Outcome: Resolved, Reason: "both sides' changes can be kept"}
		if ctx.Err() != nil {
			status.Outcome, status.Reason = Failed, "the request ran out of time, or was cancelled"
		} else if r, err := resolve(f, req.Limits.MaxFileBytes); errors.Is(err, errInternal) {
			status.Outcome, status.Reason = Failed, err.Error()
		} else if err != nil {
			status.Outcome, status.Reason = Rejected, err.Error()
		} else {
			reply.Files = append(reply.Files, r)
		}
		refusal.Files = append(refusal.Files, status)
	}
	if left := len(req.Files) - len(reply.Files); left > 0 {
		refusal.Error = fmt.Sprintf("not resolved: %d of %d files", left, len(req.Files))
		return refusal, false
	}
	return reply, true
}

func resolve(f File, maxFileBytes int64) (Resolution, error) {
	if err := f.checkSupported(maxFileBytes); err != nil {
		return Resolution{}, err
	}
	r := Resolution{Path: f.Path, Action: Write, Origin: ByRule}
	if side, ok := choose(f.Base, f.Ours, f.Theirs, sameSide); ok && side == nil {
		r.Action = Delete
		return r, nil
	} else if ok {
		r.Mode, r.Content = side.Mode, side.Content
		return r, r.validate(f, maxFileBytes)
	}
	if f.Ours == nil || f.Theirs == nil {
		return r, errors.New("one side deleted it, and the other changed it")
	}
	if r.Mode = f.MergedMode(); r.Mode == "" {
		return r, errors.New("the sides give it different modes")
	}
	var err error
	if r.Content, err = mergedContent(f); err != nil {
		return r, err
	}
	return r, r.validate(f, maxFileBytes)
}

// checkSupported returns an error if the protocol's resolvers cannot work on the file.
func (f File) checkSupported(maxFileBytes int64) error {
	if !slices.Contains(kinds, f.Kind) {
		return fmt.Errorf("unknown conflict kind %q", f.Kind)
	}
	if len(f.Sides()) == 0 {
		return errors.New("it has no sides")
	}
	for _, s := range f.Sides() {
		switch {
		case !isRegular(s.Mode):
			return fmt.Errorf("a side has the mode %q, which is not a regular file's", s.Mode)
		case s.Content == nil:
			return errors.New("a side's content is left out")
		case int64(len(s.Content)) > maxFileBytes:
			return fmt.Errorf("a side has %d bytes, over the limit of %d", len(s.Content), maxFileBytes)
		}
	}
	return nil
}

// MergedMode returns the mode that the sides call for, or "" if they disagree.
func (f File) MergedMode() string {
	if f.Ours == nil || f.Theirs == nil {
		return cmp.Or(f.Ours, f.Theirs, f.Base, &Side{}).Mode
	}
	if side, ok := choose(f.Base, f.Ours, f.Theirs, func(a, b *Side) bool { return a.Mode == b.Mode }); ok {
		return side.Mode
	}
	return ""
}

func sameContent(a, b *Side) bool { return bytes.Equal(a.Content, b.Content) }
func sameSide(a, b *Side) bool    { return a.Mode == b.Mode && sameContent(a, b) }

// choose returns the side to take, unless the sides changed it two ways.
func choose(base, ours, theirs *Side, equal func(a, b *Side) bool) (*Side, bool) {
	same := func(a, b *Side) bool { return a == b || a != nil && b != nil && equal(a, b) }
	if same(ours, base) {
		return theirs, true
	}
	return ours, same(theirs, base) || same(theirs, ours)
}

func mergedContent(f File) ([]byte, error) {
	if side, ok := choose(f.Base, f.Ours, f.Theirs, sameContent); ok {
		return side.Content, nil
	}
	reader, err := layout.ForFile(layout.Options{}, f.Path)
	if err != nil {
		return nil, err
	}
	req := merge.FileRequest{Reader: reader, Path: f.Path, Ours: string(f.Ours.Content), Theirs: string(f.Theirs.Content), Renumber: true}
	if f.Base != nil {
		req.Base = new(string(f.Base.Content))
	}
	if IsBinary(req.Ours) || IsBinary(req.Theirs) {
		return nil, errors.New("it is binary")
	}
	req.Guest = !isKnown(reader.Read(f.Path, req.Ours)) && !isKnown(reader.Read(f.Path, req.Theirs))
	text, open, err := CombineFile(req)
	if len(open) > 0 {
		return nil, errors.New(Describe(open))
	}
	return []byte(text), err
}

var errInternal = errors.New("internal error in ah")

// CombineFile is [merge.CombineFile] for a caller that must survive a panic in
// it: a server with other requests, or a driver that must still write conflict markers.
func CombineFile(req merge.FileRequest) (text string, open []merge.Hunk, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errInternal, cause)
		}
	}()
	return merge.CombineFile(req)
}

// Describe says in one line why the hunks are unresolved. There must be at least one.
func Describe(open []merge.Hunk) string {
	const shown = 3
	var parts []string
	for _, h := range open {
		parts = append(parts, cmp.Or(h.ID, fmt.Sprintf("line %d", h.Line))+": "+h.Reason)
	}
	if parts = slices.Compact(parts); len(parts) > shown {
		parts = append(parts[:shown], fmt.Sprintf("and %d more", len(parts)-shown))
	}
	return strings.Join(parts, "; ")
}
