package ghost

import (
	"cmp"
	"math"
	"slices"
)

// maxChoices is how many candidates are scored in full.
const maxChoices = 12

// Each context feature gives a candidate three values.
const (
	countShare    = iota // its share of the occurrences that have the feature
	weightedShare        // the same, weighted by proximity
	seen                 // whether any of its occurrences has the feature
	valuesPerContextFeature
)

// A candidate's other features, which follow those values in a vector.
const (
	frequency = int(numContextFeatures)*valuesPerContextFeature + iota
	logShare  // the logarithm of its weighted share of similarContext
	isWord
	endsWord // it is the word as typed so far
	endsLine
	closesBracket
	closesNothing // it is a closer that does not match
	repeatsFollowing
	repeatsLast
	logProximity // the logarithm of its occurrences' total proximity
	length
	inProse  // it is a word after words
	noneBias // this feature and the following ones belong to the choice "none of these"
	noneByTypedLength
	noneAfterOneKey  // only a space or one letter is typed
	noneByCandidates // grows with the number of candidates
	numFeatures
)

type vector [numFeatures]float32

func (v *vector) dot(w *vector) (sum float32) {
	for i := range v {
		sum += v[i] * w[i]
	}
	return sum
}

// A model holds the features' weights: one set for the start of a token, and one for the rest of a partly typed word.
type model struct{ between, inWord vector }

func (m *model) weights(inWord bool) *vector {
	if inWord {
		return &m.inWord
	}
	return &m.between
}

// A choice is a candidate with its probability of being the next token.
type choice struct {
	symbol symbol
	// text is what remains to be typed of it.
	text         string
	spaced       bool
	indentChange int8
	probability  float32
	features     vector
}

// A distribution holds the choices for the next token, likeliest first, and the choice "none of these".
type distribution struct {
	// These describe the position that the distribution is for.
	inWord, afterWord, startsLine bool
	choices                       []choice
	none                          choice
}

func indicator(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

func log(x float32) float32 { return float32(math.Log(float64(x))) }
func exp(x float32) float32 { return float32(math.Exp(float64(x))) }

// predict gives each likely candidate its probability, by a softmax over weighted features.
func (m *model) predict(c *corpus, col *collector, q tokenQuery) *distribution {
	col.collect(c, q)
	var scale matchCounts
	for i := range col.candidates {
		for k := range numContextFeatures {
			scale.count[k] += col.candidates[i].count[k]
			scale.weighted[k] += col.candidates[i].weighted[k]
		}
	}
	for k := range numContextFeatures {
		scale.count[k], scale.weighted[k] = 1/(scale.count[k]+1), 1/(scale.weighted[k]+0.05)
	}

	dist := &distribution{
		inWord: q.word != "", afterWord: !q.spaced && c.tokens[len(c.tokens)-1].shape == anyWord, startsLine: c.column == 0,
	}
	weights := m.weights(dist.inWord)
	selected := preselect(col.candidates, &scale)
	dist.choices = make([]choice, len(selected))
	for i, s := range selected {
		dist.choices[i] = describe(c, q, s.candidate, &scale)
	}
	dist.none.features[noneBias] = 1
	dist.none.features[noneByTypedLength] = log(float32(1 + len(q.word)))
	dist.none.features[noneAfterOneKey] = indicator(len(q.word) == 1 || q.spaced)
	dist.none.features[noneByCandidates] = log(float32(1+len(col.candidates))) / 4
	dist.score(weights)
	slices.SortStableFunc(dist.choices, func(a, b choice) int { return cmp.Compare(b.probability, a.probability) })
	return dist
}

// prose is the share of words among the last few tokens, squared.
func prose(c *corpus) float32 {
	var words float32
	for _, t := range c.tokens[len(c.tokens)-4:] {
		words += indicator(t.shape == anyWord) / 4
	}
	return words * words
}

type ranked struct {
	*candidate
	score float32
}

// preselect picks the candidates with the largest shares, so that only they need be scored in full.
func preselect(candidates []candidate, scale *matchCounts) []ranked {
	top := make([]ranked, 0, maxChoices+1)
	for i := range candidates {
		r := ranked{candidate: &candidates[i], score: indicator(isCloser(candidates[i].symbol)) / 2}
		for k := range numContextFeatures {
			r.score += r.count[k]*scale.count[k] + r.weighted[k]*scale.weighted[k]
		}
		at := len(top)
		for at > 0 && top[at-1].score < r.score {
			at--
		}
		top = slices.Insert(top, at, r)
		top = top[:min(len(top), maxChoices)]
	}
	return top
}

func describe(c *corpus, q tokenQuery, found *candidate, scale *matchCounts) choice {
	s, t := found.symbol, c.vocabulary[found.symbol]
	ch := choice{symbol: s, text: t.text[len(q.word):], spaced: found.spaced, indentChange: found.indentChange}
	v := &ch.features
	for k := range int(numContextFeatures) {
		v[k*valuesPerContextFeature+countShare] = found.count[k] * scale.count[k]
		v[k*valuesPerContextFeature+weightedShare] = found.weighted[k] * scale.weighted[k]
		v[k*valuesPerContextFeature+seen] = indicator(found.count[k] > 0)
	}
	v[frequency] = log(float32(1+t.count)) / 4
	v[logShare] = log(found.weighted[similarContext]*scale.weighted[similarContext]+0.002) / 4
	v[logProximity] = log(found.weighted[anywhere]+0.005) / 4
	v[length] = log(float32(1+len(ch.text))) / 2
	v[inProse] = prose(c) * indicator(t.shape == anyWord && ch.text != "")
	v[isWord] = indicator(t.shape == anyWord)
	v[endsWord] = indicator(ch.text == "")
	v[endsLine] = indicator(s == newline)
	v[closesBracket] = indicator(isCloser(s) && s == c.innermost().closer)
	v[closesNothing] = indicator(isCloser(s)) - v[closesBracket]
	v[repeatsFollowing] = indicator(s == q.following && s != newline)
	v[repeatsLast] = indicator(t.shape == anyWord && (s == c.tokens[len(c.tokens)-1].symbol || s == c.tokens[len(c.tokens)-2].symbol))
	return ch
}

func (dist *distribution) score(weights *vector) {
	const largest = 30 // keeps the sum finite
	dist.none.probability = exp(min(dist.none.features.dot(weights), largest))
	total := dist.none.probability
	for i := range dist.choices {
		dist.choices[i].probability = exp(min(dist.choices[i].features.dot(weights), largest))
		total += dist.choices[i].probability
	}
	dist.none.probability /= total
	for i := range dist.choices {
		dist.choices[i].probability /= total
	}
}

// learn takes one gradient step that makes the right choice likelier.
func (m *model) learn(dist *distribution, right *choice, rate float32) {
	weights := m.weights(dist.inWord)
	step := func(ch *choice, size float32) {
		for i, feature := range &ch.features {
			weights[i] += size * feature
		}
	}
	step(right, rate)
	step(&dist.none, -rate*dist.none.probability)
	for i := range dist.choices {
		step(&dist.choices[i], -rate*dist.choices[i].probability)
	}
}
