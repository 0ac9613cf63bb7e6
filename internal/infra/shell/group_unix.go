//go:build unix

package shell

import (
	"os/exec"
	"syscall"
)

// runGroup runs cmd in a new process group, and kills the group when cmd ends.
func runGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() { _ = cmd.Cancel() }() // it fails if nothing is left to kill
	return cmd.Wait()
}
