package stored_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// includes reports whether got holds all of want. Later builds may add members, and items.
func includes(got, want gjson.Result) bool {
	switch {
	case want.IsObject():
		for name, member := range want.Map() {
			if !includes(got.Map()[name], member) {
				return false
			}
		}
		return true
	case want.IsArray():
		rest := got.Array()
		for _, item := range want.Array() {
			at := slices.IndexFunc(rest, func(candidate gjson.Result) bool { return includes(candidate, item) })
			if at < 0 {
				return false
			}
			rest = rest[at+1:]
		}
		return true
	}
	return got.Exists() && got.Value() == want.Value()
}

func TestCommandsPrintWhatTheReleasePrinted(t *testing.T) {
	u := restore(t)
	outputs := u.archive("91bd0f2-output.txtar")
	if len(outputs) == 0 {
		t.Fatal("the archive has no sections")
	}
	for name, want := range outputs {
		workspace, command, _ := strings.Cut(name, ": ")
		u.enter(workspace)
		if got := u.Run(strings.Fields(command + " --json")...); !includes(gjson.Parse(got), gjson.Parse(want)) {
			t.Errorf("%s: got\n%s\nwant all of\n%s", name, got, want)
		}
	}
	u.wantFilesUnchanged()
}

func TestStoredSettingsTrustAndSessionShapeTheRequest(t *testing.T) {
	u := restore(t)
	u.enter("private")
	editor := u.Connect()
	for _, excluded := range []string{"customers/list.py", "export.csv"} {
		editor.Open(excluded, "CANARY7 = ").Inline()
	}
	if got := editor.Open("main.py", "total = ").Inline(); got != "1" {
		t.Fatalf("the endpoint of the trusted workspace gave %q", got)
	}
	request := u.model.Requests()[0]
	u.wantText(request.Prompt(),
		"Money is an integer.", `Say "why" in comments.`, "Never <what>.", "金额 in cents",
		"How we write queries", "return row.fetchone()", "Prices are in cents.", "def to_cents(amount):")
	u.wantText(request.Header.Get("Authorization"), "stored-key")
	u.wantText(request.Raw, `"max_tokens":48`)
	if strings.Contains(request.Raw, "CANARY7") || strings.Contains(request.Raw, "Keep functions short.") {
		t.Errorf("an excluded file or the other session is in:\n%s", request.Raw)
	}
	if status := u.Run("status", "--json"); len(gjson.Get(status, "@dig:problems|@flatten").Array()) > 0 {
		t.Errorf("the stored files have problems:\n%s", status)
	}
	u.Run("stop")
	u.wantFilesUnchanged()
}

func TestStoredSessionsAndSettingsTakeChanges(t *testing.T) {
	u := restore(t)
	u.enter("private")
	u.Run("session", "use", "default")
	u.Run("chat", "add", "Name things plainly.")
	u.wantText(u.Run("chat", "list"), "Keep functions short.", "Name things plainly.")

	u.enter("shared")
	u.Write("store.py", "# Orders.\n"+u.Read("store.py"))
	u.Run("context", "add", "main.py")
	u.wantText(gjson.Get(u.Run("context", "list", "--json"), "#.[path,from,to]").Raw, `[["store.py",5,6],["main.py",1,1]]`)

	u.Run("model", "use", "builtin")
	settings := u.Read(filepath.Join(u.Env["XDG_CONFIG_HOME"], "snek", "config.json"))
	u.wantText(gjson.Get(settings, "[provider,model.context_tokens,completion.max_lines,privacy.exclude.0]").Raw, `["builtin",3000,5,"*.csv"]`)
}

func TestAnUnfinishedDownloadResumes(t *testing.T) {
	u := restore(t)
	const stored, rest = "GGUF downloaded\n", "the rest\n"
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasPrefix(r.URL.Path, "/api/"):
			fmt.Fprintf(w, `[{"path":"m-q8_0.gguf","size":%d,"lfs":{"oid":"%x"}}]`, len(stored+rest), sha256.Sum256([]byte(stored+rest)))
		case r.Header.Get("Range") == fmt.Sprintf("bytes=%d-", len(stored)):
			w.WriteHeader(http.StatusPartialContent)
			fmt.Fprint(w, rest)
		default:
			http.NotFound(w, r)
		}
	}))
	defer hub.Close()
	u.Env["HF_ENDPOINT"] = hub.URL
	path := gjson.Get(u.Run("model", "pull", "qwen2.5-coder-3b", "--json"), "path").Str
	if got := u.Read(path); got != stored+rest {
		t.Errorf("the model holds %q", got)
	}
}
