package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/predict"
	"snek/server/internal/stage"
	"snek/server/internal/text"
)

// A monkey does anything that an editor or a provider could, with so few letters that much of it matches.
type monkey struct {
	*world
	*rand.Rand
	// other is the file that is not current.
	other text.File
}

func (m *monkey) flip() bool { return m.IntN(2) == 0 }

func (m *monkey) text(most int) string {
	var s strings.Builder
	for range 1 + m.IntN(most) {
		s.WriteByte("aab \n"[m.IntN(5)])
	}
	return s.String()
}

func (m *monkey) someEdit(doc text.Doc, from int) text.Edit {
	start := from + m.IntN(doc.Len()-from+1)
	return text.Edit{Start: start, End: min(start+m.IntN(4), doc.Len()), Text: m.text(5)[1:]}
}

func (m *monkey) prediction(job engine.Job) predict.Prediction {
	prediction := predict.Prediction{File: job.View.File, Confidence: m.Float64() * 1.5}
	switch {
	case m.IntN(5) == 0:
		return predict.Prediction{}
	case job.Request.Kind == engine.GhostText || m.IntN(4) == 0:
		prediction.Edits = []text.Edit{text.Insert(job.View.Cursor, m.text(6))}
		return prediction
	case m.IntN(4) == 0 && !job.Request.Pulled && m.other.URI != job.View.File.URI:
		prediction.File = m.other
	}
	for end := 0; end < prediction.File.Doc.Len() && len(prediction.Edits) < 3; {
		edit := m.someEdit(prediction.File.Doc, end)
		prediction.Edits, end = append(prediction.Edits, edit), edit.End+1
	}
	return prediction
}

func (m *monkey) answerAny() {
	source := engine.Source(m.IntN(2))
	job, running := m.jobs[source]
	switch {
	case !running:
		m.send(engine.Event{Kind: engine.Answered, ID: -1, Final: true})
	case m.IntN(8) == 0:
		m.answer(source, engine.Event{Final: true, Failed: true})
	default:
		event := engine.Event{Prediction: m.prediction(job), Final: m.IntN(4) > 0}
		event.Prediction.Draft = !event.Final && m.flip()
		if source == model && job.Request.Kind == engine.GhostText && m.flip() {
			event.Prediction.Mixed, event.Prediction.Final = true, m.flip()
		}
		m.answer(source, event)
	}
}

// acceptSome takes the step or its first edit. What is then on suggestion must still lead to the same text.
func (m *monkey) acceptSome() {
	suggestion := m.screen
	if m.state.Phase() != engine.Displaying || suggestion.File != m.view.File {
		return
	}
	wanted := suggestion.File.Doc.Apply(sortedEdits(suggestion)...).String()
	m.accept(suggestion.Step[:1+m.IntN(len(suggestion.Step))]...)
	if m.view.File.Doc.String() == wanted {
		return
	}
	if got := m.screen.File.Doc.Apply(sortedEdits(m.screen)...).String(); got != wanted {
		m.t.Fatalf("after an accept of %+v in %q, the suggestion leads to %q, not %q", suggestion.Stages, suggestion.File.Doc, got, wanted)
	}
}

func (m *monkey) act() {
	m.wait(time.Duration(m.IntN(200)) * ms)
	doc := m.view.File.Doc
	switch m.IntN(24) {
	case 0, 1, 2:
		m.keys(m.text(1))
	case 3:
		m.edit(m.someEdit(doc, 0))
	case 4:
		m.move(func(v *engine.View) {
			v.Cursor, v.Viewport = m.IntN(doc.Len()+1), stage.Viewport{Top: m.IntN(4), Bottom: 4 + m.IntN(8), Rows: m.IntN(4)}
		})
	case 5:
		m.move(func(v *engine.View) { v.Typing, v.AutoGhost, v.AutoEdit = m.flip(), m.IntN(4) > 0, m.IntN(4) > 0 })
	case 6:
		m.move(func(v *engine.View) { v.File, m.other, v.Cursor = m.other, v.File, 0 })
	case 7:
		request := engine.Request{Kind: engine.NextEdit, Manual: m.flip(), Pulled: m.flip()}
		if m.view.Typing && m.flip() {
			request.Kind = engine.GhostText
		}
		m.trigger(request)
	case 8, 9, 10:
		m.acceptSome()
	case 11:
		m.send(engine.Event{Kind: []engine.EventKind{engine.Dismissed, engine.Abandoned, engine.Shown}[m.IntN(3)], ID: m.screen.ID})
	case 12:
		m.send(engine.Event{Kind: engine.Cycled, Step: 1 - 2*m.IntN(2)})
	case 13:
		anyModel := func() engine.ModelPolicy {
			return engine.ModelPolicy{Present: m.flip(), Local: m.flip(), Warms: m.flip(), Debounce: -1}
		}
		m.unseen = m.IntN(5) == 0
		m.send(engine.Event{Kind: engine.Configured, Policy: engine.Policy{anyModel(), anyModel()}})
	default:
		m.answerAny()
	}
}

func TestAnyRunOfEventsKeepsTheContractAndComesToRest(t *testing.T) {
	for seed := range uint64(400) {
		passed := t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := &monkey{Rand: rand.New(rand.NewPCG(seed, 0))}
			m.world, m.other = typing(t, localModel, "‸"+m.text(60)), file("b", m.text(60))
			for range 300 {
				m.act()
			}
			for rounds := 0; len(m.jobs) > 0; rounds++ {
				if rounds == 10 {
					t.Fatal("the machine keeps asking")
				}
				for source := range m.jobs {
					m.says(source, "")
					break
				}
			}
			expect(t, "replies", len(m.replies), m.pulls)
		})
		if !passed {
			return
		}
	}
}
