// Package doctor checks an installation, and names the fix for each fault. It never reports a key.
package doctor

import (
	"context"
	"fmt"

	"snek/server/internal/config"
	"snek/server/internal/privacy"
	"snek/server/internal/session"
)

// A Level says how a check went. Only Error means that something does not work.
type Level string

// The levels are named as Neovim's health functions are.
const (
	OK    Level = "ok"
	Info  Level = "info"
	Warn  Level = "warn"
	Error Level = "error"
)

// A Finding is the result of one check. The message of a fault includes its fix.
type Finding struct {
	Check   string `json:"check"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
}

func finding(check string, level Level, format string, args ...any) Finding {
	return Finding{check, level, fmt.Sprintf(format, args...)}
}

// Settings reports what had to be left out of the settings, and the workspace's trust.
func Settings(folder session.Folder, problems []config.Problem) []Finding {
	var findings []Finding
	for _, problem := range problems {
		findings = append(findings, finding("settings", Error, "%s", problem))
	}
	if len(problems) == 0 {
		findings = append(findings, finding("settings", OK, "no problems"))
	}
	if folder.Trusted() {
		return append(findings, finding("trust", OK, "%s is trusted", folder.Root()))
	}
	return append(findings, finding("trust", Info, "the workspace cannot set endpoints or commands until you run `snek trust`"))
}

// Session reads the workspace's session as the daemon would.
func Session(ctx context.Context, folder session.Folder, rules config.Privacy) []Finding {
	store := session.NewStore(privacy.NewGate(folder.Root()))
	store.Load(ctx, folder, []privacy.Filter{privacy.NewFilter(rules.Exclude, rules.Allow)})
	snapshot := store.Snapshot()
	var findings []Finding
	for _, problem := range snapshot.Problems {
		findings = append(findings, finding("session", Error, "%s: mend it under .snek/, or see `snek session --help`", problem))
	}
	switch {
	case len(findings) > 0:
		return findings
	case snapshot.ID == "":
		return []Finding{finding("session", OK, "none yet")}
	}
	return []Finding{finding("session", OK, "%q (messages: %d, pins: %d)", snapshot.Name, len(snapshot.Messages), len(snapshot.Pins))}
}
