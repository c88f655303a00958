package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"snek/server/internal/jsonfile"
	"snek/server/internal/privacy"
)

// maxStoredCode bounds the copy of its code by which a pin is found again after a restart.
const maxStoredCode = 32 << 10

// Lines names a file by its absolute path, and perhaps a range in it.
type Lines struct {
	Path string
	// First and Last count from 1 and are inclusive. Both are 0 for the whole file.
	First, Last int
}

// inspect reads entries as the daemon would on starting, with a command's exclusions.
func (f Folder) inspect(ctx context.Context, entries []entry) ([]PinState, *pinReader) {
	reader := &pinReader{gate: privacy.NewGate(f.root)}
	return reader.read(ctx, f, entries, f.filters()), reader
}

// Pins returns the active session's pins, faulty ones too. Their numbers count from 1.
func (f Folder) Pins(ctx context.Context) ([]PinState, error) {
	var doc contextDocument
	if err := f.readActive(contextName, &doc); err != nil {
		return nil, err
	}
	states, _ := f.inspect(ctx, doc.Contexts)
	return states, nil
}

// A NewPin is a pin that has been checked and is ready to be added.
type NewPin struct {
	PinState
	wholeFile bool
	modified  time.Time
}

// Prepare reads the lines to pin, or says why they cannot be. It writes nothing.
func (f Folder) Prepare(ctx context.Context, at Lines, description string) (NewPin, error) {
	if err := checkText("the description", description); err != nil {
		return NewPin{}, err
	}
	states, reader := f.inspect(ctx, []entry{{URI: at.Path, WholeFile: true, Description: description}})
	pin := NewPin{PinState: states[0], wholeFile: at.First == 0}
	switch {
	case pin.Problem != nil:
		return NewPin{}, fmt.Errorf("cannot pin %s: %w", pin.Name, pin.Problem)
	case pin.EndLine == 0:
		return NewPin{}, fmt.Errorf("cannot pin %s: the file is empty", pin.Name)
	case at.Last > pin.EndLine:
		return NewPin{}, fmt.Errorf("%s has no line %d: it ends at line %d", pin.Name, at.Last, pin.EndLine)
	}
	src := reader.sources[pin.actual]
	if pin.modified = src.info.ModTime(); !pin.wholeFile {
		pin.fill(src, span{at.First - 1, at.Last})
	}
	return pin, nil
}

// AddPins adds pins to the active session, and returns their numbers. One on the lines of an earlier pin renews it.
func (f Folder) AddPins(ctx context.Context, pins []NewPin) (numbers []int, err error) {
	err = f.editActive(ctx, func(id string) error {
		return f.editPins(ctx, id, func(items []jsonfile.Object, states []PinState) ([]jsonfile.Object, error) {
			for _, pin := range pins {
				at := slices.IndexFunc(states, func(s PinState) bool {
					return s.actual == pin.actual && s.StartLine == pin.StartLine && s.EndLine == pin.EndLine
				})
				if at < 0 {
					at, items, states = len(items), append(items, nil), append(states, pin.PinState)
				}
				f.storePin(&items[at], pin)
				numbers = append(numbers, at+1)
			}
			if len(items) > maxPins {
				return nil, fmt.Errorf("a session holds at most %d pins", maxPins)
			}
			return items, nil
		})
	})
	return numbers, err
}

func (f Folder) storePin(item *jsonfile.Object, pin NewPin) {
	shared := f.Shared()
	if shared {
		pin.URI = f.sharedURI(pin.given)
	}
	if len(pin.Code) > maxStoredCode || shared && !f.holds(pin.PinState) {
		pin.Code = ""
	}
	item.Set("uri", pin.URI)
	item.Set("start_line", pin.StartLine)
	item.Set("end_line", pin.EndLine)
	item.Set("whole_file", pin.wholeFile)
	item.Set("language_id", pin.Language)
	item.Set("code", pin.Code)
	if pin.Description != "" {
		item.Set("description", pin.Description)
	}
	item.Set("last_modified", timestamp(pin.modified))
}

// RemovePins removes the pins with these numbers and those that touch these lines.
// If one of them matches nothing, it removes none.
func (f Folder) RemovePins(ctx context.Context, numbers []int, places []Lines) (removed int, err error) {
	err = f.editActive(ctx, func(id string) error {
		return f.editPins(ctx, id, func(items []jsonfile.Object, states []PinState) ([]jsonfile.Object, error) {
			for _, number := range numbers {
				if number < 1 || number > len(items) {
					return nil, fmt.Errorf("there is no pin %d: see `snek context list`", number)
				}
			}
			for _, at := range places {
				touching := at.touching(states)
				if len(touching) == 0 && at.First == 0 {
					return nil, fmt.Errorf("nothing is pinned in %s", f.nameOf(at.Path))
				} else if len(touching) == 0 {
					return nil, fmt.Errorf("nothing is pinned on lines %d-%d of %s", at.First, at.Last, f.nameOf(at.Path))
				}
				numbers = slices.Concat(numbers, touching)
			}
			left := without(items, numbers)
			removed = len(items) - len(left)
			return left, nil
		})
	})
	return removed, err
}

func (l Lines) touching(states []PinState) (numbers []int) {
	actual := privacy.Resolve(l.Path)
	for i, s := range states {
		if (s.given == l.Path || s.actual == actual) && (l.First == 0 || s.StartLine < l.Last && s.EndLine >= l.First) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// editPins changes a session's pins. On the way it takes excluded and key-like text out of them.
func (f Folder) editPins(ctx context.Context, id string, change func([]jsonfile.Object, []PinState) ([]jsonfile.Object, error)) error {
	var doc contextDocument
	return f.editList(id, contextName, "contexts", &doc, func(items []jsonfile.Object) ([]jsonfile.Object, error) {
		if len(items) != len(doc.Contexts) {
			return nil, fault(sessionFile(id, contextName), errors.New("contexts is given twice"))
		}
		states, _ := f.inspect(ctx, doc.Contexts)
		for i, e := range doc.Contexts {
			if masked := privacy.Mask(e.Code); states[i].excluded {
				items[i].Set("code", "")
			} else if masked != e.Code {
				items[i].Set("code", masked)
			}
		}
		return change(items, states)
	})
}
