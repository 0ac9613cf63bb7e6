package format

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ah/internal/report/phrase"
	"ah/merge"
	"ah/merge/overlap"
)

// The picture has three zones side by side: what only ours reaches, what both do,
// and what only theirs does. A zone names its first ids, shows more as dots and
// counts the rest. Lengths are in the SVG's own units.
const (
	maxNamed = 10
	maxDots  = 500

	pictureWidth = 3*zoneWidth + 2
	zoneWidth    = 260
	zoneTop      = 92
	pillWidth    = 204
	pillHeight   = 28
	pillPitch    = 40
	dotSize      = 11
	dotPitch     = 15
	dotsPerRow   = pillWidth/dotPitch + 1
	labelLength  = 26 // characters
	titleLength  = 22
)

type picture struct {
	Width, Height int
	// The two radii are frames of one size. Ours starts at the left edge.
	RadiusWidth, RadiusHeight, TheirsLeft int
	Zones                                 [3]zone
	Edges                                 []edge

	byID map[string]*shape
}

type zone struct {
	Name           string // "ours", "both" or "theirs"
	Title, Caption string
	More           int // ids that are not drawn
	Middle         int
	Bottom         int
	Shapes         []*shape
}

// A shape is one id in the picture.
type shape struct {
	Key   int // names it in the page, since an id may hold any character
	ID    string
	Name  string // a record's number and title, or else the id
	Label string // as much of the name as fits; "" for a dot
	// Ours and Theirs say which side touched it.
	Ours, Theirs bool
	X, Y, W, H   int

	zone int
	node merge.Node
}

// An edge runs from a node to one that it depends on.
type edge struct {
	From, To int
	Path     string
}

func draw(r *merge.Report, target overlap.Side) *picture {
	p := &picture{Width: pictureWidth, RadiusWidth: 2 * zoneWidth, TheirsLeft: 1 + zoneWidth, byID: map[string]*shape{}}
	for z, ids := range zoneIDs(r, target) {
		if p.Zones[z] = p.fill(r, z, ids); z == zoneOf(target) {
			p.Zones[z].Caption = "only what leads to the overlap"
		}
		p.Height = max(p.Height, p.Zones[z].Bottom+36)
	}
	p.RadiusHeight = p.Height - 14
	for _, zone := range p.Zones {
		for _, from := range first(zone.Shapes, maxNamed) {
			for _, id := range from.node.DependsOn {
				if to := p.byID[id]; to != nil && to != from && to.Label != "" {
					p.Edges = append(p.Edges, edge{from.Key, to.Key, curve(from, to)})
				}
			}
		}
	}
	return p
}

// zoneIDs returns each zone's ids, most important first: overlaps by strength,
// and on a side the paths to them. The incoming side's other changes follow, and
// then what those reach. The target's are no concern of this merge.
func zoneIDs(r *merge.Report, target overlap.Side) (zones [3][]string) {
	seen := map[string]bool{overlap.Gap: true}
	add := func(z int, ids ...string) {
		for _, id := range ids {
			if !seen[id] {
				seen[id], zones[z] = true, append(zones[z], id)
			}
		}
	}
	for _, o := range r.Overlaps {
		add(1, o.ID)
	}
	for _, o := range r.Overlaps {
		add(0, o.Ours...)
		add(2, o.Theirs...)
	}
	radius := r.Radii.Theirs
	if target == overlap.Theirs {
		radius = r.Radii.Ours
	}
	add(zoneOf(target.Other()), slices.Concat(radius.Touched, radius.Radius)...)
	return zones
}

func zoneOf(s overlap.Side) int { return 2 * int(s) }

func (p *picture) fill(r *merge.Report, z int, ids []string) zone {
	drawn := first(ids, maxNamed+maxDots)
	out := zone{
		Name: [...]string{"ours", "both", "theirs"}[z], More: len(ids) - len(drawn),
		Middle: 1 + z*zoneWidth + zoneWidth/2, Bottom: zoneTop + pillHeight,
	}
	out.Title, out.Caption = "overlap", phrase.Count(len(ids), "id")+" that both reach"
	if z != 1 {
		out.Title = elideMiddle(plain(r.Names.Of(overlap.Sides[z/2])), titleLength)
		out.Caption = phrase.Count(len(ids), "id") + " that only it reaches"
	}
	for i, id := range drawn {
		s := &shape{Key: len(p.byID), ID: plain(id), X: out.Middle - pillWidth/2, zone: z, node: r.Node(id)}
		s.Name = nameOf(s.node)
		_, s.Ours = slices.BinarySearch(r.Radii.Ours.Touched, id)
		_, s.Theirs = slices.BinarySearch(r.Radii.Theirs.Touched, id)
		if dot := i - maxNamed; dot < 0 {
			s.Label, s.Y, s.W, s.H = label(s.node, labelLength), zoneTop+i*pillPitch, pillWidth, pillHeight
		} else {
			s.X += dot % dotsPerRow * dotPitch
			s.Y, s.W, s.H = zoneTop+maxNamed*pillPitch+dot/dotsPerRow*dotPitch, dotSize, dotSize
		}
		p.byID[id], out.Shapes, out.Bottom = s, append(out.Shapes, s), s.Y+s.H
	}
	if out.More > 0 {
		out.Bottom += 22
	}
	return out
}

func nameOf(n merge.Node) string {
	if n.Number == "" {
		return plain(n.ID)
	}
	return clip(plain(n.Number+" "+n.Title), maxTitle)
}

// label returns a node's name in at most length characters. A record loses the end of
// its title. Any other id loses its folders first, since a number comes after them.
func label(n merge.Node, length int) string {
	name := nameOf(n)
	if runes := []rune(name); n.Number != "" && len(runes) > length {
		return string(runes[:length-1]) + "…"
	}
	for n.Number == "" && utf8.RuneCountInString(name) > length {
		folder, rest, ok := strings.Cut(name, "/")
		if !ok || strings.ContainsAny(folder, "0123456789#") {
			break
		}
		name = rest
	}
	return elideMiddle(name, length)
}

// elideMiddle drops the middle of a long name, since both ends help to identify it.
func elideMiddle(name string, length int) string {
	runes := []rune(name)
	if len(runes) <= length {
		return name
	}
	head := length / 3
	return string(runes[:head]) + "…" + string(runes[len(runes)-(length-head-1):])
}

// curve returns the SVG path between two named shapes. It leaves from just above
// the middle of one and arrives just below that of the other, so that a shape's
// own arrows are told apart from those that point at it.
func curve(from, to *shape) string {
	x1, y1, x2, y2 := from.X, from.Y+pillHeight/2-4, to.X, to.Y+pillHeight/2+4
	var bend1, bend2 int
	switch {
	case from.zone < to.zone:
		x1, bend1, bend2 = x1+pillWidth, 30, -30
	case from.zone > to.zone:
		x2, bend1, bend2 = x2+pillWidth, -30, 30
	case from.zone == 0:
		bend1, bend2 = -26, -26
	default:
		x1, x2, bend1, bend2 = x1+pillWidth, x2+pillWidth, 26, 26
	}
	return fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x1, y1, x1+bend1, y1, x2+bend2, y2, x2, y2)
}
