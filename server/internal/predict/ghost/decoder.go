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
	minRelativeProbability = 0.25
)

// A decoder builds suggestions for one cursor position, token by token.
type decoder struct {
	corpus       corpus
	collector    collector
	model        model
	surroundings surroundings
	// steps holds every distribution that was computed, for the learner to compare with what is typed.
	steps []step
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

// A cut is a prefix of the decoded text that may be suggested, with the probability that all of it is right.
type cut struct {
	text        string
	probability float32
	// unclosed is set when the prefix spans lines and leaves a bracket of its own open.
	unclosed bool
}

func (d *decoder) nextToken(lead string, q tokenQuery) *distribution {
	q.following = d.surroundings.following
	dist := d.model.predict(&d.corpus, &d.collector, q)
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

// firstTokens returns the tokens that a suggestion may begin with, likeliest first.
func (d *decoder) firstTokens() (found []firstToken) {
	atCursor := d.nextToken("", tokenQuery{word: d.surroundings.word, spaced: d.surroundings.gap != "" && d.corpus.column > 0})
	for i := range atCursor.choices {
		ch := &atCursor.choices[i]
		if ch.text != "" {
			found = append(found, firstToken{choice: ch, probability: ch.probability, alternatives: atCursor.choices})
			continue
		}
		if ch.probability < minFirstProbability/2 {
			continue
		}
		d.branch(func() {
			d.corpus.push(ch.symbol, d.surroundings.gap)
			second := d.nextToken("", tokenQuery{})
			for j := range second.choices {
				if next := &second.choices[j]; !d.joinsLastWord(next) {
					found = append(found, firstToken{next, ch, ch.probability * next.probability, second.choices})
				}
			}
		})
	}
	slices.SortStableFunc(found, func(a, b firstToken) int { return cmp.Compare(b.probability, a.probability) })
	return found
}

// joinsLastWord reports whether a choice is a word that would follow another with no space between.
func (d *decoder) joinsLastWord(ch *choice) bool {
	return !ch.spaced && d.corpus.vocabulary[ch.symbol].shape == anyWord && d.corpus.tokens[len(d.corpus.tokens)-1].shape == anyWord
}

// extend decodes greedily from a first token, and returns the places where the text may be cut.
func (d *decoder) extend(first firstToken) (cuts []cut) {
	d.branch(func() {
		typedGap := d.surroundings.gap
		if first.wordEnd != nil {
			d.corpus.push(first.wordEnd.symbol, typedGap)
			typedGap = ""
		}
		start := len(d.corpus.tokens)
		decoded, probability, ch := "", first.probability, first.choice
		for n := 0; n < maxTokens && probability >= first.probability*minRelativeProbability; n++ {
			gap := d.surroundings.gapBefore(&d.corpus, ch, typedGap, n == 0 && first.wordEnd == nil)
			if d.surroundings.stopsBefore(&d.corpus, ch.symbol, start) || strings.Count(decoded, "\n") >= maxLines {
				return
			}
			d.corpus.push(ch.symbol, typedGap+gap)
			if n == 0 {
				cuts = first.subwordCuts(gap)
				probability = first.probabilityOf(ch.text)
			}
			decoded, typedGap = decoded+gap+ch.text, ""
			next := d.nextToken(decoded, tokenQuery{})
			last := len(next.choices) == 0 || d.joinsLastWord(&next.choices[0])
			// A suggestion may end inside its first line, but later lines must be whole.
			spans := strings.Contains(decoded, "\n")
			whole := !spans || !last && next.choices[0].symbol == newline
			if spans && whole && d.surroundings.endsInRepeatedLine(decoded) {
				return
			}
			if whole && ch.symbol != newline && !d.surroundings.repeatsBelow(decoded) {
				cuts = append(cuts, cut{decoded, probability, spans && d.corpus.innermost().position >= start})
			}
			if last || d.collector.work > maxWork {
				return
			}
			if n == 0 {
				probability = first.probability
			}
			ch = &next.choices[0]
			probability *= ch.probability
		}
	})
	return slices.DeleteFunc(cuts, func(c cut) bool { return d.surroundings.startsCopyOfAbove(c.text) })
}

// subwordCuts returns the cuts between the subwords of the first token. They are likelier
// than the whole word when other candidates begin the same way.
func (first firstToken) subwordCuts(gap string) (cuts []cut) {
	for end := subwordLength(first.text); end < len(first.text); end += subwordLength(first.text[end:]) {
		cuts = append(cuts, cut{text: gap + first.text[:end], probability: first.probabilityOf(first.text[:end])})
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
