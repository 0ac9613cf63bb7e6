package git

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ah/internal/infra/disk"
)

func isOwnDriver(s setting) bool { return strings.HasPrefix(s.key, "merge.ah.") }

// sandbox returns the variables that point a scratch command at a throwaway
// repository. It has this one's objects, work tree, attributes and config, but
// the given refs, no hooks and no `merge.ah` driver.
//
// Git can override a setting but not unset it, and a driver line that calls
// `git merge-file` uses another diff algorithm than the built-in merge.
func (r *Repo) sandbox(ctx context.Context, refs map[string]OID) (env []string, cleanup func(), err error) {
	files, err := r.sandboxFiles(ctx, refs)
	if err != nil {
		return nil, nil, err
	}
	dir, err := r.tempDir()
	if err != nil {
		return nil, nil, err
	}
	if err := r.writeGitDir(dir, r.root == "", files); err != nil {
		return nil, nil, err
	}
	return throwawayEnv(dir, r.portableSettings()), func() { _ = os.RemoveAll(dir) }, nil // Close tries again
}

// writeGitDir makes dir a repository of r's object format, with those of the given
// files that are not empty.
func (r *Repo) writeGitDir(dir string, bare bool, files map[string]string) error {
	all := map[string]string{
		"HEAD":       "ref: refs/heads/none",
		"refs/.keep": "",
		"config":     fmt.Sprintf("[core]\nrepositoryformatversion = 1\nbare = %t\n[extensions]\nobjectformat = %s", bare, r.objectFormat),
	}
	for name, text := range files {
		if text != "" {
			all[name] = text
		}
	}
	for name, text := range all {
		if err := disk.WriteUnsynced(dir, name, []byte(text+"\n")); err != nil {
			return err
		}
	}
	return nil
}

// portableSettings returns the settings that also hold in a throwaway repository.
func (r *Repo) portableSettings() []setting {
	settings := slices.DeleteFunc(slices.Clone(r.settings()), excludedFromSandbox)
	for _, remote := range r.promisors() {
		settings = append(settings, setting{"remote." + remote + ".promisor", "true"})
	}
	return settings
}

// throwawayEnv points git at the repository in dir, with these settings and no others.
// They are passed in the environment, because some are credentials.
func throwawayEnv(dir string, settings []setting) []string {
	env := []string{
		"GIT_DIR=" + dir, "GIT_COMMON_DIR=" + dir, "GIT_INDEX_FILE=" + filepath.Join(dir, "index"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + filepath.Join(dir, "none"), "GIT_CONFIG_PARAMETERS=",
		fmt.Sprint("GIT_CONFIG_COUNT=", len(settings)),
	}
	for i, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.value))
	}
	return env
}

// excludedFromSandbox reports whether a setting is kept out of the sandbox. The list
// of settings already holds what the include directives bring in.
func excludedFromSandbox(s setting) bool {
	section, _, _ := strings.Cut(s.key, ".")
	return isOwnDriver(s) || slices.Contains([]string{"include", "includeif", "extensions", "branch", "alias", "hook"}, section) ||
		slices.Contains([]string{"core.bare", "core.worktree", "core.repositoryformatversion", "core.fsmonitor", "core.hookspath"}, s.key)
}

// sandboxFiles returns what the sandbox's git directory takes from this one, by path.
func (r *Repo) sandboxFiles(ctx context.Context, refs map[string]OID) (map[string]string, error) {
	files := map[string]string{}
	maps.Copy(files, refs)
	for _, name := range []string{"shallow", "info/attributes", "info/grafts"} {
		text, err := readTrimmed(filepath.Join(r.commonDir, filepath.FromSlash(name)))
		if err != nil {
			return nil, err
		}
		files[name] = text
	}
	if !r.replaced {
		return files, nil
	}
	replacements, err := r.refs(ctx, "refs/replace/")
	for _, ref := range replacements {
		files[ref.Ref] = ref.Commit
	}
	return files, err
}
