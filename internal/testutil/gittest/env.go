// Package gittest sets up real, throwaway git repositories for tests.
package gittest

import "path/filepath"

// Env returns the variables that isolate git from the machine's settings and fix
// its identity and clock. The identity is config, not GIT_AUTHOR_NAME, and a test
// changes it by setting GIT_CONFIG_VALUE_0 (name) or _1 (email).
func Env(home string) []string {
	return []string{
		"HOME=" + home, "XDG_CONFIG_HOME=" + filepath.Join(home, ".config"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C",
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(home),
		"GIT_AUTHOR_DATE=1700000000 +0000", "GIT_COMMITTER_DATE=1700000000 +0000",
		"GIT_CONFIG_COUNT=4",
		"GIT_CONFIG_KEY_0=user.name", "GIT_CONFIG_VALUE_0=Maintainer",
		"GIT_CONFIG_KEY_1=user.email", "GIT_CONFIG_VALUE_1=maintainer@example.com",
		"GIT_CONFIG_KEY_2=maintenance.auto", "GIT_CONFIG_VALUE_2=false",
		"GIT_CONFIG_KEY_3=core.fsync", "GIT_CONFIG_VALUE_3=none",
	}
}
