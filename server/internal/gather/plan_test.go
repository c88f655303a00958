package gather

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"snek/server/internal/completion"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/provider/chat"
	"snek/server/internal/provider/codestral"
	"snek/server/internal/provider/inline"
	"snek/server/internal/text"
)

func randomResults(random *rand.Rand, sources []rankedSource) []sourceResult {
	found := make([]sourceResult, len(sources))
	for source, ranked := range sources {
		for n := range random.IntN(1 << random.IntN(8)) {
			item := Item{Order: -n, Snippet: predict.Snippet{Path: fmt.Sprint(ranked.name, n), EndLine: 9999, Language: "go"}}
			item.Text = fmt.Sprintf("%s %d:", ranked.name, n) + strings.Repeat("é = 1\n", random.IntN(1<<random.IntN(11))) + ";"
			switch ranked.name {
			case "rules":
				item.Role = "user"
			case "pins":
				item.URI = "file:///a/long/way/down/" + item.Path
			case "terminal":
				item.Language = prompt.Prose
			}
			found[source].items = append(found[source].items, item)
		}
	}
	return found
}

func TestWhatIsPlannedIsSentWhole(t *testing.T) {
	random, sources := rand.New(rand.NewPCG(1, 2)), New(t.Context(), &Workspace{}, false).sources
	for range 300 {
		tokens, found := 600+random.IntN(4000), randomResults(random, sources)
		file := text.File{Path: "a.html", Language: "html", Doc: text.New(strings.Repeat("x\n", random.IntN(4000)))}
		p := newPlan(sources, found, limits{room: prompt.ContextRoom(tokens, file.Doc), language: file.Language})
		for source, ranked := range sources {
			if ranked.rank == userRank && len(found[source].items) > 0 && p.kept[source][0] == "" {
				t.Fatalf("the newest of the %s is starved at %d tokens", ranked.name, tokens)
			}
		}
		for _, format := range []func(int) completion.Format{chat.Format, inline.Format, codestral.Format} {
			question, err := format(tokens)(predict.Request{File: file, Context: p.context}, model.Body{})
			sent := question.Parts.Context + fmt.Sprint(question.Parts.Messages)
			planned := fmt.Sprint(p.kept)
			for _, mark := range []string{"é", ";"} {
				if err != nil || !utf8.ValidString(sent) || strings.Count(sent, mark) != strings.Count(planned, mark) {
					t.Fatalf("at %d tokens, %d of %d %s were sent: %v", tokens, strings.Count(sent, mark), strings.Count(planned, mark), mark, err)
				}
			}
		}
	}
}

func TestPinsThatFitLeaveNothingOut(t *testing.T) {
	item := func(path string) Item {
		return Item{Snippet: predict.Snippet{URI: path, Text: strings.Repeat("line\n", 80)}}
	}
	sources := []rankedSource{{rank: userRank}, {rank: 1, share: 100}}
	p := newPlan(sources, []sourceResult{{items: []Item{item("a"), item("b")}}, {items: []Item{item("c")}}}, limits{room: 1000})
	if got := p.context.Snippets; len(got) != 2 || got[0] != item("a").Snippet || got[1] != item("b").Snippet {
		t.Errorf("got %v", got)
	}
}
