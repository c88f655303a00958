package repeat

import (
	_ "embed"

	"snek/server/internal/predict/fit"
)

// A certainty says how sure a match is from name scope alone.
type certainty uint8

const (
	guessed  certainty = iota // Scope says nothing, so only similarity to the examples counts.
	likely                    // The edit is usually wanted, as for a renamed name in another case style.
	required                  // The code is broken without it.
)

// maxMisses is how many refusals in a row end the unasked offers of a rule that is backed by scope.
const maxMisses = 2

//go:embed weights.json
var weightsFile []byte

var fitted = scorerOf(fit.MustParse(weightsFile))

// The names in the weights file.
const (
	modelName           = "right"
	thresholdName       = "threshold"
	manualThresholdName = "manual threshold"
	scopedName          = "chance where scope decides"
)

// A scorer holds what `make fit` makes.
type scorer struct {
	// model gives the log odds that a candidate is exactly an edit that the user will make.
	model *fit.Model
	// threshold is the least chance of an offer that the user did not ask for, and manualThreshold of one that they did.
	threshold, manualThreshold float32
	// scoped is the chance that a place which scope calls for does need a change, perhaps along with others on its line.
	scoped float32
}

func scorerOf(w fit.Weights) *scorer {
	return &scorer{w.Model(modelName, featureNames[:]), w.Numbers[thresholdName], w.Numbers[manualThresholdName], w.Numbers[scopedName]}
}

// isScoped reports whether scope alone calls for the candidate, so that it is offered whatever the model says.
func (c *candidate) isScoped() bool {
	if c.active.age > 0 {
		// The user may since have given one of its places another edit.
		return c.certainty == required && !c.active.record.lastInexact
	}
	return c.certainty == required || c.certainty == likely && c.active.coverage == 1
}

// score sets a candidate's chance. Each refusal of its rule counts as one more trial that failed.
func (s *search) score(c *candidate) {
	c.logOdds = s.scorer.model.Score(c.features[:])
	if c.chance = fit.Sigmoid(c.logOdds + s.biases[kindOf(c.active.rule)]); c.isScoped() {
		c.chance = s.scorer.scoped
	}
	c.chance /= float32(1 + c.active.misses)
}

// isSure reports whether a candidate is worth offering to a user who did not ask.
func (s *search) isSure(c *candidate) bool {
	switch {
	case c.dismissed:
		return false
	case c.isScoped():
		return c.active.misses < maxMisses && (c.certainty == required || !c.skipped)
	}
	return !c.skipped && c.chance >= s.scorer.threshold
}
