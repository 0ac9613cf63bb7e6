package page

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// A destination is a link's target as it is written.
type destination struct {
	path     string
	query    string // with its "?"
	fragment string // with its "#"
}

func split(text string) (d destination) {
	if i := strings.IndexByte(text, '#'); i >= 0 {
		text, d.fragment = text[:i], text[i:]
	}
	if i := strings.IndexByte(text, '?'); i >= 0 {
		text, d.query = text[:i], text[i:]
	}
	d.path = text
	return d
}

var unescaper = strings.NewReplacer(`\(`, "(", `\)`, ")", `\_`, "_", `\-`, "-", `\.`, ".")

func decode(text string) string {
	if strings.Contains(text, `\`) {
		text = unescaper.Replace(text)
	}
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// locate returns the path that the destination names in the file from. It is not
// ok for a URL or a template's variable. The path may leave the tree, as it does
// when its file has moved up a folder.
func (d destination) locate(from string) (target string, ok bool) {
	switch {
	case d.path == "":
		return from, len(d.fragment) > 1
	case strings.HasPrefix(d.path, "//") || strings.ContainsAny(d.path, ":{$<"):
		return "", false
	case d.path[0] == '/':
		from = ""
	}
	target = path.Join(path.Dir(from), decode(d.path))
	return target, target != "." && target != ".."
}

// respell returns a path that names want in the file from, as like d's own as it
// can be. Spaces may stand in it if it is enclosed in angle brackets or quotes.
func (d destination) respell(from, want string, enclosed bool) string {
	had, _ := d.locate(from)
	if had == want {
		return d.path
	}
	trimmed := strings.TrimSuffix(d.path, "/")
	slash, encoded := d.path[len(trimmed):], strings.Contains(d.path, "%")
	encode := func(text string) string { return encode(text, enclosed && !encoded, !encoded) }

	// Most moves change a name and nothing else, which keeps any detour as well.
	segments, was, now := strings.Split(trimmed, "/"), strings.Split(had, "/"), strings.Split(want, "/")
	for i := 1; i <= min(len(segments), len(was), len(now)); i++ {
		if s, name := &segments[len(segments)-i], now[len(now)-i]; decode(*s) == was[len(was)-i] && decode(*s) != name {
			*s = encode(name)
		}
	}
	renamed := destination{path: strings.Join(segments, "/") + slash}
	if got, ok := renamed.locate(from); ok && got == want {
		return renamed.path
	}
	if strings.HasPrefix(d.path, "/") {
		return "/" + encode(want) + slash
	}
	spelt := encode(relative(path.Dir(from), want))
	if strings.HasPrefix(d.path, "./") && !strings.HasPrefix(spelt, "..") && spelt != "." {
		spelt = "./" + spelt
	}
	return spelt + slash
}

func relative(dir, target string) string {
	if dir == "." {
		return target
	}
	from, to := strings.Split(dir, "/"), strings.Split(target, "/")
	for len(from) > 0 && len(to) > 0 && from[0] == to[0] {
		from, to = from[1:], to[1:]
	}
	return path.Clean(strings.Join(append(slices.Repeat([]string{".."}, len(from)), to...), "/"))
}

// encode escapes what would end a destination or change its meaning.
func encode(text string, keepSpaces, keepUnicode bool) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || c == ' ' && !keepSpaces || c >= utf8.RuneSelf && !keepUnicode || strings.IndexByte(`"#$%'():<>?\{|`+"`", c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}
