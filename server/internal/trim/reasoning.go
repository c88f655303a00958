package trim

import (
	"regexp"
	"strings"
)

var (
	reasoningStart = regexp.MustCompile(`(?i)[<\[◁]\x{200b}?(?:\w+:)?(?:think|thinking|thought|reasoning)[>\]▷]`)
	reasoningEnd   = regexp.MustCompile(`(?i)[<\[◁]/(?:\w+:)?(?:think|thinking|thought|reasoning)[>\]▷]`)
	// sentence matches a line that opens as speech does, holds five plain words in a row, or is in a script with no capitals.
	sentence = regexp.MustCompile(`^(?:\p{Lu}[\p{Ll}']*(?:[,.!…]+(?: |$)| \p{Ll}+[ ,])|\p{Lo})|(?:[\pL']+,? ){4}[\pL']+`)
)

// afterReasoning returns the answer in a chat reply, or "" while the reply may still be reasoning.
// Many chat templates write the opening tag into the prompt, so that only the closing one is in the reply.
func (s Site) afterReasoning(reply string, end End) string {
	bare := strings.TrimLeft(reply, " \n")
	opening, closing := reasoningStart.FindStringIndex(bare), reasoningEnd.FindStringIndex(bare)
	announced := opening != nil && opening[0] == 0
	switch {
	case closing != nil && (announced || !s.writesTag(bare, closing)):
		return strings.TrimLeft(bare[closing[1]:], "\n")
	case announced:
		return ""
	case end == Open && !isEvidentlyCode(firstLine(bare)):
		return ""
	case end == Cut && isSentence(firstLine(bare)) && !strings.Contains(bare, fence):
		return ""
	}
	return reply
}

// writesTag reports whether the closing tag at a span of the reply is code: quoted, or opened on its own line.
func (s Site) writesTag(reply string, span []int) bool {
	line := lastLine(lastLine(s.Before) + reply[:span[0]])
	isQuote := func(s string) bool { return s == `"` || s == `'` || s == "`" }
	quoted := isQuote(line[max(len(line)-1, 0):]) && isQuote(reply[span[1]:min(span[1]+1, len(reply))])
	return quoted || reasoningStart.MatchString(line)
}

func isSentence(line string) bool {
	line = strings.TrimSpace(line)
	return sentence.MatchString(line) && strings.IndexByte(";{(", line[len(line)-1]) < 0
}

func isEvidentlyCode(line string) bool {
	return strings.HasPrefix(line, fence) || strings.ContainsAny(line, "=(){}[];") && !isSentence(line)
}
