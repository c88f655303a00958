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

// serverPatience is how long a prompt waits for a language server's definition. A later one goes into the next prompt.
const serverPatience = 20 * time.Millisecond

// resolve asks the language servers about names in the focus, and puts each answer in place of the guess that was made from the name.
func (d *definitions) resolve(ctx context.Context, q *Query, names []mention) {
	if d.overlay.Definitions == nil {
		return
	}
	base := q.Cursor - len(linesBefore(q.Doc, q.Cursor, focusBytes))
	for _, m := range names {
		if _, known := d.asked[m.identifier]; !known && !m.typing && !m.isPlainWord() {
			if answer := d.overlay.Definitions(q.File, base+m.offset); answer != nil {
				d.asked[m.identifier] = answer
			}
		}
	}
	for name, answer := range d.asked {
		if answer == nil {
			continue
		}
		locations, pending := answer.Get()
		if pending != nil && pending.WaitBriefly(ctx, serverPatience) {
			locations, pending = answer.Get()
		}
		if pending == nil {
			d.asked[name] = nil
		}
		if len(locations) == 0 {
			continue
		}
		guessed := d.found[name]
		d.found[name] = d.itemsAt(q, name.name, locations[0])
		d.selected = slices.DeleteFunc(slices.Clone(d.selected), func(item Item) bool {
			same := func(other Item) bool { return other.Snippet == item.Snippet }
			return slices.ContainsFunc(guessed, same) && !slices.ContainsFunc(d.found[name], same)
		})
	}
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
