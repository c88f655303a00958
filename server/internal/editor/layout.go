package editor

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"snek/server/internal/gather"
)

// maxDropped is how many of a source's dropped items get a row each.
const maxDropped = 3

// Report lays a prompt out for people. Control characters are replaced, so a file cannot drive the terminal.
func (p *Prompt) Report() string {
	var out strings.Builder
	if p.URL != "" {
		fmt.Fprintf(&out, "%s would send this to %s, within a budget of %d bytes. Nothing was sent.\n", p.Provider, p.URL, p.Budget)
	}
	for _, line := range append([]string{p.Note}, p.Problems...) {
		if line != "" {
			fmt.Fprintf(&out, "! %s\n", line)
		}
	}
	p.writeSources(&out)
	p.writeBody(&out)
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, out.String())
}

func (p *Prompt) writeSources(out io.Writer) {
	if len(p.Sources) == 0 {
		return
	}
	var rows strings.Builder
	table := tabwriter.NewWriter(&rows, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "source\titem\tbytes\tsent\tmasked\t")
	dropped := 0
	for i, part := range p.Sources {
		if part.Note == gather.NoRoom {
			dropped++
		}
		if part.Note != gather.NoRoom || dropped <= maxDropped {
			fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%s\n", part.Source, part.Name, part.Size, part.Sent, part.Masked, part.Note)
		}
		if i+1 == len(p.Sources) || p.Sources[i+1].Source != part.Source {
			if dropped > maxDropped {
				fmt.Fprintf(table, "%s\t%d more\t\t0\t0\t%s\n", part.Source, dropped-maxDropped, gather.NoRoom)
			}
			dropped = 0
		}
	}
	_ = table.Flush() // A Builder cannot fail.
	for line := range strings.Lines("\n" + rows.String()) {
		fmt.Fprintln(out, strings.TrimRight(line, " \n"))
	}
}

func (p *Prompt) writeBody(out io.Writer) {
	var settings, texts strings.Builder
	for _, f := range p.fields() {
		switch {
		case f.isText():
			fmt.Fprintf(&texts, "\n--- %s ---\n%s\n", f.name, f.value)
		case f.isString:
			fmt.Fprintf(&settings, "\n%s: %s", f.name, strconv.Quote(f.value))
		default:
			fmt.Fprintf(&settings, "\n%s: %s", f.name, f.value)
		}
	}
	if p.Body != nil {
		fmt.Fprint(out, settings.String(), "\n", texts.String())
	}
}
