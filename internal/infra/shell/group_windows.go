package shell

import (
	"os/exec"
	"path/filepath"
	"strconv"
)

// runGroup runs cmd, and kills its children too if it is cancelled.
func runGroup(cmd *exec.Cmd) error {
	if cmd.Err != nil { // Git for Windows brings an sh, and by default keeps it off the PATH
		if git, err := exec.LookPath("git"); err == nil {
			cmd.Path, cmd.Err = filepath.Join(filepath.Dir(git), "..", "bin", "sh.exe"), nil
		}
	}
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return cmd.Run()
}
