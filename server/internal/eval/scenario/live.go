package scenario

import (
	"context"
	"errors"
	"slices"
	"strings"

	"snek/server/internal/engine"
	"snek/server/internal/eval/replay"
	"snek/server/internal/text"
)

// Live asks an editor's providers at every cursor of every scenario. It fails only if no request succeeds.
func Live(ctx context.Context, editor *replay.Editor, goal engine.Kind, scenarios []Scenario, progress replay.Progress) (Result, error) {
	result := Result{Faults: []string{}}
	for i, s := range scenarios {
		progress(i, len(scenarios))
		cursors := s.Cursors
		if goal == engine.GhostText {
			cursors = slices.Concat([]int{s.GhostCursor}, cursors[1:])
		}
		for _, cursor := range cursors {
			s.play(editor)
			editor.Apply(text.Insert(cursor, ""), false)
			offer, err := editor.Suggest(ctx, engine.Request{Kind: goal, Manual: s.Manual})
			switch {
			case ctx.Err() != nil:
				return Result{}, ctx.Err()
			case err != nil:
				result.Cases = append(result.Cases, Case{Scenario: s.Name, Wanted: s.Expected != "", Error: err.Error()})
			default:
				edits := slices.SortedStableFunc(slices.Values(slices.Concat(offer.Stages...)), func(a, b text.Edit) int { return a.Start - b.Start })
				result.Cases = append(result.Cases, s.judge(text.New(s.Buffer).Apply(edits...).String()))
			}
			editor.Forget(s.Path)
			for _, past := range s.History {
				editor.Forget(past.Path)
			}
		}
	}
	progress(len(scenarios), len(scenarios))
	if !slices.ContainsFunc(result.Cases, func(c Case) bool { return c.Error == "" }) {
		return Result{}, errors.New(result.Cases[0].Error)
	}
	result.total()
	return result, nil
}

// play makes the scenario's past edits, and leaves its buffer open.
func (s Scenario) play(editor *replay.Editor) {
	// Undoing the edits, newest first, gives the text that each was made in.
	texts, contents := make([]string, len(s.History)), s.Buffer
	for i, past := range slices.Backward(s.History) {
		texts[i] = past.New
		if past.Path == s.Path && past.New != "" && strings.Contains(contents, past.New) {
			texts[i], contents = contents, strings.Replace(contents, past.New, past.Old, 1)
		}
	}
	var path, content string
	for i, past := range s.History {
		at := strings.Index(texts[i], past.New)
		if before := strings.Replace(texts[i], past.New, past.Old, 1); past.Path != path || before != content {
			editor.Open(past.Path, before)
		}
		editor.Apply(text.Edit{Start: at, End: at + len(past.Old), Text: past.New}, false)
		path, content = past.Path, texts[i]
	}
	if path != s.Path || content != s.Buffer {
		editor.Open(s.Path, s.Buffer)
	}
}
