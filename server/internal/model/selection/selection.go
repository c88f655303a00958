// Package selection times this machine, and picks the largest preset that keeps up with typing.
package selection

import (
	"context"
	"fmt"
	"slices"

	"github.com/pbnjay/memory"

	"snek/server/internal/model/modelstore"
)

// A Selector picks a ghost-text preset for one runtime.
type Selector struct {
	Runtime Runtime
	Store   modelstore.Store
	// Pull installs a preset in Store.
	Pull func(ctx context.Context, name string) (modelstore.Model, error)
	// Say gets a line for the user at each step.
	Say func(line string)
}

// A Choice is a preset that is ready to use.
type Choice struct {
	Model  modelstore.Model
	Speed  Speed
	Reason string
}

// Select starts from the largest preset that is installed, or else the smallest. From each timing it
// estimates the others by their size, and tries the largest that should keep up. It removes what it only downloaded to try.
func (s Selector) Select(ctx context.Context) (Choice, error) {
	presets := slices.DeleteFunc(slices.Clone(modelstore.Presets), func(p modelstore.Preset) bool { return modelstore.RewriteFormat(p.Name) != "" })
	installed, next := map[int]bool{}, 0
	for i, preset := range presets {
		if _, err := s.Store.Find(preset.Name); err == nil {
			installed[i], next = true, i
		}
	}
	timed, best := map[int]Choice{}, -1
	defer func() {
		for i, trial := range timed {
			if i == best || best < 0 && installed[i] {
				continue // After a failure, the settings may still name it.
			}
			if s.Runtime.Release(context.WithoutCancel(ctx), trial.Model); best >= 0 && !installed[i] {
				_ = s.Store.Remove(trial.Model.Name) // `snek model list` shows one that stays.
			}
		}
	}()

	// The presets from limit on are ruled out, for the reason in obstacle.
	limit, obstacle := len(presets), "there is no larger preset"
	if at := slices.IndexFunc(presets[1:], func(p modelstore.Preset) bool { return uint64(p.MiB)<<20 > memory.TotalMemory()/3 }); at >= 0 {
		limit, obstacle = at+1, presets[at+1].Name+" would take over a third of the memory"
	}
	for next = min(next, limit-1); ; {
		trial, err := s.try(ctx, presets[next].Name)
		if trial.Model.Name != "" {
			timed[next] = trial
		}
		switch {
		case err != nil && (ctx.Err() != nil || next == 0):
			return Choice{}, err
		case err != nil:
			limit, obstacle = next, fmt.Sprintf("%s could not be tried (%v)", presets[next].Name, err)
			if next = 0; best >= 0 {
				next = max(best, largestKeepingUp(presets[:limit], presets[best], timed[best].Speed))
			}
		case !trial.Speed.keepsUp() && next == 0:
			best, trial.Reason = 0, fmt.Sprintf("even the smallest preset takes %s, where keeping up needs %s; "+
				"the built-in predictor answers when the model is late", trial.Speed, enough)
			return trial, nil
		case !trial.Speed.keepsUp():
			limit, obstacle = next, fmt.Sprintf("%s takes %s", presets[next].Name, trial.Speed)
			next = max(best, largestKeepingUp(presets[:limit], presets[next], trial.Speed))
		default:
			best, next = next, max(next, largestKeepingUp(presets[:limit], presets[next], trial.Speed))
		}
		if next != best {
			continue
		}
		choice := timed[best]
		if larger := best + 1; larger < limit {
			obstacle = fmt.Sprintf("%s would take about %s", presets[larger].Name, choice.Speed.scaled(presets[best], presets[larger]))
		}
		choice.Reason = fmt.Sprintf("it takes %s, and keeping up needs %s; %s", choice.Speed, enough, obstacle)
		return choice, nil
	}
}

func (s Selector) try(ctx context.Context, name string) (trial Choice, err error) {
	if trial.Model, err = s.Pull(ctx, name); err != nil {
		return Choice{}, err
	}
	s.Say(fmt.Sprintf("timing %s on %s", name, s.Runtime.Name()))
	if err = s.Runtime.Install(ctx, trial.Model); err == nil {
		trial.Speed, err = s.Runtime.Time(ctx, trial.Model)
	}
	if err == nil {
		s.Say(fmt.Sprintf("%s takes %s", name, trial.Speed))
	}
	return trial, err
}

// largestKeepingUp returns the index of the last preset that should keep up, given another's speed, or else 0.
func largestKeepingUp(presets []modelstore.Preset, timed modelstore.Preset, speed Speed) (largest int) {
	for i, preset := range presets {
		if speed.scaled(timed, preset).keepsUp() {
			largest = i
		}
	}
	return largest
}
