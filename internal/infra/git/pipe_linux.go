package git

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// widen lets git write further ahead of a pipe's reader, so that the two take turns less
// often. It changes nothing else, so a failure does not matter.
func widen(pipe io.Closer) {
	const size = 1 << 20 // the most that Linux allows by default
	if file, ok := pipe.(syscall.Conn); ok {
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, size) })
		}
	}
}
