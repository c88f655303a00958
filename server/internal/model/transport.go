package model

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/net/http/httpproxy"

	"snek/server/internal/config"
)

// A route is a base URL, with all that decides how one editor reaches it.
type route struct {
	baseURL, caFile string
	network         config.Network
}

// transport returns the server's connections, and reads the certificate files when it has none.
func (s *server) transport() (*http.Transport, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.connections != nil {
		return s.connections, nil
	}
	roots, err := s.route.roots()
	if err != nil {
		return nil, err
	}
	// With no HTTPProxy, only HTTPS uses a proxy, which then sees neither key nor code.
	proxy := (&httpproxy.Config{HTTPSProxy: s.route.network.Proxy, NoProxy: s.route.network.NoProxy}).ProxyFunc()
	s.connections = &http.Transport{
		Proxy:                  func(req *http.Request) (*url.URL, error) { return proxy(req.URL) },
		DialContext:            (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSClientConfig:        &tls.Config{RootCAs: roots},
		TLSHandshakeTimeout:    10 * time.Second,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 30 * time.Second, PingTimeout: 5 * time.Second},
		DisableCompression:     true, // a compressor would hold back streamed lines
		MaxIdleConnsPerHost:    maxInFlight,
		IdleConnTimeout:        90 * time.Second,
		MaxResponseHeaderBytes: 64 << 10,
		WriteBufferSize:        32 << 10, // one write for a whole request
	}
	return s.connections, nil
}

// disconnect closes the idle connections, and has the next request read the certificate files again.
func (s *server) disconnect() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.connections != nil {
		s.connections.CloseIdleConnections()
		s.connections = nil
	}
}

// roots returns the system's authorities with the editor's own, or nil for the system's alone.
// As in other programs, a file that only a variable names may be missing.
func (r route) roots() (*x509.CertPool, error) {
	if r.caFile+r.network.CertFile+r.network.CertDirs == "" {
		return nil, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	files := []string{r.network.CertFile}
	for _, dir := range filepath.SplitList(r.network.CertDirs) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	for _, file := range files {
		if pem, err := os.ReadFile(file); err == nil {
			roots.AppendCertsFromPEM(pem)
		}
	}
	if r.caFile == "" {
		return roots, nil
	}
	pem, err := os.ReadFile(r.caFile)
	if err == nil && !roots.AppendCertsFromPEM(pem) {
		err = fmt.Errorf("%s holds no PEM certificate", r.caFile)
	}
	return roots, err
}
