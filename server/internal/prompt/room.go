package prompt

import (
	"cmp"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// The most that a format adds to a prompt, and to each snippet besides its labels.
const (
	maxFixed        = 480
	maxSnippetFrame = 72
)

// Bytes returns the size of a budget of tokens; 0 means the default.
func Bytes(tokens int) int { return cmp.Or(tokens, defaultTokens) * bytesPerToken }

// ContextRoom returns how much context, by Cost, Build takes whole in any format.
func ContextRoom(tokens int, doc text.Doc) int {
	room := Bytes(tokens) - min(maxFixed, Bytes(tokens)/2)
	return room - fileShare(room, doc)
}

// fileShare is half of the room, or what the file needs of that half.
func fileShare(room int, doc text.Doc) int {
	return min(room/2, roundUp(doc.Len()+minRoom, max(room/8, 1)))
}

// Cost returns the most that a snippet takes in a prompt for a file in a language.
func Cost(s predict.Snippet, language string) int {
	cost := maxSnippetFrame + max(len(s.URI), len(s.Path)) + len(s.Language) + len(s.Description)
	if s.Language == Prose {
		return cost + MessageCost(s.Text, language)
	}
	return cost + len(s.Text)
}

// MessageCost is Cost for a message, whose lines may become comments.
func MessageCost(content, language string) int {
	return len(content) + (strings.Count(content, "\n")+1)*len(Comment(language, ""))
}
