// Package approval is a person's recorded decision that two sides' changes may
// overlap: what it covers, how it is stored, and whose counts.
package approval

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"ah/internal/infra/yamlfile"
	"ah/merge/overlap"
)

// Dir is the folder of the records, from the root of the repository.
const Dir = ".ah/approvals"

// MaxBytes is the size of the largest record that is read.
const MaxBytes = 64 << 20

// Path returns where the record of a digest is stored.
func Path(digest string) string { return Dir + "/" + digest + ".yaml" }

const formatVersion = 1

// A Record is one approval. The digest alone says what it is good for; the rest
// tells a later reader what the approver was shown.
type Record struct {
	Version  int       `json:"-"        yaml:"version"`
	Digest   string    `json:"digest"   yaml:"digest"`
	Approver string    `json:"approver" yaml:"approver"` // "Name <email>"
	Time     string    `json:"time"     yaml:"time"`     // RFC 3339
	Reason   string    `json:"reason"   yaml:"reason"`
	Base     string    `json:"base"     yaml:"base"`
	Ours     string    `json:"ours"     yaml:"ours"`
	Theirs   string    `json:"theirs"   yaml:"theirs"`
	Radii    Radii     `json:"radii"    yaml:"radii"`
	Overlaps []Overlap `json:"overlaps" yaml:"overlaps"`
	Renames  []Rename  `json:"renames"  yaml:"renames"`
}

// Radii are what each side touched and reached.
type Radii struct {
	Ours   overlap.Radius `json:"ours"   yaml:"ours"`
	Theirs overlap.Radius `json:"theirs" yaml:"theirs"`
}

// An Overlap is an id that was approved.
type Overlap struct {
	ID   string       `json:"id"   yaml:"id"`
	Kind overlap.Kind `json:"kind" yaml:"kind"`
}

// A Rename is one side's rename.
type Rename struct {
	Side string `json:"side" yaml:"side"`
	From string `json:"from" yaml:"from"`
	To   string `json:"to"   yaml:"to"`
}

// Sign returns the record with a person's decision filled in.
func (r Record) Sign(approver, reason string, when time.Time) Record {
	r.Version, r.Approver, r.Reason = formatVersion, approver, strings.TrimSpace(reason)
	r.Time = when.UTC().Format(time.RFC3339)
	return r
}

// Marshal returns the record as it is stored.
func (r Record) Marshal() (string, error) {
	var b bytes.Buffer
	enc := yaml.NewEncoder(&b)
	enc.SetIndent(2)
	if err := enc.Encode(r); err != nil {
		return "", fmt.Errorf("encode the approval: %w", err)
	}
	return b.String(), nil
}

// Parse reads the record that is stored at path. It fails for one that names no
// approver, gives no reason, or is filed under another digest than its own.
func Parse(path, text string) (Record, error) {
	var r Record
	_, err := yamlfile.Decode(path, []byte(text), &r, yamlfile.Options{MaxBytes: MaxBytes, Version: formatVersion, AllowUnknown: true})
	switch {
	case err != nil:
		return r, err
	case strings.TrimSpace(r.Approver) == "":
		return r, fmt.Errorf("%s names no approver", path)
	case strings.TrimSpace(r.Reason) == "":
		return r, fmt.Errorf("%s gives no reason", path)
	case Path(r.Digest) != path:
		return r, fmt.Errorf("%s holds the digest of another review", path)
	}
	return r, nil
}
