package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"snek/server/internal/privacy"
	"snek/server/internal/syntax"
)

// maxPinnedBytes bounds the files that are held in order to follow their pins.
const maxPinnedBytes = 32 << 20

// A PinState is a stored pin and what has become of it.
type PinState struct {
	// Pin has no Code when it is left out.
	Pin
	// Name is the file's path, relative to the workspace unless it is outside.
	Name string
	// Problem says why the pin is left out or cut short, or is nil.
	Problem error

	// given and actual are the file's absolute path before and after resolving links.
	given, actual string
	// excluded is set when the privacy gate refuses the file.
	excluded bool
}

// A pinReader reads pins from their files, and follows their code from one reading to the next.
type pinReader struct {
	gate    *privacy.Gate
	sources map[string]*source
	places  map[entry]place
}

// A place is where a pin was last seen.
type place struct {
	source *source
	span
	// origin is the code as it was pinned or, failing that, as it was first seen.
	origin []string
}

// read returns one state for each entry.
func (r *pinReader) read(ctx context.Context, f Folder, entries []entry, filters []privacy.Filter) []PinState {
	states := r.screen(ctx, f, entries, filters)
	sources, places, held := map[string]*source{}, map[entry]place{}, int64(0)
	for i, e := range entries {
		state := &states[i]
		if state.Problem != nil {
			continue
		}
		src := sources[state.actual]
		if src == nil {
			if held > maxPinnedBytes {
				state.Problem = fmt.Errorf("the pinned files are over the limit of %d MiB", maxPinnedBytes>>20)
				continue
			}
			if src, state.Problem = readSource(state.actual, r.sources[state.actual]); src == nil {
				places[e] = r.places[e] // The file may return, as after two branch switches.
				continue
			}
			sources[state.actual], held = src, held+src.info.Size()
		}
		places[e] = r.places[e].next(e, src)
		state.fill(src, places[e].span)
	}
	r.sources, r.places = sources, places
	return states
}

// screen names each entry's file, and gives a Problem to those that may not be read.
func (r *pinReader) screen(ctx context.Context, f Folder, entries []entry, filters []privacy.Filter) []PinState {
	states := make([]PinState, len(entries))
	var (
		asked []*PinState
		paths []string
	)
	for i, e := range entries {
		state := &states[i]
		state.Pin = Pin{Language: e.Language, Description: e.Description, StartLine: e.span().start, EndLine: e.span().end}
		if state.given, state.Problem = f.pathOf(e.URI); state.Problem != nil {
			continue
		}
		state.Name, state.URI, state.actual = f.nameOf(state.given), fileURI(state.given), privacy.Resolve(state.given)
		state.Language = cmp.Or(e.Language, syntax.ByPath(state.given).ID)
		switch {
		case !f.trusted && !within(f.root, state.actual):
			state.Problem, state.actual = errOutside, ""
		case !e.WholeFile && (e.StartLine < 0 || e.EndLine <= e.StartLine):
			state.Problem = errors.New("start_line must be a whole number, and end_line a greater one")
		default:
			asked, paths = append(asked, state), append(paths, state.given)
		}
	}
	if len(filters) == 0 {
		filters = []privacy.Filter{{}} // The default rules hold whoever asks.
	}
	for _, filter := range filters {
		for i, verdict := range r.gate.CheckAll(ctx, paths, filter) {
			if asked[i].Path = verdict.Path; verdict.Excluded != "" {
				asked[i].Problem, asked[i].excluded = fmt.Errorf("the file is excluded (%s)", verdict.Excluded), true
			}
		}
	}
	return states
}

// next returns the pin's place in a version of its file. It may reach past the end.
func (p place) next(e entry, src *source) place {
	stored := e.span()
	switch {
	case p.source == src:
		return p
	case e.WholeFile:
		return place{source: src, span: span{0, len(src.lines)}}
	case p.source == nil:
		// Code of another length than its range was never a copy of it.
		if code := splitLines(privacy.Mask(strings.ReplaceAll(e.Code, "\r\n", "\n"))); len(code) == stored.end-stored.start {
			p.origin = code
		} else if stored.end <= len(src.lines) {
			p.origin = stored.of(src.lines)
		}
	case p.end <= len(p.source.lines):
		if moved, ok := follow(p.source.lines, src.lines, p.span, p.origin); ok {
			return place{src, moved, p.origin}
		}
	}
	return place{src, locate(src.lines, p.origin, stored), p.origin}
}

func (s *PinState) fill(src *source, at span) {
	s.StartLine, s.EndLine = at.start, at.end
	switch {
	case at.start >= len(src.lines) && at.end > 0:
		s.Problem = fmt.Errorf("lines %d-%d are past the end of the file", at.start+1, at.end)
	case at.end > len(src.lines):
		s.Problem = fmt.Errorf("lines %d-%d run past the end of the file, so only the first of them are used", at.start+1, at.end)
		s.EndLine = len(src.lines)
		s.Code = src.code(span{at.start, s.EndLine})
	case at.end > 0:
		s.Code = src.code(at)
	}
}
