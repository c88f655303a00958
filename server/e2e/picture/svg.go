package main

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"

	"snek/server/internal/nvimui"
)

// Sizes in pixels.
const (
	cellWidth, cellHeight = 8, 18
	padding, gap          = 10, 8
	panelWidth            = columns*cellWidth + 2*padding
	panelHeight           = rows*cellHeight + 2*padding
)

type style struct {
	Foreground    int  `msgpack:"fg"`
	Bold          bool `msgpack:"bold"`
	Italic        bool `msgpack:"italic"`
	Strikethrough bool `msgpack:"strikethrough"`
	Background    int  `msgpack:"bg"`
}

// styleOf lays highlight groups over Normal, later ones winning.
func styleOf(editor *nvimui.Editor, groups []string) (all style, err error) {
	for _, group := range append([]string{"Normal"}, groups...) {
		var own style
		if err := editor.Call("nvim_get_hl", &own, 0, map[string]any{"name": group, "link": false}); err != nil {
			return all, err
		}
		all = style{
			Foreground: cmp.Or(own.Foreground, all.Foreground), Background: cmp.Or(own.Background, all.Background),
			Bold: all.Bold || own.Bold, Italic: all.Italic || own.Italic, Strikethrough: all.Strikethrough || own.Strikethrough,
		}
	}
	return all, nil
}

func (s style) attributes() string {
	out := fmt.Sprintf(`fill="#%06x"`, s.Foreground)
	if s.Bold {
		out += ` font-weight="bold"`
	}
	if s.Italic {
		out += ` font-style="italic"`
	}
	if s.Strikethrough {
		out += ` text-decoration="line-through"`
	}
	return out
}

func draw(editor *nvimui.Editor, frame *nvimui.Frame) (string, error) {
	normal, err := styleOf(editor, nil)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "<rect width=\"%d\" height=\"%d\" rx=\"6\" fill=\"#%06x\"/>\n", panelWidth, panelHeight, normal.Background)
	for row, cells := range frame.Rows {
		for start, end := 0, 0; start < len(cells); start = end {
			var run string
			for ; end < len(cells) && slices.Equal(cells[end].Groups, cells[start].Groups); end++ {
				run += cells[end].Text
			}
			look, err := styleOf(editor, cells[start].Groups)
			if err != nil {
				return "", err
			}
			// SVG drops leading blanks, so they become an offset.
			indent := len(run) - len(strings.TrimLeft(run, " "))
			if run = strings.Trim(run, " ~"); run != "" {
				fmt.Fprintf(&out, "<text x=\"%d\" y=\"%d\" textLength=\"%d\" %s>%s</text>\n", padding+(start+indent)*cellWidth,
					padding+(row+1)*cellHeight-5, len([]rune(run))*cellWidth, look.attributes(), html.EscapeString(run))
			}
		}
	}
	fmt.Fprintf(&out, "<rect x=\"%d\" y=\"%d\" width=\"2\" height=\"%d\" fill=\"#%06x\"/>\n",
		padding+frame.CursorCol*cellWidth, padding+frame.CursorRow*cellHeight, cellHeight, normal.Foreground)
	return out.String(), nil
}

func document(width, height int, body string) string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="monospace" font-size="13.3">`+"\n%s</svg>\n",
		width, height, body)
}
