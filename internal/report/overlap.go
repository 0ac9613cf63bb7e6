package report

import (
	"cmp"
	"slices"

	"ah/internal/report/phrase"
	"ah/merge"
	"ah/merge/overlap"
)

// openOverlaps returns the overlaps that wait for a person, less those between
// two changes that a collision or a conflict has shown.
func (p mergePage) openOverlaps() []merge.Overlap {
	if p.All {
		return p.res.Overlaps
	}
	shown := p.colliding()
	for _, c := range p.res.Conflicts {
		for _, h := range c.Hunks {
			shown[h.ID] = true
		}
	}
	return slices.DeleteFunc(p.res.Unapproved(), func(o merge.Overlap) bool {
		ours, theirs := o.Causes.Ours, o.Causes.Theirs
		return ours != nil && theirs != nil && shown[cmp.Or(ours.To, ours.ID)] && shown[cmp.Or(theirs.To, theirs.ID)]
	})
}

// covered returns the overlaps of a review; for the zero one, those that need none.
func (p mergePage) covered(review merge.Review) []merge.Overlap {
	return slices.DeleteFunc(slices.Clone(p.res.Overlaps), func(o merge.Overlap) bool { return o.Digest != review.Digest })
}

func idsOf(overlaps []merge.Overlap) []string {
	ids := make([]string, len(overlaps))
	for i, o := range overlaps {
		ids[i] = o.ID
	}
	return ids
}

func (p mergePage) overlaps() {
	for group := range Cut(p.Printer, phrase.Groups(p.openOverlaps()), maxItems, "\n", "overlaps") {
		p.group(group)
	}
}

// group tells why a pair of changes matters, what each side did, and what both affect.
func (p mergePage) group(group phrase.Group) {
	names, first := p.res.Names, group[0]
	p.Prosef("\n%s %s", Warn("overlap:"), phrase.Why(names, first))
	for _, s := range overlap.Sides {
		if cause := first.Causes.Of(s); cause != nil {
			p.change(cause.Change)
		}
	}
	if first.Kind == overlap.Direct { // its place is in sight already, as a side's change
		p.paths(first, "  ")
	} else {
		p.item(first.At, "both affect "+first.ID)
		p.paths(first, "    ")
	}
	var lesser []merge.Overlap
	for _, o := range group[1:] {
		if p.All || o.Why != "" && len(group) <= maxLines {
			p.item(o.At, phrase.Why(names, o))
			p.paths(o, "    ")
		} else {
			lesser = append(lesser, o)
		}
	}
	if len(lesser) > 0 {
		p.Prosef("  both also affect %s %s", p.list(idsOf(lesser)), Faint("(--all shows how)"))
		toSplit := slices.DeleteFunc(lesser, func(o merge.Overlap) bool { return o.SplitAdvice == 0 })
		for o := range Cut(p.Printer, toSplit, maxNames, "  ", "worth splitting") {
			p.Prosef("  advice: %s", phrase.Split(o))
		}
	}
	if target := p.res.Merge.Target; first.Earlier {
		p.Prosef("  %s", phrase.Earlier(names.Of(target), names.Of(target.Other())))
	}
}

// paths prints how the changes lead to an overlap, and any advice about it.
func (p mergePage) paths(o merge.Overlap, margin string) {
	for _, s := range overlap.Sides {
		if path := phrase.Path(o, s); path != "" && o.Causes.Of(s).Action != merge.Cited {
			p.Prosef("%s%s", margin, path)
		}
	}
	if advice := phrase.Split(o); advice != "" {
		p.Prosef("%sadvice: %s", margin, advice)
	}
}

// change prints what a side did, with the line before and after.
func (p mergePage) change(c merge.Change) {
	what := phrase.Change(p.res.Names, c)
	if i := slices.IndexFunc(p.res.Renames, func(r merge.Rename) bool { return r.Side == c.Side && r.To == c.To }); i >= 0 {
		what += " (" + phrase.Evidence(p.res.Renames[i].Evidence) + ")"
	}
	if at := cmp.Or(c.After, c.Before); at != nil {
		p.Prosef("  %s: %s", p.place(*at), what)
	} else {
		p.Prosef("  %s", what)
	}
	if c.Before != nil {
		p.Source("    was  ", *c.Before)
	}
	if c.After != nil && c.Before != nil {
		p.Source("    now  ", *c.After)
	} else if c.After != nil {
		p.Source("    new  ", *c.After)
	}
}
