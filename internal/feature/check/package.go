package check

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	aherr "ah/errors"
)

// A Package is a folder of answers to the conflicts of a merge. The commands
// that a result suggests must name it, or they would judge another merge.
type Package struct {
	Dir string
	// Results maps a conflict's path to the package's file that settles it.
	Results map[string]string
	// Proposed says that an answer is a model's, and lands only with --verify.
	Proposed bool
}

// InPackage returns a file of the package in dir as a word for a command.
func InPackage(dir, name string) string {
	file := filepath.ToSlash(filepath.Join(dir, name))
	if strings.HasPrefix(file, "-") || strings.HasPrefix(file, "+") {
		return "./" + file
	}
	return file
}

// Command returns an ah merge command for this merge.
func (r *Result) Command(verb string, more ...string) string {
	return aherr.Command(r.newGuide().call(verb, more...)...)
}

// VerifySteps returns what leads on from a verification that failed, or that a
// model's answer still lacks.
func (r *Result) VerifySteps() []aherr.Step {
	g := r.newGuide()
	if r.Request.Verify == "" {
		call := g.call("apply")
		if !slices.Contains(call, "--verify") {
			call = append(call, "--verify", "YOUR TEST COMMAND")
		}
		g.add("name a command that tests the merged tree", call...)
		g.publish()
		return g.steps
	}
	g.editInPackage(slices.Collect(maps.Keys(r.Request.Package.Results)), "mend the resolution")
	g.apply("once what the command found is mended, verify again")
	return g.steps
}

// outsideFlags returns the flags that carry a package and a verification on.
func (g *guide) outsideFlags(verb string) (flags []string) {
	p, verify := g.Request.Package, g.Request.Verify
	// Curing a collision moves a tip, which voids the package.
	if p.Dir != "" && !g.leftPackage && g.Code != aherr.Collision {
		if flags = []string{"--resolution", p.Dir}; p.Proposed {
			verify = cmp.Or(verify, "YOUR TEST COMMAND")
		}
	}
	if verb == "apply" && verify != "" {
		flags = append(flags, "--verify", verify)
	}
	return flags
}

// editInPackage edits some files in the package, if it has them all. Otherwise
// the work goes on without it.
func (g *guide) editInPackage(paths []string, description string) bool {
	p := g.Request.Package
	var files []string
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		g.leftPackage = g.leftPackage || p.Results[path] == ""
		files = append(files, InPackage(p.Dir, p.Results[path]))
	}
	if g.leftPackage = g.leftPackage || p.Dir == "" || len(files) == 0; g.leftPackage {
		return false
	}
	g.step(aherr.Step{Command: editor + aherr.Command(files[:min(len(files), maxPaths)]...), Description: description, Human: true})
	return true
}
