package fit

// A Parameter is a threshold or cost that Search may move, in steps of at most Step.
type Parameter struct {
	Value *float32
	Step  float32
}

// Search moves the parameters, one at a time and in ever smaller steps, while that raises
// score. It suits objectives with no gradient, and returns the score that it ends with.
func Search(parameters []Parameter, score func() float64) float64 {
	const finestShare = 1.0 / 8
	best := score()
	for share := float32(1); share >= finestShare; {
		before := best
		for _, p := range parameters {
			for _, step := range []float32{p.Step * share, -p.Step * share} {
				for {
					old := *p.Value
					*p.Value += step
					tried := score()
					if !(tried > best) {
						*p.Value = old
						break
					}
					best = tried
				}
			}
		}
		if best == before {
			share /= 2
		}
	}
	return best
}
