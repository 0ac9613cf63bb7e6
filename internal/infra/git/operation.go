package git

import "context"

// StoppedCommand returns the git command that has stopped part way and waits for
// --continue: "rebase", "am", "cherry-pick" or "revert". It returns "" if none has.
// For a merge, see [Repo.MergeHeads].
func (r *Repo) StoppedCommand(ctx context.Context) (string, error) {
	if _, rebasing, err := r.Rebase(); rebasing || err != nil {
		return "rebase", err
	}
	if patch, err := r.stateFile("rebase-apply/next"); patch != "" || err != nil {
		return "am", err
	}
	for _, c := range []struct{ ref, command string }{{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}} {
		if id, err := r.find(ctx, c.ref, "commit"); id != "" || err != nil {
			return c.command, err
		}
	}
	return "", nil
}
