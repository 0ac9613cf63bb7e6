package git

import (
	"context"
	"strconv"
	"strings"
	"time"

	aherr "ah/errors"
)

// A Commit is a commit as stored. Its parents are there even where a shallow
// clone hides them.
type Commit struct {
	ID, Tree          OID
	Parents           []OID
	Author, Committer Signature
	Message           string

	// Changes is the difference from the first parent. Only [Repo.Log] sets it, on request.
	Changes []Difference
}

// Subject returns the first line of the message.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(strings.TrimSpace(c.Message), "\n")
	return strings.TrimSpace(subject)
}

// A Signature is the author or committer of a commit, with the time.
type Signature struct {
	Name, Email string
	When        time.Time // in the person's own zone
}

// String returns "Name <email>".
func (s Signature) String() string { return s.Name + " <" + s.Email + ">" }

// Commit returns a commit. It is memoised, and the caller must not change its parents.
func (r *Repo) Commit(ctx context.Context, id OID) (Commit, error) {
	if c, ok := r.commits.Load(id); ok {
		return c.(Commit), nil
	}
	o, err := r.read(ctx, id, NoLimit)
	if err != nil {
		return Commit{}, r.explainShallow(err, "commit "+id)
	}
	return r.rememberCommit(id, o)
}

func (r *Repo) rememberCommit(id OID, o object) (Commit, error) {
	data, err := o.as("commit", id)
	if err != nil {
		return Commit{}, err
	}
	headers, message, _ := strings.Cut(data, "\n\n")
	c := Commit{ID: id, Message: message}
	for line := range strings.SplitSeq(headers, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			c.Tree = value
		case "parent":
			c.Parents = append(c.Parents, value)
		case "author":
			c.Author = parseSignature(value)
		case "committer":
			c.Committer = parseSignature(value)
		}
	}
	if !IsID(c.Tree) || checkIDs(c.Parents...) != nil {
		return Commit{}, damaged("commit", id)
	}
	r.commits.Store(id, c)
	return c, nil
}

// parseSignature reads "Name <email> seconds +hhmm". Like git, it reads as much as
// it can of a malformed one.
func parseSignature(text string) Signature {
	name, rest, _ := strings.Cut(text, "<")
	email, rest, _ := strings.Cut(rest, ">")
	s := Signature{Name: strings.TrimSpace(name), Email: email}
	if date := strings.Fields(rest); len(date) == 2 {
		seconds, _ := strconv.ParseInt(date[0], 10, 64)
		hhmm, _ := strconv.Atoi(date[1])
		s.When = time.Unix(seconds, 0).In(time.FixedZone("", hhmm/100*3600+hhmm%100*60))
	}
	return s
}

func damaged(kind string, id OID) error {
	return aherr.New(aherr.GitFailed, "%s %s is damaged", kind, id).Hint("git fsck", "see what else is damaged")
}
