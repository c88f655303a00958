package session

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyTheUserRaisesASessionsLimit(t *testing.T) {
	p := newProject(t)
	limit := func() (int, string) {
		p.store.Load(context.Background(), Open(p.root), nil)
		return p.store.Snapshot().MaxTokens, strings.Join(p.store.Snapshot().Problems, "\n")
	}
	p.write(sessionPath, `{"limits":{"max_tokens":1000000}}`)
	if got, problems := limit(); got != DefaultMaxTokens || !strings.Contains(problems, "snek trust") {
		t.Errorf("untrusted: %d, %q", got, problems)
	}
	p.check(Open(p.root).Trust())
	if got, problems := limit(); got != 1000000 || problems != "" {
		t.Errorf("trusted: %d, %q", got, problems)
	}
	p.check(Open(p.root).Distrust())
	_, err := Open(p.root).NewSession(context.Background(), "mine", 4000)
	p.check(err)
	if got, problems := limit(); got != 4000 || problems != "" {
		t.Errorf("the user's own: %d, %q", got, problems)
	}
}

func TestSettingsBehindALinkThatIsNotFollowedAreUnclear(t *testing.T) {
	p := newProject(t)
	elsewhere := filepath.Join(p.root, "../elsewhere")
	p.check(os.Rename(filepath.Join(p.root, folderName), elsewhere))
	p.check(os.Symlink(elsewhere, filepath.Join(p.root, folderName)))
	if settings, _ := Open(p.root).Settings(); settings.Privacy.Unclear != "" {
		t.Errorf("with no settings file: %s", settings.Privacy.Unclear)
	}
	p.write("../elsewhere/config.json", `{"privacy":{"exclude":["a.go"]}}`)
	if settings, _ := Open(p.root).Settings(); !strings.Contains(settings.Privacy.Unclear, "snek trust") {
		t.Errorf("got %+v", settings.Privacy)
	}
}

func TestEditingASessionKeepsItsComments(t *testing.T) {
	p := newProject(t)
	p.write(chatPath, "{\n  \"messages\": [\n    {\"role\": \"user\", \"content\": \"one\"},\n    // agreed in May\n    {\"role\": \"user\", \"content\": \"two\"},\n  ],\n}\n")
	_, err := Open(p.root).AddMessage(context.Background(), Message{Role: RoleUser, Content: "three"})
	p.check(err)
	_, err = Open(p.root).RemoveMessages(context.Background(), []int{1})
	p.check(err)
	messages, err := Open(p.root).Messages()
	if after := p.read(chatPath); err != nil || len(messages) != 2 || !strings.Contains(after, "// agreed in May\n    {\"role\": \"user\", \"content\": \"two\"}") {
		t.Errorf("got %s, %v", after, err)
	}
}
