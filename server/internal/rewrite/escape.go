package rewrite

import (
	"strings"

	"snek/server/internal/prompt"
)

// lineMarkers are the formats' markers that are plain text to a tokenizer, but not to the model.
var lineMarkers = []string{"<<<<<<< ", "=======\n", ">>>>>>> ", "### Response:", "### User ", "### Instruction:"}

var markerEscaper, markerUnescaper = func() (escaper, unescaper *strings.Replacer) {
	var there, back []string
	for _, marker := range lineMarkers {
		// A break near the end also serves for a longer run of the same sign.
		at := len(marker) - 2
		broken := marker[:at] + "\u200b" + marker[at:]
		there, back = append(there, marker, broken), append(back, broken, marker)
	}
	return strings.NewReplacer(there...), strings.NewReplacer(back...)
}()

// Escape makes masked text safe to put between any format's markers.
func Escape(s string) string { return markerEscaper.Replace(prompt.Escape(s)) }

func unescape(s string) string { return prompt.Unescape(markerUnescaper.Replace(s)) }

// hasMarker reports whether a line of a reply holds a marker that no prompt's text could have shown it.
func hasMarker(line string) bool {
	return prompt.IndexToken(line, []string{"<filename>", "</s>"}) >= 0 || strings.TrimSpace(line) == "NO_EDITS" ||
		strings.Contains(line, "<<<<<<< ") || strings.Contains(line, ">>>>>>> ") || line == "=======\n"
}
