//nolint:revive // Reader documents these methods
package format

import (
	"io/fs"

	"ah/internal/series"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// Base is the part of a [Reader] that finds and adds nothing.
type Base struct{}

func (Base) Probe(Layout, fs.FS, string, []fs.DirEntry) error        { return nil }
func (Base) ProbeFile(Layout, fs.FS, string) error                   { return nil }
func (Base) Finish([]fs.FS) error                                    { return nil }
func (Base) Guess(Layout, string)                                    {}
func (Base) Series() []series.Series                                 { return nil }
func (Base) Folders() []Pattern                                      { return nil }
func (Base) Enter(string) bool                                       { return false }
func (Base) Loads(_, _ string) bool                                  { return false }
func (Base) Is(Trait, string) bool                                   { return false }
func (Base) Declares(_, _ string) bool                               { return false }
func (Base) LinkTo(Layout, string, bool) (*specgraph.LinkType, bool) { return nil, false }
func (Base) Cite(*specgraph.Document, *markdown.Doc) func()          { return nil }
func (Base) Overlay(*specgraph.Document, *markdown.Doc)              {}
