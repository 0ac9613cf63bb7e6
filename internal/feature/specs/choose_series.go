package specs

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/series"
)

// maxOffered is how many series an error offers a command for.
const maxOffered = 10

// SeriesNames returns each name and place by which a series can be asked for.
func (t *Tree) SeriesNames() (names []string) {
	for _, s := range t.Layout.Sequences(t.Graph) {
		names = append(names, s.Series.Name, t.FromHere(s.Where))
	}
	return names
}

// chooseSequence returns the one sequence that a name, folder or file stands for.
// The current folder decides among several.
func (t *Tree) chooseSequence(all []series.Sequence, name string) (series.Sequence, error) {
	if len(all) == 0 {
		return series.Sequence{}, aherr.New(aherr.Usage, "found no numbered series").
			Hint("${EDITOR:-vi} .ah/config.yaml", "if there is a series, declare it")
	}
	var fitting []series.Sequence
	if name == "" {
		fitting = t.likelySequences(all)
	} else if fitting = t.sequencesNamed(all, name); len(fitting) == 0 {
		return series.Sequence{}, t.offer(all, all, "unknown series %q; choose from %s", name)
	}
	if near := around(fitting, t.here()); len(near) > 0 {
		fitting = near
	}
	if len(fitting) > 1 {
		return series.Sequence{}, t.offer(all, fitting, "name the series, since there are several: %s")
	}
	return fitting[0], nil
}

// unusedSeries returns the declared series that is meant, if it has no entry yet.
func (t *Tree) unusedSeries(all []series.Sequence, name string) (string, bool) {
	if name == "" && len(all) == 0 && len(t.declared) == 1 {
		return t.declared[0].Name, true
	}
	for _, s := range t.declared {
		isItsFolder := slices.ContainsFunc(s.Path, func(pattern string) bool { return path.Dir(path.Clean(pattern)) == path.Join(t.here(), name) })
		if name != "" && (strings.EqualFold(s.Name, name) || isItsFolder) {
			return s.Name, len(t.sequencesNamed(all, s.Name)) == 0
		}
	}
	return "", false
}

// likelySequences returns the sequences that a call without a name may mean.
func (t *Tree) likelySequences(all []series.Sequence) []series.Sequence {
	paths := where(all, isPaths)
	return firstNonEmpty(around(paths, t.here()), where(paths, renumbers), all)
}

func renumbers(s series.Sequence) bool {
	return cmp.Or(s.Series.OnClash, series.Renumber) == series.Renumber
}

func (t *Tree) sequencesNamed(all []series.Sequence, name string) []series.Sequence {
	inFolder := path.Join(t.here(), filepath.ToSlash(name))
	if rel, err := filepath.Rel(resolved(t.root), resolved(name)); err == nil && filepath.IsAbs(name) {
		inFolder = filepath.ToSlash(rel)
	}
	at := func(place string) []series.Sequence {
		exact := where(all, func(s series.Sequence) bool { return s.Where == place })
		below := where(all, func(s series.Sequence) bool { return contains(place, s.Where) })
		// A topic folder holds some of a series' entries.
		above := where(all, func(s series.Sequence) bool { return isPaths(s) && hasEntryIn(s, place) })
		return firstNonEmpty(where(exact, isPaths), exact, where(below, isPaths), above, below)
	}
	byName := where(all, func(s series.Sequence) bool { return strings.EqualFold(s.Series.Name, strings.TrimSuffix(name, "-")) })
	exact := where(all, func(s series.Sequence) bool { return s.Name == name && s.Name != s.Where })
	// Which of several folders with one prefix has the plain name is an accident.
	namesakes := where(all, func(s series.Sequence) bool {
		prefix, _, _ := strings.Cut(s.Series.Name, " (")
		return isPaths(s) && s.Series.Origin == series.Detected && strings.EqualFold(prefix, strings.TrimSuffix(name, "-"))
	})
	if len(namesakes) > 1 {
		return firstNonEmpty(around(namesakes, t.here()), where(namesakes, renumbers), namesakes)
	}
	return firstNonEmpty(exact, at(inFolder), byName, at(path.Clean(filepath.ToSlash(name))))
}

// around returns the sequences of the innermost folder that holds dir. The root holds
// every folder, so it does not count.
func around(all []series.Sequence, dir string) []series.Sequence {
	for ; dir != "." && dir != "/"; dir = path.Dir(dir) {
		if here := where(all, func(s series.Sequence) bool { return folderOf(s) == dir }); len(here) > 0 {
			return here
		}
	}
	return nil
}

// offer returns an error that lists some sequences in place of the format's last verb.
func (t *Tree) offer(all, offered []series.Sequence, format string, args ...any) error {
	names := make([]string, len(offered))
	for i, s := range offered {
		if names[i] = s.Name; isPaths(s) && len(t.sequencesNamed(all, t.FromHere(s.Where))) == 1 {
			names[i] = t.FromHere(s.Where)
		}
	}
	failure := aherr.New(aherr.Usage, format, append(args, strings.Join(names, ", "))...)
	for i, s := range offered[:min(len(offered), maxOffered)] {
		words := []string{"ah", "next", names[i]}
		if t.req.ConfigFile != "" {
			words = append(words, "--config="+t.req.ConfigFile)
		}
		failure = failure.Hint(aherr.Command(words...), "the next number after "+s.Entries[len(s.Entries)-1].ID())
	}
	return failure
}

// isPaths reports whether the entries are files or folders, and not lines.
func isPaths(s series.Sequence) bool { return s.Entries[0].Index == 0 }

func folderOf(s series.Sequence) string {
	if s.Where == s.Entries[0].File.Path {
		return path.Dir(s.Where)
	}
	return s.Where
}

func hasEntryIn(s series.Sequence, dir string) bool {
	for _, entry := range s.Entries {
		if contains(dir, entry.File.Path) {
			return true
		}
	}
	return false
}

func contains(dir, file string) bool { return dir == "." || strings.HasPrefix(file+"/", dir+"/") }

func where(all []series.Sequence, keep func(series.Sequence) bool) []series.Sequence {
	return slices.DeleteFunc(slices.Clone(all), func(s series.Sequence) bool { return !keep(s) })
}

func firstNonEmpty(lists ...[]series.Sequence) []series.Sequence {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}
