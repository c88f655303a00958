package endpoint

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"snek/server/frame"
)

// HelloMethod is the notification that carries a Hello, ahead of an editor's own messages.
const HelloMethod = "snek/hello"

// A Hello gives the shared daemon the part of one editor's environment that its settings depend on.
type Hello struct {
	Env map[string]string `json:"env"`
}

// NewHello collects SNEK_*, HOME, PATH, XDG_*_HOME, the proxy and certificate
// variables, and those that api_key_env may name: those ending in _KEY or _TOKEN.
func NewHello() Hello {
	hello := Hello{Env: map[string]string{}}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		isXDGHome := strings.HasPrefix(name, "XDG_") && strings.HasSuffix(name, "_HOME")
		if isEditorsOwn(name) || isXDGHome || name == "HOME" || name == "PATH" {
			hello.Env[name] = value
		}
	}
	return hello
}

// isEditorsOwn reports whether a variable is a setting, a key or a way to reach servers, which the daemon must not inherit.
func isEditorsOwn(name string) bool {
	upper := strings.ToUpper(name)
	return strings.HasPrefix(name, "SNEK_") || strings.HasSuffix(upper, "_KEY") || strings.HasSuffix(upper, "_TOKEN") ||
		slices.Contains([]string{"HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"}, upper)
}

// WriteHello writes this process's Hello as one framed notification.
func WriteHello(w io.Writer) error {
	body, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "method": HelloMethod, "params": NewHello()})
	if err != nil {
		return err
	}
	_, err = w.Write(frame.Encode(body))
	return err
}

// pingRequest needs no handler: LSP has every server answer an unknown request with an error.
const pingRequest = `{"jsonrpc":"2.0","id":"ping","method":"$/snek/ping"}`

// ping proves that the daemon has taken the connection. A dial alone also
// succeeds against a daemon that is leaving and will never accept it.
func ping(ctx context.Context, conn net.Conn) error {
	disarm := context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })
	_, err := conn.Write(frame.Encode([]byte(pingRequest)))
	if err == nil {
		_, err = frame.Read(conn)
	}
	if !disarm() {
		return ctx.Err()
	}
	return err
}
