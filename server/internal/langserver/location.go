package langserver

import (
	"cmp"
	"context"
	"encoding/json"

	"snek/server/internal/position"
	"snek/server/internal/text"
)

// A Location is a range of the file at an absolute Path.
type Location struct {
	Path     string
	Range    position.Range
	Encoding position.Encoding
}

// Offsets returns the location in its file's text.
func (l Location) Offsets(doc text.Doc) (start, end int) { return l.Encoding.Offsets(doc, l.Range) }

// Definitions returns where the name at an offset is declared, and whether any server answered.
// The servers are those of the open document via.
func (c Client) Definitions(ctx context.Context, via string, file text.File, offset int) (found []Location, answered bool) {
	answers := c.askAt(ctx, via, "textDocument/definition", file, offset, map[string]any{})
	return Locations(answers), len(answers) > 0
}

// References returns the declarations and uses of the name at an offset.
func (c Client) References(ctx context.Context, file text.File, offset int) []Location {
	params := map[string]any{"context": map[string]bool{"includeDeclaration": true}}
	return Locations(c.askAt(ctx, file.URI, "textDocument/references", file, offset, params))
}

// locationOrLink holds both of LSP's ways to name a place.
type locationOrLink struct {
	URI       string         `json:"uri"`
	Range     position.Range `json:"range"`
	TargetURI string         `json:"targetUri"`
	Target    position.Range `json:"targetSelectionRange"`
}

// Locations reads the answers to a definition or references request.
func Locations(answers []Answer) (found []Location) {
	for _, answer := range answers {
		var places []locationOrLink
		if json.Unmarshal(answer.Result, &places) != nil {
			places = make([]locationOrLink, 1)
			_ = json.Unmarshal(answer.Result, &places[0])
		}
		for _, place := range places {
			if uri := cmp.Or(place.URI, place.TargetURI); uri != "" {
				found = append(found, Location{PathOf(uri), cmp.Or(place.Range, place.Target), answer.Encoding})
			}
		}
	}
	return found
}
