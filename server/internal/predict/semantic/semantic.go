// Package semantic predicts next edits, and checks ghost text, with what an editor's language servers know.
//
// Questions run in the background. A prediction uses the answers that have come, and the editor is told when more do.
package semantic

import (
	"context"
	"time"

	"snek/server/internal/langserver"
	"snek/server/internal/predict"
	"snek/server/internal/predict/semantic/fix"
	"snek/server/internal/predict/semantic/follow"
	"snek/server/internal/predict/semantic/journal"
	"snek/server/internal/predict/semantic/member"
	"snek/server/internal/predict/semantic/rename"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// requestPatience is how long a user who asked for an edit waits for the servers. The edit is still offered if it comes later.
	requestPatience = 3 * time.Second
	// ghostPatience is how long after an accessor ghost text waits for the members. A later list cuts it on screen.
	ghostPatience = 150 * time.Millisecond
)

// A Predictor serves one editor. Its methods are safe for concurrent use.
type Predictor struct {
	editor   *journal.Editor
	fallback predict.Predictor
	renames  *rename.Tracker
	fixes    *fix.Finder
	follower *follow.Follower
	members  *member.Lists
	// served is false for an editor that cannot ask its servers.
	served bool
}

// New returns a predictor that asks fallback where the servers have nothing. With a zero client it asks no server.
func New(j *journal.Journal, client langserver.Client, background *langserver.Background, fallback predict.Predictor) *Predictor {
	editor := &journal.Editor{Servers: client, Background: background, Journal: j}
	return &Predictor{editor, fallback, rename.New(editor), fix.New(editor), follow.New(editor), member.New(editor), client.Ask != nil}
}

// Predict implements predict.Predictor.
func (p *Predictor) Predict(ctx context.Context, req predict.Request, early func(predict.Prediction)) (predict.Prediction, error) {
	wait := func(task *langserver.Task) bool { return task.WaitBriefly(ctx, langserver.Patience) }
	if req.Manual {
		limited, cancel := context.WithTimeout(ctx, requestPatience)
		defer cancel()
		wait = func(task *langserver.Task) bool { return task.Wait(limited) }
	}
	// await asks again for as long as an answer is on its way and worth waiting for.
	await := func(ask func(predict.Request) (predict.Prediction, *langserver.Task)) predict.Prediction {
		for p.served {
			if prediction, pending := ask(req); pending == nil || !wait(pending) {
				return prediction
			}
		}
		return predict.Prediction{}
	}
	for _, next := range []func() predict.Prediction{
		func() predict.Prediction { return await(p.renames.Next) },
		func() predict.Prediction { return p.follower.Edit(req) },
		func() predict.Prediction { return await(p.fixes.AtCursor) },
		func() predict.Prediction { return await(p.fixes.Caused) },
	} {
		if prediction := next(); len(prediction.Edits) > 0 {
			return prediction, nil
		}
	}
	var repeated predict.Prediction
	if !req.Informed {
		var err error
		if repeated, err = p.fallback.Predict(ctx, req, early); err != nil || !p.served {
			return repeated, err
		}
	}
	repeated = await(func(req predict.Request) (predict.Prediction, *langserver.Task) {
		overruled, pending := p.follower.Overrules(req, repeated)
		if overruled || p.renames.Overrules(repeated) {
			return predict.Prediction{}, nil
		}
		return repeated, pending
	})
	if len(repeated.Edits) == 0 && !req.ThisFileOnly && p.editor.Now().Holds(req.File) {
		repeated.Jump = p.follower.Jump(req)
	}
	return repeated, ctx.Err()
}

// Overrules reports whether a next edit that came from elsewhere renames what the servers know better.
func (p *Predictor) Overrules(prediction predict.Prediction) bool {
	return p.served && p.renames.Overrules(prediction)
}

// Cut returns the start of ghost text that the servers have nothing against. It never waits.
func (p *Predictor) Cut(file text.File, cursor int, ghost string) string {
	kept, _ := p.cut(file, cursor, ghost)
	return kept
}

// AwaitCut is Cut after a brief wait for the list of members at the cursor.
func (p *Predictor) AwaitCut(ctx context.Context, file text.File, cursor int, ghost string) string {
	kept, pending := p.cut(file, cursor, ghost)
	if pending != nil && pending.WaitBriefly(ctx, ghostPatience) {
		return p.Cut(file, cursor, ghost)
	}
	return kept
}

func (p *Predictor) cut(file text.File, cursor int, ghost string) (string, *langserver.Task) {
	if !p.served || ghost == "" {
		return ghost, nil
	}
	const maxNameBytes = 100
	typed := file.Doc.Slice(cursor-maxNameBytes, cursor)
	typed = typed[syntax.WordStart(typed, len(typed)):]
	for _, token := range syntax.Tokenize(typed+ghost, -len(typed)) {
		if token.End() > 0 && p.fixes.IsMisspelt(token.Text) {
			ghost = ghost[:max(token.At, 0)]
			break
		}
	}
	return p.members.Cut(file, cursor, ghost)
}

// Definitions starts asking where the name at an offset is declared. It returns nil if no server can be asked about that text.
func (p *Predictor) Definitions(file text.File, offset int) *langserver.Future[[]langserver.Location] {
	if !p.served || !p.editor.Now().Holds(file) {
		return nil
	}
	return langserver.Fetch(p.editor.Background, func(ctx context.Context) []langserver.Location {
		found, _ := p.editor.Servers.Definitions(ctx, file.URI, file, offset)
		return found
	})
}

// Remaining returns, file by file, all that is left of the rename that a prediction is a step of.
func (p *Predictor) Remaining(step predict.Prediction) []predict.Prediction {
	return p.renames.Remaining(step)
}

// Listed takes the references of a name that the user has begun to change.
func (p *Predictor) Listed(references rename.References) {
	if p.served {
		p.renames.Listed(references)
	}
}

// Diagnosed takes the diagnostics of a file, open or not, unless it is excluded.
func (p *Predictor) Diagnosed(uri string, list []langserver.Diagnostic) {
	if !p.served {
		return
	}
	now := p.editor.Now()
	if file, ok := now.File(langserver.PathOf(uri)); ok && p.editor.Diagnostics.Set(now, file, list, p.editor.Servers.Encoding) {
		p.editor.Background.Announce()
	}
}

// Moved is called when the cursor or the mode changes, which may end the line that a fix was waiting for.
func (p *Predictor) Moved() {
	if !p.served {
		return
	}
	if fixes, jumps := p.fixes.HeldBack(), p.follower.HeldBack(); fixes || jumps {
		p.editor.Background.Announce()
	}
}

// Opened implements predict.Observer.
func (p *Predictor) Opened(file text.File) {
	p.editor.Opened(file)
	if observer, ok := p.fallback.(predict.Observer); ok {
		observer.Opened(file)
	}
}

// Changed implements predict.Observer.
func (p *Predictor) Changed(change text.Change) {
	if p.editor.Changed(change); p.served {
		p.members.Changed(change)
	}
	if observer, ok := p.fallback.(predict.Observer); ok {
		observer.Changed(change)
	}
}

// Closed implements predict.Observer.
func (p *Predictor) Closed(uri string) {
	p.editor.Closed(uri)
	if observer, ok := p.fallback.(predict.Observer); ok {
		observer.Closed(uri)
	}
}

// Feedback implements predict.Listener.
func (p *Predictor) Feedback(prediction predict.Prediction, outcome predict.Outcome) {
	if p.renames.Feedback(prediction, outcome) || p.fixes.Feedback(prediction, outcome) || p.follower.Feedback(prediction, outcome) {
		return
	}
	if listener, ok := p.fallback.(predict.Listener); ok {
		listener.Feedback(prediction, outcome)
	}
}
