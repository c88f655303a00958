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
	// leadBytes of context come before a passage's evidence, and tailBytes follow a search hit.
	leadBytes = 64
	tailBytes = 160
	// searches are made for the last few words, each for samples places.
	searches = 3
	samples  = 12
	// searchedFiles is how many of the other open files are searched.
	searchedFiles = 8
)

// A passage is a piece of text to learn from.
type passage struct {
	text string
	// lead is the length of the start that serves only as context.
	lead   int
	origin origin
	// distance is how far the passage counts as being from the cursor, in bytes.
	distance int
	// precedes is set when the passage's end, not its start, is nearest to the cursor.
	precedes bool
}

// Distances at which evidence counts half, and of what is not in the window.
const (
	halfDistance      = 200
	openDistance      = 2 << 10
	workspaceDistance = 4 << 10
)

func (p passage) nearness(offset int) float32 {
	if p.precedes {
		offset = len(p.text) - offset
	}
	return halfDistance / (halfDistance + float32(p.distance+offset))
}

// A site is the text around the cursor.
type site struct {
	before, after string
	// start is where before begins in the file.
	start int
}

func siteOf(req predict.Request) site {
	doc := req.File.Doc
	start := max(0, req.Cursor-max(windowBytes*2/3, windowBytes-(doc.Len()-req.Cursor)))
	s := site{doc.Slice(start, req.Cursor), doc.Slice(req.Cursor, start+windowBytes), start}
	if start > 0 {
		s.before = trimCutStart(s.before)
	}
	if start+windowBytes < doc.Len() {
		s.after = trimCutEnd(s.after)
	}
	return s
}

// trimCutStart drops what may be the end of a word or of a rune. It leaves something of a long word.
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

// leadIn returns the context before offset, from the start of a token.
func leadIn(doc text.Doc, offset int) string {
	if offset <= leadBytes {
		return doc.Slice(0, offset)
	}
	return trimCutStart(doc.Slice(offset-leadBytes, offset))
}

// queries returns the ends of the text before the cursor that begin at its last words, longest first.
func (s site) queries() (found []string) {
	recent := s.before[max(0, len(s.before)-leadBytes):]
	for rest := recent; len(found) < searches; {
		rest = strings.TrimRightFunc(rest, func(r rune) bool { return !text.IsWordRune(r) })
		if rest = strings.TrimRightFunc(rest, text.IsWordRune); rest == "" && len(recent) < len(s.before) {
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

// search returns passages of a snapshot that go on from text like that before the cursor.
func search(snapshot *index.Snapshot, queries []string, limit, distance int, skip func(index.Place) bool) (found []passage) {
	type spot struct {
		path   string
		offset int
	}
	seen := map[spot]bool{}
	for _, query := range queries {
		for _, place := range snapshot.Sample(query, limit) {
			at := place.Offset + len(query)
			if skip(place) || seen[spot{place.Path, at}] {
				continue
			}
			seen[spot{place.Path, at}] = true
			lead, tail := place.Text[:at], place.Text[at:]
			if len(lead) > leadBytes {
				lead = trimCutStart(lead[len(lead)-leadBytes:])
			}
			if len(tail) > tailBytes {
				tail = trimCutEnd(tail[:tailBytes])
			}
			found = append(found, passage{
				text: place.Text[at-len(lead) : at+len(tail)], lead: len(lead) - 1,
				origin: fromElsewhere, distance: distance,
			})
		}
	}
	return found
}

// elsewhere returns passages from beyond the window: the rest of the file, the other open files and the workspace.
func (p *Predictor) elsewhere(req predict.Request, s site) (found []passage) {
	queries := s.queries()
	if req.File.Doc.Len() > windowBytes {
		found = search(p.open.snapshot(req.File, true), queries, samples, workspaceDistance, func(place index.Place) bool {
			return place.Offset >= s.start && place.Offset < s.start+windowBytes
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
