package ghost

// The initial weights, to which online learning converges on one recorded session of
// programming. None is specific to a word or a language.
var (
	initialModel = model{
		between: withContextWeights([numContextFeatures][valuesPerContextFeature]float32{
			anywhere:         {-2.1, -0.7, -0.9},
			last1:            {0.8, 0.1, 0.9},
			last2:            {0.7, 0.6, 0.3},
			last3:            {0.5, -0.3, -0.5},
			similarContext:   {2, -0.9, 0.7},
			skipOne:          {0.2, 0.5, 0.5},
			sameShape:        {0.4, 0.1, 0.3},
			sameScope:        {0.5, -0.3, 0.4},
			sameColumn:       {0.6, 0.6, -0.6},
			samePattern:      {0.6, -0.5, -0.1},
			subword:          {0, 0, 0},
			recentlyTyped:    {-0.6, 0, 0.3},
			typedInContext:   {-0.2, 1.1, -0.1},
			recentlyDeleted:  {-1.2, -0.7, 0.2},
			deletedInContext: {-0.7, 1.2, -0.2},
			sameLineStart:    {0.8, -1.5, 0.4},
			sameBracket:      {0.3, 0.4, 0.1},
			beforeSame:       {0.4, 0.6, 0.3},
		}, vector{
			frequency:        0.5,
			logShare:         1.1,
			isWord:           0.5,
			endsLine:         -1.4,
			closesBracket:    0.5,
			closesNothing:    -2.7,
			repeatsFollowing: -2.4,
			repeatsLast:      -0.8,
			length:           -0.5,
			inProse:          -0.8,
			noneBias:         -0.2,
			noneAfterOneKey:  0.7,
			noneByCandidates: 2.8,
		}),
		inWord: withContextWeights([numContextFeatures][valuesPerContextFeature]float32{
			anywhere:         {-1.2, 0.3, -0.5},
			last1:            {0.7, -0.1, 0.9},
			last2:            {0.9, 0.2, -0.1},
			last3:            {1.2, -0.5, -0.6},
			similarContext:   {-0.9, 0.8, 0.3},
			skipOne:          {1.4, 0.5, -0.8},
			sameShape:        {0.5, -0.8, 0.4},
			sameScope:        {0.7, -0.2, -0.1},
			sameColumn:       {-0.1, 0, -0.3},
			samePattern:      {-0.1, -0.3, 0.2},
			subword:          {0.1, 0.7, 0.1},
			recentlyTyped:    {-1.4, 1.5, 0.4},
			typedInContext:   {0.2, -0.1, 0.2},
			recentlyDeleted:  {-0.1, 0.1, 0},
			deletedInContext: {0.5, -0.3, 0.9},
			sameLineStart:    {1.4, -0.8, 0},
			sameBracket:      {0.1, -0.1, 0.1},
			beforeSame:       {-0.4, 0.2, 0.1},
		}, vector{
			logShare:          1.6,
			isWord:            0.2,
			endsWord:          -0.5,
			repeatsFollowing:  -1.1,
			repeatsLast:       -0.9,
			logProximity:      0.7,
			length:            -1,
			inProse:           -0.4,
			noneBias:          -0.2,
			noneByTypedLength: -1.4,
			noneAfterOneKey:   0.2,
			noneByCandidates:  0.8,
		}),
	}

	initialCalibration = confidenceFeatures{
		bias:              0,
		logOdds:           0.8,
		logProbability:    0,
		textFollows:       0,
		notTyping:         -0.1,
		blankLine:         -0.4,
		addsIndent:        -0.8,
		spansLines:        -2.1,
		midWord:           0.1,
		afterOneLetter:    0.2,
		firstAcceptLength: 0.2,
		punctuationFirst:  -0.3,
	}
)

// withContextWeights returns others with the context features' weights filled in.
func withContextWeights(byContextFeature [numContextFeatures][valuesPerContextFeature]float32, others vector) vector {
	for k := range byContextFeature {
		copy(others[k*valuesPerContextFeature:], byContextFeature[k][:])
	}
	return others
}
