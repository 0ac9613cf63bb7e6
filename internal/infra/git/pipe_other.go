//go:build !linux

package git

import "io"

// widen does nothing where a pipe's size is fixed.
func widen(io.Closer) {}
