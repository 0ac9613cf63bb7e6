package adr_test

import (
	"testing"

	"ah/specgraph/internal/formattest"
)

func TestASupersedingLinkMayLeaveAPartInForce(t *testing.T) {
	const file = "doc/adr/0009-a.md"
	for text, want := range map[string]bool{
		"ADR-0003": false,
		"[3. Ferry](0003-ferry.md) — the old boat":   false,
		"ADR-0003, which only ran in summer":         false,
		"ADR-0003 (read-only).":                      false,
		"ADR-0003. The rest changes in part.":        false,
		"ADR-0003\n- Scope: summer only":             false,
		"[3. Summer only](0003-ferry.md)":            false,
		"ADR-0003's framing of the timetable":        true,
		"**ADR-0003**’s framing":                     true,
		"[ADR-0003](0003-ferry.md)'s framing":        true,
		"[ADR-0003's framing](0003-ferry.md)":        true,
		"ADR-0003 — **winter service only** (see)":   true,
		"[ADR-0003](0003-ferry.md) (fares only; so)": true,
		"ADR-0003 decision #2":                       true,
		"ADR-0003 §4":                                true,
		"ADR-0003 in part":                           true,
		"ADR-0003, only for night sailings":          true,
	} {
		link := formattest.Read(t, tree.With(file, "# 9. A\n\nSupersedes "+text+"\n")).File(file).Doc().Links[0].Type
		if !link.Supersedes || link.InPart != want {
			t.Errorf("Supersedes %s: supersedes %t, in part %t", text, link.Supersedes, link.InPart)
		}
	}
}

func TestAStatusMayLeaveAPartInForce(t *testing.T) {
	const file = "doc/adr/0009-a.md"
	for status, retired := range map[string]bool{
		"Superseded by ADR-0003":                            true,
		"Superseded on 2026-01-05 by ADR-0003":              true,
		"Superseded by [3. Summer only](0003-ferry.md)":     true,
		"Superseded by ADR-0003. It had worked only.":       true,
		"Superseded in part by ADR-0003":                    false,
		"Superseded by ADR-0003 in part":                    false,
		"Superseded on the fares only by ADR-0003":          false,
		"Superseded by [ADR 3](0003-ferry.md) (fares only)": false,
	} {
		if got := formattest.Read(t, tree.With(file, "# 9. A\n\n## Status\n\n"+status+"\n")).File(file).Root().Node().Retired; got != retired {
			t.Errorf("%s: retired %t", status, got)
		}
	}
}
