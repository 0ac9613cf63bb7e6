package trace

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ah/internal/similar"
	"ah/specgraph"
)

// numbered splits the name of a file or folder at its first number.
var numbered = regexp.MustCompile(`^(\D*)0*(\d+)(.*)$`)

func numberIn(name string) string {
	if parts := numbered.FindStringSubmatch(name); parts != nil {
		return parts[2]
	}
	return ""
}

// A lookalike is a file whose path differs from a link's only in the name of an entry.
type lookalike struct {
	file                 *specgraph.File
	entry                specgraph.Ref
	sameNumber, sameSlug bool
	slug                 string // as the link has it
}

// lookalikes returns the files that a link to a missing file has the number or the slug of.
func lookalikes(g *specgraph.Graph, l specgraph.LinkRef) (found []lookalike) {
	wanted := strings.Split(keysOf(l)[0], "/")
	at := slices.IndexFunc(wanted, numbered.MatchString)
	for ; at >= 0 && at < len(wanted); at++ {
		want := numbered.FindStringSubmatch(wanted[at])
		if want == nil {
			continue
		}
		dir, rest := path.Join(wanted[:at]...), path.Join(wanted[at+1:]...)
		for _, f := range g.Files() {
			below, inDir := strings.CutPrefix(f.Path, dir+"/")
			name, tail, _ := strings.Cut(below, "/")
			if !inDir && dir != "" || tail != rest {
				continue
			}
			has, entry := numbered.FindStringSubmatch(name), entryAt(g, path.Join(dir, name))
			if has == nil || !entry.Valid() || !strings.EqualFold(has[1], want[1]) {
				continue
			}
			alike := lookalike{file: f, entry: entry, sameNumber: has[2] == want[2], slug: strings.TrimSuffix(want[3], path.Ext(want[3]))}
			if alike.sameSlug = has[3] == want[3] && len(similar.Words(alike.slug)) > 0; alike.sameNumber || alike.sameSlug {
				found = append(found, alike)
			}
		}
	}
	return found
}

// entryAt returns the entry that a file or folder is, or the zero Ref.
func entryAt(g *specgraph.Graph, name string) specgraph.Ref {
	files := g.Providers(name)
	if f := g.File(name); f != nil {
		files = []*specgraph.File{f}
	}
	if len(files) == 0 || files[0].Guest || files[0].Root().Entry() == nil {
		return specgraph.Ref{}
	}
	return files[0].Root()
}

// misspelt returns the file that a link which never worked was meant for, as the
// commit that wrote it has it, or nil if that is not certain. The slug counts for more
// than the number, but only that of an entry which came along with the link: it was
// then renumbered on its way in.
func (t *tracer) misspelt(p place) *specgraph.File {
	g := t.graphOf(p.step)
	if resolve(g, p.link).Valid() {
		return nil
	}
	all := lookalikes(g, p.link)
	if named := keep(all, func(a lookalike) bool { return a.sameSlug }); len(named) > 0 {
		if len(named) == 1 && (named[0].sameNumber || t.addedByCommit(p.step, named[0].entry) || t.addedByBranch(p.step, named[0].entry)) {
			return named[0].file
		}
		return nil
	}
	if alike := keep(all, lookalike.sharesWord); len(alike) == 1 {
		return alike[0].file
	}
	return nil
}

// sharesWord reports whether the link's slug is about the entry at all. If it is not,
// it may be that of another, which was to have had the number. No slug will do.
func (a lookalike) sharesWord() bool {
	const stem = 4 // letters, so that "ticket" is "tickets"
	own, wanted := similar.Words(a.entry.Entry().Title+" "+a.entry.Location().Source), similar.Words(a.slug)
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(w string) bool {
		return !slices.Contains(fillers, w) && slices.ContainsFunc(own, func(o string) bool {
			return o == w || min(len(o), len(w)) >= stem && (strings.HasPrefix(o, w) || strings.HasPrefix(w, o))
		})
	})
}

var fillers = strings.Fields("a an and adr as at by for from in is no not of on or over the to use using via with")

// Likely returns the file that a link to a missing one is probably meant for, or nil:
// the only one with its slug, else with its number, else with its name.
func Likely(g *specgraph.Graph, l specgraph.LinkRef) *specgraph.File {
	if !isPath(l) || g.Target(l).Valid() {
		return nil
	}
	all := lookalikes(g, l)
	if named := keep(all, func(a lookalike) bool { return a.sameSlug }); len(named) > 0 {
		all = named
	}
	if len(all) == 1 {
		return all[0].file
	}
	name := path.Base(keysOf(l)[0])
	if namesakes := keep(g.Files(), func(f *specgraph.File) bool { return path.Base(f.Path) == name }); len(namesakes) == 1 {
		return namesakes[0]
	}
	return nil
}

func keep[T any](all []T, wanted func(T) bool) (kept []T) {
	for _, one := range all {
		if wanted(one) {
			kept = append(kept, one)
		}
	}
	return kept
}
