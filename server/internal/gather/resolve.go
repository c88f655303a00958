package gather

import (
	"context"
	"slices"
	"strings"
	"time"

	"snek/server/internal/index"
	"snek/server/internal/langserver"
	"snek/server/internal/text"
)

const (
	// serverPatience is how long a prompt waits for a language server's definition. A later one goes into the next prompt.
	serverPatience = 20 * time.Millisecond
	maxQuestions   = 64
)

// A question is about the name at an offset of a file.
type question struct {
	uri string
	mention
}

// resolve asks the language servers about names in the focus, and puts each answer in place of the guess that was made from the name.
func (d *definitions) resolve(ctx context.Context, q *Query, names []mention) {
	if d.overlay.Definitions == nil {
		return
	}
	if d.asked == nil || len(d.asked) > maxQuestions {
		d.asked = map[question]*langserver.Future[[]langserver.Location]{}
	}
	var questions []question
	for _, m := range names {
		m.offset += q.Cursor - len(linesBefore(q.Doc, q.Cursor, focusBytes))
		asked := question{q.URI, m}
		if d.asked[asked] == nil && !m.typing && !m.isPlainWord() {
			d.asked[asked] = d.overlay.Definitions(q.File, m.offset)
		}
		if d.asked[asked] != nil && d.resolved[m.identifier] != asked {
			questions = append(questions, asked)
		}
	}
	for _, asked := range questions {
		locations, pending := d.asked[asked].Get()
		if pending != nil && pending.WaitBriefly(ctx, serverPatience) {
			locations, _ = d.asked[asked].Get()
		}
		if len(locations) > 0 {
			d.resolved[asked.identifier] = asked
			d.replace(asked.identifier, d.itemsAt(q, asked.name, locations[0]))
		}
	}
}

// replace takes a name's other definitions out of the prompt.
func (d *definitions) replace(name identifier, items []Item) {
	var guessed []Item
	for other, found := range d.found {
		if other.name == name.name && other.qualifier == name.qualifier {
			guessed = append(guessed, found...)
		}
	}
	d.found[name] = items
	d.selected = slices.DeleteFunc(slices.Clone(d.selected), func(item Item) bool {
		same := func(other Item) bool { return other.Snippet == item.Snippet }
		return slices.ContainsFunc(guessed, same) && !slices.ContainsFunc(items, same)
	})
}

// itemsAt returns the definition that a server has named, unless the prompt has it anyway. The server gives only the
// place: the text is that of a buffer or a workspace file which may be sent, so none comes from outside the workspace.
func (d *definitions) itemsAt(q *Query, name string, location langserver.Location) []Item {
	root, _ := strings.CutSuffix(langserver.PathOf(q.URI), q.Path)
	path, within := strings.CutPrefix(location.Path, root)
	if !within || d.overlay.Excludes(path) {
		return nil
	}
	content, _ := d.search.saved.Text(path)
	for _, buffer := range append(slices.Clip(q.Others), q.Buffer) {
		if buffer.Path == path && buffer.Doc.Len() <= maxUnsavedBytes {
			content = buffer.Doc.String()
		}
	}
	offset, _ := location.Offsets(text.New(content))
	place := index.Place{Path: path, Text: content, Offset: offset}
	if !strings.HasPrefix(content[offset:], name) || d.isVisible(place) {
		return nil
	}
	return []Item{definitionAt(place)}
}
