package combine

import "strings"

const byteOrderMark = "\ufeff"

// A form is how the result is stored. It is merged apart from the content, so
// that a side that converted its line ends has not changed every line.
type form struct {
	eol     string
	convert [3]bool // the versions whose lines must take eol
	bom     bool
	open    bool // the last line has no end
	bareCR  bool // a version ends in a carriage return, which is not a line end
}

func mergeForms(texts ...string) form {
	var eol [3]string
	var bom, open, mixed [3]bool
	var f form
	for s, text := range texts {
		text, bom[s] = strings.CutPrefix(text, byteOrderMark)
		open[s] = text != "" && !strings.HasSuffix(text, "\n")
		f.bareCR = f.bareCR || strings.HasSuffix(text, "\r")
		eol[s], mixed[s] = lineEnd(text, eol[base])
	}
	f.bom, _ = choose(bom[base], bom[ours], bom[theirs])
	f.open, _ = choose(open[base], open[ours], open[theirs])
	if f.eol, _ = choose(eol[base], eol[ours], eol[theirs]); f.eol == "" {
		f.eol = "\n"
	}
	converts := func(s side) bool { return eol[s] == f.eol && !mixed[s] && (eol[base] != f.eol || mixed[base]) }
	if converts(ours) || converts(theirs) {
		f.convert = [3]bool{true, !converts(ours), !converts(theirs)}
	}
	return f
}

// lineEnd returns the commoner line end of text, or fallback if it has none.
func lineEnd(text, fallback string) (eol string, mixed bool) {
	all, crlf := strings.Count(text, "\n"), strings.Count(text, "\r\n")
	switch {
	case all == 0:
		return fallback, false
	case 2*crlf > all:
		return "\r\n", crlf < all
	default:
		return "\n", crlf > 0
	}
}

// line returns a line of a version as it is merged: always with an end.
func (f form) line(s side, line string) string {
	if f.convert[s] || !strings.HasSuffix(line, "\n") {
		return withoutEnd(line) + f.eol
	}
	return line
}

// restore gives merged lines the form. A closing marker keeps its line end.
func (f form) restore(text string, endsInMarker bool) string {
	switch {
	case !f.open || endsInMarker:
	case f.bareCR && f.eol == "\n":
		text = strings.TrimSuffix(text, "\n")
	default:
		text = withoutEnd(text)
	}
	if f.bom {
		return byteOrderMark + text
	}
	return text
}

func withoutEnd(line string) string {
	if rest, ok := strings.CutSuffix(line, "\n"); ok {
		return strings.TrimSuffix(rest, "\r")
	}
	return line
}
