package modelstore_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"snek/server/internal/model/modelstore"
)

var weights = "GGUF" + strings.Repeat("0123456789", 100_000)

type rig struct {
	*testing.T
	modelstore.Store
	hub modelstore.Hub
}

// start serves the repository me/coder, with download answering for its files.
func start(t *testing.T, download http.HandlerFunc) rig {
	mux := http.NewServeMux()
	mux.HandleFunc("/api/models/me/coder/tree/main", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `[{"path":"README.md"}`)
		for _, name := range []string{"mmproj-Q8_0", "Coder-Q4_K_M_XL", "Coder-Q4_K_M", "Coder-Q8_0", "Coder-F16-00001-of-00002"} {
			fmt.Fprintf(w, `,{"path":"%s.gguf","size":%d,"lfs":{"oid":"%x"}}`, name, len(weights), sha256.Sum256([]byte(weights)))
		}
		fmt.Fprint(w, "]")
	})
	mux.HandleFunc("/me/coder/resolve/main/", download)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return rig{t, modelstore.Store{Dir: filepath.Join(t.TempDir(), "models")}, modelstore.Hub{URL: server.URL}}
}

func serving(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	}
}

func (r rig) pull(source string) (modelstore.Model, error) {
	return r.Pull(r.Context(), r.hub, source, func(_, _ int64) {})
}

func (r rig) wantError(source, want string) {
	r.Helper()
	if _, err := r.pull(source); err == nil || !strings.Contains(err.Error(), want) {
		r.Errorf("%s: got %v, want %q", source, err, want)
	}
}

func (r rig) wantModel(source, name string) {
	r.Helper()
	m, err := r.pull(source)
	if content, _ := os.ReadFile(m.Path); err != nil || m.Name != name || string(content) != weights {
		r.Errorf("%s: got %+v, %v", source, m, err)
	}
}

func TestHubNamesChooseAFile(t *testing.T) {
	r := start(t, serving(weights))
	r.wantModel("me/coder", "coder-q8_0")
	r.wantModel("me/coder:q4_k_m", "coder-q4_k_m")
	r.wantModel("hf.co/me/coder/Coder-Q4_K_M_XL.gguf", "coder-q4_k_m_xl")
	r.wantModel("me/coder", "coder-q8_0")
	r.wantModel("Coder-Q8_0", "coder-q8_0")
	r.wantError("me/coder:F16", "Coder-Q8_0.gguf")
	r.wantError("me/other", "HF_TOKEN")
	r.wantError("codr", "snek model list")
	r.wantError("./missing.gguf", "no such file")
	if models, err := r.List(); err != nil || len(models) != 3 {
		t.Errorf("installed: %+v, %v", models, err)
	}
}

func TestBrokenDownloadResumes(t *testing.T) {
	for _, ranges := range []bool{true, false} {
		var calls atomic.Int32
		r := start(t, func(w http.ResponseWriter, req *http.Request) {
			if calls.Add(1) == 1 {
				w.Header().Set("Content-Length", fmt.Sprint(len(weights)))
				fmt.Fprint(w, weights[:300_000])
				return
			}
			if got := req.Header.Get("Range"); got != "bytes=300000-" {
				t.Errorf("asked for %q", got)
			}
			if !ranges {
				req.Header.Del("Range")
			}
			serving(weights)(w, req)
		})
		r.wantError("me/coder", "resume")
		if models, _ := r.List(); len(models) > 0 {
			t.Errorf("half a file is installed: %+v", models)
		}
		r.wantModel("me/coder", "coder-q8_0")
	}
}

func TestCorruptDownloadIsDeleted(t *testing.T) {
	r := start(t, serving(strings.Replace(weights, "5", "6", 1)))
	r.wantError("me/coder", "checksum")
	if left, _ := os.ReadDir(r.Dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestOwnFileIsLinkedAndNeverDeleted(t *testing.T) {
	r := start(t, http.NotFound)
	own, twin, notes := filepath.Join(t.TempDir(), "My Coder.GGUF"), filepath.Join(t.TempDir(), "my-coder.gguf"), filepath.Join(t.TempDir(), "a.gguf")
	for path, content := range map[string]string{own: weights, twin: weights, notes: "notes"} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if m, err := r.Find(own); err == nil {
		t.Errorf("a path reached %+v without being pulled", m)
	}
	r.wantModel(own, "my-coder")
	r.wantModel(own, "my-coder")
	r.wantError(twin, "snek model rm my-coder")
	r.wantError(notes, "not a GGUF file")
	if first, second := r.Remove("my-coder"), r.Remove("my-coder"); first != nil || second == nil {
		t.Errorf("removing gave %v, then %v", first, second)
	}
	if _, err := os.Stat(own); err != nil {
		t.Error(err)
	}
}

func FuzzNameStaysInTheStore(f *testing.F) {
	for _, name := range []string{"a", "../a", "/a/b.GGUF", "..", "a\x00"} {
		f.Add(name)
	}
	store := modelstore.Store{Dir: filepath.Join(f.TempDir(), "models")}
	if err := os.WriteFile(filepath.Join(filepath.Dir(store.Dir), "a.gguf"), []byte(weights), 0o600); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if m, err := store.Find(name); err == nil {
			t.Errorf("%q found %s", name, m.Path)
		}
	})
}
