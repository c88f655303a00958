package installed

import (
	"html"
	"strings"

	"snek/server/internal/syntax"
)

const (
	// pageSuffix ends the name of a page in which rustdoc shows a source file. Such a page is about pageGrowth times as large.
	pageSuffix = ".rs.html"
	pageGrowth = 3
)

// languageOf returns the language of a source file, or of the one that a page shows.
func languageOf(path string) *syntax.Language {
	if strings.HasSuffix(path, pageSuffix) {
		path = strings.TrimSuffix(path, ".html")
	}
	return syntax.ByPath(path)
}

// sourceIn returns the code on one of rustdoc's pages, without its markup and line numbers.
func sourceIn(page string) string {
	_, page, _ = strings.Cut(page, `<pre class="rust"><code>`)
	page, _, _ = strings.Cut(page, "</code>")
	var source strings.Builder
	for page != "" {
		text, rest, _ := strings.Cut(page, "<")
		tag, rest, _ := strings.Cut(rest, ">")
		if source.WriteString(text); strings.HasPrefix(tag, "a ") && strings.Contains(tag, " id=") {
			rest = strings.TrimLeft(rest, "0123456789")
		}
		page = rest
	}
	return html.UnescapeString(source.String())
}
