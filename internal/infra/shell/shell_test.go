package shell

import (
	"context"
	"errors"
	"io"
	"os"
	"testing"
	"time"
)

// A pipe reaches its end only once every process that holds it is gone.
func TestChildrenAreKilled(t *testing.T) {
	for line, want := range map[string]error{"sleep 600 & echo; wait": context.Canceled, "sleep 600 & echo": nil} {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() { ended <- Command{Line: line, Stdout: w}.Run(ctx) }()
		if _, err := r.Read(make([]byte, 1)); err != nil {
			t.Fatal(err)
		}
		if want != nil {
			cancel()
		}
		if err := <-ended; !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", line, err, want)
		}
		cancel()
		if err := errors.Join(w.Close(), r.SetReadDeadline(time.Now().Add(time.Minute))); err != nil {
			t.Fatal(err)
		}
		if _, err := io.ReadAll(r); errors.Join(err, r.Close()) != nil {
			t.Errorf("%s: a child lives on: %v", line, err)
		}
	}
}

func TestRedact(t *testing.T) {
	for line, want := range map[string]string{
		"make test GOFLAGS=-race":                      "make test GOFLAGS=-race",
		"grep -q token specs/auth.md":                  "grep -q token specs/auth.md",
		"grep -q basic specs/auth.md":                  "grep -q basic specs/auth.md",
		"API_KEY='a b' make":                           "API_KEY=*** make",
		"lint --token abc --password=d; ls":            "lint --token *** --password=***; ls",
		"curl https://me:pw@example.com/a?sig=b -s":    "curl https://***@example.com/a?*** -s",
		`curl -H "Authorization: Bearer abc" -u me:pw`: `curl -H "Authorization: ***" -u ***`,
	} {
		if got := Redact(line); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
