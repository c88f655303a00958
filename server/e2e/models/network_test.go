package models_test

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"sync/atomic"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

func TestEachConnectionBringsItsOwnAuthorities(t *testing.T) {
	t.Parallel()
	b := harness.New(t)
	only(t, b, map[string]string{})
	behind, err := url.Parse(b.Model(mockmodel.Always("2 * (w + height)")).URL)
	harness.Check(t, err)
	secure := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(behind))
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(secure.Close)
	b.Env["SNEK_API_BASE_URL"] = secure.URL
	authority := filepath.Join(b.Env["HOME"], "ca.pem")
	b.Write(authority, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})))

	// The first client starts the daemon, which must not keep its variable.
	b.Env["SSL_CERT_FILE"] = authority
	wantText(t, b.Run("doctor"), "answered in")
	delete(b.Env, "SSL_CERT_FILE")
	wantText(t, wantFailure(t, b, "doctor"), "untrusted certificate", "model.ca_file")

	settings := filepath.Join(b.Env["XDG_CONFIG_HOME"], "snek", "config.json")
	b.Write(settings, `{"model": {"ca_file": "~/absent.pem"}}`)
	wantText(t, wantFailure(t, b, "doctor"), "model.ca_file", "absent.pem: no such file")
	b.Write(settings, `{"model": {"ca_file": "~/ca.pem"}}`)
	wantText(t, b.Run("doctor"), "answered in")
}

func TestEachConnectionBringsItsOwnProxy(t *testing.T) {
	t.Parallel()
	b := harness.New(t)
	only(t, b, map[string]string{})
	b.Env["SNEK_API_BASE_URL"], b.Env["SNEK_MODEL"] = "https://model.invalid/v1", "m"
	for _, variable := range []string{"HTTPS_PROXY", "https_proxy"} {
		var tunnels atomic.Int32
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodConnect && r.Host == "model.invalid:443" {
				tunnels.Add(1)
			}
			w.WriteHeader(http.StatusBadGateway)
		}))
		t.Cleanup(proxy.Close)
		b.Env[variable] = proxy.URL
		if wantFailure(t, b, "doctor"); tunnels.Load() != 1 {
			t.Errorf("the proxy in %s was asked for %d tunnels", variable, tunnels.Load())
		}
		delete(b.Env, variable)
	}
}

func TestOnlyTrustedSettingsAddFieldsToARequest(t *testing.T) {
	t.Parallel()
	b := harness.New(t)
	only(t, b, map[string]string{})
	model := b.Model(mockmodel.Always("2 * (w + height)"))
	b.Write(".snek/config.json", `{"model": {"extra_body": {"top_k": 7}}}`)
	wantText(t, wantFailure(t, b, "doctor"), "model.extra_body is ignored until")
	b.Run("trust")
	b.Run("doctor")
	if requests := model.Requests(); len(requests) != 2 || requests[0].Body["top_k"] != nil || requests[1].Body["top_k"] != 7.0 {
		t.Errorf("got %+v", requests)
	}
}
