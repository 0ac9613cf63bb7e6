package conflicts

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	aherr "ah/errors"
	"ah/internal/feature/check/advice"
	"ah/internal/feature/check/selection"
	"ah/internal/feature/resolver"
	"ah/internal/infra/disk"
)

// editor is the resolver name recorded for a result that was edited in the package.
const editor = "conflict package"

// readPackage reads each conflict's answer from the package in dir. If any part of
// the package is invalid, it rejects the whole package.
func (s *Settlement) readPackage(dir string) error {
	m, err := readManifest(dir)
	if err == nil {
		err = s.sameTips(m)
	}
	if err != nil {
		return s.unusable(dir, err)
	}
	if s.unresolved.Merge.Stage == selection.Committed {
		s.unresolved.Warnings = append(s.unresolved.Warnings, fmt.Sprintf("the merge is already committed, so the package in %s is not used", dir))
		return nil
	}
	var asked []resolver.File
	var answers []resolver.Resolution
	for _, it := range m.Files {
		if it.Result == nil {
			continue
		}
		i := slices.IndexFunc(s.files, func(f *file) bool { return f.Path == it.Path && f.resolvable() && it.sameSides(f.File) })
		if i < 0 {
			return s.unusable(dir, fmt.Errorf("this merge has no such conflict in %q", it.Path))
		}
		f := s.files[i]
		if err := s.readAnswer(dir, it, f); errors.Is(err, fs.ErrNotExist) {
			return stillConflicted(dir, it.Result.File, fmt.Errorf(`%s: write %s, or set its action to "delete" in %s`, it.Path, it.Result.File, manifestName))
		} else if err != nil {
			return s.unusable(dir, err)
		}
		if f.Answer.Hold != "" {
			return stillConflicted(dir, it.Result.File, fmt.Errorf("%s: it is the proposal that its resolver put on hold: %s", it.Path, f.Answer.Hold))
		}
		if err := resolver.Validate([]resolver.File{f.File}, []resolver.Resolution{f.Answer.Resolution}, maxFileBytes); err != nil {
			return stillConflicted(dir, it.Result.File, err)
		}
		asked, answers = append(asked, f.File), append(answers, f.Answer.Resolution)
	}
	if err := resolver.Validate(asked, answers, maxFileBytes); err != nil {
		return s.unusable(dir, err)
	}
	return nil
}

// readAnswer reads an item's result and determines who wrote it.
func (s *Settlement) readAnswer(dir string, it item, f *file) (err error) {
	a := &resolver.Answer{Resolution: resolver.Resolution{Path: it.Path, Action: it.Result.Action, Origin: resolver.ByModel}, Resolver: editor}
	if a.Action == resolver.Write {
		a.Mode = it.Result.Mode
		if a.Content, err = readPart(dir, it.Result.File); err != nil {
			return err
		}
	}
	now := s.identify(a)
	is := func(was *Answer) bool { return was != nil && was.Action == now.Action && was.OID == now.OID }
	// Choosing one side unchanged does not count as a model's work, even if a model chose it.
	chosen := it.Result.EditedBy == resolver.ByPerson && (a.Action == resolver.Delete ||
		slices.ContainsFunc(f.Sides(), func(side *resolver.Side) bool { return side.OID == now.OID }))
	switch p := it.Proposal; {
	case p != nil && is(&p.Answer) && !chosen:
		a.Resolver, a.Hold, a.Explanation = cmp.Or(p.Resolver, editor), resolver.Hold(p.Hold), p.Explanation
	case is(it.Answer) && (it.Answer.Origin == resolver.ByRule || it.Answer.Origin == resolver.ByPerson):
		a.Resolver, a.Origin = cmp.Or(it.Answer.Resolver, editor), it.Answer.Origin
	case it.Result.EditedBy == resolver.ByPerson:
		a.Origin = resolver.ByPerson
	}
	if f.Answer = a; a.Origin == resolver.ByModel {
		f.Proposal = a
	}
	return nil
}

func readManifest(dir string) (*manifest, error) {
	data, err := readPart(dir, manifestName)
	if err != nil {
		return nil, err
	}
	m := &manifest{}
	err = json.Unmarshal(data, m)
	if versionKnown := err == nil || m.Version != 0; versionKnown && m.Version != manifestVersion {
		return nil, fmt.Errorf("%s has version %d, and this ah reads version %d", manifestName, m.Version, manifestVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", manifestName, err)
	}
	for _, it := range m.Files {
		for _, name := range it.names() {
			if !fs.ValidPath(name) {
				return nil, fmt.Errorf("the path %q leaves its folder", name)
			}
			if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
				return nil, fmt.Errorf("%s is a symbolic link", name)
			}
		}
	}
	return m, nil
}

// names returns every path that an item holds.
func (it item) names() []string {
	names := []string{it.Path}
	for _, s := range []*side{it.Base, it.Ours, it.Theirs} {
		names = append(names, cmp.Or(s, &side{}).File)
	}
	names = append(names, cmp.Or(it.Result, &result{}).File, cmp.Or(it.Proposal, &Proposal{}).File)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// readPart reads a regular file of a package, and follows no link.
func readPart(dir, name string) ([]byte, error) {
	if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s has %d bytes, over the limit of %d", name, info.Size(), maxFileBytes)
	}
	return disk.ReadFile(dir, name)
}

// samePair accepts swapped sides, because a package written by the check of a pull
// request is later used to merge the target into the branch.
func samePair(a, b, c, d string) bool { return a == c && b == d || a == d && b == c }

func (s *Settlement) sameTips(m *manifest) error {
	if samePair(m.Ours, m.Theirs, s.unresolved.Ours, s.unresolved.Theirs) {
		return nil
	}
	return fmt.Errorf("the tips have moved: it was made for the merge of %.7s and %.7s, but this merge is of %.7s and %.7s", m.Ours, m.Theirs, s.unresolved.Ours, s.unresolved.Theirs)
}

func (it item) sameSides(f resolver.File) bool {
	was := func(s *side) string { return cmp.Or(s, &side{}).OID }
	is := func(s *resolver.Side) string { return cmp.Or(s, &resolver.Side{}).OID }
	return was(it.Base) == is(f.Base) && samePair(was(it.Ours), was(it.Theirs), is(f.Ours), is(f.Theirs))
}

// unusable returns the error for a package that editing a result cannot fix.
func (s *Settlement) unusable(dir string, cause error) error {
	s.unresolved.InspectClone()
	return aherr.New(aherr.BadPackage, "the package in %s is refused: %s", dir, cause.Error()).
		Hint(advice.Command(s.unresolved, "check", "--conflicts-dir", filepath.Clean(dir)+"-new"), "write a new package, and carry your work over to it")
}

func stillConflicted(dir, name string, cause error) error {
	refusal := aherr.New(aherr.TextualConflict, "the package in %s is refused: %w", dir, cause)
	refusal.Remediation = []aherr.Step{{
		Command:     "${EDITOR:-vi} " + aherr.Command(advice.InPackage(dir, cmp.Or(name, manifestName))),
		Description: "resolve the conflict, and run the command again", Human: true,
	}}
	return refusal
}
