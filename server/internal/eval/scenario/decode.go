package scenario

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/provider/copilot"
	"snek/server/internal/provider/mercury"
	"snek/server/internal/provider/sweep"
	"snek/server/internal/provider/sweepapi"
	"snek/server/internal/provider/zeta"
	"snek/server/internal/provider/zeta2"
	"snek/server/internal/rewrite"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
	"snek/server/internal/trim"
)

var errNoRegion = errors.New("its prompt is not in the format that the recording names")

// A decoding is what snek makes of one reply.
type decoding struct {
	// before is the text that edits apply to.
	before string
	edits  []text.Edit
	// said is the model's own text, and cut says that it was not finished.
	said string
	cut  bool
}

// A regionFormat finds the region in a recorded prompt, and any prefill after it, and reads a reply for it.
type regionFormat struct {
	pattern *regexp.Regexp
	cursor  string
	edits   func(rewrite.Region, string) []text.Edit
}

func between(start, end string) *regexp.Regexp {
	return regexp.MustCompile(`(?s)` + regexp.QuoteMeta(start) + `(.*)` + regexp.QuoteMeta(end) + `()`)
}

var (
	regionFormats = map[string]regionFormat{
		"zeta":       {between(zeta.RegionStart, zeta.RegionEnd), zeta.Cursor, zeta.Format.Edits},
		"zeta-2":     {between(zeta2.RegionStart, zeta2.RegionEnd), zeta2.Cursor, zeta2.Format.Edits},
		"mercuryapi": {between(mercury.RegionStart, mercury.RegionEnd), mercury.Cursor, mercury.Edits},
		"sweep": {
			regexp.MustCompile(`(?s)<\|file_sep\|>current/[^\n]*\n(.*)<\|file_sep\|>updated/[^\n]*\n(.*)`), sweep.Cursor, sweep.V2.Edits,
		},
	}
	fimPrompt = regexp.MustCompile(`(?s)<\|fim_prefix\|>(.*)<\|fim_suffix\|>(.*)<\|fim_middle\|>`)
)

// decode reads a reply against the text that its request showed.
func decode(x exchange, path, buffer string) (decoding, error) {
	request, reply := gjson.ParseBytes(x.request), gjson.ParseBytes(x.reply)
	prompt := request.Get("prompt").Str + request.Get("messages.0.content").Str
	said, progress := model.Choices(reply)
	d := decoding{said: said, cut: progress != model.Finished}
	file := text.File{Path: path, Language: syntax.ByPath(path).ID}
	// locate finds shown text in the buffer. After an edit that snek would have made otherwise, it stands alone.
	locate := func(shown string) (start int) {
		d.before = buffer
		if start = strings.Index("\n"+buffer, "\n"+shown); start < 0 {
			d.before, start = shown, 0
		}
		file.Doc = text.New(d.before)
		return start
	}
	region := func(shown string) rewrite.Region {
		start := locate(shown)
		return rewrite.Span(predict.Request{File: file}, start, start+len(shown))
	}

	switch format, rewrites := regionFormats[x.provider]; {
	case rewrites:
		match := format.pattern.FindStringSubmatch(prompt)
		if match == nil {
			return d, errNoRegion
		}
		d.said = match[2] + said
		if r := region(strings.Replace(match[1], format.cursor, "", 1)); !d.cut {
			d.edits = format.edits(r, d.said)
		}
	case x.provider == "sweepapi":
		d.said, d.cut = joined(reply.Get("completions.#.completion")), false
		d.edits = sweepapi.Edits(region(rewrite.Chomp(request.Get("file_contents").Str)+"\n"), string(x.reply))
	case x.provider == "copilot":
		locate(buffer)
		d.said, d.cut = joined(reply.Get("#.text")), false
		d.edits = copilot.Edits(predict.Request{File: file}, x.reply)
	case x.provider == "fim":
		match := fimPrompt.FindStringSubmatch(prompt)
		if match == nil {
			return d, errNoRegion
		}
		cursor := locate(match[1]+match[2]) + len(match[1])
		d.edits = []text.Edit{text.Insert(cursor, ghostText(file, cursor, d))}
	default:
		return d, fmt.Errorf("snek has no decoder for the provider %.40q", x.provider)
	}
	return d, nil
}

func joined(list gjson.Result) string {
	var out strings.Builder
	for _, item := range list.Array() {
		out.WriteString(item.Str + "\n")
	}
	return out.String()
}

func ghostText(file text.File, cursor int, d decoding) string {
	site := trim.Site{
		Before: d.before[:cursor], After: d.before[cursor:], Language: file.Language,
		Indent: file.Doc.IndentNear(cursor), MaxLines: config.Defaults().Completion.MaxLines,
	}
	end := trim.Finished
	if d.cut {
		end = trim.Cut
	}
	insert, _ := site.Clean(d.said, end)
	return insert
}

var framing = regexp.MustCompile("<\\|[\\w/]+\\|>|<\\[[\\w▁-]+\\]>|<<<<<<<|=======|>>>>>>>|NO_EDITS|```")

// fault names what is wrong with the text after the edits, or is empty. It shares no code with the decoders.
func (d decoding) fault(after string) string {
	if len(framing.FindAllString(after, -1)) > len(framing.FindAllString(d.before, -1)) {
		return "a marker or a fence is written"
	}
	old, said, left := countLines(d.before), countLines(d.said), countLines(after)
	for line, n := range old {
		if left[line] < min(n, said[line]) {
			return "a line that the model kept is deleted"
		}
	}
	for _, edit := range d.edits {
		removed := d.before[edit.Start:edit.End]
		shrinks := strings.Count(removed, "\n") > strings.Count(edit.Text, "\n")
		if removed != "" && (d.cut || shrinks && strings.TrimSpace(d.before[edit.End:]) == "") {
			return "text that the model did not reach is deleted"
		}
	}
	return ""
}

func countLines(s string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(s) {
		if strings.TrimSpace(line) != "" {
			counts[rewrite.Chomp(line)]++
		}
	}
	return counts
}
