package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	idLength      = 10
	minIDPrefix   = 4
	maxNameLength = 100
)

// Info describes a session.
type Info struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Active    bool   `json:"active"`
	Version   int    `json:"version"`
	MaxTokens int    `json:"max_tokens"`
	UpdatedAt string `json:"updated_at"`
	Messages  int    `json:"messages"`
	Pins      int    `json:"pins"`
	// Problem says which of its files cannot be read.
	Problem string `json:"problem,omitempty"`
}

func (f Folder) describe(id string) Info {
	var (
		session  sessionDocument
		chat     chatDocument
		contexts contextDocument
	)
	_, sessionErr := f.read(sessionFile(id, sessionName), &session)
	_, chatErr := f.read(sessionFile(id, chatName), &chat)
	_, contextErr := f.read(sessionFile(id, contextName), &contexts)
	info := Info{
		ID: id, Name: cmp.Or(session.Name, id), Version: int(session.Version), MaxTokens: session.maxTokens(),
		Messages: len(chat.Messages), Pins: len(contexts.Contexts),
	}
	info.UpdatedAt, _ = session.UpdatedAt.(string)
	if updated, err := time.Parse(time.RFC3339, info.UpdatedAt); err == nil {
		info.UpdatedAt = timestamp(updated) // In UTC they sort as text.
	}
	if err := cmp.Or(sessionErr, chatErr, contextErr); err != nil {
		info.Problem = err.Error()
	}
	return info
}

// Sessions lists the sessions by name. With an error about active.json it still lists them.
func (f Folder) Sessions() ([]Info, error) {
	ids, err := f.ids()
	if err != nil {
		return nil, err
	}
	active, err := f.activeID()
	if errors.Is(err, errNoSession) {
		err = nil
	}
	sessions := make([]Info, len(ids))
	for i, id := range ids {
		sessions[i] = f.describe(id)
		sessions[i].Active = id == active && err == nil
	}
	slices.SortStableFunc(sessions, func(a, b Info) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return sessions, err
}

// find takes a session's id, its name in any letter case, or the start of its id.
func (f Folder) find(wanted string) (Info, error) {
	sessions, err := f.Sessions()
	if sessions == nil {
		return Info{}, err
	}
	for _, matches := range []func(Info) bool{
		func(s Info) bool { return s.ID == wanted },
		func(s Info) bool { return strings.EqualFold(s.Name, wanted) },
		func(s Info) bool { return len(wanted) >= minIDPrefix && strings.HasPrefix(s.ID, wanted) },
	} {
		if at := slices.IndexFunc(sessions, matches); at >= 0 && slices.ContainsFunc(sessions[at+1:], matches) {
			return Info{}, fmt.Errorf("%q fits several sessions: give an id from `snek session list`", wanted)
		} else if at >= 0 {
			return sessions[at], nil
		}
	}
	return Info{}, fmt.Errorf("there is no session %q: see `snek session list`", wanted)
}

// NewSession makes an empty session and switches to it. With no name it goes by its id.
func (f Folder) NewSession(ctx context.Context, name string, maxTokens int) (made Info, err error) {
	name = strings.TrimSpace(name)
	switch err := checkText("the name", name); {
	case err != nil:
		return Info{}, err
	case strings.ContainsFunc(name, unicode.IsControl) || utf8.RuneCountInString(name) > maxNameLength:
		return Info{}, fmt.Errorf("a session's name is one line of at most %d characters", maxNameLength)
	case maxTokens < 1:
		return Info{}, errors.New("the limit on tokens must be 1 or more")
	}
	err = f.locked(ctx, func() error {
		sessions, _ := f.Sessions() // If active.json is at fault, add says so.
		if slices.ContainsFunc(sessions, func(s Info) bool { return strings.EqualFold(s.Name, name) }) {
			return fmt.Errorf("there is already a session %q: switch to it with `snek session use`", name)
		}
		made, err = f.add(name, maxTokens)
		return err
	})
	return made, err
}

// add makes a session the active one. The caller holds the lock.
func (f Folder) add(name string, maxTokens int) (Info, error) {
	id := strings.ToLower(rand.Text()[:idLength])
	active, err := f.activation(id)
	if err != nil {
		return Info{}, err
	}
	session, err := f.edit(sessionFile(id, sessionName), &sessionDocument{})
	if err != nil {
		return Info{}, err
	}
	session.Set("id", id)
	session.Set("name", cmp.Or(name, id))
	session.Set("version", 1)
	session.Set("limits", map[string]int{"max_tokens": maxTokens})
	session.Set("updated_at", timestamp(time.Now()))
	if !f.Shared() {
		// Its own rule keeps it private when a checkout brings a shared folder.
		if err := f.write(sessionFile(id, ignoreName), []byte(privateRules)); err != nil {
			return Info{}, err
		}
	}
	if err := f.allowMaxTokens(id, maxTokens); err != nil {
		return Info{}, err
	}
	if err := f.save(session); err != nil {
		return Info{}, err
	}
	info := f.describe(id)
	info.Active = true
	return info, f.save(active)
}

// activation returns active.json as it would name a session.
func (f Folder) activation(id string) (*draft, error) {
	active, err := f.edit(activeName, &replaced{})
	if err != nil {
		return nil, err
	}
	active.Set("id", id)
	active.Set("path", path.Join(sessionsDir, id))
	return active, nil
}

// replaced reads a file whose known values do not matter, as all of them are about to be set.
type replaced struct{}

func (*replaced) check() error { return nil }

// Use switches to a session.
func (f Folder) Use(ctx context.Context, wanted string) (used Info, err error) {
	err = f.locked(ctx, func() error {
		if used, err = f.find(wanted); err != nil {
			return err
		}
		used.Active = true
		return f.activate(used.ID)
	})
	return used, err
}

func (f Folder) activate(id string) error {
	active, err := f.activation(id)
	if err != nil {
		return err
	}
	return f.save(active)
}

// Remove deletes a session. If it was in use, the one that changed last takes over and is returned as next.
func (f Folder) Remove(ctx context.Context, wanted string) (removed Info, next *Info, err error) {
	err = f.locked(ctx, func() error {
		if removed, err = f.find(wanted); err != nil {
			return err
		}
		if removed.Active {
			if next, err = f.leave(removed.ID); err != nil {
				return err
			}
		}
		dir, err := f.resolve(sessionsDir)
		if err != nil {
			return err
		}
		// After the rename it is gone whole, whatever stops the rest.
		bin := filepath.Join(dir, ".removed-"+rand.Text())
		if err := os.Rename(filepath.Join(dir, removed.ID), bin); err != nil {
			return err
		}
		return os.RemoveAll(bin)
	})
	return removed, next, err
}

// leave makes another session the active one, or none if there is no other.
func (f Folder) leave(id string) (*Info, error) {
	sessions, _ := f.Sessions()
	if sessions = slices.DeleteFunc(sessions, func(s Info) bool { return s.ID == id }); len(sessions) == 0 {
		return nil, os.RemoveAll(f.join(activeName))
	}
	next := slices.MaxFunc(sessions, func(a, b Info) int { return cmp.Compare(a.UpdatedAt, b.UpdatedAt) })
	next.Active = true
	return &next, f.activate(next.ID)
}
