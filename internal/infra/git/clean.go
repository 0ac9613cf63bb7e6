package git

import "context"

// Clean stores, as a scratch blob, what `git add` would for a file at path with
// this text: after its filters and its conversion of line ends.
func (r *Repo) Clean(ctx context.Context, path, text string) (OID, error) {
	return r.scratchGit("hash-object", "-w", "--stdin", "--path="+path).input(text).line(ctx)
}
