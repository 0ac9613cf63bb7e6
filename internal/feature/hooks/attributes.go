package hooks

import (
	"context"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/driver"
	"ah/internal/infra/disk"
)

const attributesFile = ".gitattributes"

// installAttributes puts the block first, since a later line wins: the
// repository's own merge attributes keep their effect.
func (p *Plan) installAttributes(ctx context.Context) {
	if p.repo.Root() == "" {
		p.Warnings = append(p.Warnings, "there is no work tree, and so no "+attributesFile+"; run `ah merge install` in one as well")
		return
	}
	lines, err := driver.Attributes(ctx, p.repo)
	if err != nil {
		p.blockers = append(p.blockers, aherr.From(err))
		return
	}
	if len(lines) == 0 {
		p.Warnings = append(p.Warnings, "there are no specs or changelogs for the merge driver yet; run `ah merge install` again once there are")
	}
	b, block := p.newBatch(p.repo.Root()), fence(attributesVersion, strings.Join(append(lines, ""), "\n"))
	switch f, ok := b.read(attributesFile); {
	case !ok:
	case !f.exists:
		b.add(disk.Create(f.name, []byte(createdNote+block), 0o666), "create", f.name, "it is missing")
	case strings.Contains(f.text, "\x00"):
		p.refuse("${EDITOR:-vi} "+aherr.Command(b.abs(f.name)), "save it as UTF-8", "%s is UTF-16 or binary, which git cannot read", f.name)
	default:
		b.putBlock(f, block, attributesVersion, len(f.text)-len(strings.TrimPrefix(f.text, "\ufeff")))
	}
}

func (p *Plan) uninstallAttributes() {
	if p.repo.Root() == "" {
		return
	}
	if b := p.newBatch(p.repo.Root()); b.isRegular(attributesFile) {
		if f, ok := b.read(attributesFile); ok {
			b.dropBlock(f)
		}
	}
}
