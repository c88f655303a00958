package session

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"strconv"
	"strings"

	"snek/server/internal/jsonfile"
)

// The names in a .snek folder, format 1.
const (
	schemaVersion = 1

	folderName  = ".snek"
	sessionsDir = "sessions"
	ignoreName  = ".gitignore"
	activeName  = "active.json"
	sessionName = "session.json"
	chatName    = "chat.json"
	contextName = "context.json"
)

const (
	maxFileBytes = 8 << 20
	maxPins      = 1000
)

// sessionFile returns the path in .snek of one of a session's files.
func sessionFile(id, name string) string { return path.Join(sessionsDir, id, name) }

// A document is the part of a file that snek understands.
type document interface {
	// check may also bring values to their one spelling.
	check() error
}

// decode reads a file's text into doc, unless it has a newer schema.
func decode(source string, doc document) error {
	var header *struct {
		Schema count `json:"schema"`
	}
	switch err := jsonfile.Parse(source, &header); {
	case err != nil:
		return err
	case header == nil:
		return errors.New("line 1, column 1: a JSON null does not belong here")
	case header.Schema == notACount:
		return fmt.Errorf("schema must be the number %d", schemaVersion)
	case header.Schema > schemaVersion:
		return fmt.Errorf("schema %v is newer than this snek reads (%d): update snek", header.Schema, schemaVersion)
	}
	if err := jsonfile.Parse(source, doc); err != nil {
		return err
	}
	return doc.check()
}

// A count is a whole number from 0 up, which some programs write as 12.0 or "12".
type count int

// notACount stands for any other value, so that the message can name its field.
const notACount count = -1

func (c *count) UnmarshalJSON(raw []byte) error {
	const exact = 1 << 53
	n, err := strconv.ParseFloat(strings.Trim(string(raw), `" `), 64)
	switch {
	case string(raw) == "null":
	case err != nil || n < 0 || n > exact || n != math.Trunc(n):
		*c = notACount
	default:
		*c = count(n)
	}
	return nil
}

type activeDocument struct {
	ID   string `json:"id"`
	Path string `json:"path"`
}

func (d *activeDocument) check() error {
	d.ID, d.Path = strings.TrimSpace(d.ID), strings.TrimSpace(d.Path)
	if d.Path != "" {
		dir, id := path.Split(path.Clean(strings.ReplaceAll(d.Path, `\`, "/")))
		if d.ID = cmp.Or(d.ID, id); dir != sessionsDir+"/" || id != d.ID {
			return errors.New(`path must be "sessions/" followed by the id`)
		}
	}
	if d.ID == "" || strings.HasPrefix(d.ID, ".") || strings.ContainsAny(d.ID, `/\`) {
		return errors.New("id must name a folder in .snek/sessions")
	}
	return nil
}

type sessionDocument struct {
	Name    string `json:"name"`
	Version count  `json:"version"`
	Limits  struct {
		MaxTokens count `json:"max_tokens"`
	} `json:"limits"`
	// UpdatedAt decides so little that any form will do.
	UpdatedAt any `json:"updated_at"`
}

func (d *sessionDocument) check() error {
	switch d.Name = strings.TrimSpace(d.Name); notACount {
	case d.Version:
		return errors.New("version must be a whole number")
	case d.Limits.MaxTokens:
		return errors.New("limits.max_tokens must be a whole number, 1 or more")
	}
	return nil
}

func (d *sessionDocument) maxTokens() int { return cmp.Or(int(d.Limits.MaxTokens), DefaultMaxTokens) }

type chatDocument struct {
	Messages []Message `json:"messages"`
}

func (d *chatDocument) check() error {
	for i := range d.Messages {
		m := &d.Messages[i]
		m.Role, m.Content = strings.ToLower(strings.TrimSpace(m.Role)), strings.ReplaceAll(m.Content, "\r\n", "\n")
	}
	return nil
}

// Check returns why a message is left out of prompts.
func (m Message) Check() error {
	switch {
	case m.Role != RoleSystem && m.Role != RoleUser && m.Role != RoleAssistant:
		return errors.New("its role must be system, user or assistant")
	case strings.TrimSpace(m.Content) == "":
		return errors.New("it has no content")
	}
	return nil
}

type contextDocument struct {
	Contexts []entry `json:"contexts"`
}

// An entry is a pin as it is stored.
type entry struct {
	URI         string `json:"uri"`
	StartLine   count  `json:"start_line"`
	EndLine     count  `json:"end_line"`
	WholeFile   bool   `json:"whole_file,omitempty"`
	Language    string `json:"language_id"`
	Description string `json:"description,omitempty"`
	Code        string `json:"code"`
}

func (e entry) span() span { return span{int(e.StartLine), int(e.EndLine)} }

func (d *contextDocument) check() error {
	if len(d.Contexts) > maxPins {
		return fmt.Errorf("it has more than the limit of %d pins", maxPins)
	}
	for i := range d.Contexts {
		e := &d.Contexts[i]
		e.URI, e.Language = strings.TrimSpace(e.URI), strings.ToLower(strings.TrimSpace(e.Language))
		e.WholeFile = e.WholeFile || e.StartLine == 0 && e.EndLine == 0
	}
	return nil
}
