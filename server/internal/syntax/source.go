package syntax

import (
	"slices"
	"sort"
	"strings"

	"snek/server/internal/text"
)

const (
	// MaxLineBytes is the longest line whose declarations are read.
	MaxLineBytes = 1024
	// lookBehind is how much text before a range Around reads, to learn whether the range starts in a string or a comment.
	lookBehind = 8 << 10
)

// A Source is scanned text: a whole file, or a run of its lines. It is immutable. All offsets are into Text.
type Source struct {
	Language *Language
	// Text starts at offset Base of its file.
	Text string
	Base int
	// Code is Text with each byte of a comment replaced by a space, and each byte of a string by a double quote.
	// Newlines stay. Whatever is found in Code is therefore code, at the same offset as in Text.
	Code string
	// Regions holds the strings and comments in order.
	Regions []Region
}

// Scan scans a text that starts in code. Its time is linear in the text.
func (l *Language) Scan(s string) *Source { return l.ScanPart(s, 0) }

// Around scans a range of a file, with the rest of its last line and some lines before it.
// Its time depends on the range and not on the file.
func Around(file text.File, start, end int) *Source {
	doc := file.Doc
	start = max(start-lookBehind, 0)
	if line := doc.LineStart(doc.LineAt(start)); start-line <= MaxLineBytes {
		start = line
	}
	if line := doc.LineStart(doc.LineAt(end) + 1); line-end <= MaxLineBytes {
		end = line
	}
	return Of(file).ScanPart(doc.Slice(start, end), start)
}

// ScanPart scans lines that start at offset base of their file, and so possibly inside a string or a comment.
// It takes the first outermost definition in them to be code, and scans afresh from there.
func (l *Language) ScanPart(s string, base int) *Source {
	scan, restart := scanner{lexicon: l.lexicon, regions: make([]Region, 0, len(s)/64)}, 0
	if base > 0 {
		restart = l.firstDefinition(s[:min(len(s), lookBehind)])
		scan.text = s[:restart]
		scan.code(0, 0, 0)
	}
	scan.text = s
	scan.code(restart, 0, 0)
	return &Source{Language: l, Text: s, Base: base, Code: mask(s, scan.regions), Regions: scan.regions}
}

// firstDefinition returns the start of the first of the least indented lines that define a function or a type, or 0.
func (l *Language) firstDefinition(s string) (start int) {
	least, at := MaxLineBytes, 0
	for line := range strings.Lines(s) {
		if depth := len(text.Indentation(line)); depth < least && OpensBlock(line) {
			if name, _ := l.Defined(line); name != "" {
				start, least = at, depth
			}
		}
		if at += len(line); least == 0 {
			break
		}
	}
	return start
}

func mask(s string, regions []Region) string {
	if len(regions) == 0 {
		return s
	}
	code := []byte(s)
	for _, r := range regions {
		filler := byte('"')
		if r.Kind == Comment {
			filler = ' '
		}
		part := code[r.Start:r.End]
		for i, b := range part {
			if b != '\n' {
				part[i] = filler
			}
		}
	}
	return string(code)
}

// RegionAt returns the string or comment that holds the byte at an offset. In code, its Kind is Code.
func (s *Source) RegionAt(at int) Region {
	i := sort.Search(len(s.Regions), func(i int) bool { return s.Regions[i].End > at })
	if i < len(s.Regions) && s.Regions[i].Start <= at {
		return s.Regions[i]
	}
	return Region{}
}

// KindAt returns the kind of the byte at an offset.
func (s *Source) KindAt(at int) Kind { return s.RegionAt(at).Kind }

// KindOfCursor returns the kind that a letter would have if it were typed at an offset.
func (s *Source) KindOfCursor(at int) Kind {
	i, _ := slices.BinarySearchFunc(s.Regions, at, func(r Region, at int) int { return r.End - at })
	for _, r := range s.Regions[i:min(i+2, len(s.Regions))] {
		continued := r.Kind == String && r.Start == at && at > 0 && IsCloser(s.Text[at-1]) && i > 0
		if (r.Start < at || continued) && (at < r.End || r.Unclosed) {
			return r.Kind
		}
	}
	return Code
}

// LineStart returns the start of the line that holds an offset.
func (s *Source) LineStart(at int) int { return strings.LastIndexByte(s.Text[:at], '\n') + 1 }

// LineEnd returns the offset of the newline that ends the line, or the length of Text.
func (s *Source) LineEnd(at int) int { return lineEnd(s.Text, at) }

// NextLine returns the start of the line after the one that holds an offset, or the length of Text.
func (s *Source) NextLine(at int) int { return min(s.LineEnd(at)+1, len(s.Text)) }

// Line returns the line that holds an offset, without its newline.
func (s *Source) Line(at int) string { return s.Text[s.LineStart(at):s.LineEnd(at)] }

// CodeLine is Line from Code.
func (s *Source) CodeLine(at int) string { return s.Code[s.LineStart(at):s.LineEnd(at)] }

// Beside returns the code of a line before and after the word at an offset.
func (s *Source) Beside(at int) (before, after string) {
	return s.Code[s.LineStart(at):at], s.Code[WordEnd(s.Text, at):s.LineEnd(at)]
}

// WordAt returns the word that starts at an offset, or "".
func (s *Source) WordAt(at int) string { return s.Text[at:WordEnd(s.Text, at)] }
