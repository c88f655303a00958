package engine_test

import (
	"testing"

	"snek/server/internal/engine"
)

func TestUndoingAcceptsIsQuietUntilTheNextEditOrRequest(t *testing.T) {
	for name, resume := range map[string]func(*world){
		"an edit":   func(w *world) { w.change("def", "fun") },
		"a request": func(w *world) { w.trigger(engine.Request{Kind: engine.NextEdit, Manual: true}) },
	} {
		t.Run(name, func(t *testing.T) {
			w := renaming(t)
			w.accept()
			w.accept()
			for _, use := range []string{"return ", "g("} {
				w.change(use+"new", use+"old")
				w.trigger(engine.Request{Kind: engine.NextEdit, Pulled: true})
				w.isIn(engine.Idle)
			}
			resume(w)
			w.rewrites(builtin, "return old", "return new")
			w.shows("8:old>new")
		})
	}
}

func TestARequestOffersEveryDismissedPlaceAgain(t *testing.T) {
	w := renaming(t)
	w.dismiss()
	w.trigger(engine.Request{Kind: engine.NextEdit, Manual: true})
	w.rewrites(builtin, "g(old", "g(new")
	w.accept()
	w.rewrites(builtin, "old", "new")
	w.shows("8:old>new")
}
