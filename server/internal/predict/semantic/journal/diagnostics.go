package journal

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"snek/server/internal/langserver"
	"snek/server/internal/position"
	"snek/server/internal/text"
)

const (
	// maxRemembered bounds the diagnostics of one file whose age is known, and maxReported the files.
	maxRemembered = 1000
	maxReported   = 500
	maxLineBytes  = 400
)

// A Problem is an error or a warning of a server's.
type Problem struct {
	Mark
	ProblemID
	IsError bool
	// Since is the moment at which it was first reported.
	Since int
	// Initial is set if it was in its file's first report, and so may be of any age.
	Initial bool
}

// A ProblemID tells a problem from others, and stays the same while lines come and go around it.
type ProblemID struct {
	File, Message string
	// Line is the text of its first line.
	Line string
}

// Diagnostics holds each file's latest problems, and remembers since when it has had them. A server
// withdraws most of them while a line is half typed; they are no newer when they come back.
// The zero Diagnostics is ready, and its methods are safe for concurrent use.
type Diagnostics struct {
	mu    sync.Mutex
	files map[string]*report
}

type report struct {
	problems []Problem
	// doc is the text that the file had when they came.
	doc   text.Doc
	first map[ProblemID]Problem
}

// Set replaces a file's problems, and reports whether it has or had any.
func (d *Diagnostics) Set(now Texts, file text.File, list []langserver.Diagnostic, encoding position.Encoding) bool {
	const warning = 2
	d.mu.Lock()
	defer d.mu.Unlock()
	path := langserver.PathOf(file.URI)
	r, known := d.files[path]
	if !known || len(r.first) > maxRemembered {
		if len(d.files) == 0 || len(d.files) > maxReported {
			d.files = map[string]*report{}
		}
		r, known = &report{first: map[ProblemID]Problem{}}, false
		d.files[path] = r
	}
	had := len(r.problems) > 0
	r.problems, r.doc = nil, file.Doc
	for _, diagnostic := range list {
		if diagnostic.Severity > warning {
			continue
		}
		start, end := encoding.Offsets(file.Doc, diagnostic.Range)
		id := ProblemID{path, diagnostic.Message, lineAround(file.Doc, start)}
		problem, seen := r.first[id]
		if !seen {
			problem = Problem{ProblemID: id, IsError: diagnostic.Severity < warning, Since: now.count, Initial: !known}
			r.first[id] = problem
		}
		problem.Mark = now.Mark(file, start, end)
		r.problems = append(r.problems, problem)
	}
	return had || len(r.problems) > 0
}

func lineAround(doc text.Doc, offset int) string {
	line := doc.LineAt(offset)
	return strings.TrimSpace(doc.Slice(max(doc.LineStart(line), offset-maxLineBytes), min(doc.LineEnd(line), offset+maxLineBytes)))
}

// Reported tells whether a server has reported on a file, and whether it did so for this very text.
func (d *Diagnostics) Reported(file text.File) (ever, current bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	r := d.files[langserver.PathOf(file.URI)]
	return r != nil, r != nil && r.doc == file.Doc
}

// In returns a file's problems in a view, in order, without those whose line has changed since.
func (d *Diagnostics) In(view Texts, file text.File) (problems []Problem) {
	d.mu.Lock()
	defer d.mu.Unlock()
	r := d.files[langserver.PathOf(file.URI)]
	if r == nil {
		return nil
	}
	for _, problem := range r.problems {
		if mark, ok := view.Follow(problem.Mark); ok && lineAround(file.Doc, mark.Start) == problem.Line {
			problem.Mark = mark
			problems = append(problems, problem)
		}
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Start, b.Start) })
	return problems
}

// Since returns the absolute paths of the files with a problem that came after a moment, sorted.
func (d *Diagnostics) Since(moment int) []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.files)), func(path string) bool {
		return !slices.ContainsFunc(d.files[path].problems, func(p Problem) bool { return p.Since > moment })
	})
}
