package format

import (
	"strconv"
	"strings"

	"ah/merge"
	"ah/merge/overlap"
)

// A card is what the page shows of the node that was clicked.
type card struct {
	Key                 int
	Name, Kind, Message string
	Details             []string
	// Paths are the keys on each side's path to an overlap, as "3 1;4 1".
	Paths    string
	Versions []version
}

// A version is a node's rows in the ancestor or on one side.
type version struct {
	Class, Name, State string
	Runs               []run
	// Path leads from the side's change to the node.
	Path []link
}

func (p *page) cards(r *Report) []card {
	overlaps, items := map[string]merge.Overlap{}, map[string]item{}
	for _, o := range r.merge.Overlaps {
		if _, known := overlaps[o.ID]; !known {
			overlaps[o.ID] = o
		}
	}
	for _, it := range r.items {
		if _, known := items[it.id]; !known && it.section == sectionOverlaps {
			items[it.id] = it
		}
	}
	var cards []card
	for _, zone := range p.Picture.Zones {
		for _, s := range zone.Shapes {
			cards = append(cards, p.card(s, overlaps[s.node.ID], items[s.node.ID]))
		}
	}
	return cards
}

// card is given the zero overlap and item for a node that only one side reaches.
func (p *page) card(s *shape, o merge.Overlap, it item) card {
	base := plainBlock(s.node.Base, maxLine)
	c := card{Key: s.Key, Name: s.Name, Kind: s.node.Kind, Message: plain(it.message), Details: plainAll(it.details)}
	c.Versions = []version{{Class: "base", Name: "ancestor", State: "not there"}}
	if base != "" {
		c.Versions[0].State, c.Versions[0].Runs = "", []run{{Text: base}}
	}
	var paths []string
	for i, side := range []struct {
		name, text string
		path       []string
	}{{p.Ours, s.node.Ours, o.Ours}, {p.Theirs, s.node.Theirs, o.Theirs}} {
		v := version{Class: overlap.Sides[i].String(), Name: side.name, State: state(s.node.Base, side.text)}
		if side.text != "" {
			v.Runs = wordDiff(base, plainBlock(side.text, maxLine))
		}
		if len(side.path) > 1 {
			var keys []string
			for _, id := range side.path {
				step := p.link(id)
				if v.Path = append(v.Path, step); step.Drawn {
					keys = append(keys, strconv.Itoa(step.Key))
				}
			}
			paths = append(paths, strings.Join(keys, " "))
		}
		c.Versions = append(c.Versions, v)
	}
	c.Paths = strings.Join(paths, ";")
	return c
}

func state(base, text string) string {
	switch {
	case base == "" && text == "":
		return "not there"
	case base == "":
		return "added"
	case text == "":
		return "removed"
	case base == text:
		return "unchanged"
	}
	return "changed"
}
