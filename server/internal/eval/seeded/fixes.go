package seeded

import (
	"context"
	"slices"
	"strings"
	"time"

	"snek/server/internal/langserver"
	"snek/server/internal/position"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// diagnosticTimeout is how long a server has to complain of a name that it cannot resolve.
	diagnosticTimeout = 30 * time.Second
	// laterReport is how long it has after its first report on the file, since a server may report on syntax before types.
	laterReport = 4 * time.Second
	// minMisspelt is the length of the shortest name that is misspelt.
	minMisspelt = 4
)

// A FixScore says what Tab made of one kind of fault.
type FixScore struct {
	// Kind is "import", "name" or "all".
	Kind string `json:"kind"`
	// Mended and Wrong are shares of Faults. For the rest nothing was offered.
	Mended float64   `json:"mended"`
	Wrong  float64   `json:"wrong"`
	Faults int       `json:"faults"`
	Misses []FixMiss `json:"misses"`
}

// A FixMiss is a fault that was not mended. Offered is the text that Tab wrote, if any.
type FixMiss struct {
	Place   string `json:"place"`
	Name    string `json:"name"`
	Offered string `json:"offered"`
}

// A fault is a text in which a name does not resolve.
type fault struct {
	file text.File
	at   int
	// isMended judges the text that a fix has left.
	isMended func(text.File) bool
}

// Fixes has a user type lines with a name that is not imported, or is misspelt, and take the first offer. Each kind
// makes half of the faults, unless the project has too few imports.
func Fixes(ctx context.Context, options Options) ([]FixScore, error) {
	p, err := open(ctx, options, pushedDiagnostics)
	if err != nil {
		return nil, err
	}
	defer p.close()
	scores := []FixScore{{Kind: "import"}, {Kind: "name"}, {Kind: "all"}}
	faults := func(score *FixScore, seed func(context.Context, name) (fault, bool)) draw {
		return draw{p.names(), func(n name) bool {
			f, ok := seed(ctx, n)
			if !ok {
				return false
			}
			diagnostics, reported := p.diagnose(ctx, f)
			if !reported {
				return false
			}
			after := p.playFix(ctx, f, diagnostics)
			offered := text.Edit{End: f.file.Doc.Len(), Text: after.Doc.String()}.Minimal(f.file.Doc)
			mended := !offered.IsEmpty() && f.isMended(after)
			if p.server.failure(ctx) != nil {
				return false
			}
			if score.Faults++; !mended {
				score.Misses = append(score.Misses, FixMiss{n.place(), wordAt(f.file.Doc, f.at), linesOf(after.Doc, offered)})
			}
			return true
		}}
	}
	if err := p.alternate(ctx, faults(&scores[0], p.withoutImport), faults(&scores[1], p.misspelt)); err != nil {
		return nil, err
	}
	scores[2].Faults, scores[2].Misses = scores[0].Faults+scores[1].Faults, slices.Concat(scores[0].Misses, scores[1].Misses)
	for i := range scores {
		s := &scores[i]
		wrong := slices.DeleteFunc(slices.Clone(s.Misses), func(miss FixMiss) bool { return miss.Offered == "" })
		s.Mended, s.Wrong = share(s.Faults-len(s.Misses), s.Faults), share(len(wrong), s.Faults)
	}
	return scores, nil
}

// linesOf returns the lines that an edit has left in a text.
func linesOf(after text.Doc, edit text.Edit) string {
	if edit.IsEmpty() {
		return ""
	}
	return after.Slice(after.LineStart(after.LineAt(edit.Start)), after.LineEnd(after.LineAt(edit.Start+len(edit.Text)))) + "\n"
}

func wordAt(doc text.Doc, at int) string {
	rest := doc.Slice(at, doc.LineEnd(doc.LineAt(at)))
	return rest[:syntax.WordEnd(rest, 0)]
}

// misspelt swaps, drops, doubles or replaces one letter of a use. It is mended by the original text.
func (p *project) misspelt(ctx context.Context, n name) (fault, bool) {
	letters := []rune(n.word())
	if len(letters) < minMisspelt {
		return fault{}, false
	}
	switch at := 1 + p.random.IntN(len(letters)-1); p.random.IntN(4) {
	case 0:
		letters[at-1], letters[at] = letters[at], letters[at-1]
	case 1:
		letters = slices.Delete(letters, at, at+1)
	case 2:
		letters = slices.Insert(letters, at, letters[at])
	default:
		letters[at] = 'a' + p.random.Int32N(26)
	}
	location, resolves := p.definition(ctx, n.File, n.at)
	declares := location.Path == langserver.PathOf(n.URI) && location.Range.Start.Line == n.Doc.LineAt(n.at)
	f := fault{n.File, n.at, func(after text.File) bool { return after.Doc.String() == n.Text }}
	f.file.Doc = n.Doc.Apply(text.Edit{Start: n.at, End: n.at + len(n.word()), Text: string(letters)})
	return f, resolves && !declares && n.Source.Language.IsName(string(letters))
}

// withoutImport removes the import of a name. It is mended if nothing below the import's use has changed, and the
// name, or its member, has the definition that it had.
func (p *project) withoutImport(ctx context.Context, n name) (fault, bool) {
	removal, isImported := importOf(n)
	if !isImported {
		return fault{}, false
	}
	probe := n.at
	if end := n.at + len(n.word()); strings.HasPrefix(n.Code[end:], ".") {
		probe = end + 1
	}
	original, resolves := p.definition(ctx, n.File, probe)
	f := fault{n.File, n.at + removal.Growth(), func(after text.File) bool {
		found, _ := p.definition(ctx, after, after.Doc.Len()-(n.Doc.Len()-probe))
		return found == original && strings.HasSuffix(after.Doc.String(), n.Text[n.LineStart(n.at):])
	}}
	f.file.Doc = n.Doc.Apply(removal)
	return f, resolves && original.Path != langserver.PathOf(n.URI)
}

// importOf returns the edit that takes a name out of the import above it: an item of a list, or else the whole line or statement.
func importOf(n name) (text.Edit, bool) {
	if n.IsAccess(n.at) {
		return text.Edit{}, false
	}
	for at := syntax.IndexWord(n.Text, n.word(), 0); at >= 0 && at < n.at; at = syntax.IndexWord(n.Text, n.word(), at+1) {
		statement, isImport := n.ImportAt(at)
		end, isGo := at+len(n.word()), n.Source.Language.Family == "go"
		next, _ := syntax.FirstToken(strings.TrimLeft(n.Text[end:], " "))
		if !isImport || n.KindAt(at) == syntax.Comment || !isGo && n.KindAt(at) != syntax.Code || slices.Contains([]string{"import", "as", ".", "/", "-"}, next) {
			continue
		}
		if isGo {
			return text.Edit{Start: n.LineStart(at), End: n.NextLine(at)}, true
		}
		if strings.Count(strings.TrimRight(n.Code[statement.Start:statement.End], ",) \n"), ",") == 0 {
			return text.Edit{Start: statement.Start, End: n.NextLine(statement.End)}, true
		}
		start := statement.Start + max(strings.LastIndexAny(n.Code[statement.Start:at], ",({"), strings.Index(n.Code[statement.Start:at], "import ")+len("import")-1) + 1
		if next == "," {
			return text.Edit{Start: start, End: end + 1}, true
		}
		return text.Edit{Start: start - 1, End: end}, n.Code[start-1] == ','
	}
	return text.Edit{}, false
}

// diagnose waits for the server's complaint about a fault, and returns the file's diagnostics. It fails where the server sees no fault.
func (p *project) diagnose(ctx context.Context, f fault) ([]langserver.Diagnostic, bool) {
	const warning = 2
	p.server.diagnostics.Clear()
	if _, resolves := p.definition(ctx, f.file, f.at); resolves {
		return nil, false
	}
	word := wordAt(f.file.Doc, f.at)
	at := position.UTF16.Range(f.file.Doc, f.at, f.at+len(word))
	for deadline := time.Now().Add(diagnosticTimeout); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		_, all := p.server.diagnosticsAt(f.file.URI, at)
		if p.server.hasChecked(f.file.URI) && time.Until(deadline) > laterReport {
			deadline = time.Now().Add(laterReport)
		}
		if slices.ContainsFunc(all, func(d langserver.Diagnostic) bool {
			return d.Range.Start.Line == at.Start.Line && d.Severity <= warning && syntax.IndexWord(d.Message, word, 0) >= 0
		}) {
			return all, true
		}
	}
	return nil, false
}

// playFix types the fault's line, and returns the text after every step of the first suggestion.
func (p *project) playFix(ctx context.Context, f fault, diagnostics []langserver.Diagnostic) text.File {
	u := p.newUser(ctx, true)
	defer u.leave()
	doc, before := f.file.Doc, f.file
	start, end := doc.LineStart(doc.LineAt(f.at)), doc.LineEnd(doc.LineAt(f.at))
	before.Doc = doc.Apply(text.Edit{Start: start, End: end})
	u.visit(before, start)
	u.edit(text.Insert(start, doc.Slice(start, end)), false, true)
	u.editor.Semantic().Diagnosed(f.file.URI, diagnostics)
	for range u.offer().Stages {
		u.tab()
	}
	return u.open[f.file.Path]
}
