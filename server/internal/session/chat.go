package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"snek/server/internal/jsonfile"
	"snek/server/internal/privacy"
)

// MaxMessageBytes bounds a message that AddMessage takes.
const MaxMessageBytes = 64 << 10

// checkText refuses what must not be written to the folder.
func checkText(what, s string) error {
	switch {
	case len(s) > MaxMessageBytes:
		return fmt.Errorf("%s is over the limit of %d KiB", what, MaxMessageBytes>>10)
	case !utf8.ValidString(s):
		return fmt.Errorf("%s is not valid UTF-8", what)
	case privacy.Mask(s) != s:
		return fmt.Errorf("%s holds what looks like a key or password, which snek never stores", what)
	}
	return nil
}

// readActive decodes one of the active session's files. With no session it leaves doc alone.
func (f Folder) readActive(name string, doc document) error {
	id, err := f.presentID()
	if errors.Is(err, errNoSession) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = f.read(sessionFile(id, name), doc)
	return err
}

// Messages returns the active session's messages, faulty ones too. Their numbers count from 1.
func (f Folder) Messages() ([]Message, error) {
	var chat chatDocument
	err := f.readActive(chatName, &chat)
	return chat.Messages, err
}

// AddMessage appends a message to the active session, and returns its number.
func (f Folder) AddMessage(ctx context.Context, message Message) (number int, err error) {
	if err := message.Check(); err != nil {
		return 0, fmt.Errorf("the message cannot be added: %w", err)
	}
	if err := checkText("the message", message.Content); err != nil {
		return 0, err
	}
	var item jsonfile.Object
	item.Set("role", message.Role)
	item.Set("content", message.Content)
	err = f.editChat(ctx, func(items []jsonfile.Object) ([]jsonfile.Object, error) {
		number = len(items) + 1
		return append(items, item), nil
	})
	return number, err
}

// RemoveMessages removes all the messages with these numbers, or none.
func (f Folder) RemoveMessages(ctx context.Context, numbers []int) (removed int, err error) {
	err = f.editChat(ctx, func(items []jsonfile.Object) ([]jsonfile.Object, error) {
		for _, number := range numbers {
			if number < 1 || number > len(items) {
				return nil, fmt.Errorf("there is no message %d: see `snek chat list`", number)
			}
		}
		left := without(items, numbers)
		removed = len(items) - len(left)
		return left, nil
	})
	return removed, err
}

// ClearMessages removes every message.
func (f Folder) ClearMessages(ctx context.Context) (removed int, err error) {
	err = f.editChat(ctx, func(items []jsonfile.Object) ([]jsonfile.Object, error) {
		removed = len(items)
		return nil, nil
	})
	return removed, err
}

func (f Folder) editChat(ctx context.Context, change func([]jsonfile.Object) ([]jsonfile.Object, error)) error {
	return f.editActive(ctx, func(id string) error { return f.editList(id, chatName, "messages", &chatDocument{}, change) })
}

// without leaves out the items with these numbers, which count from 1.
func without(items []jsonfile.Object, numbers []int) (left []jsonfile.Object) {
	for i, item := range items {
		if !slices.Contains(numbers, i+1) {
			left = append(left, item)
		}
	}
	return left
}
