package trace

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"ah/internal/infra/git"
	"ah/rename"
	"ah/specgraph"
	"ah/specgraph/page"
)

// Citations returns what the writer of each link meant, where the contested entries
// share numbers.
func (l *Line) Citations(links []specgraph.LinkRef, contested []specgraph.Ref) map[specgraph.LinkRef]rename.Citation {
	l.t.Contested = contested
	l.t.trace(links)
	return l.t.found
}

// Broken returns what history shows of some links that lead nowhere. Each means what
// it did in the commit that wrote it. One that was broken from the start, as after a
// squash, means what it last led to, or else the entry that its writer misspelt.
func (l *Line) Broken(links []specgraph.LinkRef) map[specgraph.LinkRef]rename.Citation {
	links = l.withoutMereNames(links)
	t, found := l.t, l.Citations(links, nil)
	var neverWorked []specgraph.LinkRef
	for _, link := range links {
		p, traced := t.written[link]
		if !traced {
			continue
		}
		switch then := resolve(t.graphOf(p.step), p.link); {
		case then.Status == specgraph.Dangling:
			neverWorked = append(neverWorked, link)
		case found[link].Removed != "":
			found[link] = t.followLink(p.step, link, then)
		}
	}
	last := l.lastTargets(neverWorked)
	for _, link := range neverWorked {
		if c, ok := last[link]; ok {
			found[link] = c
		} else if p := t.written[link]; isPath(link) {
			if f := t.misspelt(p); f != nil {
				found[link] = t.followLink(p.step, link, withinFile(f, link))
			}
		}
	}
	return found
}

// withSlug matches a number and a slug, as a record's file is named.
var withSlug = regexp.MustCompile(`^\d+[-_]\w`)

// withoutMereNames leaves out the text that only looks like the name of a record, as a
// branch's or a constant's does, if no file ever had it. It is far more common than a
// stale citation, and would be traced through every version of its file.
func (l *Line) withoutMereNames(links []specgraph.LinkRef) []specgraph.LinkRef {
	removed := sync.OnceValue(func() string {
		paths, err := l.t.repo.RemovedPaths(l.t.ctx, l.steps[0].ID)
		l.t.fail(err)
		return strings.Join(append(paths, l.t.Parents[0].Changed...), "\n")
	})
	return slices.DeleteFunc(slices.Clone(links), func(link specgraph.LinkRef) bool {
		isName := l.t.Graph.Target(link).Status == specgraph.Placeholder && withSlug.MatchString(link.Text())
		return isName && !strings.Contains(removed(), link.Text())
	})
}

func resolve(g *specgraph.Graph, l specgraph.LinkRef) specgraph.Target {
	return l.Link().Type.Syntax.Resolve(g, l.File, l.Link())
}

// isPath reports whether a link names a file by its path, as Markdown's do.
func isPath(l specgraph.LinkRef) bool { return l.Link().Type.Syntax == page.Syntax{} }

// followLink returns what a link must mean today, given its target in s. If only the
// heading is gone, the link still follows its file.
func (t *tracer) followLink(s *step, l specgraph.LinkRef, then specgraph.Target) rename.Citation {
	if now := t.followAll(s, []specgraph.Target{then}); len(now) > 0 {
		return rename.Citation{Targets: now}
	}
	if root := t.follow(s, then.File.Root()); root.Valid() && isPath(l) && root.File != t.Graph.Target(l).File {
		return rename.Citation{Targets: []specgraph.Target{withinFile(root.File, l)}}
	}
	return rename.Citation{Removed: then.ID()}
}

// withinFile returns what a link would mean if its path were that of f.
func withinFile(f *specgraph.File, l specgraph.LinkRef) specgraph.Target {
	_, anchor, _ := strings.Cut(l.Wants(), "#")
	if n := page.Anchor(f, anchor); anchor != "" && n.Valid() {
		return specgraph.Target{Ref: n, Status: specgraph.Resolved}
	}
	target := specgraph.Target{Ref: f.Root(), Status: specgraph.Dangling}
	if i := strings.IndexAny(l.Text(), "?#"); i >= 0 {
		target.Rest = int32(len(l.Text()) - i)
	}
	return target
}

// maxBranchAge is how long before a link landed it may have been written.
const maxBranchAge = 365 * 24 * time.Hour

// lastTargets finds the newest commit of the line in which each link would have
// worked, or else in which its file was there, and follows its target from that.
func (l *Line) lastTargets(links []specgraph.LinkRef) map[specgraph.LinkRef]rename.Citation {
	t, found, open := l.t, map[specgraph.LinkRef]rename.Citation{}, map[specgraph.LinkRef]time.Time{}
	waiting := map[string][]specgraph.LinkRef{} // by the path or key of a file that may hold the target
	for _, link := range links {
		written := t.written[link].step
		if written.isStart() {
			written = l.steps[0]
		}
		open[link] = written.Author.When.Add(-maxBranchAge)
		for _, key := range keysOf(link) {
			waiting[key] = append(waiting[key], link)
		}
	}
	hasIDs := slices.ContainsFunc(links, func(link specgraph.LinkRef) bool { return !isPath(link) })
	for s := range l.all() {
		if !s.child.isStart() {
			maps.DeleteFunc(open, func(_ specgraph.LinkRef, since time.Time) bool { return s.child.Committer.When.Before(since) })
		}
		if len(open) == 0 {
			break
		}
		for _, key := range t.keysChangedAfter(s, hasIDs) {
			for _, link := range waiting[key] {
				if _, isOpen := open[link]; !isOpen || t.mentionsOldID(link, s.child) {
					continue
				}
				_, hasFile := found[link]
				switch then := t.targetIn(s, link, key); {
				case then.Status == specgraph.Resolved:
					found[link] = t.followLink(s, link, then)
					delete(open, link)
				case then.Valid() && isPath(link) && !hasFile && !t.Graph.Target(link).Valid():
					found[link] = t.followLink(s, link, then)
				}
			}
		}
	}
	return found
}

// mentionsOldID reports whether a link is prose that the very commit that renamed its
// target wrote, as in "formerly [[loan.term]]".
func (t *tracer) mentionsOldID(l specgraph.LinkRef, renaming *step) bool {
	return !isPath(l) && l.Link().Type.Missing != specgraph.Error && t.written[l].step.ID == renaming.ID
}

// keysOf returns the path that a link names, or else the starts of the id.
func keysOf(l specgraph.LinkRef) (keys []string) {
	wants := l.Wants()
	if isPath(l) {
		file, _, _ := strings.Cut(wants, "#")
		return []string{file}
	}
	for cut := range specgraph.Cuts(wants) {
		keys = append(keys, wants[:cut])
	}
	return keys
}

// keysChangedAfter returns the paths of the files of s that its child changes or
// removes and, with ids, the keys under which they are found.
func (t *tracer) keysChangedAfter(s *step, ids bool) (keys []string) {
	e := &edge{step: s}
	if s.child.isStart() {
		e = t.edgeOf(s, t.Parents[0].Changed)
	}
	for path, d := range t.changesOf(e) {
		if !d.Old.Mode.IsRegular() {
			continue
		}
		if keys = append(keys, path); ids {
			if f, err := t.set.File(git.File{Path: path, Entry: d.Old}); err == nil {
				keys = append(keys, f.Keys().Provides...)
			} else {
				t.fail(err)
			}
		}
	}
	return keys
}

// targetIn returns what a link of the request's tree would mean in s, where it is
// found under key.
func (t *tracer) targetIn(s *step, l specgraph.LinkRef, key string) specgraph.Target {
	if isPath(l) && key == l.File.Path { // resolving would look in the file as it is today
		return withinFile(t.file(key, t.entry(s, key)), l)
	}
	return resolve(t.graphOf(s), l)
}
