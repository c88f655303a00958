package ghost

import (
	"strings"
	"unicode/utf8"

	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// These sizes bound the work of a prediction, whatever the size of the file or the workspace.
const (
	windowBytes = 32 << 10
	// A passage has up to leadBytes of context, and tailBytes after a search hit.
	leadBytes = 64
	tailBytes = 160
	// searches is how many queries are made, one from each of the last words. Each takes up to samples hits.
	searches      = 3
	samples       = 12
	maxQueryBytes = 64
	// searchedFiles is how many of the other open files are searched.
	searchedFiles = 8
)

// A passage is a piece of text that goes into the corpus.
type passage struct {
	text string
	// lead is the length of the prefix that serves only as context, and gives no candidates.
	lead   int
	origin origin
	// distance is how far the passage counts as being from the cursor, in bytes.
	distance int
	// precedes is set when the passage's end, not its start, is nearest to the cursor.
	precedes bool
}

// Proximity is 1/2 at halfDistance bytes from the cursor. Search hits in other open files and
// in the workspace count as being at the other two distances.
const (
	halfDistance      = 200
	openDistance      = 2 << 10
	workspaceDistance = 4 << 10
)

func (p passage) proximity(offset int) float32 {
	if p.precedes {
		offset = len(p.text) - offset
	}
	return halfDistance / (halfDistance + float32(p.distance+offset))
}

// A window is the part of the current file, around the cursor, that is read in full.
type window struct {
	before, after string
	// start is where before begins in the file.
	start int
}

func windowOf(req predict.Request) window {
	doc := req.File.Doc
	start := max(0, req.Cursor-max(windowBytes*2/3, windowBytes-(doc.Len()-req.Cursor)))
	w := window{doc.Slice(start, req.Cursor), doc.Slice(req.Cursor, start+windowBytes), start}
	if start > 0 {
		w.before = trimCutStart(w.before)
	}
	if start+windowBytes < doc.Len() {
		w.after = trimCutEnd(w.after)
	}
	return w
}

// trimCutStart removes the partial rune and partial word that slicing may have left at the start of s.
// It removes at most maxWord bytes of a word.
func trimCutStart(s string) string {
	for s != "" && !utf8.RuneStart(s[0]) {
		s = s[1:]
	}
	return s[min(wordLength(s), maxWord):]
}

func trimCutEnd(s string) string {
	for range maxWord {
		r, size := utf8.DecodeLastRuneInString(s)
		if r != utf8.RuneError && !isWordRune(r) {
			break
		}
		s = s[:len(s)-size]
	}
	return s
}

// contextBefore returns up to leadBytes before offset, starting at a token boundary.
func contextBefore(doc text.Doc, offset int) string {
	if offset <= leadBytes {
		return doc.Slice(0, offset)
	}
	return trimCutStart(doc.Slice(offset-leadBytes, offset))
}

// queries returns the suffixes of the text before the cursor that begin at each of its last words, longest first.
func (w window) queries() (found []string) {
	recent := w.before[max(0, len(w.before)-maxQueryBytes):]
	for rest := recent; len(found) < searches; {
		rest = strings.TrimRightFunc(rest, func(r rune) bool { return !text.IsWordRune(r) })
		if rest = strings.TrimRightFunc(rest, text.IsWordRune); rest == "" && len(recent) < len(w.before) {
			break
		}
		if query := recent[len(rest):]; len(query) > 1 {
			found = append([]string{query}, found...)
		}
		if rest == "" {
			break
		}
	}
	return found
}

// search returns a passage around each sampled hit of the queries in a snapshot.
func search(snapshot *index.Snapshot, queries []string, limit, distance int, skip func(index.Place) bool) (found []passage) {
	type location struct {
		path   string
		offset int
	}
	seen := map[location]bool{}
	for _, query := range queries {
		for _, place := range snapshot.Sample(query, limit) {
			at := place.Offset + len(query)
			if skip(place) || seen[location{place.Path, at}] {
				continue
			}
			seen[location{place.Path, at}] = true
			lead, tail := place.Text[:at], place.Text[at:]
			if len(lead) > leadBytes {
				lead = trimCutStart(lead[len(lead)-leadBytes:])
			}
			if len(tail) > tailBytes {
				tail = trimCutEnd(tail[:tailBytes])
			}
			found = append(found, passage{
				text: place.Text[at-len(lead) : at+len(tail)], lead: len(lead) - 1,
				origin: fromSearch, distance: distance,
			})
		}
	}
	return found
}

// searchedPassages returns search hits from the rest of the file, the other open files and the workspace.
func (p *Predictor) searchedPassages(req predict.Request, w window) (found []passage) {
	queries := w.queries()
	if req.File.Doc.Len() > windowBytes {
		found = search(p.open.snapshot(req.File, true), queries, samples, workspaceDistance, func(place index.Place) bool {
			return place.Offset >= w.start && place.Offset < w.start+windowBytes
		})
	}
	// An open file's text on disk may be out of date.
	searched := map[string]bool{req.File.Path: true}
	for rank, file := range req.Open[:min(len(req.Open), searchedFiles)] {
		searched[file.Path] = true
		found = append(found, search(p.open.snapshot(file, false), queries, max(samples>>rank, 2), openDistance,
			func(index.Place) bool { return false })...)
	}
	return append(found, search(p.index.Snapshot(), queries, samples, workspaceDistance, func(place index.Place) bool {
		return searched[place.Path]
	})...)
}
