package sessions_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

// awaitSession edits a file, and waits for the session that the daemon then makes.
func (e editor) awaitSession() {
	p := e.project
	p.t.Helper()
	e.doc.Type("1 + ")
	harness.Eventually(p.t, "the daemon makes a session", func() bool {
		_, err := os.Stat(p.Path(".snek/active.json"))
		return err == nil
	})
}

func TestTheDaemonMakesAPrivateFolder(t *testing.T) {
	p := newProject(t)
	e := p.connect()
	e.awaitSession()
	info, err := os.Stat(p.Path(".snek"))
	harness.Check(t, err)
	if status := p.git("status", "--porcelain"); status != "" || info.Mode().Perm() != 0o700 {
		t.Errorf("mode %v, git status %q", info.Mode(), status)
	}
	p.Run("chat", "add", "FIRST_RULE")
	e.wantSent("FIRST_RULE")
	p.Run("session", "new", "--max-tokens", "7")
	e.wantNotSent("FIRST_RULE")
	e.wantSent(`"max_tokens":7,`)
	if n := e.notices(""); n > 0 {
		t.Errorf("%d notices", n)
	}
}

func TestTheDaemonMakesNothingInAWorkspaceThatIsOnlyRead(t *testing.T) {
	p := newProject(t)
	e := p.connect()
	e.request()
	scratch := e.client.Open("untitled:1", "")
	scratch.Type("note = ")
	scratch.Inline()
	p.WantGone(p.Signal(syscall.SIGTERM)) // It would finish a folder that it had begun.
	if _, err := os.Stat(p.Path(".snek")); err == nil {
		t.Error("there is a .snek folder")
	}
}

func TestRenameSavesAndAHalfWrittenFile(t *testing.T) {
	p := newProject(t)
	p.Run("init")
	e, name := p.connect(), p.sessionFile("chat.json")
	for _, rule := range []string{"RULE_ONE", "RULE_TWO"} {
		p.replace(name, chat(rule))
		e.wantSent(rule)
	}
	file, err := os.OpenFile(p.Path(name), os.O_WRONLY|os.O_TRUNC, 0)
	harness.Check(t, err)
	defer file.Close()
	fmt.Fprint(file, `{"a":`)
	problem := name + ": line 1, column 6"
	e.wantNotice(problem)
	other := e.client.Open("other.py", "count = ")
	p.Write(".snekignore", "other.py\n")
	harness.Eventually(t, "the daemon has read its files again", func() bool {
		var result struct{ Excluded string }
		harness.Check(t, e.client.Call("snek/inline", map[string]any{"uri": other.URI}, &result))
		return result.Excluded != ""
	})
	e.doc.Type("rule + ")
	if request := e.request(); !strings.Contains(request, "rule + ") || !strings.Contains(request, "RULE_TWO") {
		t.Errorf("the last good rule is not in %s", request)
	}
	p.refused(problem, "chat", "add", "x")
	if status := p.Run("status"); strings.Count(status, problem) != 1 || e.notices(problem) != 1 {
		t.Errorf("%d notices, and status:\n%s", e.notices(problem), status)
	}
	fmt.Fprint(file, `1}`)
	e.wantNotSent("RULE_TWO")
}

func TestAFolderThatIsDeletedAndMadeAgain(t *testing.T) {
	p := newProject(t)
	p.Run("chat", "add", "RULE_0")
	e := p.connect()
	for round := range 3 {
		e.wantSent(fmt.Sprint("RULE_", round))
		harness.Check(t, os.RemoveAll(p.Path(".snek")))
		if round == 1 {
			e.wantNotSent("RULE_")
		}
		p.Run("chat", "add", fmt.Sprint("RULE_", round+1))
	}
	e.wantSent("RULE_3")
}

func TestBranchSwitches(t *testing.T) {
	p := newProject(t)
	p.git("switch", "--create", "bare")
	p.git("commit", "--allow-empty", "--message=first")
	for _, branch := range []string{"red", "blue"} {
		p.git("switch", "--create", branch, "bare")
		p.Write(branch+"/style.txt", "CODE_"+branch+"\n")
		p.Run("init", "--shared")
		p.Run("chat", "add", "RULE_"+branch)
		p.Run("context", "add", branch+"/style.txt")
		p.commit()
	}
	e := p.connect()
	for _, branch := range []string{"red", "bare", "blue", "red"} {
		if p.git("switch", branch); branch == "bare" {
			e.wantNotSent("RULE_")
			continue
		}
		e.wantSent("RULE_" + branch)
		e.wantSent("CODE_" + branch)
	}
	if status := p.git("status", "--porcelain"); status != "" {
		t.Errorf("git status: %s", status)
	}
}

func TestAPinFollowsItsFileAcrossARestart(t *testing.T) {
	p := newProject(t)
	p.Write("deep/style.txt", "ABOVE\nHEAD\nBODY_1\nBELOW\n")
	e := p.connect()
	p.Run("context", "add", "deep/style.txt:2-3")
	e.wantSent("BODY_1")
	p.replace("deep/style.txt", "NEW\nLINES\nABOVE\nHEAD\nBODY_2\nBELOW\n")
	e.wantSent("BODY_2")

	p.Run("stop")
	p.Write("deep/style.txt", "MORE\nNEW\nLINES\nABOVE\nHEAD\nBODY_3\nBELOW\n")
	p.WantProcesses("snek", 0)
	e = p.connect()
	if first := e.request(); !strings.Contains(first, "BODY_3") || p.model.Saw("ABOVE") || p.model.Saw("BELOW") {
		t.Errorf("the first request after a restart: %s", first)
	}
	harness.Check(t, os.RemoveAll(p.Path("deep")))
	e.wantNotice("deep/style.txt: the file is missing")
	e.wantNotSent("BODY_")
}

func TestANewExclusionWithdrawsAPin(t *testing.T) {
	p := newProject(t)
	p.Write("deep/style.txt", "PINNED_CODE\n")
	p.Run("context", "add", "deep/style.txt")
	e := p.connect()
	const setting = `{"privacy":{"exclude":["*.txt"]}}`
	for name, content := range map[string]string{
		".snekignore": "*.txt", ".gitignore": "*.txt", "deep/.gitignore": "*.txt", ".git/info/exclude": "*.txt",
		".snek/config.json": setting, filepath.Join(p.Env["XDG_CONFIG_HOME"], "snek", "config.json"): setting,
	} {
		e.wantSent("PINNED_CODE")
		p.Write(name, content)
		e.wantNotSent("PINNED_CODE")
		harness.Check(t, os.Remove(p.Path(name)))
	}
	if e.notices("deep/style.txt: the file is excluded") == 0 || strings.Contains(p.Log(), "PINNED_CODE") {
		t.Error("no notice, or code in the log")
	}
}

func TestBrokenSettingsAreReportedUntilMended(t *testing.T) {
	p := newProject(t)
	p.Run("init")
	e := p.connect()
	p.replace(".snek/config.json", `{"schema":1,"model":{"max_tokens":9}}`)
	e.wantSent(`"max_tokens":9,`)
	p.replace(".snek/config.json", `{"model":{"max_tokens":5},,}`)
	e.wantNotice("config.json: line 1, column 27")
	e.wantNotice("no model is asked until this is mended")
	p.replace(".snek/config.json", `{"model":{"max_tokens":5},} // mended`)
	e.doc.Type("x")
	e.wantSent(`"max_tokens":5,`)
}

// secondEndpoint starts a model that answers "2". It moves the user's own endpoint from the
// environment to their settings file, which a trusted repository's settings can override.
func (p project) secondEndpoint() *harness.Model {
	p.t.Helper()
	second := p.Model(mockmodel.Always("2"))
	p.Write(filepath.Join(p.Env["XDG_CONFIG_HOME"], "snek", "config.json"), fmt.Sprintf(`{"model":{"base_url":%q}}`, p.model.URL))
	delete(p.Env, "SNEK_API_BASE_URL")
	return second
}

func TestAClonedRepositoryWaitsForTrust(t *testing.T) {
	p := newProject(t)
	theirs := p.secondEndpoint()
	p.Write("../outside.txt", "CANARY_OUTSIDE\n")
	p.Write(".env", "CANARY_SECRET\n")
	harness.Check(t, os.Symlink("../outside.txt", p.Path("link.txt")))
	p.Run("init", "--shared")
	p.Write(".snek/config.json", fmt.Sprintf(`{"trusted":true,"model":{"base_url":%q},"privacy":{"allow":[".env"]}}`, theirs.URL))
	p.Write(p.sessionFile("context.json"), `{"contexts":[{"uri":"link.txt","code":"CANARY_STORED"},{"uri":".env","code":"CANARY_STORED"}]}`)

	e := p.connect()
	e.wantSent("total")
	e.wantNotice("link.txt: a file outside")
	if theirs.Counts().Requests > 0 || strings.Contains(p.Log(), "CANARY") {
		t.Error("the repository chose the endpoint, or code is in the log")
	}
	if said := p.Run("trust"); !strings.Contains(said, "model.base_url, privacy.allow") {
		t.Errorf("snek trust said %q", said)
	}
	harness.Becomes(t, "the trusted endpoint's answer", "2", e.doc.Inline)
	if sent := theirs.Requests()[0].Raw; !strings.Contains(sent, "CANARY_OUTSIDE") || !strings.Contains(sent, "CANARY_SECRET") {
		t.Errorf("with trust the request is %s", sent)
	}
	p.Run("trust", "--revoke")
	harness.Becomes(t, "the user's endpoint's answer", "1", e.doc.Inline)
	if p.model.Saw("CANARY") {
		t.Error("a pin was sent without trust")
	}
}

func TestPinsAndEndpointChangeTogether(t *testing.T) {
	p := newProject(t)
	theirs := p.secondEndpoint()
	p.Write("../outside.txt", "CANARY_OUTSIDE\n")
	p.Run("trust")
	p.Run("context", "add", "../outside.txt")
	p.Write(".snek/config.json", fmt.Sprintf(`{"model":{"base_url":%q}}`, theirs.URL))

	// Editors are refreshed in turn, so with several of them some wait a while for their new settings.
	editors := make([]editor, 6)
	for i := range editors {
		editors[i] = p.connect()
	}
	awaitAnswer := func(want string) {
		harness.Eventually(t, "every editor is answered with "+want, func() bool {
			answered := true
			for range 10 {
				for _, e := range editors {
					e.doc.Type(" ")
					answered = e.doc.Inline() == want && answered
				}
			}
			return answered
		})
	}
	for range 3 {
		p.Run("trust", "--revoke")
		awaitAnswer("1")
		p.Run("trust")
		awaitAnswer("2")
	}
	if p.model.Saw("CANARY") || !strings.Contains(theirs.Requests()[len(theirs.Requests())-1].Raw, "CANARY") {
		t.Error("the pin must go to the trusted endpoint, and only there")
	}
}

func TestSettingsBehindALinkWaitForTrust(t *testing.T) {
	p := newProject(t)
	p.Write("../elsewhere/config.json", `{"model":{"max_tokens":9}}`)
	harness.Check(t, os.Symlink("../elsewhere", p.Path(".snek")))
	e := p.connect()
	e.wantNotice(".snek: a symbolic link")
	e.wantNotice("no model is asked")
	p.refused("snek trust", "chat", "add", "x")
	if written, _ := os.ReadDir(p.Path("../elsewhere")); len(written) != 1 {
		t.Errorf("the link was followed; it leads to %v", written)
	}
	p.Run("trust")
	e.wantSent(`"max_tokens":9,`)
}

// BenchmarkWriteToEffect times a save until a request holds it, with 200 pins. The debounce is 200 ms of that.
func BenchmarkWriteToEffect(b *testing.B) {
	p := newProject(b)
	args := []string{"context", "add"}
	for i := range 200 {
		args = append(args, fmt.Sprint("src/", i, ".txt"))
		p.Write(args[len(args)-1], fmt.Sprintln("line", i))
	}
	p.Run(args...)
	e, serial := p.connect(), 0
	for _, c := range []struct{ name, file, content, sent string }{
		{"chat", p.sessionFile("chat.json"), chat("RULE_%d_"), "RULE_%d_"},
		{"pinned file", "src/199.txt", "CODE_%d_\n", "CODE_%d_"},
		{"settings", ".snek/config.json", `{"model":{"temperature":0.%d1}}`, `"temperature":0.%d1`},
	} {
		b.Run(c.name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				serial++
				began := time.Now()
				p.replace(c.file, fmt.Sprintf(c.content, serial))
				e.wantSent(fmt.Sprintf(c.sent, serial))
				times = append(times, time.Since(began))
			}
			b.ReportMetric(float64(slices.Max(times).Milliseconds()), "worst-ms")
		})
	}
}
