package decode

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// maxPath bounds a path's bytes.
	maxPath = 640
	// keyBytes is how much of the text before a list identifies it, along with its offset.
	keyBytes = 256
	// A word may end where a predictor gives at least this probability to the bytes that would end it.
	wordEnds = 0.3
)

// Limits say when decoding stops.
type Limits struct {
	// FirstWord and Whole are the least probabilities that the text may have within its first word, and after that.
	FirstWord, Whole float32
	// Requests is the most that may be sent.
	Requests int
}

// A search decodes one Path. Each byte is the likeliest by the mix of both predictors.
type search struct {
	*site
	decoder *Decoder
	limits  Limits
	// beforeRequest, if set, gets the path so far before each wait for the server.
	beforeRequest func(Path)

	slot int
	// The prompt up to the cursor is head and then tail.
	head, tail string
	// agreed is how many bytes of the path the model chose too. Only those may go into a prompt,
	// since the built-in predictor also draws on files that no model may see.
	agreed int
	path   Path
	// builtin holds that predictor's probabilities after the path.
	builtin byteProbabilities
	err     error

	// below is the next line that has text, without its indentation.
	below  string
	source *syntax.Source
	kind   syntax.Kind
}

func (d *Decoder) newSearch(s *site, limits Limits) (_ *search, slow bool) {
	index, w, slow := d.choose(s)
	head, tail := s.render(w)
	_, below, _ := strings.Cut(s.textAfter(maxAfter), "\n")
	below, _, _ = strings.Cut(strings.TrimSpace(below), "\n")
	return &search{
		site: s, decoder: d, limits: limits, slot: index, head: head, tail: tail,
		source: syntax.Around(s.File, s.Cursor, s.Cursor), below: below,
	}, slow
}

// run extends the path as far as the limits allow. If the server fails, the path stays as far as it got.
func (s *search) run(ctx context.Context) error {
	for len(s.path.Text) < maxPath && s.path.right() >= s.floor() && ctx.Err() == nil {
		lead := s.path.Text
		if s.builtin = (byteProbabilities{}); s.Builtin != nil {
			s.builtin = firstBytesOf(s.Builtin(lead))
		}
		s.markEnd(&s.builtin)
		model := forecastAfter(s.tail+lead, func(at boundary, size int, wanted bool) ([]Token, bool) {
			return s.tokensAt(ctx, at, size, wanted)
		})
		if s.err != nil {
			return s.err
		}
		s.markEnd(&model.bytes)
		step := newStep(&model, &s.builtin, s.placeAfter(lead))
		if len(step.Candidates) == 0 {
			break
		}
		probabilities := s.decoder.mixer.Probabilities(step)
		best := slices.Index(probabilities, slices.Max(probabilities))
		b := step.Candidates[best]
		if s.agreed == len(lead) && model.known() && b == model.bytes.likeliest() {
			s.agreed++
		}
		if last := len(lead) - 1; last >= 0 && isWordByte(lead[last]) && (!isWordByte(b) || startsSubword(lead[last], b)) {
			s.path.MayEnd[last] = true
		}
		s.path = Path{
			lead + string([]byte{b}), append(s.path.Steps, step), append(s.path.Right, s.path.right()*probabilities[best]),
			append(s.path.MayEnd, !isWordByte(b) && !unicode.IsSpace(rune(b))),
		}
	}
	return ctx.Err()
}

func startsSubword(before, b byte) bool {
	return before != '_' && b == '_' || 'a' <= before && before <= 'z' && 'A' <= b && b <= 'Z'
}

// markEnd lets a suggestion end in the path's last word if a predictor may well end the word there.
func (s *search) markEnd(next *byteProbabilities) {
	if last := len(s.path.Text) - 1; last >= 0 && isWordByte(s.path.Text[last]) && next.sum(false) >= wordEnds {
		s.path.MayEnd[last] = true
	}
}

// floor returns the limit that holds at the path's end.
func (s *search) floor() float32 {
	for end, mayEnd := range s.path.MayEnd[:max(len(s.path.Text)-1, 0)] {
		if mayEnd && text.NonBlankCount(s.path.Text[:end+1]) >= predict.FewestKeys {
			return s.limits.Whole
		}
	}
	return s.limits.FirstWord
}

// pathBeforeRequest is the path to offer while a list is fetched. If that list follows the path's end, a
// token ends there, and most likely a word too, unless the built-in predictor knows a longer one.
func (s *search) pathBeforeRequest(at boundary) Path {
	path, last := s.path, len(s.path.Text)-1
	if last >= 0 && at.end == len(s.tail)+last+1 && isWordByte(path.Text[last]) && s.builtin.sum(true) < wordEnds {
		path.MayEnd = append(slices.Clone(path.MayEnd[:last]), true)
	}
	return path
}

// tokensAt is the search's tokenSource.
func (s *search) tokensAt(ctx context.Context, at boundary, size int, wanted bool) ([]Token, bool) {
	if s.err != nil || at.end > len(s.tail)+s.agreed {
		return nil, false
	}
	before := (s.tail + s.path.Text)[:at.sent]
	key := fmt.Sprint(s.File.URI, "\x00", s.Cursor-len(s.tail)+at.sent, at.ids, size, "\x00", before[max(len(before)-keyBytes, 0):])
	if s.format.ReadsAfter {
		key += "\x00" + s.textAfter(keyBytes/4)
	}
	d := s.decoder
	d.mu.Lock()
	tokens, ok := d.lists.get(key)
	d.mu.Unlock()
	if ok || !wanted || s.limits.Requests <= 0 {
		return tokens, ok
	}
	if s.limits.Requests--; s.beforeRequest != nil {
		s.beforeRequest(s.pathBeforeRequest(at))
	}
	tokens, s.err = d.ask(ctx, Query{Text: s.head + prompt.Escape(before), IDs: at.ids, Slot: s.slot, Count: size}, key)
	return tokens, s.err == nil
}

func (s *search) placeAfter(lead string) place {
	// Only punctuation and line ends begin or end a string or a comment.
	if last := len(lead) - 1; last < 0 || !isWordByte(lead[last]) && lead[last] != ' ' && lead[last] != '\t' {
		before := s.source.Text[:s.Cursor-s.source.Base] + lead
		s.kind = s.source.Language.ScanPart(before, s.source.Base).KindOfCursor(len(before))
	}
	line := s.tail[max(len(s.tail)-maxReach, 0):] + lead
	return place{line[strings.LastIndexByte(line, '\n')+1:], len(lead), s.below, s.kind, s.source.Language.Prose}
}
