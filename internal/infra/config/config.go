// Package config reads a repository's settings.
package config

import (
	"io"
	"os"

	aherr "ah/errors"
	"ah/internal/format/registry"
	"ah/internal/infra/yamlfile"
	"ah/specgraph/layout"
)

const (
	// Path is where the tracked settings are, from the root of the repository.
	Path = ".ah/config.yaml"
	// ClonePath is where a clone's own settings are, from its git directory.
	// Only they may name commands.
	ClonePath = "ah/config.yaml"

	formatVersion = 1
)

// A Config is a valid set of settings, with the defaults filled in.
type Config struct {
	// Version is the file's format version.
	Version int `yaml:"version"`
	// Specs are the folders or globs that hold specs with frontmatter, as clean paths
	// from the root; "." is the root itself. With none, they are detected.
	Specs []string `yaml:"specs"`
	// Exclude are the paths or globs that are never read, in the same form.
	Exclude []string `yaml:"exclude"`
	// Dialects are the readers to use. With none, they are detected.
	Dialects []string `yaml:"dialects"`
	// Review says which overlaps need it: "any", "dependents" or "direct".
	Review string `yaml:"review"`
	// IdenticalIDs says what equal definitions of one new id do: "collide" or "allow".
	IdenticalIDs string `yaml:"identical_ids"`
	// InheritedErrors says what errors from before a merge do: "fail" or "warn".
	InheritedErrors string   `yaml:"inherited_errors"`
	Approval        Approval `yaml:"approval"`
	// Sequences are added to the built-in ones.
	Sequences []registry.Sequence `yaml:"sequences"`
	// Series replace whatever is detected in their files.
	Series []layout.Series `yaml:"series"`
	// SplitAdvice is how many unrelated dependents an overlap must have for a
	// report to advise splitting it. 0 turns the advice off.
	SplitAdvice int `yaml:"split_advice"`
}

// Approval says whose approval counts.
type Approval struct {
	// Approvers lists who may approve. With none, anyone may.
	Approvers []string `yaml:"approvers"`
	// AllowSelf lets the authors of the incoming changes approve them.
	AllowSelf bool `yaml:"allow_self"`
	// RequireSignature demands that the approver signed the record's commit.
	RequireSignature bool `yaml:"require_signature"`
}

// Default returns the settings of a repository that has no file.
func Default() Config {
	return Config{
		Version: formatVersion, Review: "any", IdenticalIDs: "collide", InheritedErrors: "fail",
		Approval: Approval{AllowSelf: true}, SplitAdvice: 3,
	}
}

// Layout returns the settings that say where the specs are.
func (c Config) Layout() layout.Options {
	return layout.Options{Specs: c.Specs, Exclude: c.Exclude, Dialects: c.Dialects, Sequences: c.Sequences, Series: c.Series}
}

// Parse reads settings from data. Errors are labelled [aherr.BadConfig], and
// begin with name, line and column.
func Parse(name string, data []byte) (Config, error) {
	c := Default()
	file, err := yamlfile.Decode(name, data, &c, yamlfile.Options{
		Version: formatVersion,
		Misplaced: map[string]string{
			"resolvers": "it names commands to run, so it goes in the clone's own .git/" + ClonePath,
		},
	})
	if err == nil {
		err = c.settle(file)
	}
	if err != nil {
		return Config{}, err
	}
	return c, nil
}

// Load reads settings from a file. The error for a missing one wraps
// [os.ErrNotExist].
func Load(file string) (Config, error) {
	data, err := readBounded(file)
	if err != nil {
		return Config{}, aherr.New(aherr.BadConfig, "cannot read the config: %w", err).
			Hint(aherr.Command("ls", "-l", "--", file), "name a file that exists and can be read")
	}
	return Parse(file, data)
}

// readBounded reads just enough of an oversized file for Parse to refuse it.
func readBounded(file string) ([]byte, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(io.LimitReader(f, yamlfile.DefaultMaxBytes+1))
}
