// Command ah makes merges of spec repositories safe.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	deferCollection()
	// Catching SIGPIPE turns a closed pipe into a failed write, so clean-ups still run.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := (&app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}).main(ctx, os.Args[1:])
	stop()
	os.Exit(code)
}
