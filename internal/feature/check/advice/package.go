package advice

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/check"
)

const verifyPlaceholder = "YOUR TEST COMMAND"

// InPackage returns a file of the package in dir as a word for a command.
func InPackage(dir, name string) string {
	file := filepath.ToSlash(filepath.Join(dir, name))
	if strings.HasPrefix(file, "-") || strings.HasPrefix(file, "+") {
		return "./" + file
	}
	return file
}

// Command returns an ah merge command for this merge.
func Command(r *check.Result, verb string, more ...string) string {
	return aherr.Command(newScript(r).call(verb, more...)...)
}

// VerifySteps returns what leads on from a verification that failed, or that a
// model's answer still lacks.
func VerifySteps(r *check.Result) []aherr.Step {
	s := newScript(r)
	if r.Request.Verify == "" {
		s.verify = verifyPlaceholder
		s.apply("name a command that tests the merged tree")
		return s.steps
	}
	s.editInPackage(slices.Collect(maps.Keys(r.Request.Package.Results)), "mend the resolution")
	s.apply("once what the command found is mended, verify again")
	return s.steps
}

// outsideFlags returns the flags that carry a package and a verification on.
func (s *script) outsideFlags(verb string) (flags []string) {
	p, verify := s.Request.Package, s.verify
	// Curing a collision moves a tip, which voids the package.
	if p.Dir != "" && !s.leftPackage && s.Code != aherr.Collision {
		if flags = []string{"--resolution", p.Dir}; p.Proposed {
			verify = cmp.Or(verify, verifyPlaceholder)
		}
	}
	if verb == "apply" && verify != "" {
		flags = append(flags, "--verify", verify)
	}
	return flags
}

// editInPackage edits some files in the package, if it has them all. Otherwise
// the work goes on without it.
func (s *script) editInPackage(paths []string, description string) bool {
	p := s.Request.Package
	var files []string
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		s.leftPackage = s.leftPackage || p.Results[path] == ""
		files = append(files, InPackage(p.Dir, p.Results[path]))
	}
	if s.leftPackage = s.leftPackage || p.Dir == "" || len(files) == 0; s.leftPackage {
		return false
	}
	s.step(aherr.Step{Command: editor + aherr.Command(files[:min(len(files), maxPaths)]...), Description: description, Human: true})
	return true
}
