package numbers

import (
	"slices"
	"strconv"
	"strings"

	aherr "ah/errors"
	"ah/specgraph"
)

// An Override is one value of --number.
type Override struct {
	// ID is the id or path of an entry before it moves. Its folders may be left out.
	ID     string
	Number int
}

func (o Override) String() string { return o.ID + "=" + strconv.Itoa(o.Number) }

// ParseOverrides reads values of the form ID=N.
func ParseOverrides(values []string) (overrides []Override, err error) {
	for _, value := range values {
		at := strings.LastIndexByte(value, '=')
		n, err := strconv.ParseUint(value[at+1:], 10, 30)
		if at < 1 || err != nil || n == 0 {
			return nil, aherr.New(aherr.Usage, "--number takes an id and a number above 0 as ID=N, not %q", value)
		}
		if o := (Override{value[:at], int(n)}); !slices.Contains(overrides, o) {
			overrides = append(overrides, o)
		}
	}
	return overrides, nil
}

// Matches reports whether the override names an entry.
func (o Override) Matches(entry specgraph.Ref) bool {
	endsWithID := func(name string) bool { return strings.HasSuffix("/"+name, "/"+o.ID) }
	return endsWithID(entry.ID()) || entry.Index == 0 && endsWithID(entry.File.Path)
}

// Unused returns the overrides that matched none of the entries given to Assign.
func (a *Allocator) Unused() []Override {
	return slices.DeleteFunc(slices.Clone(a.req.Overrides), func(o Override) bool { return a.used[o] })
}

// overridden returns the number that a person chose for an entry, or 0.
func (a *Allocator) overridden(entry specgraph.Ref) (int, error) {
	matching := slices.DeleteFunc(slices.Clone(a.req.Overrides), func(o Override) bool { return !o.Matches(entry) })
	if len(matching) == 0 {
		return 0, nil
	}
	o := matching[0]
	switch {
	case len(matching) > 1:
		return 0, aherr.New(aherr.Usage, "--number is given twice for %s: as %s and as %s", entry.ID(), o, matching[1])
	case a.used[o]:
		return 0, aherr.New(aherr.Usage, "--number %s matches several entries: give a whole id, such as %s", o, entry.ID())
	}
	a.used[o] = true
	holder, err := a.holder(entry, o.Number)
	if err != nil {
		return 0, err
	}
	if holder != "" {
		next, err := a.Next(entry)
		if err != nil {
			return 0, err
		}
		return 0, aherr.New(aherr.Usage, "--number %s: %d is taken by %s; the next free number is %d", o, o.Number, holder, next).
			Hint(aherr.Command("ah", "next", "--all", "--", entry.Entry().Sequence), "see which numbers are taken, then give --number a free one or leave it out")
	}
	// The number may well have been reserved for this very entry.
	link, err := a.reservation(entry, o.Number)
	if link.File != nil {
		at := link.Location()
		a.warn("%s:%d already cites the number %d, which --number gives to %s", at.Path, at.Line, o.Number, entry.ID())
	}
	return o.Number, err
}

// holder describes the entry that keeps another from taking a number, or returns "".
func (a *Allocator) holder(entry specgraph.Ref, number int) (string, error) {
	sequence := entry.Entry().Sequence
	holders := a.req.Graph.Holders(sequence, number)
	if i := slices.IndexFunc(holders, func(h specgraph.Ref) bool { return h != entry }); i >= 0 {
		return holders[i].ID(), nil
	}
	for _, c := range inSequence(a.assigned, sequence) {
		if c.Number == number {
			return c.Entry.ID() + ", which also moves there", nil
		}
	}
	claims, err := a.Claims(entry)
	for _, c := range claims {
		if c.Number == number && !a.isClaimOf(c, entry) {
			return c.Path + " on " + c.Branch, nil
		}
	}
	return "", err
}
