package engine_test

import (
	"strings"
	"testing"

	"snek/server/internal/engine"
)

var cachingModel = engine.Policy{engine.GhostText: {Present: true, Local: true, Warms: true, Debounce: -1}}

func moveTo(cursor int) func(*engine.View) { return func(v *engine.View) { v.Cursor = cursor } }

func TestRestingAtANewPlaceWarmsTheServerOnce(t *testing.T) {
	w := editing(t, cachingModel, strings.Repeat("line\n", 1000))
	w.move(moveTo(4))
	expect(t, "delay", w.job(model).Delay, 500*ms)
	w.says(model, "s")
	w.shows("")
	w.isIn(engine.Idle)
	for cursor := range 10 {
		w.move(moveTo(cursor))
	}
	expect(t, "requests near by", w.asked[model], 1)
	w.move(moveTo(4000))
	expect(t, "place", w.job(model).View.Cursor, 4000)
}

func TestOtherServersAndManualModeAreNotWarmed(t *testing.T) {
	for _, w := range []*world{editing(t, localModel, "text\n"), start(t, cachingModel, "text\n", engine.View{})} {
		w.move(moveTo(2))
		expect(t, "requests", w.asked[model], 0)
	}
}

func TestASlowWarmingBringsNoDebounce(t *testing.T) {
	w := editing(t, cachingModel, "a\n")
	w.move(moveTo(1))
	w.wait(5000 * ms)
	w.says(model, "")
	w.move(func(v *engine.View) { v.Typing, v.AutoGhost = true, true })
	w.keys("b")
	expect(t, "delay", w.job(model).Delay, 0)
}
