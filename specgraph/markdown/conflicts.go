package markdown

import "ah/specgraph"

// markerSize is the least length of a conflict marker. Git writes longer ones
// for a merge of merge bases, and where conflict-marker-size says so.
const markerSize = 7

// markerOf returns the character of the conflict marker that a line is, or 0.
func markerOf(line string) byte {
	if len(line) < markerSize {
		return 0
	}
	switch c := line[0]; c {
	case '<', '|', '=', '>':
		if n := runLength(line, c); n >= markerSize && (n == len(line) || line[n] == ' ' && c != '=') {
			return c
		}
	}
	return 0
}

// readConflicts reports each conflict outside code once. The markers in the
// middle count only within one, as they are also an underline and an empty row.
func (d *Doc) readConflicts() {
	within := false
	for i := range d.Lines {
		line := &d.Lines[i]
		marker := markerOf(d.withIndent(i))
		if marker == 0 || line.Kind == Code || !within && (marker == '=' || marker == '|') {
			continue
		}
		if !within {
			d.Problems = append(d.Problems, specgraph.Problem{
				Span: line.Content, Rule: specgraph.ConflictMarkers, Severity: specgraph.Error,
				Message: "the file holds conflict markers", Cure: "resolve the conflict and remove the markers",
			})
		}
		if within = marker != '>'; line.Kind != Front {
			line.Kind = Marker
		}
	}
}
