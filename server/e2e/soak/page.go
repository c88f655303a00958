package main

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"snek/server/e2e/lspclient"
)

// A page is what a buffer should hold, worked out with none of the product's code. Its text ends
// in a line feed, and the cursor is a byte offset.
type page struct {
	text   string
	cursor int
}

// replace leaves the cursor behind the new text.
func (p *page) replace(start, end int, text string) {
	p.text, p.cursor = p.text[:start]+text+p.text[end:], start+len(text)
}

func (p *page) lines() int { return strings.Count(p.text, "\n") }

func (p *page) lineStart(at int) int { return strings.LastIndexByte(p.text[:at], '\n') + 1 }

func (p *page) lineEnd(at int) int { return at + strings.IndexByte(p.text[at:], '\n') }

// boundary returns the start of the character that holds an offset.
func (p *page) boundary(at int) int {
	for !utf8.RuneStart(p.text[at]) {
		at--
	}
	return at
}

// row counts from 0.
func (p *page) row(at int) int { return strings.Count(p.text[:at], "\n") }

// rowStart returns the end of the text for a row past it.
func (p *page) rowStart(row int) (at int) {
	for ; row > 0 && at < len(p.text); row-- {
		at = p.lineEnd(at) + 1
	}
	return at
}

// position counts in UTF-16.
func (p *page) position(at int) lspclient.Position {
	return lspclient.Position{Line: p.row(at), Character: len(utf16.Encode([]rune(p.text[p.lineStart(at):at])))}
}

// offset refuses a position that is not in the text.
func (p *page) offset(position lspclient.Position) (int, error) {
	at := p.rowStart(position.Line)
	for units := 0; units < position.Character && at < len(p.text); {
		r, size := utf8.DecodeRuneInString(p.text[at:])
		at, units = at+size, units+utf16.RuneLen(r)
	}
	if p.position(at) != position {
		return 0, fmt.Errorf("%+v is not a position in the text", position)
	}
	return at, nil
}

// mustEqual names the first line in which got differs.
func (p *page) mustEqual(whose, got string) error {
	if got == p.text {
		return nil
	}
	at := 0
	for at < min(len(got), len(p.text)) && got[at] == p.text[at] {
		at++
	}
	start := p.lineStart(at)
	return fmt.Errorf("%s differs from line %d on: got %.120q, want %.120q", whose, p.row(at)+1, got[start:], p.text[start:])
}
