package report

import (
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/vendoring"
	"ah/internal/feature/vendoring/manifest"
	"ah/internal/infra/git"
	"ah/internal/report/phrase"
	"ah/merge"
)

// VendorAdded is the outcome of `ah vendor add`.
func VendorAdded(a *vendoring.Added) Outcome {
	o := Outcome{Data: a, Warnings: a.Warnings, Text: func(printer *Printer) {
		p := page{printer, a.FromHere}
		p.Prosef("%s %s at %s: %s in %s, committed as %s", Good("added:"), Strong(a.Name), git.Short(a.Commit),
			phrase.Count(a.Files, "file"), a.Destination, git.Short(a.Base))
		for f := range Cut(printer, a.Findings, maxLines, "\n", "errors") {
			p.Linef("")
			p.finding(f.Finding)
			p.hint(f.Finding)
		}
	}}
	if len(a.Findings) > 0 {
		o.Warnings = append(o.Warnings, "the copy brings "+phrase.Count(len(a.Findings), "error")+", which later merges will inherit")
		o.Hints = []aherr.Step{{Command: "ah lint", Description: "fix them in a commit of your own, and lint again"}}
	}
	return o
}

// VendorUpdated is the outcome of `ah vendor update`.
func VendorUpdated(u *vendoring.Updated) Outcome {
	var merged Outcome
	if !u.Current {
		merged = Applied(u.Landing)
		if u.Failure != nil {
			merged.Text = WithResolutions(Check(u.Result), u.Names, u.Summary).Text
		}
	}
	return Outcome{Data: u, Failure: merged.Failure, Warnings: append(u.Warnings, merged.Warnings...), Text: func(p *Printer) {
		if u.Recovered {
			p.Prosef("%s the commit with the unmodified copy of %s is restored", Good("recovered:"), u.Name)
		}
		if u.Current {
			p.Prosef("%s %s is at %s, the same as upstream", Good("up to date:"), Strong(u.Name), git.Short(u.To))
			return
		}
		p.Linef("%s: %s -> %s", Strong(u.Name), git.Short(u.From), git.Short(u.To))
		merged.Text(p)
		if merged.Failure != nil {
			p.Linef("\nThe update is left in progress; to cancel it, run git merge --abort.")
		}
	}}
}

// VendorStatus is the outcome of `ah vendor status`.
func VendorStatus(l *vendoring.Listing) Outcome {
	o := Outcome{Data: l, Failure: l.Failure, Text: func(p *Printer) {
		if len(l.Copies) == 0 {
			p.Linef("no vendored copies")
		}
		for i, s := range l.Copies {
			if i > 0 {
				p.Linef("")
			}
			p.vendorState(s)
		}
		if l.Failure != nil {
			p.Linef("\n%s %s", Bad("error:"), l.Failure.Message)
		}
	}}
	for _, s := range l.Copies {
		update := aherr.Command("ah", "vendor", "update", s.Name)
		if s.Base == "" {
			o.Hints = append(o.Hints, aherr.Step{Command: update + " --recover-base", Description: "restore the unmodified copy, and update"})
		} else if s.Upstream != nil && s.Upstream.Changed {
			o.Hints = append(o.Hints, aherr.Step{Command: update, Description: "merge what upstream has changed"})
		}
	}
	return o
}

func (p *Printer) vendorState(s vendoring.State) {
	from := s.URL
	if s.Ref != "" {
		from += "@" + s.Ref
	}
	if s.Subfolder != "" {
		from += "#" + s.Subfolder
	}
	p.Linef("%s in %s", Strong(s.Name), s.Destination)
	p.Linef("  pinned at %s of %s", git.Short(s.Commit), from)
	switch up := s.Upstream; {
	case up == nil:
	case up.Changed:
		p.Linef("  %s to %s", Warn("upstream has moved"), git.Short(up.Commit))
	case up.Moved:
		p.Linef("  upstream has moved to %s, but these files have not changed", git.Short(up.Commit))
	default:
		p.Linef("  upstream has not moved")
	}
	switch {
	case !s.Edited && len(s.Uncommitted) == 0:
		p.Linef("  no local edits")
	case s.Edited && s.Base == "":
		p.Linef("  edited locally; the edits cannot be listed, because the commit with the unmodified copy is gone")
	}
	for edit := range Cut(p, s.Edits, maxLines, "  ", "edits") {
		p.Linef("  %s %s", edit.Action, edit.Path)
	}
	for path := range Cut(p, s.Uncommitted, maxLines, "  ", "files") {
		p.Linef("  uncommitted %s", path)
	}
	p.noteList(s.Notes)
}

// VendorNoted is the outcome of `ah vendor note`.
func VendorNoted(c *manifest.Copy) Outcome {
	return Outcome{Data: c, Text: func(p *Printer) {
		p.Linef("%s %s has %s, committed in %s", Good("noted:"), Strong(c.Name), phrase.Count(len(c.Notes), "note"), manifest.Path)
	}}
}

// vendorNotes prints why an updated copy has local edits, if a person must act.
func (p mergePage) vendorNotes() {
	if len(p.res.Notes) > 0 && p.res.Verdict != merge.Merged && p.res.Verdict != merge.NeedsApply {
		p.Linef("\nWhy the copy has local edits:")
		p.noteList(p.res.Notes)
	}
}

func (p *Printer) noteList(notes []string) {
	for _, note := range notes {
		label := "note:"
		for line := range strings.SplitSeq(note, "\n") {
			p.Linef("  %s %s", label, line)
			label = "     "
		}
	}
}
