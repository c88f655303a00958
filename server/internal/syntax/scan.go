package syntax

import "strings"

// maxInterpolations bounds how deeply strings are followed into the code of other strings.
const maxInterpolations = 8

// A Kind says what a piece of text is.
type Kind uint8

// Code that a string interpolates is Code, and so is prose.
const (
	Code Kind = iota
	String
	Comment
)

// A Region is a string or a comment with its delimiters, or the part of a string between two interpolations.
type Region struct {
	Kind       Kind
	Start, End int
	// Closer is what ends the string or comment. It is empty for a comment that ends with its line.
	Closer string
	// Unclosed is set when the region's line or the text ends first, and Multiline when the end of a line does not end it.
	Unclosed, Multiline bool
}

// A scanner finds the regions of a text.
type scanner struct {
	*lexicon
	text    string
	regions []Region
	depth   int
}

// code scans code from an offset to the end of the text. If closer is not 0, it stops at the first unmatched one.
func (s *scanner) code(at int, opener, closer byte) int {
	for brackets := 0; at < len(s.text); at++ {
		switch b := s.text[at]; {
		case s.starts[b]:
			at = max(at, s.literal(at)-1)
		case closer == 0:
		case b == opener:
			brackets++
		case b == closer:
			if brackets--; brackets < 0 {
				return at
			}
		}
	}
	return len(s.text)
}

// literal scans the string or comment that starts at an offset, and returns its end. If there is none, it returns the offset.
func (s *scanner) literal(at int) int {
	for i := range s.delimiters {
		d := &s.delimiters[i]
		if d.open[0] != s.text[at] || !strings.HasPrefix(s.text[at:], d.open) || d.opens != nil && !d.opens(s.text, at) {
			continue
		}
		body, closer := at+len(d.open), d.close
		if d.closer != nil {
			if body, closer = d.closer(s.text, at); closer == "" {
				continue
			}
		}
		if d.heredoc {
			s.regions = append(s.regions, Region{Kind: String, Start: at, End: body})
			return s.heredoc(d, body, closer)
		}
		opener := d.open
		if d.closer != nil {
			opener = s.text[body-1 : body]
		}
		return s.body(d, Region{Kind: d.kind, Start: at}, body, opener, closer)
	}
	return at
}

// body scans a string or a comment from after its opener, and returns its end.
func (s *scanner) body(d *delimiter, r Region, at int, opener, closer string) int {
	if r.Closer, r.Multiline = closer, d.multiline; closer == "" {
		at = lineEnd(s.text, at)
	}
	for nested := 0; at < len(s.text) && (d.multiline || s.text[at] != '\n'); at++ {
		switch b, rest := s.text[at], s.text[at:]; {
		case b == '\\' && d.kind == String && !d.raw:
			if d.interpolation != "{" || !strings.HasPrefix(rest, `\{`) {
				at++
			}
		case b == closer[0] && strings.HasPrefix(rest, closer):
			if nested == 0 {
				r.End = at + len(closer)
				s.regions = append(s.regions, r)
				return r.End
			}
			nested, at = nested-1, at+len(closer)-1
		case d.nests && strings.HasPrefix(rest, opener):
			nested, at = nested+1, at+len(opener)-1
		case d.interpolation != "" && b == d.interpolation[0] && strings.HasPrefix(rest, d.interpolation):
			r, at = s.interpolation(d, r, at)
		}
	}
	r.End, r.Unclosed = min(at, len(s.text)), true
	s.regions = append(s.regions, r)
	return r.End
}

// interpolation scans the code that starts at an offset in r. It returns the next part of the string, and the last offset read.
// The brackets around the code are code too.
func (s *scanner) interpolation(d *delimiter, r Region, at int) (Region, int) {
	if strings.HasPrefix(s.text[at:], "{{") {
		return r, at + 1
	}
	if s.depth == maxInterpolations {
		return r, at
	}
	open := at + len(d.interpolation) - 1
	r.End = open
	inner := scanner{lexicon: s.lexicon, text: s.text, regions: append(s.regions, r), depth: s.depth + 1}
	if !d.multiline {
		inner.text = s.text[:at+lineEnd(ahead(s.text, at), 0)]
	}
	if len(inner.text) <= open {
		return r, at
	}
	end := inner.code(open+1, s.text[open], Partner(s.text[open]))
	if end == len(inner.text) && !d.multiline {
		return r, at // The bracket is half typed, or it is followed by a format that is not code.
	}
	s.regions = inner.regions
	return Region{Kind: String, Start: min(end+1, len(s.text)), Closer: r.Closer, Multiline: r.Multiline}, end
}

// heredoc scans the rest of the line that opens a here document, and then the document. It returns its end.
func (s *scanner) heredoc(d *delimiter, at int, tag string) int {
	if s.depth == maxInterpolations {
		return at
	}
	whole, start := s.text, lineEnd(s.text, at)
	s.depth++
	s.text = whole[:start]
	s.code(at, 0, 0)
	end, closed := start, false
	for end < len(whole) && !closed {
		line := whole[end+1 : lineEnd(whole, end+1)]
		end, closed = end+1+len(line), strings.TrimSpace(line) == tag
	}
	if start < end {
		s.text = whole[:end]
		first := len(s.regions)
		s.body(d, Region{Kind: String, Start: start + 1}, start+1, "", "\x00")
		s.regions[len(s.regions)-1].Unclosed = !closed
		for i := range s.regions[first:] {
			if r := &s.regions[first+i]; r.Closer == "\x00" {
				r.Closer = "\n" + tag
			}
		}
	}
	s.text = whole
	s.depth--
	return end
}

func lineEnd(s string, at int) int {
	if found := strings.IndexByte(s[at:], '\n'); found >= 0 {
		return at + found
	}
	return len(s)
}
