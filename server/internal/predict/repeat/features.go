package repeat

import (
	"math"
	"slices"
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// The features of a candidate. The first ones, up to ruleKinds, say which kind of rule made it.
const (
	featRename = iota
	featSubwords
	featArguments
	featRewrite
	featAnalogy
	featAddition
	featRemoval
	featAffix
	featAlignment
	featLikely
	featExamples
	featRepeated
	featRepeatRate
	featInSequence
	featMatches
	featStride
	featHeader
	featForetold
	featExact
	featInexact
	featLastInexact
	featCoverage
	featAge
	featAged
	featOtherFile
	featEditSize
	featLineKept
	featLineCount
	featDistance
	featAdjacent
	featAbove
	featNeedleCount
	featOrder
	featSkipped
	featSkippedSimilar
	featSimilarity
	featEqualLine
	featResultGain
	featNeighbours
	featIndentation
	featContextBefore
	featContextAfter
	featShapeBefore
	featShapeAfter
	featLostContext
	featOtherKind
	featInText
	featChangeOverlap
	featEqualChange
	featRemovedSize
	featAddedSize
	featNumber
	featNoWord
	featParts
	featLeftOver
	featLocal
	featOutOfScopeName
	featOldNameGone
	featNewNameNear
	featUnbalanced
	featAgreeing
	featRivals
	featureCount

	ruleKinds = featLikely
)

// featureNames says what each feature measures. Counts and sizes enter as logarithms.
var featureNames = [featureCount]string{
	featRename: "rename", featSubwords: "subwords", featArguments: "arguments", featRewrite: "rewrite", featAnalogy: "analogy",
	featAddition: "addition", featRemoval: "removal", featAffix: "affix", featAlignment: "alignment",
	featLikely:         "scope makes it likely",
	featExamples:       "examples",
	featRepeated:       "several examples",
	featRepeatRate:     "share of recent edits that were repeats",
	featInSequence:     "followed the last edit before",
	featMatches:        "matches on this side",
	featStride:         "lines between the last two edits",
	featHeader:         "similarity of the enclosing headers",
	featForetold:       "the example was foretold",
	featExact:          "edits that the rule foretold",
	featInexact:        "edits that differed from the rule",
	featLastInexact:    "the last such edit differed",
	featCoverage:       "share of the example that the rule explains",
	featAge:            "edits since the example",
	featAged:           "not the last edit",
	featOtherFile:      "example in another file",
	featEditSize:       "lines of the example's whole edit",
	featLineKept:       "similarity of the example before and after",
	featLineCount:      "example changed the number of lines",
	featDistance:       "lines from the cursor",
	featAdjacent:       "next line",
	featAbove:          "above the cursor",
	featNeedleCount:    "occurrences of the needle",
	featOrder:          "nearer matches",
	featSkipped:        "matches above that were left",
	featSkippedSimilar: "one that was left is as similar",
	featSimilarity:     "similarity to the example's line",
	featEqualLine:      "equal line",
	featResultGain:     "results more similar than the lines",
	featNeighbours:     "similarity of the lines around",
	featIndentation:    "other indentation",
	featContextBefore:  "equal tokens before",
	featContextAfter:   "equal tokens after",
	featShapeBefore:    "other sort of token before",
	featShapeAfter:     "other sort of token after",
	featLostContext:    "lacks context that the examples share",
	featOtherKind:      "code for text, or text for code",
	featInText:         "in a string or a comment",
	featChangeOverlap:  "changed tokens shared with the example",
	featEqualChange:    "same tokens changed",
	featRemovedSize:    "removed bytes",
	featAddedSize:      "added bytes",
	featNumber:         "changes a number",
	featNoWord:         "changes no word",
	featLeftOver:       "keeps a word that recent edits removed",
	featLocal:          "same function as the example",
	featParts:          "changes on the line",
	featOutOfScopeName: "uses a name that is not near",
	featOldNameGone:    "removed name is gone above",
	featNewNameNear:    "added text is already near",
	featUnbalanced:     "changes the pairing of brackets or quotes",
	featAgreeing:       "rules with the same result",
	featRivals:         "rules with another result",
}

type features [featureCount]float32

// A lineChange is a run of whole lines before and after an edit.
type lineChange struct {
	before, after []syntax.Token
	// removed and added are the tokens that differ, sorted.
	removed, added []string
	// above and below are the lines around it, and header is the one that opens its block.
	above, below, header []syntax.Token
	indent               int
}

// lineChangeOf compares lines of the window with their replacement. The result shares no memory with the window.
func (w *window) lineChangeOf(lines span, updated string) *lineChange {
	tokens := func(s string) []syntax.Token {
		return syntax.Tokenize(strings.Clone(s[:min(len(s), syntax.MaxLineBytes)]), 0)
	}
	c := &lineChange{before: tokens(w.slice(lines)), after: tokens(updated), indent: len(text.Indentation(w.slice(lines) + updated))}
	c.above, c.below = tokens(w.Line(max(lines.Start-1, 0))), tokens(w.Line(lines.End))
	if header := w.Parent(lines.Start); header >= 0 {
		c.header = tokens(w.Line(header))
	}
	before, after := slices.Sorted(slices.Values(texts(c.before))), slices.Sorted(slices.Values(texts(c.after)))
	c.removed, c.added = without(before, after), without(after, before)
	return c
}

// without returns what is left of a sorted list when each item of another is taken out once.
func without(list, other []string) (left []string) {
	for _, item := range list {
		for len(other) > 0 && other[0] < item {
			other = other[1:]
		}
		if len(other) > 0 && other[0] == item {
			other = other[1:]
		} else {
			left = append(left, item)
		}
	}
	return left
}

// overlap is 1 for changes that remove and add the same tokens, and 0 for those that share none.
func (c *lineChange) overlap(other *lineChange) float64 {
	total := len(c.removed) + len(c.added) + len(other.removed) + len(other.added)
	unshared := len(without(c.removed, other.removed)) + len(without(other.removed, c.removed)) +
		len(without(c.added, other.added)) + len(without(other.added, c.added))
	return 1 - float64(unshared)/float64(max(total, 1))
}

func (f *features) set(feature int, value float64) { f[feature] = float32(value) }

func (f *features) flag(feature int, on bool) { f.set(feature, indicator(on)) }

func (f *features) count(feature, n int) { f.set(feature, math.Log1p(float64(n))/2) }

// describe sets the features of a candidate, but for those that compare it with other candidates.
func (c *candidate) describe(removedLately []string) {
	f, active, at := &c.features, c.active, c.position
	f.flag(kindOf(active.rule), true)
	f.flag(featLikely, c.certainty != guessed)
	f.count(featExamples, active.stats.count-1)
	f.flag(featRepeated, active.stats.count > 1)
	f.set(featRepeatRate, active.repeatRate)
	f.flag(featInSequence, active.inSequence)
	f.count(featMatches, at.matches)
	f.count(featStride, active.stride)
	f.flag(featForetold, active.foretold)
	f.count(featExact, active.record.exact)
	f.count(featInexact, active.record.inexact)
	f.flag(featLastInexact, active.record.lastInexact)
	f.set(featCoverage, active.coverage)
	f.count(featAge, active.age)
	f.flag(featAged, active.age > 0)
	f.flag(featOtherFile, active.uri != c.window.file.URI)
	f.count(featEditSize, active.editLines-1)
	f.set(featLineKept, active.similarityKept)
	f.flag(featLineCount, active.changesLineCount && f[featAddition]+f[featRemoval] == 0)
	f.count(featDistance, at.lines)
	f.flag(featAdjacent, at.lines <= 1)
	f.flag(featAbove, at.above)
	f.count(featNeedleCount, at.needleCount)
	f.count(featOrder, at.order)
	f.count(featSkipped, at.left.count)
	f.flag(featSkippedSimilar, at.left.count > 0 && at.left.resemblance >= c.resemblance)
	f.count(featParts, len(c.edits)-1)
	f.flag(featOutOfScopeName, c.usesOutOfScopeName())
	f.flag(featLocal, c.sharesFunction())
	c.describeContext()
	c.describeChange(removedLately)
}

func kindOf(r rule) int {
	switch r.(type) {
	case rename:
		return featRename
	case subwordRename:
		return featSubwords
	case argumentEdit:
		return featArguments
	case analogy:
		return featAnalogy
	case addition:
		return featAddition
	case removal:
		return featRemoval
	case affixEdit:
		return featAffix
	case alignment:
		return featAlignment
	}
	return featRewrite
}

// compare sets how much the candidate's line, and the text beside the match, resemble those of the nearest example.
func (c *candidate) compare() {
	line := c.anchor
	if line == nil {
		line = syntax.Tokenize(c.window.Line(c.seen.Start), 0)
	}
	left, right := c.window.context(c.seen)
	for _, e := range c.active.examples {
		like, before, after := similarity(e.line, line), sharedBefore(e.left, left), sharedAfter(e.right, right)
		if resemblance := like + float64(before+after)/(2*maxContextTokens); c.nearest == nil || resemblance > c.resemblance {
			c.nearest, c.resemblance = e.example, resemblance
			c.features.set(featSimilarity, like)
			c.features.flag(featEqualLine, like == 1 && len(line) > 3)
			c.features.count(featContextBefore, before)
			c.features.count(featContextAfter, after)
		}
	}
}

func (c *candidate) describeContext() {
	f, w, examples := &c.features, c.window, c.active.examples
	left, right := w.context(c.seen)
	before, after := neighbours(left, right)
	f.flag(featShapeBefore, !slices.ContainsFunc(examples, func(e locatedExample) bool { other, _ := neighbours(e.left, ""); return other == before }))
	f.flag(featShapeAfter, !slices.ContainsFunc(examples, func(e locatedExample) bool { _, other := neighbours("", e.right); return other == after }))
	if len(examples) > 1 {
		newest, commonBefore, commonAfter := examples[0], maxContextTokens, maxContextTokens
		for _, e := range examples[1:] {
			commonBefore, commonAfter = min(commonBefore, sharedBefore(e.left, newest.left)), min(commonAfter, sharedAfter(e.right, newest.right))
		}
		f.count(featLostContext, max(0, commonBefore-sharedBefore(newest.left, left))+max(0, commonAfter-sharedAfter(newest.right, right)))
	}
	kind := w.KindAt(syntax.SkipSpace(w.Text, c.seen.Start))
	f.flag(featOtherKind, !slices.ContainsFunc(examples, func(e locatedExample) bool { return e.kind == kind }))
	f.flag(featInText, kind != syntax.Code)
}

// neighbours returns the sorts of the tokens on each side of a match: "name" for any name, and otherwise the token.
func neighbours(left, right string) (before, after string) {
	sort := func(token string) string {
		if isName(token) {
			return "name"
		}
		return token
	}
	before, _ = syntax.LastToken(left)
	after, _ = syntax.FirstToken(right)
	return sort(before), sort(after)
}

func (c *candidate) describeChange(removedLately []string) {
	f, w := &c.features, c.window
	change, example := w.lineChangeOf(c.lines, c.result), c.nearest.change
	overlap := 0.0
	for _, e := range c.active.examples {
		overlap = max(overlap, change.overlap(e.change))
	}
	f.set(featChangeOverlap, overlap)
	f.flag(featEqualChange, overlap == 1)
	f.set(featResultGain, 4*(similarity(change.after, example.after)-similarity(change.before, example.before))*(1-float64(f[featAddition]+f[featRemoval])))
	f.set(featNeighbours, (similarity(change.above, example.above)+similarity(change.below, example.below))/2)
	f.set(featHeader, similarity(change.header, example.header))
	f.flag(featIndentation, change.indent != example.indent)
	removed, added := strings.Join(change.removed, ""), strings.Join(change.added, "")
	f.count(featRemovedSize, len(removed))
	f.count(featAddedSize, len(added))
	f.flag(featNumber, removed != "" && strings.Trim(removed, "0123456789._") == "" && removed != ".")
	f.flag(featNoWord, !strings.ContainsFunc(removed+added, text.IsWordRune))
	f.flag(featUnbalanced, nesting(change.before) != nesting(change.after) ||
		slices.ContainsFunc([]string{`"`, "'", "`"}, func(quote string) bool { return strings.Count(removed+added, quote)%2 == 1 }))
	f.flag(featLeftOver, slices.ContainsFunc(change.after, func(t syntax.Token) bool { return slices.Contains(removedLately, t.Text) }))
	above := w.Text[:min(c.position.from, c.lines.Start)]
	f.flag(featOldNameGone, slices.ContainsFunc(change.removed[:min(len(change.removed), maxContextTokens)], func(name string) bool {
		return isName(name) && slices.Contains(example.removed, name) && syntax.IndexWord(above, name, 0) < 0
	}))
	near := w.Text[max(0, c.lines.Start-2*contextBytes):min(len(w.Text), c.lines.End+2*contextBytes)]
	words := slices.DeleteFunc(slices.Clone(change.added), func(token string) bool { return !syntax.IsWord(token) })
	f.flag(featNewNameNear, len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return syntax.IndexWord(near, word, 0) < 0 }))
}

// sharesFunction reports whether the candidate is in the innermost function that holds the newest example.
func (c *candidate) sharesFunction() bool {
	w, at := c.window, c.active.examples[0].offset-c.window.Base
	if c.active.uri != w.file.URI || at < 0 || at > len(w.Text) {
		return false
	}
	if c.active.function == nil {
		c.active.function = &span{}
		if _, isHeader := w.SignatureOn(at); !isHeader {
			at = w.Function(at)
		}
		if at >= 0 {
			c.active.function = &span{w.Base + w.LineStart(at), w.Base + w.BlockEnd(at)}
		}
	}
	return c.active.function.holds(w.Base + c.lines.Start)
}

// usesOutOfScopeName reports whether the edit takes a name from around its example that is not around here.
func (c *candidate) usesOutOfScopeName() bool {
	for _, t := range syntax.Tokenize(c.edit.Text, 0) {
		borrowed := syntax.IndexWord(c.active.left, t.Text, 0) >= 0 || syntax.IndexWord(c.active.right, t.Text, 0) >= 0
		if isName(t.Text) && borrowed && !c.window.mentions(t.Text, c.seen.End) {
			return true
		}
	}
	return false
}

// removedLately returns the names that the last few edits took off their lines.
func removedLately(rules []*activeRule) (names []string) {
	for _, active := range rules {
		for _, name := range active.change.removed {
			if active.age <= maxUnrepeatedAge && active.similarityKept > minAnalogy && isName(name) && !slices.Contains(names, name) &&
				!slices.ContainsFunc(active.change.after, func(t syntax.Token) bool { return t.Text == name }) {
				names = append(names, name)
			}
		}
	}
	return names
}

// describeRivals sets the features that compare candidates for the same lines.
func describeRivals(all []*candidate) {
	for _, c := range all {
		agreeing, rivals := 0, 0
		for _, other := range all {
			switch {
			case other.active == c.active || other.lines.Start != c.lines.Start:
			case other.lines == c.lines && other.result == c.result:
				agreeing++
			default:
				rivals++
			}
		}
		c.features.count(featAgreeing, agreeing)
		c.features.count(featRivals, rivals)
	}
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
