package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	aherr "ah/errors"
	"ah/internal/feature/resolver"
	"ah/internal/report"
)

func (a *app) resolveCommand() *cobra.Command {
	var listen, tokenFile string
	cmd := &cobra.Command{
		Use:   "resolve",
		Short: "Serve the resolver protocol, on stdin or over HTTP",
		Long: `Resolve merges conflicting files by rows for a server. It reads one JSON request
of version 1 of the resolver protocol on stdin, or serves such requests over
HTTP. It needs no repository, and no git.

It replies in the protocol's format, even with --json. It exits 0 if every
file is resolved, 1 if one is not, and 2 if the request cannot be read.

--listen serves POST requests over plain HTTP, so put TLS in front of it on a
network. Any interface but loopback needs --token-file, and a wrong token gets
401. A request may have 128 MiB, and gets 503 after 30 seconds. Four are served
at once, and on SIGINT or SIGTERM those that have begun are finished.`,
		Example: `  ah merge resolve < request.json
  ah merge resolve --listen 8080 --token-file token.txt`,
		Args: cobra.NoArgs,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if tokenFile != "" && listen == "" {
				return aherr.New(aherr.Usage, "--token-file requires --listen")
			}
			return rejectEmpty(cmd, args, "listen", "token-file")
		},
		Run: a.run(func(ctx context.Context, _ []string) (report.Outcome, error) {
			if listen != "" {
				return report.Outcome{}, a.serve(ctx, listen, tokenFile)
			}
			return a.resolveStdin(ctx)
		}),
	}
	cmd.Flags().StringVar(&listen, "listen", "", "serve HTTP at this `address`; a bare port means loopback, and 0 a free one")
	cmd.Flags().StringVar(&tokenFile, "token-file", "", "require the bearer token in this `file`")
	return cmd
}

func (a *app) resolveStdin(ctx context.Context) (report.Outcome, error) {
	var req *resolver.Request
	read := make(chan error, 1)
	go func() { // a read from a terminal cannot be interrupted
		var err error
		req, err = resolver.Decode(a.stdin)
		read <- err
	}()
	var outcome report.Outcome
	var response any
	select {
	case <-ctx.Done():
		return outcome, ctx.Err()
	case err := <-read:
		var ok bool
		if err != nil {
			response, outcome.Failure = resolver.Malformed(err), aherr.New(aherr.Usage, "%w", err)
		} else if response, ok = resolver.Respond(ctx, req); !ok {
			outcome.Failure = aherr.New(aherr.TextualConflict, "a file is not resolved")
		}
	}
	a.json = false // the reply replaces the JSON envelope
	outcome.Document = func(w io.Writer) error { return json.NewEncoder(w).Encode(response) }
	return outcome, nil
}

func (a *app) serve(ctx context.Context, addr, tokenFile string) (err error) {
	var token string
	if tokenFile != "" {
		if token, err = resolver.ReadToken(tokenFile); err != nil {
			return err
		}
	}
	listener, err := resolver.Listen(ctx, addr, token != "")
	if err != nil {
		return err
	}
	announce := a.stdout
	if a.json {
		announce = a.stderr // stdout is reserved for the JSON envelope
	}
	_, _ = fmt.Fprintf(announce, "listening on http://%s\n", listener.Addr()) // the server works even if nobody reads this
	return resolver.Serve(ctx, listener, token)
}
