package resolver

import (
	"bufio"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/netutil"

	aherr "ah/errors"
)

// The bounds of the server.
const (
	maxConnections = 256
	maxActive      = 4         // requests that are worked on at once, or read past maxWaiting
	maxWaiting     = 256 << 10 // bytes of a request that are read before it is active
	drainTimeout   = 5 * time.Second
	headerTimeout  = 5 * time.Second
	requestTimeout = 30 * time.Second
	maxTokenBytes  = 4096
)

// Listen binds addr. A bare port, or one with no host, means loopback. Any
// other interface is refused unless requests need a token.
func Listen(ctx context.Context, addr string, hasToken bool) (net.Listener, error) {
	addr, err := address(addr, hasToken)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return nil, aherr.New(aherr.Usage, "cannot listen: %w", err).Hint("ah merge resolve --listen 0", "listen on a free loopback port")
	}
	return listener, nil
}

func address(addr string, hasToken bool) (string, error) {
	if !strings.Contains(addr, ":") {
		addr = ":" + addr
	}
	host, port, err := net.SplitHostPort(addr)
	if err != nil || port == "" {
		return "", aherr.New(aherr.Usage, "--listen takes PORT or HOST:PORT, not %q", addr).
			Hint("ah merge resolve --listen 0", "listen on a free loopback port")
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if !isLoopback(host) && !hasToken {
		return "", aherr.New(aherr.Usage, "%s is not a loopback address, so it needs a token", host).
			Hint(aherr.Command("ah", "merge", "resolve", "--listen", addr, "--token-file", "FILE"), "name a file that holds the bearer token")
	}
	return net.JoinHostPort(host, port), nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// ReadToken returns the bearer token that a file holds, without surrounding space.
func ReadToken(file string) (string, error) {
	data, err := readBounded(file, maxTokenBytes)
	token := strings.TrimSpace(string(data))
	if err == nil && (token == "" || strings.ContainsFunc(token, unicode.IsControl)) {
		err = errors.New("it must hold one line that is not empty")
	}
	if err != nil {
		return "", aherr.New(aherr.Usage, "cannot read a token from %s: %w", file, err).
			Hint("openssl rand -hex 32 > "+aherr.Command(file), "make a new token")
	}
	return token, nil
}

var errOversized = errors.New("it is over the size limit")

func readBounded(file string, maxBytes int64) ([]byte, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // it was only read
	return readAtMost(f, maxBytes)
}

func readAtMost(r io.Reader, maxBytes int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if int64(len(data)) > maxBytes {
		return nil, errOversized
	}
	return data, err
}

// Serve answers requests until ctx ends, and then finishes those that it has
// begun. With an empty token it asks for none. It closes the listener.
func Serve(ctx context.Context, listener net.Listener, token string) error {
	server := &http.Server{
		Handler:           newHandler(token, requestTimeout),
		ReadHeaderTimeout: headerTimeout, ReadTimeout: requestTimeout, WriteTimeout: 2 * requestTimeout, IdleTimeout: headerTimeout,
		MaxHeaderBytes: 4 * maxTokenBytes,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(netutil.LimitListener(listener, maxConnections)) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

type handler struct {
	token   string
	timeout time.Duration
	// active holds a slot for as long as a request's work goes on, which may be
	// after its client was told that time is up.
	active chan struct{}
}

func newHandler(token string, timeout time.Duration) *handler {
	return &handler{token: token, timeout: timeout, active: make(chan struct{}, maxActive)}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	defer drain(w, r)
	switch {
	case !h.authorized(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(w, http.StatusUnauthorized, "the bearer token is missing or wrong")
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		refuse(w, http.StatusMethodNotAllowed, "a request is sent with POST")
	case r.ContentLength > MaxRequestBytes:
		refuse(w, http.StatusRequestEntityTooLarge, errTooLarge().Error())
	default:
		late, _ := json.Marshal(Malformed(errors.New("the server is busy, or the request took too long; try again"))) // strings always encode
		w.Header().Set("Content-Type", "application/json")
		http.TimeoutHandler(http.HandlerFunc(h.answer), h.timeout, string(late)).ServeHTTP(w, r)
	}
}

// drain sends the reply, and then discards what is left of the request. To close
// the connection on unread bytes would reset it, and a client that reads only once
// it has written would never learn why it was refused.
func drain(w http.ResponseWriter, r *http.Request) {
	c := http.NewResponseController(w)
	if w.Header().Get("Connection") == "close" && c.EnableFullDuplex() == nil && c.Flush() == nil && c.SetReadDeadline(time.Now().Add(drainTimeout)) == nil {
		_, _ = io.Copy(io.Discard, r.Body) // the reply has already been sent
	}
}

// authorized compares digests, so that the time taken tells nothing of the
// token, not even its length.
func (h *handler) authorized(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(h.token))
	return h.token == "" || strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

func (h *handler) answer(w http.ResponseWriter, r *http.Request) {
	// A client that stalls early must not keep a slot from the others.
	body := bufio.NewReaderSize(r.Body, maxWaiting)
	_, _ = body.Peek(maxWaiting) // most requests are shorter, and Decode refuses a broken one
	select {
	case h.active <- struct{}{}:
		defer func() { <-h.active }()
	case <-r.Context().Done():
		refuse(w, http.StatusServiceUnavailable, "the server is busy; try again")
		return
	}
	req, err := Decode(body)
	switch {
	case errors.Is(err, ErrTooLarge):
		refuse(w, http.StatusRequestEntityTooLarge, err.Error())
	case err != nil:
		refuse(w, http.StatusBadRequest, err.Error())
	default:
		status := http.StatusOK
		response, ok := Respond(r.Context(), req)
		if !ok {
			status = http.StatusUnprocessableEntity
		}
		send(w, status, response)
	}
}

// Malformed returns the answer to a request that could not be read.
func Malformed(err error) Refusal { return Refusal{Error: err.Error(), Files: []Status{}} }

func refuse(w http.ResponseWriter, status int, reason string) {
	w.Header().Set("Connection", "close") // or the rest of the body would be read first
	send(w, status, Malformed(errors.New(reason)))
}

func send(w http.ResponseWriter, status int, response any) {
	data, _ := json.Marshal(response) // replies are strings and bytes, which always encode
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(data)+1))
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // a client that has gone cannot be told
}
