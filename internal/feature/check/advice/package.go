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

// InPackage returns the path of a file in a conflict package, safe to use as an argument.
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

// VerifySteps returns what to run when --verify failed, or is required but missing.
func VerifySteps(r *check.Result) []aherr.Step {
	s := newScript(r)
	if r.Request.Verify == "" {
		s.verify = verifyPlaceholder
		s.apply("name a command that tests the merged tree")
		return s.commands()
	}
	s.editInPackage(slices.Collect(maps.Keys(r.Request.Package.Results)), "fix the resolution")
	s.apply("once you have fixed what the command reported, verify again")
	return s.commands()
}

// packageFlags returns the --resolution and --verify flags that a command must repeat.
func (s *script) packageFlags(verb string) (flags []string) {
	p, verify := s.Request.Package, s.verify
	// Fixing a collision moves a tip, which makes the package out of date.
	if p.Dir != "" && !s.leftPackage && s.Code != aherr.Collision {
		if flags = []string{"--resolution", p.Dir}; p.Proposed {
			verify = cmp.Or(verify, verifyPlaceholder)
		}
	}
	if verb == "apply" && verify != "" {
		flags = append(flags, "--verify", verify)
		if timeout := s.Request.VerifyTimeout; timeout != 0 {
			flags = append(flags, "--verify-timeout", timeout.String())
		}
	}
	return flags
}

// editInPackage adds a step to edit files in the conflict package, if it has them
// all. Otherwise the remaining steps do without the package.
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
