package citation

import (
	"path"
	"strings"
	"sync"

	"ah/specgraph/internal/prose"
)

// A language says what the text of a file is, as far as citations care.
type language struct {
	// plain is what text is outside the enclosures.
	plain place
	// enclosures are tried in order, so a longer opening comes before its start.
	enclosures []enclosure
}

// An enclosure is a kind of comment or string.
type enclosure struct {
	open string
	// close is "" for one that ends with its line.
	close string
	place place
	// oneLine says that it is none unless it is closed on the same line.
	oneLine bool
	// escapes says that a backslash hides the character after it.
	escapes bool
	// afterSpace says that it opens only at the start of a word.
	afterSpace bool
}

func lineComment(open string) enclosure { return enclosure{open: open, place: inProse} }

func blockComment(open, end string) enclosure {
	return enclosure{open: open, close: end, place: inProse}
}

func quoted(mark string) enclosure {
	return enclosure{open: mark, close: mark, place: inString, oneLine: true, escapes: true}
}

func longString(mark string, escapes bool) enclosure {
	return enclosure{open: mark, close: mark, place: inString, escapes: escapes}
}

func code(enclosures ...enclosure) *language { return &language{inCode, enclosures} }

var (
	slashes, stars, dashes = lineComment("//"), blockComment("/*", "*/"), lineComment("--")
	hash                   = enclosure{open: "#", place: inProse, afterSpace: true}
	markupComment          = blockComment("<!--", "-->")
	double, single         = quoted(`"`), quoted("'")
	textBlock              = longString(`"""`, false)
	// quoteCharacter is for languages in which an apostrophe opens no string.
	quoteCharacter = enclosure{open: `'"`, close: "'", place: inCode, oneLine: true}

	document = &language{plain: inProse}
	// unknown has only the marks that mean the same nearly everywhere.
	unknown = code(enclosure{open: "# ", place: inProse, afterSpace: true}, enclosure{open: "// ", place: inProse, afterSpace: true},
		blockComment("/* ", "*/"), blockComment("{#", "#}"), markupComment, double)
)

// languages are found by extension, by the name of a file, or by the name after a code fence.
var languages = sync.OnceValue(func() map[string]*language {
	byName := map[string]*language{}
	for names, l := range map[string]*language{
		"readme notes todo changelog changes history news contributing text org tex textile rdoc pod wiki mdc qmd rmd feature": document,

		"c h cc cpp cxx hh hpp c++ m mm cs csharp java kt kts kotlin scala sbt swift rs rust zig proto sol": code(slashes, stars, quoteCharacter, textBlock, double),
		"go golang": code(slashes, stars, longString("`", false), double, single),
		"js jsx mjs cjs javascript ts tsx mts cts typescript vue svelte astro": code(slashes, stars, markupComment, longString("`", true), double, single),
		"json jsonc json5 ipynb dart groovy gradle jenkinsfile css scss less":  code(slashes, stars, textBlock, double, single),
		"php tf tfvars hcl terraform nix jsonnet cue bicep":                    code(slashes, stars, hash, double, single),
		"py pyi python bzl bazel toml ex exs elixir jl graphql gql":            code(lineComment("#"), longString(`"""`, true), longString("'''", true), double, single),
		"sh bash zsh fish shell console bats ps1 rb ruby rake pl pm perl r mk makefile justfile dockerfile containerfile cmake cmakelists.txt " +
			"requirements.txt rego gitignore gitattributes dockerignore codeowners": code(hash, double, single),
		"sql":                     code(dashes, stars, single),
		"lua":                     code(blockComment("--[[", "]]"), dashes, double, single),
		"hs haskell elm purs":     code(blockComment("{-", "-}"), dashes, quoteCharacter, double),
		"ml mli ocaml fs fsx":     code(blockComment("(* ", "*)"), slashes, quoteCharacter, double),
		"clj cljs cljc el lisp":   code(lineComment(";"), double),
		"erl hrl erlang":          code(lineComment("%"), double),
		"csv tsv psv dat log tab": code(),

		// In these, a value needs no quotes.
		"yaml yml ini cfg conf properties env puml plantuml mmd mermaid dot d2": {inString, []enclosure{hash}},
		"html htm xhtml xml svg drawio csproj props":                            {inString, []enclosure{markupComment, {open: "<script", close: "</script", place: inCode}}},
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = l
		}
	}
	return byName
})

// languageOf returns the language of a file.
func languageOf(file string) *language {
	name := strings.ToLower(path.Base(file))
	stem, _, _ := strings.Cut(name, ".")
	ext := strings.TrimPrefix(path.Ext(name), ".")
	switch byName := languages(); {
	case byName[name] != nil:
		return byName[name]
	case IsProse(file):
		return document
	case byName[ext] != nil:
		return byName[ext]
	case prose.IsOneOf(stem, "dockerfile", "makefile"):
		return byName[stem]
	}
	return unknown
}
