package format

import (
	"context"
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// A visit is what testdata/visitor.html saw of one page.
type visit struct {
	First, ByKey, Last, Title string
	Rows                      []string
	Overlaps, Lit, TabStops   int
	Misplaced, Foreign        int
	Styled                    bool
}

func TestPageInABrowser(t *testing.T) {
	browser := findBrowser(t)
	pages := map[string]string{
		"/few":  render(t, HTML, overlapping(t, 3, hostilePath(), hostileBranch, hostile)),
		"/many": render(t, HTML, overlapping(t, 300, "specs/loan.md", "topic", "new")),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch page, ok := pages[r.URL.Path]; {
		case ok:
			_, _ = io.WriteString(w, page)
		case r.URL.Path == "/":
			http.ServeFile(w, r, "testdata/visitor.html")
		case r.URL.Path != "/favicon.ico":
			t.Errorf("a page loads %s", r.URL)
		}
	}))
	defer server.Close()

	want := func(overlaps int, card string) visit {
		row := func(text string) string { return "| card | invariant | " + text + " | [[loan]] |" }
		return visit{
			First: "loan.lend_0", ByKey: "loan.lend_0", Last: "loan", Title: "ah: needs_review",
			Rows:     []string{row("valid"), row("valid"), row(card)},
			Overlaps: overlaps, Lit: 2, TabStops: 1, Styled: true,
		}
	}
	if diff := cmp.Diff([]visit{want(3, plain(hostile)), want(300, "new")}, browse(t, browser, server.URL)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func findBrowser(t *testing.T) string {
	t.Helper()
	// Chrome comes first, as Ubuntu's chromium may be a snap that cannot reach the profile.
	for _, name := range []string{"google-chrome", "chromium", "chromium-browser"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatal("CI needs chromium on PATH")
	}
	t.Skip("there is no chromium on PATH")
	return ""
}

func browse(t *testing.T, browser, url string) (visits []visit) {
	t.Helper()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom",
	}
	if os.Geteuid() == 0 { // it refuses to start as root otherwise
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var log strings.Builder
	cmd := exec.CommandContext(ctx, browser, append(args, url)...)
	cmd.Stderr, cmd.WaitDelay = &log, 10*time.Second
	dom, err := cmd.Output()
	output := regexp.MustCompile(`<output>(.+)</output>`).FindSubmatch(dom)
	if err != nil || output == nil {
		t.Fatalf("the visit gave nothing: %v\n%s", err, &log)
	}
	if err := json.Unmarshal([]byte(html.UnescapeString(string(output[1]))), &visits); err != nil {
		t.Fatal(err)
	}
	return visits
}

func TestPageCountsWhatItHasNoRoomFor(t *testing.T) {
	page := render(t, HTML, overlapping(t, 1200, "specs/loan.md", "topic", "new"))
	if len(page) > 1<<20 {
		t.Errorf("it has %d bytes", len(page))
	}
	contains(t, page, "1200 ids that both reach", "and 690 more", "and 700 more, which")
}
