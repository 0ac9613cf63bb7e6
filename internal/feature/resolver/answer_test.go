package resolver

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
)

func respond(t *testing.T, req Request) (any, bool) {
	t.Helper()
	req.Version = Version
	decoded, err := Decode(strings.NewReader(encode(t, req)))
	must(t, err)
	return Respond(t.Context(), decoded)
}

func TestRespond(t *testing.T) {
	with := func(f File, edit func(*File)) File { edit(&f); return f }
	const log, first = "# Changelog\n\n", "## #1 — Loans\n\nLoans.\n"
	both := spec + row("waived", "a") + row("rounded", "b")
	for name, test := range map[string]struct {
		file         File
		want, reason string
	}{
		"rows":    {file: bothAppend(), want: "write 100644 " + both},
		"add-add": {file: with(bothAppend(), func(f *File) { f.Kind, f.Base = "add-add", nil }), want: "write 100644 " + both},
		"numbers": {
			file: conflict("CHANGELOG.md", log+first, log+"## #2 — A\n\nA.\n\n"+first, log+"## #2 — B\n\nB.\n\n"+first),
			want: "write 100644 " + log + "## #3 — B\n\nB.\n\n## #2 — A\n\nA.\n\n" + first,
		},
		"mode and text": {file: with(conflict("run", "a", "a", "b"), func(f *File) { f.Kind, f.Ours.Mode = "mode", "100755" }), want: "write 100755 b"},
		"emptied":       {file: conflict("a.txt", "a", "a", ""), want: "write 100644 "},
		"deleted":       {file: with(conflict("a.txt", "a", "a", ""), func(f *File) { f.Theirs = nil }), want: "delete  "},

		"two modes":           {file: with(conflict("run", "", "a", "a"), func(f *File) { f.Base, f.Ours.Mode = nil, "100755" }), reason: "different modes"},
		"deleted and changed": {file: with(bothAppend(), func(f *File) { f.Kind, f.Ours = "modify-delete", nil }), reason: "deleted it"},
		"one id twice":        {file: conflict("specs/fine.md", spec, spec+row("x", "a"), spec+row("x", "b")), reason: "x: "},
		"no spec":             {file: conflict("main.go", "a\n", "b\n", "c\n"), reason: "cannot read it as a spec"},
		"plain Markdown":      {file: conflict("README.md", "- a\n", "- a\n- b\n", "- a\n- c\n"), reason: "cannot read it as a spec"},
		"binary":              {file: conflict("a.md", "\x00", "\x00b", "\x00c"), reason: "binary"},
		"link":                {file: with(bothAppend(), func(f *File) { f.Ours.Mode = "120000" }), reason: "120000"},
		"content left out":    {file: with(bothAppend(), func(f *File) { f.Ours.Content = nil }), reason: "left out"},
		"unknown kind":        {file: with(bothAppend(), func(f *File) { f.Kind = "rename" }), reason: "kind"},
		"markers in a side":   {file: conflict("a.txt", "a", "a", "=======\r\n"), reason: "marker"},
		"oversized":           {file: conflict("a.txt", "a", "a", strings.Repeat("b", DefaultMaxFileBytes+1)), reason: "over the limit"},
	} {
		t.Run(name, func(t *testing.T) {
			response, ok := respond(t, Request{Files: []File{test.file}})
			if ok != (test.reason == "") {
				t.Fatalf("got %s", encode(t, response))
			}
			if !ok {
				wantIn(t, response.(Refusal).Files[0].Reason, test.reason)
				return
			}
			r := response.(Reply).Files[0]
			if got := fmt.Sprintf("%s %s %s", r.Action, r.Mode, r.Content); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestCheckOperation(t *testing.T) {
	req := Request{Operation: checkOperation}
	add := func(r Resolution) {
		f := bothAppend()
		f.Path = r.Path
		req.Files, req.Resolution = append(req.Files, f), append(req.Resolution, r)
	}
	add(written("good.md", spec))
	add(written("broken.md", strings.Replace(spec, "kind: intent", "kind: [intent", 1)))
	add(written("prose.md", "Only words.\n"))
	add(written("marked.md", spec+"<<<<<<< ours\n"))
	add(written("other.txt", "text"))
	add(Resolution{Path: "gone.md", Action: Delete})
	req.Resolution = append(req.Resolution, written("unasked.md", spec), written("good.md", spec))
	req.Files = append(req.Files, bothAppend())

	response, _ := respond(t, req)
	var got []string
	for _, f := range response.(checkReply).Files {
		got = append(got, fmt.Sprint(f.Path, " ", f.OK, " ", f.Syntax))
	}
	want := "good.md true checked, broken.md false checked, prose.md false checked, marked.md false unchecked, other.txt true unchecked, " +
		"gone.md true none, unasked.md false unchecked, good.md false unchecked, specs/fine.md false none"
	if got := strings.Join(got, ", "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestCheckOfASymbolicLink(t *testing.T) {
	for _, test := range []struct{ path, sideMode, target, reason string }{
		{"specs/current.md", symlinkMode, "v2.md", ""},
		{"specs/current.md", "100644", "v2.md", "no side has the mode"},
		{"specs/current.md", symlinkMode, "", "is empty"},
		{"a/.GitModules", symlinkMode, "b", "does not allow"},
	} {
		f, r := conflict(test.path, "a", "b", "c"), written(test.path, test.target)
		f.Theirs.Mode, r.Mode = test.sideMode, symlinkMode
		response, _ := respond(t, Request{Operation: checkOperation, Files: []File{f}, Resolution: resolutions{r}})
		got := response.(checkReply).Files[0]
		if wantIn(t, got.Reason, test.reason); got.OK != (test.reason == "") || got.Syntax != "none" {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}

// A server batches its checks into requests of up to 64 MiB.
func TestLargeRequestIsRead(t *testing.T) {
	request := encode(t, Request{Version: Version, Files: []File{bothAppend()}})
	_, err := Decode(io.MultiReader(strings.NewReader(request), io.LimitReader(spaces{}, 64<<20)))
	must(t, err)
}

// FuzzDecode holds that no request breaks the resolver, and that whatever it
// answers is valid.
func FuzzDecode(f *testing.F) {
	f.Add([]byte(encode(f, Request{Version: Version, Files: []File{bothAppend()}})))
	f.Add([]byte(`{"version":1,"operation":"check","resolution":{"files":[{"path":"a.md","action":"delete","hold":{}}]}}`))
	f.Add([]byte(`{"version":1,"files":[{"path":"a","kind":"mode","base":null,"ours":{},"theirs":{"content":""}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		req, err := Decode(bytes.NewReader(data))
		if err != nil {
			return
		}
		response, _ := Respond(t.Context(), req)
		encode(t, response)
		switch response := response.(type) {
		case Reply:
			must(t, Validate(req.Files, response.Files, req.Limits.MaxFileBytes))
		case Refusal:
			if len(response.Files) != len(req.Files) {
				t.Errorf("%d statuses for %d files", len(response.Files), len(req.Files))
			}
			for _, status := range response.Files {
				if status.Outcome == Failed {
					t.Error(status.Reason)
				}
			}
		}
	})
}
