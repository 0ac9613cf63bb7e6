//go:build unix

package shell

import (
	"os/exec"
	"syscall"
)

// runGroup runs cmd in a process group of its own, which ends with it.
func runGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() { _ = cmd.Cancel() }() // it fails if nothing is left to kill
	return cmd.Wait()
}
