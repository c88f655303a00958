package ghost

import (
	"cmp"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/predict/ghost/names"
	"snek/server/internal/predict/ghost/ngram"
)

// The background models, as they are numbered in a vector.
const (
	inProject = iota
	inLibrary
	numModels
)

const (
	// Each context feature gives a candidate three values: its share of the occurrences that have the
	// feature, the same weighted by proximity, and the logarithm of their number.
	valuesPerContextFeature = 3
	// Each table of each background model gives three as well: the candidate's share, the logarithm of
	// its count, and that of the count of all tokens, which tells how far the share can be trusted.
	valuesPerTable = 3
	firstTable     = int(numContextFeatures) * valuesPerContextFeature
	// firstTotal starts the logarithms of the numbers of occurrences with each of totalled.
	firstTotal = firstTable + numModels*int(ngram.Tables)*valuesPerTable
	// firstSmoothed starts two values for each background model: its smoothed probability of the candidate, and the log-odds of that.
	firstSmoothed = firstTotal + len(totalled)
	// firstBest starts the highest values that any candidate has of each of compared. They let "none of these" see how strong its rivals are.
	firstBest = firstSmoothed + 2*numModels
)

const numCompared = 5

var compared = [numCompared]int{
	firstSmoothed + 2*inProject, firstSmoothed + 2*inLibrary, int(similarContext)*valuesPerContextFeature + 1, int(last3) * valuesPerContextFeature, longestRun,
}

var totalled = [...]contextFeature{anywhere, last1, last2, last3, last6, sameScope}

// A candidate's other features follow those in a vector.
const (
	frequency = firstBest + numCompared + iota
	logShare  // the logarithm of its weighted share of similarContext
	logProximity
	nearest
	longestRun
	subwordShare
	subwordCount
	length
	isWord
	isKeyword
	isCapitalised
	isSpaced
	endsWord // it is the word as typed so far
	endsLine
	closesBracket
	closesNothing // it is a closer that does not match
	closesString
	repeatsFollowing
	repeatsLast
	isMember // the receiver's type declares it
	memberShare
	isCandidate
	// isNone marks the choice "none of these". It shares the following features, which describe the place.
	isNone
	typedLength
	afterOneKey  // only a space or one letter is typed
	inCompound   // the typed word has several subwords
	typedSubword // the length of the last of them
	inString
	inComment
	inParameters
	inBrackets // the innermost bracket is round or square
	afterWord
	afterKeyword
	afterDot
	knowsMembers
	startsLine
	lineLength
	textFollows
	corpusSize
	numFeatures
)

type vector [numFeatures]float32

// featureNames names a vector's values in the weights file.
var featureNames = func() (all []string) {
	for _, name := range contextFeatureNames {
		all = append(all, name+".share", name+".weightedShare", name+".count")
	}
	for _, model := range [numModels]string{"project.", "library."} {
		for _, table := range ngram.Names {
			all = append(all, model+table+".share", model+table+".count", model+table+".total")
		}
	}
	for _, feature := range totalled {
		all = append(all, contextFeatureNames[feature]+".total")
	}
	return append(all,
		"project.smoothed", "project.logOdds", "library.smoothed", "library.logOdds",
		"best.project", "best.library", "best.similarContext", "best.last3", "best.longestRun",
		"frequency", "logShare", "logProximity", "nearest", "longestRun", "subwordShare", "subwordCount", "length", "isWord", "isKeyword",
		"isCapitalised", "isSpaced", "endsWord", "endsLine", "closesBracket", "closesNothing", "closesString", "repeatsFollowing",
		"repeatsLast", "isMember", "memberShare", "isCandidate", "isNone", "typedLength", "afterOneKey", "inCompound", "typedSubword", "inString", "inComment", "inParameters",
		"inBrackets", "afterWord", "afterKeyword", "afterDot", "knowsMembers", "startsLine", "lineLength", "textFollows", "corpusSize")
}()

// evidence is what all the candidates of one query are measured against.
type evidence struct {
	query tokenQuery
	// scale holds the inverses of the totals of the candidates' counts.
	scale     matchCounts
	followers [numModels]ngram.Followers
	subwords  func(token string) (share float32, count int)
	// members are the receiver's, if those are known, and matchingMembers counts those that start with the typed word.
	members         *names.Members
	matchingMembers int
	// place holds the features that do not depend on the candidate.
	place vector
}

// describePlace fills in scale and place.
func (e *evidence) describePlace(c *corpus, candidates []candidate) {
	var total matchCounts
	for i := range candidates {
		for k := range numContextFeatures {
			total.count[k] += candidates[i].count[k]
			total.weighted[k] += candidates[i].weighted[k]
		}
	}
	for k := range numContextFeatures {
		e.scale.count[k], e.scale.weighted[k] = 1/(total.count[k]+1), 1/(total.weighted[k]+0.05)
	}
	v, q, last := &e.place, e.query, c.last()
	for i, feature := range totalled {
		v[firstTotal+i] = logCount(int(total.count[feature]))
	}
	for m := range e.followers {
		for table, count := range e.followers[m].Totals {
			v[tableOffset(m, table)+2] = logCount(count)
		}
	}
	v[typedLength] = logCount(len(q.word)) * 2
	v[afterOneKey] = indicator(len(q.word) == 1 || q.spaced)
	v[inCompound] = indicator(lastSubword(q.word) > 0)
	v[typedSubword] = min(float32(len(q.word)-lastSubword(q.word)), 4) / 2
	v[inString] = indicator(c.role == lex.String)
	v[inComment] = indicator(c.role == lex.Comment)
	v[inParameters] = indicator(c.role == lex.Parameters)
	v[inBrackets] = indicator(c.innermost().closer == ')' || c.innermost().closer == ']')
	v[afterWord] = indicator(last.shape == anyWord)
	v[afterKeyword] = indicator(c.role.IsCode() && c.vocabulary[last.symbol].keyword)
	v[afterDot] = indicator(last.symbol == '.')
	v[knowsMembers] = indicator(e.members != nil)
	v[startsLine] = indicator(c.column == 0)
	v[lineLength] = min(float32(len(c.recent)-strings.LastIndexByte(c.recent, '\n')-1)/80, 1.5)
	v[textFollows] = indicator(q.following != newline)
	v[corpusSize] = logCount(len(c.tokens) / 64)
}

func tableOffset(model, table int) int {
	return firstTable + (model*int(ngram.Tables)+table)*valuesPerTable
}

// describe returns a candidate's features in v. It returns false for one that cannot stand at the cursor: a member
// that the receiver lacks, or a keyword that, in mid-line, has been seen nowhere after a token like the last.
func (e *evidence) describe(c *corpus, found *candidate, v *vector) bool {
	*v = e.place
	s, t, typed := found.symbol, c.vocabulary[found.symbol], len(e.query.word)
	fits := found.fits || !t.keyword || !c.role.IsCode() || c.column == 0 || len(t.text) == typed
	for m := range e.followers {
		counts := e.followers[m].Counts(t.text, found.spaced)
		for table, count := range counts {
			at := tableOffset(m, table)
			v[at], v[at+1] = float32(count)/float32(e.followers[m].Totals[table]+1), logCount(count)
		}
		if p := e.followers[m].Smoothed(counts); p > 0 {
			const floor = 0.01 // so that the log-odds start at 0
			v[firstSmoothed+2*m], v[firstSmoothed+2*m+1] = p, log((p+floor)/floor*(1+floor)/(1+floor-p))/2
		}
		fits = fits || counts[ngram.Last1]+counts[ngram.Shape]+counts[ngram.Enclosing] > 0
	}
	for k := range int(numContextFeatures) {
		at := k * valuesPerContextFeature
		v[at], v[at+1], v[at+2] = found.count[k]*e.scale.count[k], found.weighted[k]*e.scale.weighted[k], logCount(int(found.count[k]+0.99))
	}
	share, count := e.subwords(t.text)
	first, _ := utf8.DecodeRuneInString(t.text)
	v[subwordShare], v[subwordCount] = share, logCount(count)
	v[frequency] = logCount(int(t.count))
	v[logShare] = log(found.weighted[similarContext]*e.scale.weighted[similarContext]/0.002+1) / 4
	v[logProximity] = log(found.weighted[anywhere]/0.005+1) / 4
	v[nearest] = found.nearest
	v[longestRun] = float32(found.longestRun) / contextTokens
	v[length] = logCount(len(t.text)-typed) * 2
	v[isWord] = indicator(t.shape == anyWord)
	v[isKeyword] = indicator(t.keyword)
	v[isCapitalised] = indicator(unicode.IsUpper(first))
	v[isSpaced] = indicator(found.spaced)
	v[endsWord] = indicator(len(t.text) == typed)
	v[endsLine] = indicator(s == newline)
	v[closesBracket] = indicator(isCloser(s) && s == c.innermost().closer)
	v[closesNothing] = indicator(isCloser(s)) - v[closesBracket]
	v[closesString] = indicator(t.text == c.closer)
	v[repeatsFollowing] = indicator(s == e.query.following && s != newline)
	v[repeatsLast] = indicator(t.shape == anyWord && (s == c.last().symbol || s == c.tokens[len(c.tokens)-2].symbol))
	v[isCandidate] = 1
	if e.members != nil && t.shape == anyWord {
		v[isMember] = indicator(e.members.Names[t.text])
		v[memberShare] = v[isMember] / float32(cmp.Or(e.matchingMembers, len(e.members.Names), 1))
		fits = fits && (len(t.text) == typed || !c.base.names.Lacks(e.members, t.text))
	}
	return fits
}

// compare gives each of the vectors the highest values among them.
func compare(vectors []vector) {
	for i, feature := range compared {
		var best float32
		for j := range vectors {
			best = max(best, vectors[j][feature])
		}
		for j := range vectors {
			vectors[j][firstBest+i] = best
		}
	}
}

func indicator(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

func log(x float32) float32 { return float32(math.Log(float64(x))) }

var logCounts = func() (logs [1024]float32) {
	for n := range logs {
		logs[n] = log(float32(1+n)) / 4
	}
	return logs
}()

// logCount returns a logarithm of n that is 0 for 0, and about 1 for 50.
func logCount(n int) float32 {
	if n < len(logCounts) {
		return logCounts[n]
	}
	return log(float32(1+n)) / 4
}
