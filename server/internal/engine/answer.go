package engine

import "snek/server/internal/predict"

// receive takes a job's answer, or a part of it. The answer of a cancelled job is ignored.
func (t *transition) receive(event Event) {
	switch event.ID {
	case t.jobs[Builtin].ID:
		if !event.Final {
			return
		}
		job := t.jobs[Builtin]
		if t.jobs[Builtin] = (pendingJob{}); job.Purpose == Prefetch {
			t.prefetched = answer{job.View, job.Request.Kind, event.Prediction}
		} else {
			t.receiveBuiltin(event.Prediction)
		}
	case t.jobs[Model].ID:
		if event.Prediction.Final && !event.Final {
			t.preparing, event.Final = event.ID, true
		}
		t.receiveModel(event)
	case t.preparing:
		if event.Final {
			t.preparing = 0
		}
	}
}

func (t *transition) receiveBuiltin(prediction predict.Prediction) {
	if t.suggestion.Source == Builtin && t.suggestion.Kind == GhostText && t.suggestion.exists() {
		// A confidence is about the next word only, so it changes as the user types through a suggestion.
		t.suggestion.Prediction.Confidence = prediction.Confidence
	}
	t.search.answers[Builtin] = prediction
	t.decide(Builtin)
}

func (t *transition) receiveModel(event Event) {
	job := t.jobs[Model]
	kind := job.Request.Kind
	got := answer{job.View, kind, event.Prediction}
	t.trackModel(event, got)
	if job.Purpose != Suggest {
		return
	}
	if kind == NextEdit && t.view.sameText(job.View) {
		got.view.Cursor = t.view.Cursor // A next edit stays valid wherever the cursor goes.
	}
	switch prediction, applies := got.at(t.view); {
	case event.Failed:
		t.search.answers[Model] = predict.Prediction{}
		t.decide(Model)
	case !applies:
		if event.Final || !t.jobs[Model].canServe(t.view, kind, t.now) {
			t.askModelAgain()
		}
	case event.Final || !prediction.Draft:
		t.search.answers[Model], t.search.modelFinished = prediction, event.Final
		t.decide(Model)
	}
}

// trackModel records the progress of the model's job, and caches its final answer.
func (t *transition) trackModel(event Event, got answer) {
	job := &t.jobs[Model]
	if got.kind == GhostText && !job.Request.Manual && !job.outdated && !event.Failed {
		t.mixed, job.mixed = got.prediction.Mixed, got.prediction.Mixed
	}
	if !event.Final {
		job.draft = got.ghost()
		if !got.prediction.Draft {
			job.partial = got.prediction
		}
		return
	}
	if !event.Failed && !got.prediction.Mixed {
		if got.kind == NextEdit || got.view.Typing { // A job that began as Warm read a whole prompt, which a key does not wait for.
			t.timing.latency[got.kind] = average(t.timing.latency[got.kind], t.now.Sub(job.starts))
		}
		if !job.outdated && job.Request.Alternative == 0 {
			t.cache = t.cache.with(got)
		}
	}
	*job = pendingJob{}
}

// askModelAgain asks for the current view, after the user has typed something that the model's answer does not start with.
func (t *transition) askModelAgain() {
	kind, waited := t.search.Kind, t.now.Sub(t.timing.lastKey)
	t.ask(Model, max(t.timing.debounce(kind, t.policy[kind])-waited, 0))
}
