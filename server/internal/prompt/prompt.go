// Package prompt picks the text that goes to a model: masked, free of control
// tokens, within a budget, and stable from key to key so that a server's prompt
// cache keeps hitting.
package prompt

import (
	"errors"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/privacy"
)

const (
	bytesPerToken = 3
	defaultTokens = 2000
	// minRoom is the least that is worth sending of the current file.
	minRoom = 64
	// minPiece is the least that is worth keeping of a message or snippet that does not fit.
	minPiece = 128
	// maxLabel bounds a path, language or description.
	maxLabel = 300
	bom      = "\uFEFF"
)

// A Layout is what Build must know of a format.
type Layout struct {
	// Fixed counts the bytes that the format adds around the Parts.
	Fixed int
	// Snippet renders one snippet. Its fields are safe to send, and its text ends in a newline.
	Snippet func(predict.Snippet) string
	// Turns keeps messages as messages. Otherwise they become the first snippet.
	Turns bool
	// PrefixOnly says that After is not sent, so it takes none of the budget.
	PrefixOnly bool
}

// Parts are the pieces of one prompt, in the order of their stability.
type Parts struct {
	Messages []predict.Message
	// Context holds the rendered snippets.
	Context string
	// Before and After are the current file on each side of the cursor.
	Before, After string
}

// Build fits a request into a budget of tokens; 0 means the default.
func Build(req predict.Request, tokens int, layout Layout) (Parts, error) {
	room := Bytes(tokens) - layout.Fixed
	if room < 2*minRoom {
		return Parts{}, errors.New("the prompt's budget leaves no room for code: raise model.context_tokens")
	}
	parts, used := fitContext(req.Context, room-fileShare(room, req.File.Doc), layout)
	parts.Before, parts.After = window(req.File.Doc, req.Cursor, room-used, layout.PrefixOnly)
	return parts, nil
}

func fitContext(context predict.Context, room int, layout Layout) (parts Parts, used int) {
	snippets := context.Snippets
	if layout.Turns {
		for _, message := range context.Messages {
			if content := fit(message.Content, room-used, func(s string) string { return s }); content != "" {
				parts.Messages = append(parts.Messages, predict.Message{Role: message.Role, Content: content})
				used += len(content)
			}
		}
	} else if len(context.Messages) > 0 {
		snippets = append([]predict.Snippet{conventions(context.Messages)}, snippets...)
	}
	var rendered strings.Builder
	for _, snippet := range snippets {
		snippet.URI, snippet.Path = Label(snippet.URI), Label(snippet.Path)
		snippet.Language, snippet.Description = Label(snippet.Language), Label(snippet.Description)
		rendered.WriteString(fit(snippet.Text, room-used-rendered.Len(), func(s string) string {
			snippet.Text = strings.TrimSuffix(s, "\n") + "\n"
			return layout.Snippet(snippet)
		}))
	}
	parts.Context = rendered.String()
	return parts, used + rendered.Len()
}

func conventions(messages []predict.Message) predict.Snippet {
	contents := make([]string, len(messages))
	for i, message := range messages {
		contents[i] = message.Content
	}
	return predict.Snippet{Path: "CONVENTIONS.md", Language: Prose, Text: strings.Join(contents, "\n")}
}

// fit renders as much of the start of s as takes at most room bytes, or nothing.
func fit(s string, room int, render func(string) string) string {
	if room <= 0 {
		return ""
	}
	s = privacy.Mask(head(strings.TrimPrefix(s, bom), room+privacy.MaskReach))
	s = escape(strings.ReplaceAll(s, "\r\n", "\n"))
	for s != "" {
		rendered := render(s)
		if len(rendered) <= room {
			return rendered
		}
		keep := min(len(s)*room/len(rendered), len(s)-minPiece/4)
		if keep < minPiece {
			break
		}
		s = head(s, keep)
		if end := strings.LastIndexByte(s, '\n'); end >= minPiece {
			s = s[:end+1]
		}
	}
	return ""
}

// Label makes a path or another short name safe to put on one line of a prompt.
func Label(s string) string {
	s = head(privacy.Mask(head(s, maxLabel+privacy.MaskReach)), maxLabel)
	return escape(strings.Map(func(r rune) rune { return max(r, ' ') }, s))
}
