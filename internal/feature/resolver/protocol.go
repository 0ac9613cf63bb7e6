// Package resolver speaks version 1 of the resolver protocol. It answers
// requests by combining rows, on a stream or over HTTP, and it asks the
// resolvers that a clone lists about what combining leaves open.
package resolver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
)

const (
	// Version is the protocol's.
	Version = 1
	// Name is what ah calls itself in a reply.
	Name = "ah/combine"

	// DefaultMaxFileBytes is the size limit of a request that states none.
	DefaultMaxFileBytes = 1 << 20
	// MaxRequestBytes bounds one encoded request.
	MaxRequestBytes = 128 << 20
)

// The actions of a [Resolution].
const (
	Write  = "write"
	Delete = "delete"
)

// The outcomes of a [Status].
const (
	Resolved = "resolved"
	Rejected = "rejected" // the resolver looked at the file, and declines
	Failed   = "failed"   // the resolver could not do its work
)

// The origins of an answer. In a reply, a missing origin and any other than
// ByRule count as ByModel.
const (
	ByRule   = "rule" // it follows from the three sides alone
	ByModel  = "model"
	ByPerson = "person"
)

const (
	resolveOperation = "resolve"
	checkOperation   = "check"
)

var kinds = []string{"content", "modify-delete", "add-add", "mode"}

// A Request asks for some files to be resolved, or for a resolution to be checked.
type Request struct {
	Version      int         `json:"version"`
	Operation    string      `json:"operation,omitempty"`
	Branch       string      `json:"branch"`
	Commit       string      `json:"commit"`
	Messages     Messages    `json:"messages"`
	RulesOnly    bool        `json:"rules_only,omitempty"`
	Files        []File      `json:"files"`
	Limits       Limits      `json:"limits"`
	Capabilities []string    `json:"capabilities,omitempty"`
	Resolution   resolutions `json:"resolution,omitempty"`
}

// Messages tell a resolver what the change being merged was meant to do.
type Messages struct {
	Commit string `json:"commit"`
}

// Limits bound an answer.
type Limits struct {
	MaxFileBytes int64 `json:"max_file_bytes,omitempty"`
}

// A File is one conflict. A side that lacks the file is nil.
type File struct {
	Path   string `json:"path"`
	Kind   string `json:"kind"`
	Base   *Side  `json:"base"`
	Ours   *Side  `json:"ours"`
	Theirs *Side  `json:"theirs"`
}

// Sides returns the versions that exist.
func (f File) Sides() []*Side {
	return slices.DeleteFunc([]*Side{f.Base, f.Ours, f.Theirs}, func(s *Side) bool { return s == nil })
}

// A Side is one version of a file.
type Side struct {
	OID  string `json:"oid"`
	Mode string `json:"mode"`
	// Content is nil if it was left out, which an empty file's is not.
	Content []byte `json:"content"`
}

// A Resolution is what becomes of one file.
type Resolution struct {
	Path    string `json:"path"`
	Action  string `json:"action"`
	Mode    string `json:"mode,omitempty"`
	Content []byte `json:"content,omitzero"`
	Origin  string `json:"origin,omitempty"`
	Hold    Hold   `json:"hold,omitempty"`
	// Proposal is the older way to mark a model's answer. It overrides Origin.
	Proposal bool `json:"proposal,omitempty"`
}

// A Hold is a resolver's reason why its own answer must not be used, or "".
type Hold string

// UnmarshalJSON treats any value but null and false as a hold, so that a form
// which this version does not know still stops the answer.
func (h *Hold) UnmarshalJSON(data []byte) error {
	reason := string(data)
	if reason == "null" || reason == "false" {
		return nil
	}
	if json.Unmarshal(data, &reason) != nil && reason == "true" {
		reason = ""
	}
	*h = Hold(cmp.Or(summarize(reason, maxReasonBytes), "no reason was given"))
	return nil
}

// resolutions may be written as a list, or as the whole reply that holds one.
type resolutions []Resolution

func (r *resolutions) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, (*[]Resolution)(r))
	}
	var reply Reply
	err := json.Unmarshal(data, &reply)
	*r = reply.Files
	return err
}

// A Reply resolves every file of a request.
type Reply struct {
	Version     int          `json:"version"`
	Resolver    string       `json:"resolver"`
	RulesOnly   bool         `json:"rules_only,omitempty"`
	Files       []Resolution `json:"files"`
	Explanation string       `json:"explanation"`
	Hold        Hold         `json:"hold,omitempty"`
}

// A Refusal is the answer to a request of which some file is not resolved. One
// for a request that could not be read lists no files.
type Refusal struct {
	Error string   `json:"error"`
	Files []Status `json:"files"`
}

// A Status is the outcome for one file.
type Status struct {
	Path    string `json:"path"`
	Outcome string `json:"outcome"`
	Reason  string `json:"reason"`
}

// ErrTooLarge is wrapped by the error for a request over [MaxRequestBytes].
var ErrTooLarge = errors.New("the request is too large")

// Decode reads one request, and refuses one that is malformed.
func Decode(r io.Reader) (*Request, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxRequestBytes+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the request: %w", err)
	}
	if len(data) > MaxRequestBytes {
		return nil, errTooLarge()
	}
	// Another version's fields may have other types, so report a version mismatch first.
	req := &Request{}
	err = json.Unmarshal(data, req)
	if req.Version != Version && (err == nil || req.Version != 0) {
		return nil, fmt.Errorf("the request has version %d, and this resolver speaks version %d", req.Version, Version)
	}
	if err != nil {
		return nil, fmt.Errorf("the request is not valid JSON of the protocol: %w", err)
	}
	if req.Limits.MaxFileBytes == 0 {
		req.Limits.MaxFileBytes = DefaultMaxFileBytes
	}
	if err := req.validate(); err != nil {
		return nil, err
	}
	return req, nil
}

func errTooLarge() error {
	return fmt.Errorf("%w: the limit is %d bytes; send fewer files at a time", ErrTooLarge, MaxRequestBytes)
}

func (r *Request) validate() error {
	switch {
	case r.Operation != "" && r.Operation != resolveOperation && r.Operation != checkOperation:
		return fmt.Errorf("unknown operation %q; leave it out, or use %q", r.Operation, checkOperation)
	case r.Operation == checkOperation && len(r.Resolution) == 0:
		return errors.New(`a check needs the files to be checked, in "resolution"`)
	case r.Operation != checkOperation && len(r.Files) == 0:
		return errors.New(`the request names nothing in "files"`)
	case r.Limits.MaxFileBytes < 0:
		return errors.New("limits.max_file_bytes is negative")
	}
	seen := map[string]bool{}
	for _, f := range r.Files {
		if !fs.ValidPath(f.Path) || f.Path == "." || strings.ContainsRune(f.Path, 0) {
			return fmt.Errorf("%q is not a path inside a repository", f.Path)
		}
		if seen[f.Path] {
			return fmt.Errorf("the request names %q twice", f.Path)
		}
		seen[f.Path] = true
	}
	return nil
}
