package copilot

import (
	"cmp"
	"encoding/json"
	"slices"
	"unicode/utf16"

	"snek/server/internal/predict"
	"snek/server/internal/rewrite"
	"snek/server/internal/text"
)

// A position counts UTF-16 units.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

func positionOf(doc text.Doc, offset int) position {
	at := position{Line: doc.LineAt(offset)}
	for _, r := range doc.Slice(doc.LineStart(at.Line), offset) {
		at.Character += utf16.RuneLen(r)
	}
	return at
}

// in returns the offset of a position, clamped to its line.
func (p position) in(doc text.Doc) int {
	start, units := doc.LineStart(p.Line), 0
	for at, r := range doc.Line(p.Line) {
		if units >= p.Character {
			return start + at
		}
		units += utf16.RuneLen(r)
	}
	return doc.LineEnd(p.Line)
}

type inlineEdit struct {
	Text     *string `json:"text"`
	Range    *span   `json:"range"`
	Document struct {
		URI     string `json:"uri"`
		Version *int   `json:"version"`
	} `json:"textDocument"`
	Command *command `json:"command"`
}

// Edits reads the JSON list of edits in a reply for the request's file.
func Edits(req predict.Request, list []byte) []text.Edit {
	var offered []inlineEdit
	if json.Unmarshal(list, &offered) != nil {
		return nil
	}
	return edits(req, masked(req.File.Doc), offered)
}

func masked(doc text.Doc) text.Doc { return text.New(rewrite.Masked(doc, 0, doc.Len())) }

// edits turns ranges in the text that was sent into the smallest edits of the file.
func edits(req predict.Request, sent text.Doc, offered []inlineEdit) []text.Edit {
	var all []text.Edit
	for _, edit := range offered {
		if edit.Text == nil || edit.Range == nil {
			return nil
		}
		all = append(all, text.Edit{Start: edit.Range.Start.in(sent), End: edit.Range.End.in(sent), Text: *edit.Text})
	}
	slices.SortStableFunc(all, func(a, b text.Edit) int { return cmp.Compare(a.Start, b.Start) })
	end := 0
	for _, edit := range all {
		if edit.Start < end || edit.End < edit.Start {
			return nil
		}
		end = edit.End
	}
	if len(all) == 0 {
		return nil
	}
	whole := text.Combine(sent, all)
	region := rewrite.Span(req, sent.LineStart(sent.LineAt(whole.Start)), sent.LineStart(sent.LineAt(whole.End)+2))
	return region.Replace(text.New(region.Text).Apply(whole.Moved(-region.Start)).String())
}
