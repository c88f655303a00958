package ghost

import (
	"cmp"
	"slices"

	"snek/server/internal/predict/fit"
	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/predict/ghost/ngram"
)

const (
	// maxChoices is how many candidates are scored in full.
	maxChoices = 14
	// hiddenUnits is the size of the hidden layer of the networks that score them.
	hiddenUnits = 40
)

// units holds a value for each hidden unit.
type units [hiddenUnits]float32

// The places that have a network each: the start of a token, and the rest of a partly typed word.
const (
	betweenTokens = iota
	insideWord
	numNetworks
)

// A choice is a candidate with its probability of being the next token.
type choice struct {
	symbol symbol
	// text is what remains to be typed of it.
	text   string
	spaced bool
	// indentChange is that of a similar line, if knowsIndent is set.
	indentChange int8
	knowsIndent  bool
	probability  float32
	units        units
	// features is kept for training only.
	features []float32
}

// A distribution holds the choices for the next token, likeliest first, and the choice "none of these".
type distribution struct {
	// These describe the position that the distribution is for.
	network               int
	afterWord, startsLine bool
	choices               []choice
	none                  choice
}

// predict gives each likely candidate its probability, by a softmax over the network's scores.
func (d *decoder) predict(q tokenQuery) *distribution {
	c, e := &d.corpus, evidence{query: q}
	d.collector.collect(c, q)
	d.consultBackground(&e)
	d.consultDeclarations(&e)
	e.describePlace(c, d.collector.candidates)

	dist := &distribution{afterWord: !q.spaced && c.last().shape == anyWord, startsLine: c.column == 0}
	if q.word != "" {
		dist.network = insideWord
	}
	selected := preselect(d.collector.candidates, &e.scale)
	dist.choices = make([]choice, 0, len(selected))
	vectors := d.vectors[:0]
	for _, s := range selected {
		if with := vectors[:len(vectors)+1]; e.describe(c, s.candidate, &with[len(vectors)]) {
			vectors = with
			dist.choices = append(dist.choices, choice{
				symbol: s.symbol, text: c.vocabulary[s.symbol].text[len(q.word):], spaced: s.spaced, indentChange: s.indentChange, knowsIndent: s.best > 0,
			})
		}
	}
	e.place[isNone] = 1
	vectors = append(vectors, e.place)
	compare(vectors)
	logits := make([]float32, 0, maxChoices+1)
	for i := range dist.choices {
		logits = append(logits, d.score(dist.network, &dist.choices[i], &vectors[i]))
	}
	logits = append(logits, d.score(dist.network, &dist.none, &vectors[len(dist.choices)]))
	fit.Normalize(logits)
	for i := range dist.choices {
		dist.choices[i].probability = logits[i]
	}
	dist.none.probability = logits[len(dist.choices)]
	d.dropTypos(dist)
	slices.SortStableFunc(dist.choices, func(a, b choice) int { return cmp.Compare(b.probability, a.probability) })
	return dist
}

// consultBackground adds the candidates that the background models propose, and keeps their counts in e.
func (d *decoder) consultBackground(e *evidence) {
	c, models := &d.corpus, [numModels]*ngram.Model{d.background.project, d.background.library}
	e.subwords = d.collector.subwordCounts(c, e.query.word, cmp.Or(models[inLibrary], models[inProject]))
	if d.background.borrowed && c.role.IsCode() {
		models[inLibrary] = nil
	}
	query := ngram.Query{Keys: c.context.Keys(c.role), Prefix: e.query.word, Spaced: e.query.spaced && e.query.word == ""}
	for m, model := range models {
		e.followers[m] = model.Lookup(query, func(token string, spaced bool, share float32) {
			// The marks in another language's comments, such as those that start a line, are not this one's.
			if m == inProject || !d.background.borrowed || lex.WordLength(token) > 0 {
				d.collector.candidate(c.intern(token), spaced).proposed += share
			}
		})
	}
}

// consultDeclarations keeps the members of the receiver before the cursor in e, and proposes those that start as the typed word does.
func (d *decoder) consultDeclarations(e *evidence) {
	c, word := &d.corpus, e.query.word
	if c.role != lex.Code || e.query.spaced {
		return
	}
	if e.members = c.base.names.After(c.recent); e.members == nil || word == "" {
		return
	}
	matching := e.members.Starting(word)
	for _, name := range matching[:min(len(matching), maxChoices)] {
		d.collector.candidate(c.intern(name), false).proposed += 1 / float32(len(matching))
	}
	e.matchingMembers = len(matching)
}

// dropTypos leaves out the choices that would spread a misspelt name. One that is too unlikely to be suggested is not examined.
func (d *decoder) dropTypos(dist *distribution) {
	c := &d.corpus
	dist.choices = slices.DeleteFunc(dist.choices, func(ch choice) bool {
		word := &c.vocabulary[ch.symbol]
		is := ch.probability >= minFirstProbability/2 && c.role.IsCode() && ch.text != "" && word.shape == anyWord && !word.keyword &&
			c.base.names.IsTypo(word.text, c.nearbyWords)
		dist.none.probability += ch.probability * indicator(is)
		return is
	})
}

// score returns a choice's logit: the fitted network's, and what has been learnt of the user on top of its hidden layer.
func (d *decoder) score(network int, ch *choice, v *vector) float32 {
	model := d.weights.networks[network]
	logit := model.Activate(v[:], ch.units[:len(model.Output)])
	for i, unit := range &ch.units {
		logit += unit * d.adaptation.output[network][i]
	}
	if d.training {
		ch.features = slices.Clone(v[:])
	}
	return logit
}

type ranked struct {
	*candidate
	score float32
}

// preselect picks the candidates with the largest shares, so that only they need be scored in full.
func preselect(candidates []candidate, scale *matchCounts) []ranked {
	top := make([]ranked, 0, maxChoices+1)
	for i := range candidates {
		r := ranked{candidate: &candidates[i], score: 2*candidates[i].proposed + indicator(isCloser(candidates[i].symbol))/2}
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
