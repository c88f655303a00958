package ghost

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxTokens = 48
	maxLines  = 5
	// maxWork ends decoding early in repetitive text, where nearly every token matches the cursor's context.
	maxWork = 24_000
	// Decoding stops when the probability of the whole text falls below this share of its first token's.
	minRelativeProbability = 0.33
)

// A decoder builds suggestions for one cursor position, token by token.
type decoder struct {
	corpus       corpus
	collector    collector
	background   backgroundModels
	weights      *weights
	adaptation   adaptation
	surroundings surroundings
	vectors      [maxChoices + 1]vector // a buffer for one distribution
	// steps holds every distribution that was computed, for the learner to compare with what is typed.
	steps []step
	// training is set when choices must keep their features.
	training bool
}

// A step is the distribution of the token that follows lead, which is decoded text after the cursor.
type step struct {
	lead string
	*distribution
}

// A firstToken is one way to begin a suggestion.
type firstToken struct {
	*choice
	// wordEnd is set when this token follows the word before the cursor instead of continuing it.
	// It is the choice that the word is complete.
	wordEnd      *choice
	probability  float32
	alternatives []choice
}

func (d *decoder) nextToken(lead string, q tokenQuery) *distribution {
	q.following = d.surroundings.following
	dist := d.predict(q)
	d.steps = append(d.steps, step{lead, dist})
	return dist
}

// branch runs try, and then removes the tokens that it added to the corpus.
func (d *decoder) branch(try func()) {
	length, state := len(d.corpus.tokens), d.corpus.scanState
	d.corpus.brackets = slices.Clone(state.brackets)
	try()
	d.corpus.tokens, d.corpus.scanState = d.corpus.tokens[:length], state
}

// cursorQuery returns what is known of the token at the cursor.
func (d *decoder) cursorQuery() tokenQuery {
	return tokenQuery{word: d.surroundings.word, spaced: d.surroundings.gap != "" && d.corpus.column > 0}
}

// firstTokens returns the tokens that a suggestion may begin with, likeliest first.
func (d *decoder) firstTokens() (found []firstToken) {
	atCursor := d.nextToken("", d.cursorQuery())
	for i := range atCursor.choices {
		ch := &atCursor.choices[i]
		if ch.text != "" {
			if d.surroundings.word+d.surroundings.gap != "" || !d.joinsLast(ch) {
				found = append(found, firstToken{choice: ch, probability: ch.probability, alternatives: atCursor.choices})
			}
			continue
		}
		if ch.probability < minFirstProbability/2 {
			continue
		}
		d.branch(func() {
			d.corpus.append(d.surroundings.gap + d.surroundings.word)
			second := d.nextToken("", tokenQuery{})
			for j := range second.choices {
				if next := &second.choices[j]; !d.joinsLast(next) {
					found = append(found, firstToken{next, ch, ch.probability * next.probability, second.choices})
				}
			}
		})
	}
	slices.SortStableFunc(found, func(a, b firstToken) int { return cmp.Compare(b.probability, a.probability) })
	return found
}

// joinsLast reports whether a choice would run into the last token with no space between: a word
// after a word, or a word or a quote after a closing quote. Three quotes in a row may open a string.
func (d *decoder) joinsLast(ch *choice) bool {
	c := &d.corpus
	isWord, last := c.vocabulary[ch.symbol].shape == anyWord, c.last()
	if last.shape == endString {
		return !ch.spaced && (isWord || ch.symbol == last.symbol && c.tokens[len(c.tokens)-2].symbol != last.symbol)
	}
	return !ch.spaced && isWord && last.shape == anyWord
}

// enter moves to just before a first token. It returns the white space that is typed there, and that which is still missing.
func (d *decoder) enter(first firstToken) (typed, missing string) {
	if first.wordEnd == nil {
		return d.surroundings.gap, d.surroundings.gapBefore(&d.corpus, first.choice, d.surroundings.gap, true)
	}
	d.corpus.append(d.surroundings.gap + d.surroundings.word)
	return "", d.surroundings.gapBefore(&d.corpus, first.choice, "", false)
}

// extend decodes greedily from a first token, and returns the places where the text may be cut.
func (d *decoder) extend(first firstToken) (cuts []cut) {
	c, around := &d.corpus, &d.surroundings
	d.branch(func() {
		typedGap, gap := d.enter(first)
		start := len(c.tokens)
		decoded, ch := "", first.choice
		probability, least := first.probability, first.probability
		// leftOpen is set while the text is in a string or a comment that it has opened, and that needs a closer.
		leftOpen := false
		for n := 1; n <= maxTokens && probability >= first.probability*minRelativeProbability; n++ {
			if around.stopsBefore(c, ch.symbol, start) || strings.Count(decoded, "\n") >= maxLines || around.lacksIndentUnit(c, ch, decoded) {
				return
			}
			wasCode := c.role.IsCode()
			c.append(typedGap + gap + c.vocabulary[ch.symbol].text)
			leftOpen = !c.role.IsCode() && (leftOpen || wasCode && c.closer != "")
			decoded, typedGap = decoded+gap+ch.text, ""
			here := cut{text: decoded, decoded: probability, least: least, tokens: n}
			if n == 1 {
				cuts = first.subwordCuts(gap)
				here.decoded = first.probabilityOf(ch.text)
			}
			next := d.nextToken(decoded, tokenQuery{})
			last := len(next.choices) == 0 || d.joinsLast(&next.choices[0])
			// A suggestion may end inside its first line, but later lines must be whole.
			spans := strings.Contains(decoded, "\n")
			here.endsLine = !last && next.choices[0].symbol == newline
			whole := !spans || here.endsLine
			if spans && whole && around.endsInRepeatedLine(decoded) {
				return
			}
			if whole && !leftOpen && ch.symbol != newline && !around.repeatsBelow(decoded) {
				here.unclosed = spans && c.innermost().position >= start
				cuts = append(cuts, here)
			}
			if last || d.collector.work > maxWork {
				return
			}
			ch = &next.choices[0]
			probability, least = probability*ch.probability, min(least, ch.probability)
			gap = around.gapBefore(c, ch, "", false)
		}
	})
	cuts = slices.DeleteFunc(cuts, func(c cut) bool { return around.startsCopyOfAbove(c.text) })
	describeCuts(cuts, around, c.role)
	return cuts
}

// subwordCuts returns the cuts between the subwords of the first token at which likely rivals part from it.
func (first firstToken) subwordCuts(gap string) (cuts []cut) {
	const leastRivalry = 0.15
	whole := first.probabilityOf(first.text)
	for end := subwordLength(first.text); end < len(first.text); end += subwordLength(first.text[end:]) {
		if probability := first.probabilityOf(first.text[:end]); probability >= whole+leastRivalry {
			cuts = append(cuts, cut{text: gap + first.text[:end], decoded: probability, least: first.probability, tokens: 1, partial: true})
		}
	}
	return cuts
}

// probabilityOf returns the probability that the first token starts with prefix.
func (first firstToken) probabilityOf(prefix string) (probability float32) {
	for i := range first.alternatives {
		if alternative := &first.alternatives[i]; alternative.spaced == first.spaced && strings.HasPrefix(alternative.text, prefix) {
			probability += alternative.probability
		}
	}
	if first.wordEnd != nil {
		probability *= first.wordEnd.probability
	}
	return probability
}
