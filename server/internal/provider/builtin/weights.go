package builtin

// The weights that an editor starts with: where the learner's own rule settles
// on one recorded session of programming, to one decimal. None names a word or a language.
var (
	initialModel = model{
		between: weigh([clues][perClue]float32{
			anywhere:      {-2, -1, -0.6},
			last1:         {0.8, 0.2, 1.2},
			last2:         {0.5, 0.8, 0.2},
			last3:         {0.3, -0.4, -0.3},
			last5:         {0.6, 0.1, -0.4},
			alike:         {2.4, -1.4, -0.5},
			skipOne:       {0.6, 0.1, 0.4},
			sameShape:     {0.8, 0.1, 0.2},
			sameScope:     {0.8, -0.2, 0.5},
			sameColumn:    {0.7, 0, -0.3},
			echo:          {0.8, 1.2, -0.7},
			wordPart:      {0, 0, 0},
			typedLately:   {-0.5, 0.1, 0.2},
			typedAfter:    {-0.4, 1, -0.1},
			deletedLately: {-1.7, -0.5, 0.3},
			deletedAfter:  {-0.7, 1.1, -0.2},
			beforeSame:    {0.5, 0.3, 0.4},
		}, vector{
			frequency:        0.3,
			logShare:         1.4,
			isWord:           0.2,
			endsLine:         -1.7,
			closesBracket:    0.3,
			closesNothing:    -2.7,
			repeatsFollowing: -2.4,
			repeatsLast:      -1.2,
			unseen:           2,
			unseenLetter:     0.5,
		}),
		inWord: weigh([clues][perClue]float32{
			anywhere:      {-0.1, 0, 0},
			last1:         {0.5, -0.2, 0.9},
			last2:         {0.9, 0.3, -0.2},
			last3:         {1.1, -0.8, -0.4},
			last5:         {0.4, -0.1, -0.5},
			alike:         {-1.1, 0.1, -1.1},
			skipOne:       {1.7, 0.2, -0.7},
			sameShape:     {0.9, -0.6, 0.2},
			sameScope:     {0.9, -0.3, -0.1},
			sameColumn:    {0.1, 0, -0.1},
			echo:          {-0.1, 0.2, 0.1},
			wordPart:      {0.4, 0.4, 0.1},
			typedLately:   {-1.6, 1.4, 0.5},
			typedAfter:    {0.1, -0.3, 0.3},
			deletedLately: {-0.1, 0.2, -0.1},
			deletedAfter:  {0.3, -0.2, 0.5},
			beforeSame:    {-0.5, 0.3, 0.1},
		}, vector{
			frequency:        0.4,
			logShare:         2.1,
			isWord:           0.1,
			endsWord:         0.6,
			repeatsFollowing: -0.7,
			repeatsLast:      -0.6,
			unseen:           -0.1,
			unseenByLength:   -0.8,
			unseenLetter:     -0.1,
		}),
	}

	initialCalibration = signVector{
		always:           -0.5,
		ownOdds:          0.5,
		textFollows:      0,
		notTyping:        0.4,
		blankLine:        -0.5,
		addsIndent:       -0.4,
		spansLines:       -1.7,
		midWord:          0.4,
		punctuationFirst: -0.6,
	}
)

// weigh adds the clues' weights to those of the other features.
func weigh(byClue [clues][perClue]float32, others vector) vector {
	for k := range byClue {
		copy(others[k*perClue:], byClue[k][:])
	}
	return others
}
