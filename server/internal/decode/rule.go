package decode

import (
	_ "embed"
	"math"
	"unicode/utf8"

	"snek/server/internal/predict"
	"snek/server/internal/predict/fit"
	"snek/server/internal/text"
)

// longGain is about the most keys that a suggestion is ever expected to save.
const longGain = 20

// A Path is the likeliest text after a cursor, as far as it was decoded. Its slices have one element for each byte.
type Path struct {
	Text  string
	Steps []Step
	// Right is the probability that the text is right up to and including a byte.
	Right []float32
	// MayEnd is set where a suggestion may end after a byte: not in white space, nor where a word goes on.
	MayEnd []bool
}

func (p Path) right() float32 {
	if p.Text == "" {
		return 1
	}
	return p.Right[len(p.Right)-1]
}

// A Cut is a start of a Path that may be suggested. The zero Cut is none.
type Cut struct {
	Length int
	// Right is the probability of all of it, and First that of its first word that is worth an accept.
	Right, First float32
	// These are expected values: the keys that taking it word by word saves, the accepts that taking it whole spares, and its wrong words.
	byWords, spared, wrong float32
	// logSaving is the logarithm of 1 and the keys that it should save.
	logSaving float32
}

// Cuts lists the path's cuts, the shortest first.
func (p Path) Cuts() (cuts []Cut) {
	var byWords, wrong, words, opening float32
	for start := 0; start < len(p.Text); words++ {
		word := text.FirstWord(p.Text[start:])
		if word == "" {
			break
		}
		// Each end within the word is tried as the suggestion's. The last one leaves the word's own figures.
		var saved, right float32
		for end := start + 1; end <= start+len(word); end++ {
			right = p.Right[end-1]
			saved = right * float32(max(text.NonBlankCount(p.Text[start:end])-1, 0))
			if p.MayEnd[end-1] && utf8.ValidString(p.Text[start:end]) && (words > 0 || saved > 0) {
				cuts = append(cuts, Cut{end, right, max(opening, right), byWords + saved, right * words, wrong + 1 - right, logKeys(byWords + saved + right*words)})
			}
		}
		if opening == 0 && saved > 0 {
			opening = right
		}
		byWords, wrong, start = byWords+saved, wrong+1-right, start+len(word)
	}
	return cuts
}

// A Rule chooses how much of a Path to show, by the keys that it is expected to save.
type Rule struct {
	// A suggestion is shown if the probability that its first word is right, plus KeyWorth
	// times the logarithm of the keys that it should save, reaches Threshold.
	Threshold, KeyWorth float32
	// A longer suggestion gains a key for each accept that it spares. WordShare is how much of a word's own
	// saving counts too, although a later suggestion could offer the word. WrongCost is the cost of a wrong word.
	WordShare, WrongCost float32
	// Floor is the least probability that a whole suggestion may have.
	Floor float32
}

// Parameters lists a rule's numbers by the names that they have in the weights file.
func (r *Rule) Parameters(level predict.Eagerness) map[string]*float32 {
	prefix := level.String() + " "
	return map[string]*float32{
		prefix + "threshold": &r.Threshold, prefix + "key worth": &r.KeyWorth,
		prefix + "word share": &r.WordShare, prefix + "wrong cost": &r.WrongCost, prefix + "floor": &r.Floor,
	}
}

// The names of the mixer's model and learning rate in the weights file.
const (
	MixerName = "mixer"
	RateName  = "learning rate"
)

//go:embed weights.json
var weightsFile []byte

var weights = fit.MustParse(weightsFile)

func fittedMixer() *Mixer {
	return NewMixer(weights.Model(MixerName, Features), weights.Numbers[RateName])
}

func fittedRule(level predict.Eagerness) (r Rule) {
	for name, value := range r.Parameters(level) {
		*value = weights.Numbers[name]
	}
	return r
}

// Choose returns the cut to show, or none.
func (r Rule) Choose(cuts []Cut) (chosen Cut) {
	var best float32
	for _, c := range cuts {
		value := c.spared + r.WordShare*c.byWords - r.WrongCost*c.wrong
		if c.Right >= r.Floor && c.First+r.KeyWorth*c.logSaving >= r.Threshold && (chosen.Length == 0 || value >= best) {
			chosen, best = c, value
		}
	}
	return chosen
}

// Limits returns the probabilities below which decoding on cannot change the cut.
func (r Rule) Limits() Limits {
	return Limits{FirstWord: max(r.Threshold-max(r.KeyWorth, 0)*logKeys(longGain), r.Floor), Whole: r.Floor}
}

func logKeys(keys float32) float32 { return float32(math.Log1p(float64(keys))) }
