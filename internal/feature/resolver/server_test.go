package resolver

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func post(t *testing.T, url, token string, body io.Reader) (status int, reply string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, body)
	must(t, err)
	req.Header.Set("Authorization", "Bearer "+token)
	resp, err := http.DefaultClient.Do(req)
	must(t, err)
	defer func() { _ = resp.Body.Close() }()
	data, err := io.ReadAll(resp.Body)
	must(t, err)
	return resp.StatusCode, string(data)
}

func TestServerRefusesAndGoesOn(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	listener, err := Listen(ctx, ":0", true)
	must(t, err)
	wantIn(t, listener.Addr(), "127.0.0.1:")
	stopped := make(chan error)
	go func() { stopped <- Serve(ctx, listener, "sesame") }()
	url := "http://" + listener.Addr().String()

	good := encode(t, Request{Version: Version, Files: []File{bothAppend()}})
	for _, test := range []struct {
		token, body string
		status      int
		says        string
	}{
		{"wrong", good, 401, "token"},
		{"", good, 401, "token"},
		{"sesame", good[:40], 400, "not valid JSON"},
		{"sesame", good + good, 400, "not valid JSON"},
		{"sesame", `{"version":1,"files":[{"path":"a","ours":{"content":"!"}}]}`, 400, "base64"},
		{"sesame", `{"files":{},"version":2}`, 400, "version 2"},
		{"sesame", `{"version":1,"operation":"merge"}`, 400, "unknown operation"},
		{"sesame", `{"version":1,"files":[{"path":"../a"}]}`, 400, "not a path inside"},
		{"sesame", `{"version":1,"files":[{"path":"a"},{"path":"a"}]}`, 400, "twice"},
		{"sesame", encode(t, Request{Version: Version, Files: []File{bothAppend(), conflict("a", "a", "b", "c")}}), 422, `"outcome":"resolved"`},
		{"sesame", `{"later":true,` + good[1:], 200, `"origin":"rule"`},
	} {
		status, reply := post(t, url, test.token, strings.NewReader(test.body))
		if wantIn(t, reply, test.says); status != test.status {
			t.Errorf("status %d, want %d: %s", status, test.status, reply)
		}
	}

	// A request that has begun is still answered after the stop.
	body, sender := io.Pipe()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, body)
	must(t, err)
	req.Header = http.Header{"Authorization": {"Bearer sesame"}, "Expect": {"100-continue"}}
	go func() {
		_, _ = io.WriteString(sender, good[:10]) // it returns once the server asks for the body
		stop()
		_, _ = io.WriteString(sender, good[10:])
		_ = sender.Close()
	}()
	resp, err := (&http.Transport{ExpectContinueTimeout: time.Minute}).RoundTrip(req)
	must(t, err)
	must(t, resp.Body.Close())
	wantIn(t, resp.Status, "200")
	must(t, <-stopped)
}

func TestServerBoundsTheBody(t *testing.T) {
	for _, length := range []int64{MaxRequestBytes + 1, -1} { // stated, and chunked
		req, w := httptest.NewRequest(http.MethodPost, "/", spaces{}), httptest.NewRecorder()
		req.ContentLength = length
		newHandler("", time.Minute).ServeHTTP(w, req)
		wantIn(t, w.Code, "413")
	}
}

// begin sends the head of a request that has a body of some length.
func begin(t *testing.T, server *httptest.Server, length int) net.Conn {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", server.Listener.Addr().String())
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: test\r\nContent-Length: %d\r\n\r\n", length)
	must(t, err)
	return conn
}

func TestServerRefusesAClientThatWritesFirst(t *testing.T) {
	server := httptest.NewServer(newHandler("", time.Minute))
	t.Cleanup(server.Close)
	conn := begin(t, server, MaxRequestBytes+1)
	_, err := io.CopyN(conn, spaces{}, MaxRequestBytes+1)
	must(t, err)
	reply, err := io.ReadAll(conn)
	must(t, err)
	wantIn(t, string(reply), "the request is too large")
}

func TestStalledClientsKeepNobodyWaiting(t *testing.T) {
	server := httptest.NewServer(newHandler("", time.Minute))
	t.Cleanup(server.Close)
	for range 2 * maxActive {
		begin(t, server, 100)
	}
	ctx, stop := context.WithTimeout(t.Context(), 20*time.Second)
	defer stop()
	_, err := entry{URL: server.URL, timeout: time.Minute}.call(ctx, Request{Version: Version, Files: []File{bothAppend()}})
	must(t, err)
}

func TestServerBoundsWorkAndTime(t *testing.T) {
	h := newHandler("", 20*time.Millisecond)
	for range maxActive {
		h.active <- struct{}{}
	}
	server := httptest.NewServer(h)
	defer server.Close()
	status, reply := post(t, server.URL, "", strings.NewReader(encode(t, Request{Version: Version, Files: []File{bothAppend()}})))
	wantIn(t, status, "503")
	wantIn(t, reply, "busy")
}

func TestAddress(t *testing.T) {
	for addr, want := range map[string]string{"80": "127.0.0.1:80", ":80": "127.0.0.1:80", "localhost:80": "127.0.0.1:80", "[::1]:80": "[::1]:80"} {
		if got, err := address(addr, false); got != want {
			t.Errorf("%s is %q, %v; want %s", addr, got, err, want)
		}
	}
	for _, addr := range []string{"0.0.0.0:80", "[::]:80", "example.com:80"} {
		_, err := address(addr, false)
		wantIn(t, err, "needs a token")
		_, err = address(addr, true)
		must(t, err)
	}
}
