package ghost

import (
	"cmp"
	"math"
	"slices"
)

// maxChoices is how many candidates are scored in full.
const maxChoices = 12

// Each clue gives a candidate three features.
const (
	countShare = iota // its share of the occurrences with that clue
	nearShare         // the same, by nearness
	seen              // whether it has the clue at all
	perClue
)

// The features of a candidate that come after those of the clues.
const (
	frequency = int(clues)*perClue + iota
	logShare  // of the occurrences that are alike
	isWord
	endsWord // it is the word as typed so far
	endsLine
	closesBracket
	closesNothing // it is a closer that does not match
	repeatsFollowing
	repeatsLast
	logNear // the nearness of all its occurrences
	length
	inProse // it is a word after words
	unseen  // this and the rest belong to the choice "none of these"
	unseenByLength
	unseenLetter  // only a space or one letter is typed
	unseenVariety // grows with the number of candidates
	features
)

type vector [features]float32

func (v *vector) dot(w *vector) (sum float32) {
	for i := range v {
		sum += v[i] * w[i]
	}
	return sum
}

// A model weighs the features: in one way between tokens, and in another inside a word.
type model struct{ between, inWord vector }

func (m *model) weights(inWord bool) *vector {
	if inWord {
		return &m.inWord
	}
	return &m.between
}

// A choice is a candidate with its chance of being next.
type choice struct {
	symbol symbol
	// text is what remains to be typed of it.
	text     string
	spaced   bool
	shift    int8
	chance   float32
	features vector
}

// A forecast is the answer to a question: its choices, likeliest first, and "none of these".
type forecast struct {
	// These say where the question was asked.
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

// forecast gives each likely candidate its chance, by a softmax over weighted features.
func (m *model) forecast(c *corpus, e *evidence, q question) *forecast {
	e.collect(c, q)
	var scale tally
	for i := range e.candidates {
		for k := range clues {
			scale.count[k] += e.candidates[i].count[k]
			scale.near[k] += e.candidates[i].near[k]
		}
	}
	for k := range clues {
		scale.count[k], scale.near[k] = 1/(scale.count[k]+1), 1/(scale.near[k]+0.05)
	}

	f := &forecast{
		inWord: q.word != "", afterWord: !q.spaced && c.tokens[len(c.tokens)-1].shape == anyWord, startsLine: c.column == 0,
	}
	weights := m.weights(f.inWord)
	leaders := leading(e.candidates, &scale)
	f.choices = make([]choice, len(leaders))
	for i, leader := range leaders {
		f.choices[i] = describe(c, q, leader.candidate, &scale)
	}
	f.none.features[unseen] = 1
	f.none.features[unseenByLength] = log(float32(1 + len(q.word)))
	f.none.features[unseenLetter] = indicator(len(q.word) == 1 || q.spaced)
	f.none.features[unseenVariety] = log(float32(1+len(e.candidates))) / 4
	f.score(weights)
	slices.SortStableFunc(f.choices, func(a, b choice) int { return cmp.Compare(b.chance, a.chance) })
	return f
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

// leading picks the candidates with the largest shares, to spare scoring the rest.
func leading(candidates []candidate, scale *tally) []ranked {
	top := make([]ranked, 0, maxChoices+1)
	for i := range candidates {
		r := ranked{candidate: &candidates[i], score: indicator(isCloser(candidates[i].symbol)) / 2}
		for k := range clues {
			r.score += r.count[k]*scale.count[k] + r.near[k]*scale.near[k]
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

func describe(c *corpus, q question, found *candidate, scale *tally) choice {
	s, t := found.symbol, c.terms[found.symbol]
	ch := choice{symbol: s, text: t.text[len(q.word):], spaced: found.spaced, shift: found.shift}
	v := &ch.features
	for k := range int(clues) {
		v[k*perClue+countShare] = found.count[k] * scale.count[k]
		v[k*perClue+nearShare] = found.near[k] * scale.near[k]
		v[k*perClue+seen] = indicator(found.count[k] > 0)
	}
	v[frequency] = log(float32(1+t.count)) / 4
	v[logShare] = log(found.near[alike]*scale.near[alike]+0.002) / 4
	v[logNear] = log(found.near[anywhere]+0.005) / 4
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

func (f *forecast) score(weights *vector) {
	const largest = 30 // keeps the sum finite
	f.none.chance = exp(min(f.none.features.dot(weights), largest))
	total := f.none.chance
	for i := range f.choices {
		f.choices[i].chance = exp(min(f.choices[i].features.dot(weights), largest))
		total += f.choices[i].chance
	}
	f.none.chance /= total
	for i := range f.choices {
		f.choices[i].chance /= total
	}
}

// learn moves the weights one step toward the choice that was right.
func (m *model) learn(f *forecast, right *choice, rate float32) {
	weights := m.weights(f.inWord)
	step := func(ch *choice, size float32) {
		for i, feature := range &ch.features {
			weights[i] += size * feature
		}
	}
	step(right, rate)
	step(&f.none, -rate*f.none.chance)
	for i := range f.choices {
		step(&f.choices[i], -rate*f.choices[i].chance)
	}
}
