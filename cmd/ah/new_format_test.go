package main

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"ah/internal/format"
	"ah/internal/format/registry"
	"ah/internal/series"
	"ah/internal/testutil/gittest"
	"ah/specgraph"
	"ah/specgraph/markdown"
)

// risks is a whole format: each file N-title.txt in a folder named risks is a
// numbered entry, which any file cites as RISK-N. It is its own syntax.
type risks struct {
	format.Base
	dirs map[string]bool
}

var (
	riskPolicy   = specgraph.ProsePolicy()
	riskNode     = riskPolicy.NodeType(specgraph.NodeType{Kind: "risk", Namer: riskNamer{}})
	riskLink     = riskPolicy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Cites, Syntax: risks{}, Missing: specgraph.Error})
	riskName     = regexp.MustCompile(`^(\d+)-(.+)\.txt$`)
	riskCitation = regexp.MustCompile(`\bRISK-\d+\b`)
)

func (r risks) State() any                { return r.dirs }
func (r risks) Folders() []format.Pattern { return format.Dirs(r.dirs) }

func (r risks) Probe(_ format.Layout, _ fs.FS, dir string, _ []fs.DirEntry) error {
	if path.Base(dir) == "risks" {
		r.dirs[dir] = true
	}
	return nil
}

func (r risks) Claim(_ format.Layout, file string) format.Claim {
	return format.ByName.If(r.dirs[path.Dir(file)] && riskName.MatchString(path.Base(file)))
}

func (risks) Define(doc *specgraph.Document, _ *markdown.Doc) {
	name := riskName.FindStringSubmatch(path.Base(doc.Path))
	number, _ := strconv.Atoi(name[1])
	node := specgraph.FileNode(strings.TrimSuffix(doc.Path, ".txt"), doc.Text)
	node.Type = riskNode
	doc.Dialect, doc.Nodes, doc.Provides = "risks", []specgraph.Node{node}, []string{"RISK-" + name[1]}
	doc.Entries = []specgraph.Entry{{Sequence: "risks", Number: number, Title: name[2]}}
}

func (risks) Cite(doc *specgraph.Document, _ *markdown.Doc) func() {
	for _, at := range riskCitation.FindAllStringIndex(doc.Text, -1) {
		doc.Links = append(doc.Links, specgraph.Link{Type: riskLink, Span: specgraph.At(at[0], at[1])})
		doc.Cites = append(doc.Cites, doc.Text[at[0]:at[1]])
	}
	return nil
}

func (risks) Wants(from *specgraph.Document, l *specgraph.Link) string { return l.Span.In(from.Text) }

func (r risks) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	switch holders := g.Providers(r.Wants(from.Doc(), l)); len(holders) {
	case 0:
		return specgraph.Target{}
	case 1:
		return specgraph.Target{Ref: holders[0].Root(), Status: specgraph.Resolved}
	default:
		return specgraph.Target{Ref: holders[0].Root(), Status: specgraph.Ambiguous}
	}
}

func (risks) Spell(_ *specgraph.Graph, _ *specgraph.File, l *specgraph.Link, to specgraph.Target) []specgraph.Edit {
	return []specgraph.Edit{{Span: l.Span, Text: fmt.Sprint("RISK-", to.Entry().Number)}}
}

type riskNamer struct{}

func (riskNamer) Rename(_ *specgraph.Graph, node specgraph.Ref, id string) (specgraph.Move, error) {
	return specgraph.Move{Paths: map[string]string{node.File.Path: id + ".txt"}}, nil
}

func (r riskNamer) Renumber(g *specgraph.Graph, node specgraph.Ref, number int) (specgraph.Move, error) {
	return r.Rename(g, node, fmt.Sprintf("%s/%d-%s", path.Dir(node.File.Path), number, node.Entry().Title))
}

func (riskNamer) Series(specgraph.Ref) series.Series {
	return series.Series{Name: "RISK", Cite: []string{"RISK-{n}"}}
}

func (riskNamer) Digits(entry specgraph.Ref) string { return strconv.Itoa(entry.Entry().Number) }

func TestANewFormatWorksInEveryCommand(t *testing.T) {
	builtIn := registry.Formats
	t.Cleanup(func() { registry.Formats = builtIn })
	registry.Formats = func(s registry.Settings) ([]format.Format, error) {
		all, err := builtIn(s)
		return append(all, format.Format{
			Name: "risks", Policy: riskPolicy, Prefix: "RISK", Usual: []string{"risks"}, Reader: risks{dirs: map[string]bool{}},
		}), err
	}
	gittest.Isolate(t)
	repo := gittest.New(t)
	t.Chdir(repo.Dir)
	ah := func(command string, wantExit int, wants ...string) {
		t.Helper()
		var out strings.Builder
		exit := (&app{stdin: strings.NewReader(""), stdout: &out, stderr: &out}).main(t.Context(), strings.Fields(command))
		if exit != wantExit {
			t.Fatalf("ah %s exits %d, want %d:\n%s", command, exit, wantExit, &out)
		}
		for _, want := range wants {
			if !strings.Contains(out.String(), want) {
				t.Errorf("ah %s does not print %q:\n%s", command, want, &out)
			}
		}
	}
	holds := func(file, want string) {
		t.Helper()
		if got := repo.Read(file); got != want {
			t.Errorf("%s holds %q, want %q", file, got, want)
		}
	}

	repo.Commit("Start", gittest.Files{".ah/config.yaml": "dialects: [risks]\n", "risks/1-fire.txt": "The shed burns.\n"})
	repo.Git("switch", "-c", "theft")
	repo.Commit("Add theft", gittest.Files{"risks/2-theft.txt": "Tools go missing after RISK-1.\n", "lock.go": "// Prevents RISK-2.\n"})
	repo.Git("switch", "main")
	repo.Commit("Add flood", gittest.Files{"risks/2-flood.txt": "The river rises.\n", "pump.go": "// Prevents RISK-2.\n"})

	ah("merge check theft --json", 1, `"renumber"`, "risks/3-theft")
	ah("merge apply theft", 0)
	holds("risks/3-theft.txt", "Tools go missing after RISK-1.\n")
	holds("lock.go", "// Prevents RISK-3.\n")
	holds("pump.go", "// Prevents RISK-2.\n")

	ah("lint", 0)
	ah("graph --json", 0, `"risks/3-theft"`, `"risks/1-fire"`, `"cites"`)
	ah("rename RISK-1 RISK-7", 0)
	holds("risks/3-theft.txt", "Tools go missing after RISK-7.\n")
	ah("next RISK", 0, "8\n")

	repo.Write(gittest.Files{"risks/2-storm.txt": "Worse than RISK-9.\n"})
	ah("lint --json", 1, "unique_number", "ref_resolves")
}
