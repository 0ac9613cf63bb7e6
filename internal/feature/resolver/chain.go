package resolver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"ah/internal/infra/shell"
	"ah/specgraph"
)

// A Case is one conflict, with the result of each resolver tried on it.
type Case struct {
	File
	// Aliases are other paths that a side has the file at.
	Aliases []string
	// Generated says that the file's attributes mark it so.
	Generated bool

	// Answer is what resolves the conflict, if anything does.
	Answer *Answer
	// Proposal is a model's answer, or a held one. If it is in use, it is the Answer too.
	Proposal *Answer
	// Attempts say why each resolver that was tried did not resolve it.
	Attempts []Attempt
}

// An Answer is a valid resolution, with who gave it.
type Answer struct {
	Resolution
	Resolver, Explanation string
}

// An Attempt is one resolver's outcome for a file.
type Attempt struct {
	Resolver string `json:"resolver"`
	Outcome  string `json:"outcome"`
	Reason   string `json:"reason"`
}

// A Chain is a clone's resolvers, in their order.
type Chain struct {
	// Branch is merged into. Commit is the change being merged, and Message is its message.
	Branch, Commit, Message string
	// Reader parses the answers.
	Reader specgraph.Reader
	// Verified says that the result will be verified, so a model's answer may be used.
	Verified bool

	settings  settings
	commonDir string
}

// LoadChain reads the resolvers of the clone that has this common git directory.
func LoadChain(commonDir string) (*Chain, error) {
	s, err := loadSettings(commonDir)
	return &Chain{settings: s, commonDir: commonDir}, err
}

// Resolve takes each case without an answer to one resolver after another. A
// resolver's failure is noted in the case; the only error is a cancellation.
func (c *Chain) Resolve(ctx context.Context, cases []*Case) error {
	for _, e := range c.settings.Resolvers {
		var batch []*Case
		for _, open := range cases {
			switch {
			case open.Answer != nil:
			case e.Reuse:
				c.reuse(e, open)
			case c.mustNotSend(e, open):
			case e.Tool != "":
				c.askTool(ctx, e, open)
			default:
				batch = append(batch, open)
			}
		}
		// A refusal names the files that the resolver could have resolved by themselves.
		if resolvable := c.ask(ctx, e, batch); len(resolvable) > 0 {
			for _, open := range c.ask(ctx, e, resolvable) {
				open.recordAttempt(e, Rejected, "it would not resolve this file without the others")
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

const (
	maxReasonBytes      = 300
	maxExplanationBytes = 2000
)

func (c *Case) recordAttempt(e entry, outcome, reason string) {
	c.Attempts = append(c.Attempts, Attempt{e.Name, outcome, summarize(shell.Redact(reason), maxReasonBytes)})
}

// summarize shortens a resolver's message to one line of at most maxBytes.
func summarize(text string, maxBytes int) string {
	if text = strings.Join(strings.Fields(text), " "); len(text) > maxBytes {
		return strings.ToValidUTF8(text[:maxBytes], "") + "…"
	}
	return text
}

func (c *Chain) reuse(e entry, open *Case) {
	r, err := loadStored(c.commonDir, open.File)
	if r != nil {
		err = r.validate(open.File, math.MaxInt64)
	}
	if err != nil {
		open.recordAttempt(e, Failed, err.Error())
	} else if r != nil {
		open.Answer = &Answer{Resolution: *r, Resolver: e.Name}
	}
}

var generatedMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\W*(?:Code generated .*DO NOT EDIT|@generated\b)`)
})

// mustNotSend reports whether a file must not be sent to a resolver, and notes why.
func (c *Chain) mustNotSend(e entry, open *Case) bool {
	const header = 1024 // the bytes in which a generator leaves its mark
	some := func(test func(content []byte) bool) bool {
		return slices.ContainsFunc(open.Sides(), func(s *Side) bool { return test(s.Content) })
	}
	err := open.checkSupported(int64(c.settings.MaxFileBytes))
	switch {
	case c.settings.denies(open.Path) || slices.ContainsFunc(open.Aliases, c.settings.denies):
		err = errors.New("paths_deny lists it")
	case e.Tool == "" && !utf8.ValidString(open.Path):
		err = errors.New("its path is not UTF-8, which JSON cannot carry")
	case some(func(content []byte) bool { return IsBinary(string(content)) }):
		err = errors.New("it is binary")
	case open.Generated || some(func(content []byte) bool { return generatedMark().Match(content[:min(len(content), header)]) }):
		err = errors.New("it is generated, so generate it again")
	case err == nil && e.Tool != "" && (open.Ours == nil || open.Theirs == nil || open.MergedMode() == ""):
		err = errors.New("a merge tool cannot resolve a deletion or a mode conflict")
	}
	if err != nil {
		open.recordAttempt(e, Rejected, "not sent: "+err.Error())
	}
	return err != nil
}

func (c *Chain) askTool(ctx context.Context, e entry, open *Case) {
	r, err := e.runTool(ctx, open.File, int64(c.settings.MaxFileBytes))
	if err == nil {
		err = c.accept(e, []*Case{open}, &Reply{Files: []Resolution{r}})
	}
	if err != nil {
		open.recordAttempt(e, Failed, err.Error())
	}
}

// ask sends one request. If that is declined, it returns the cases that the
// resolver says it could resolve, and records an attempt on the others.
func (c *Chain) ask(ctx context.Context, e entry, batch []*Case) (resolvable []*Case) {
	if len(batch) == 0 {
		return nil
	}
	reply, err := e.call(ctx, Request{
		Version: Version, Branch: c.Branch, Commit: c.Commit, Messages: Messages{Commit: c.Message}, Files: filesOf(batch),
		Limits: Limits{MaxFileBytes: int64(c.settings.MaxFileBytes)}, RulesOnly: e.RulesOnly, Capabilities: c.capabilities(e),
	})
	if err == nil {
		err = c.accept(e, batch, reply)
	}
	if err == nil {
		return nil
	}
	statuses := map[string]Status{}
	if refusal, ok := errors.AsType[*declined](err); ok {
		for _, status := range refusal.Files {
			statuses[status.Path] = status
		}
	}
	for _, open := range batch {
		switch status := statuses[open.Path]; status.Outcome {
		case Resolved:
			resolvable = append(resolvable, open)
		case Rejected, Failed:
			open.recordAttempt(e, status.Outcome, status.Reason)
		default:
			open.recordAttempt(e, Failed, err.Error())
		}
	}
	return resolvable
}

// capabilities tell a resolver which safeguards apply to its answer. A resolver
// may decline to run a model unless they are announced.
func (c *Chain) capabilities(e entry) []string {
	switch {
	case e.RulesOnly:
		return []string{"origin"}
	case c.Verified:
		return []string{"origin", "proposal", "hold", "verify"}
	}
	return []string{"origin", "proposal", "hold"}
}

func filesOf(cases []*Case) []File {
	files := make([]File, len(cases))
	for i, c := range cases {
		files[i] = c.File
	}
	return files
}

// plainName is the form of a resolver's own name that may go into a trailer.
var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w./+-]{1,64}$`) })

// accept applies a reply to all of its cases, or to none if any part is invalid.
func (c *Chain) accept(e entry, batch []*Case, reply *Reply) error {
	for i := range reply.Files {
		r := &reply.Files[i]
		r.Hold = cmp.Or(r.Hold, reply.Hold)
		if r.Origin != ByRule || r.Proposal || r.Hold != "" {
			r.Origin = ByModel
		}
	}
	if err := c.validateAnswer(e, filesOf(batch), reply.Files); err != nil {
		return fmt.Errorf("its answer is refused: %w", err)
	}
	name := e.Name
	if plainName().MatchString(reply.Resolver) {
		name = reply.Resolver + " through " + e.Name
	}
	answers := map[string]*Answer{}
	for _, r := range reply.Files {
		answers[r.Path] = &Answer{r, name, summarize(reply.Explanation, maxExplanationBytes)}
	}
	for _, open := range batch {
		c.offer(e, open, answers[open.Path])
	}
	return nil
}

func (c *Chain) validateAnswer(e entry, files []File, answer []Resolution) error {
	if err := Validate(files, answer, int64(c.settings.MaxFileBytes)); err != nil {
		return err
	}
	asked := byPath(files)
	for _, r := range answer {
		if e.RulesOnly && r.Origin != ByRule {
			return fmt.Errorf("%s: only answers by rule were asked for", r.Path)
		}
		if r.Action != Write {
			continue
		}
		if _, err := checkSyntax(c.Reader, asked[r.Path], r); err != nil {
			return fmt.Errorf("%s: %w", r.Path, err)
		}
	}
	return nil
}

// offer gives a case a valid answer. A proposal that cannot be used leaves the
// case open for the next resolver.
func (c *Chain) offer(e entry, open *Case, a *Answer) {
	switch {
	case a.Origin == ByRule:
		open.Answer, open.Proposal = a, nil
	case a.Hold != "":
		open.recordAttempt(e, Rejected, "its proposal is on hold: "+string(a.Hold))
		if open.Proposal == nil {
			open.Proposal = a
		}
	case c.Verified:
		open.Answer, open.Proposal = a, a
	default:
		open.recordAttempt(e, Rejected, "its answer comes from a model, so it needs --verify")
		if open.Proposal == nil || open.Proposal.Hold != "" {
			open.Proposal = a
		}
	}
}
