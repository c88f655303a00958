package ghost

import (
	"strings"
	"unicode/utf8"

	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// These sizes bound the work of a prediction, whatever the size of the file or the workspace.
const (
	windowBytes = 32 << 10
	// A passage has up to leadBytes of context, and tailBytes after a search hit.
	leadBytes = 64
	// A search hit's context goes back to the start of its line, if that is within lineBytes more.
	lineBytes = 96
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
// The end of the line above counts as being at lineDistance.
const (
	lineDistance      = 16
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
	// lineStart is where the cursor's line starts in before, and lineEnd where it ends in after.
	// Of a very long line, only the part near the cursor counts.
	lineStart, lineEnd int
}

func windowOf(req predict.Request) window {
	doc := req.File.Doc
	head, tail := doc.Slice(max(0, req.Cursor-syntax.MaxLineBytes), req.Cursor), doc.Slice(req.Cursor, req.Cursor+syntax.MaxLineBytes)
	if at := strings.LastIndexByte(head, '\n'); at >= 0 || len(head) == req.Cursor {
		head = head[at+1:]
	} else {
		head = trimCutStart(head)
	}
	tail, _, _ = strings.Cut(tail, "\n")
	if len(tail) == syntax.MaxLineBytes {
		tail = trimCutEnd(tail)
	}
	// The window is measured from the ends of the line, so that typing in the line leaves the rest as it is.
	lineStart, lineEnd := req.Cursor-len(head), req.Cursor+len(tail)
	start := max(0, lineStart-max(windowBytes*2/3, windowBytes-(doc.Len()-lineEnd)))
	end := lineEnd + windowBytes - (lineStart - start)
	w := window{before: doc.Slice(start, req.Cursor), after: doc.Slice(req.Cursor, end), start: start, lineEnd: len(tail)}
	if start > 0 {
		w.before = trimCutStart(w.before)
	}
	if end < doc.Len() {
		w.after = trimCutEnd(w.after)
	}
	w.lineStart = len(w.before) - len(head)
	return w
}

// trimCutStart removes the partial rune and partial word that slicing may have left at the start of s.
// It removes at most lex.MaxWord bytes of a word.
func trimCutStart(s string) string {
	for s != "" && !utf8.RuneStart(s[0]) {
		s = s[1:]
	}
	return s[min(lex.WordLength(s), lex.MaxWord):]
}

func trimCutEnd(s string) string {
	for range lex.MaxWord {
		r, size := utf8.DecodeLastRuneInString(s)
		if r != utf8.RuneError && !lex.IsWordRune(r) {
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

// fromLineStart returns the last leadBytes of s, from the start of their line if that is near, since roles are only right from there.
func fromLineStart(s string) string {
	from := max(0, len(s)-leadBytes-lineBytes)
	if at := strings.LastIndexByte(s[from:len(s)-leadBytes], '\n'); at >= 0 || from == 0 {
		return s[from+at+1:]
	}
	return trimCutStart(s[len(s)-leadBytes:])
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
				lead = fromLineStart(lead)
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

// searchedPassages returns search hits from the rest of the file, the other open files and the workspace, and the snapshots that it searched.
func (p *Predictor) searchedPassages(req predict.Request, w window) (found []passage, snapshots []*index.Snapshot) {
	queries := w.queries()
	use := func(snapshot *index.Snapshot) *index.Snapshot {
		snapshots = append(snapshots, snapshot)
		return snapshot
	}
	if req.File.Doc.Len() > windowBytes {
		found = search(use(p.open.snapshot(req.File, true)), queries, samples, workspaceDistance, func(place index.Place) bool {
			return place.Offset >= w.start && place.Offset <= req.Cursor+len(w.after)
		})
	}
	// An open file's text on disk may be out of date.
	searched := map[string]bool{req.File.Path: true}
	for rank, file := range req.Open[:min(len(req.Open), searchedFiles)] {
		searched[file.Path] = true
		found = append(found, search(use(p.open.snapshot(file, false)), queries, max(samples>>rank, 2), openDistance,
			func(index.Place) bool { return false })...)
	}
	found = append(found, search(use(p.index.Snapshot()), queries, samples, workspaceDistance, func(place index.Place) bool {
		return searched[place.Path]
	})...)
	return found, snapshots
}
