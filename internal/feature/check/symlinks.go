package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ah/internal/infra/git"
)

func (m Moves) brokenSymlinks(ctx context.Context, folders map[string]string) (warnings []string, err error) {
	links, err := m.symlinks(ctx)
	for _, name := range slices.Sorted(maps.Keys(links)) {
		was := links.target(name, name)
		want := cmp.Or(m.Paths[was], folders[was], was)
		if now := cmp.Or(m.Paths[name], name); links.target(name, now) != want {
			warnings = append(warnings, fmt.Sprintf("the symbolic link %s is left as it is; once the files have moved, point it to %s", now, want))
		}
	}
	return warnings, err
}

// symlinks maps the path of each symbolic link to its text. An absolute text runs
// from the root, if it leads below that.
type symlinks map[string]string

func (m Moves) symlinks(ctx context.Context) (symlinks, error) {
	links := symlinks{}
	for _, f := range m.Files {
		if f.Mode != git.ModeSymlink || len(m.Paths) == 0 {
			continue
		}
		text, err := m.readLink(ctx, f)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, git.ErrMissing) {
			continue
		} else if err != nil {
			return nil, err
		}
		links[f.Path] = strings.TrimPrefix(filepath.ToSlash(text), filepath.ToSlash(m.Root))
	}
	return links, nil
}

func (m Moves) readLink(ctx context.Context, f git.File) (string, error) {
	if git.IsID(f.ID) {
		return m.Repo.ReadBlob(ctx, f.ID, git.NoLimit)
	}
	name := filepath.Join(m.Root, filepath.FromSlash(f.Path))
	if text, err := os.Readlink(name); err == nil {
		return text, nil
	}
	text, err := os.ReadFile(name) // with core.symlinks off, git checks a link out as a file
	if err != nil {
		return "", fs.ErrNotExist
	}
	return string(text), nil
}

// maxHops bounds the links that one path leads through, as they may form a loop.
const maxHops = 40

// target returns the path that a link would point to if it were at another path. It
// follows the links among the folders on the way.
func (links symlinks) target(name, at string) string {
	follow := func(name, at string) string {
		if text, isAbsolute := strings.CutPrefix(links[name], "/"); isAbsolute {
			return path.Clean(text)
		}
		return path.Join(path.Dir(at), links[name])
	}
	target := follow(name, at)
	for range maxHops {
		dir := path.Dir(target)
		for links[dir] == "" && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
		if links[dir] == "" {
			break
		}
		target = path.Join(follow(dir, dir), target[len(dir):])
	}
	return target
}
