package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	aherr "ah/errors"
)

// A setting is one line of git's config, with its key in canonical case.
type setting struct{ key, value string }

func readConfig(ctx context.Context, git func(...string) *command) ([]setting, error) {
	records, err := git("config", "--list", "-z").records(ctx)
	settings := make([]setting, len(records))
	for i, record := range records {
		key, value, ok := strings.Cut(record, "\n")
		if !ok {
			value = "true"
		}
		settings[i] = setting{key, value}
	}
	return settings, err
}

func (r *Repo) settings() []setting {
	r.configMu.RLock()
	defer r.configMu.RUnlock()
	return r.config
}

// Config returns the value that git uses for key, from any scope, as of [Open]
// or this Repo's last change to it. A key with no value reads as "true".
func (r *Repo) Config(key string) (value string, ok bool) {
	// Only the subsection, between the first and the last dot, is case-sensitive.
	if first, last := strings.Index(key, "."), strings.LastIndex(key, "."); first >= 0 {
		key = strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
	}
	for _, s := range slices.Backward(r.settings()) {
		if s.key == key {
			return s.value, true
		}
	}
	return "", false
}

// configTrue reports whether a boolean key is set and on.
func (r *Repo) configTrue(key string) bool {
	value, _ := r.Config(key)
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
}

// LocalConfig returns the value of key in the repository's own config file.
func (r *Repo) LocalConfig(ctx context.Context, key string) (value string, ok bool, err error) {
	out, err := r.git("config", "--local", "-z", "--get", "--", key).output(ctx)
	if exitStatus(err) == 1 {
		return "", false, nil
	}
	return strings.TrimSuffix(out, "\x00"), err == nil, err
}

// SetConfig gives key one value in the repository's own config file.
func (r *Repo) SetConfig(ctx context.Context, key, value string) error {
	if err := r.editConfig(ctx, "--replace-all", "--", key, value); err != nil {
		return err
	}
	return r.reloadConfig(ctx)
}

// UnsetConfig removes key from the repository's own config file, if it is there.
func (r *Repo) UnsetConfig(ctx context.Context, key string) error {
	const notSet = 5
	if err := r.editConfig(ctx, "--unset-all", "--", key); err != nil && exitStatus(err) != notSet {
		return err
	}
	return r.reloadConfig(ctx)
}

// configLockTimeout is how long an edit waits for another process, such as an
// editor's git integration, to release config.lock. Git itself does not wait.
const configLockTimeout = 2 * time.Second

func (r *Repo) editConfig(ctx context.Context, args ...string) error {
	for deadline := time.Now().Add(configLockTimeout); ; time.Sleep(50 * time.Millisecond) {
		err := r.git(append([]string{"config", "--local"}, args...)...).run(ctx)
		locked := err != nil && strings.Contains(err.Error(), "could not lock config file") && strings.Contains(err.Error(), "File exists")
		if !locked {
			return err
		}
		if time.Now().After(deadline) {
			lock := filepath.Join(r.commonDir, "config.lock")
			return aherr.New(aherr.GitFailed, "git's config is still locked after %v: %s exists", configLockTimeout, lock).
				Hint(aherr.Command("rm", "--", lock), "if no other git is running, remove the stale lock, and run the command again")
		}
	}
}

func (r *Repo) reloadConfig(ctx context.Context) error {
	r.configMu.Lock()
	defer r.configMu.Unlock()
	settings, err := readConfig(ctx, r.git)
	if err == nil {
		r.config = settings
	}
	return err
}

// Identity returns the author that git would give a commit made now. It fails
// with [aherr.NoIdentity] where git would guess one from the machine's names.
func (r *Repo) Identity(ctx context.Context) (Signature, error) {
	out, err := r.git("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT").line(ctx)
	if err != nil && exitStatus(err) < 0 {
		return Signature{}, err
	}
	who := parseSignature(out)
	if who.Name == "" || who.Email == "" {
		return Signature{}, aherr.New(aherr.NoIdentity, "git has no identity for you: user.name and user.email must both be set").
			Hint(`git config user.name "Your Name"`, "give your name").
			Hint("git config user.email you@example.com", "give your address")
	}
	return who, nil
}
