package engine

import "time"

const (
	// A local model that takes longer than slowModel is debounced like a remote one.
	slowModel = 500 * time.Millisecond
	// An adaptive debounce stays within these bounds.
	minDebounce = 40 * time.Millisecond
	maxDebounce = 300 * time.Millisecond
	// editPause is how long typing must rest before a next edit is searched for.
	editPause = 300 * time.Millisecond
)

// Policy describes the configured model, if any, for each Kind.
type Policy [kinds]ModelPolicy

// ModelPolicy says how eagerly a model may be asked.
type ModelPolicy struct {
	Present bool
	// Local is set for a server on this machine, which costs nothing to ask.
	Local bool
	// Warms is set for a local server that caches prompts, which may be sent one before typing starts.
	Warms bool
	// Debounce is the wait after a key. A negative one adapts to the typist and the model.
	Debounce time.Duration
}

// timing holds running averages of the typist's and the models' speed.
type timing struct {
	lastKey time.Time
	keyGap  time.Duration
	latency [kinds]time.Duration
}

func average(mean, sample time.Duration) time.Duration {
	if mean == 0 {
		return sample
	}
	return mean + (sample-mean)/4
}

func (p *timing) key(at time.Time) {
	if gap := at.Sub(p.lastKey); gap < 2*maxDebounce {
		p.keyGap = average(p.keyGap, gap)
	}
	p.lastKey = at
}

// debounce returns the wait before asking a model: none for a quick local one,
// else a little longer than the typist's usual gap between keys.
func (p timing) debounce(kind Kind, model ModelPolicy) time.Duration {
	switch {
	case model.Debounce >= 0:
		return model.Debounce
	case model.Local && p.latency[kind] <= slowModel:
		return 0
	}
	return min(max(p.keyGap*5/4, minDebounce), maxDebounce)
}
