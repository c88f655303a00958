package ghost

// The weights that an editor starts with: where the learner's own rule settles
// on one recorded session of programming, to one decimal. None names a word or a language.
var (
	initialModel = model{
		between: weigh([clues][perClue]float32{
			anywhere:      {-2.1, -0.7, -0.9},
			last1:         {0.8, 0.1, 0.9},
			last2:         {0.7, 0.6, 0.3},
			last3:         {0.5, -0.3, -0.5},
			alike:         {2, -0.9, 0.7},
			skipOne:       {0.2, 0.5, 0.5},
			sameShape:     {0.4, 0.1, 0.3},
			sameScope:     {0.5, -0.3, 0.4},
			sameColumn:    {0.6, 0.6, -0.6},
			echo:          {0.6, -0.5, -0.1},
			wordPart:      {0, 0, 0},
			typedLately:   {-0.6, 0, 0.3},
			typedAfter:    {-0.2, 1.1, -0.1},
			deletedLately: {-1.2, -0.7, 0.2},
			deletedAfter:  {-0.7, 1.2, -0.2},
			sameHead:      {0.8, -1.5, 0.4},
			sameBracket:   {0.3, 0.4, 0.1},
			beforeSame:    {0.4, 0.6, 0.3},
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
			unseen:           -0.2,
			unseenLetter:     0.7,
			unseenVariety:    2.8,
		}),
		inWord: weigh([clues][perClue]float32{
			anywhere:      {-1.2, 0.3, -0.5},
			last1:         {0.7, -0.1, 0.9},
			last2:         {0.9, 0.2, -0.1},
			last3:         {1.2, -0.5, -0.6},
			alike:         {-0.9, 0.8, 0.3},
			skipOne:       {1.4, 0.5, -0.8},
			sameShape:     {0.5, -0.8, 0.4},
			sameScope:     {0.7, -0.2, -0.1},
			sameColumn:    {-0.1, 0, -0.3},
			echo:          {-0.1, -0.3, 0.2},
			wordPart:      {0.1, 0.7, 0.1},
			typedLately:   {-1.4, 1.5, 0.4},
			typedAfter:    {0.2, -0.1, 0.2},
			deletedLately: {-0.1, 0.1, 0},
			deletedAfter:  {0.5, -0.3, 0.9},
			sameHead:      {1.4, -0.8, 0},
			sameBracket:   {0.1, -0.1, 0.1},
			beforeSame:    {-0.4, 0.2, 0.1},
		}, vector{
			logShare:         1.6,
			isWord:           0.2,
			endsWord:         -0.5,
			repeatsFollowing: -1.1,
			repeatsLast:      -0.9,
			logNear:          0.7,
			length:           -1,
			inProse:          -0.4,
			unseen:           -0.2,
			unseenByLength:   -1.4,
			unseenLetter:     0.2,
			unseenVariety:    0.8,
		}),
	}

	initialCalibration = signVector{
		always:           0,
		ownOdds:          0.8,
		ownChance:        0,
		textFollows:      0,
		notTyping:        -0.1,
		blankLine:        -0.4,
		addsIndent:       -0.8,
		spansLines:       -2.1,
		midWord:          0.1,
		afterOneLetter:   0.2,
		usefulLength:     0.2,
		punctuationFirst: -0.3,
	}
)

// weigh adds the clues' weights to those of the other features.
func weigh(byClue [clues][perClue]float32, others vector) vector {
	for k := range byClue {
		copy(others[k*perClue:], byClue[k][:])
	}
	return others
}
