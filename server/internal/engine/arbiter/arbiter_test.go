package arbiter

import "testing"

func says(text string, confidence float64) Answer {
	return Answer{Usable: true, Text: text, Confidence: confidence}
}

func TestChoose(t *testing.T) {
	pending, unsure, certain := Answer{Pending: true}, says("guess", 0.5), says("guess", 0.9)
	for name, c := range map[string]struct {
		Situation
		want Choice
	}{
		"no model":                                  {Situation{Builtin: unsure}, Builtin},
		"no answer":                                 {Situation{}, Neither},
		"an unsure answer waits for the model":      {Situation{Builtin: unsure, Model: pending}, Wait},
		"a sure answer does not":                    {Situation{Builtin: certain, Model: pending}, Builtin},
		"unless the editor takes only one":          {Situation{Builtin: certain, Model: pending, Pulled: true}, Wait},
		"an empty model waits for the other":        {Situation{Builtin: pending, ModelFinished: true}, Wait},
		"an empty model overrules an unsure answer": {Situation{Builtin: unsure, ModelFinished: true}, Neither},
		"but not a sure one":                        {Situation{Builtin: certain, ModelFinished: true}, Builtin},
		"nor one that was asked for":                {Situation{Builtin: unsure, ModelFinished: true, Manual: true}, Builtin},
		"nor when it is only unsure":                {Situation{Builtin: unsure, Model: Answer{Confidence: 0.1}, ModelFinished: true}, Builtin},
		"a model without a confidence wins":         {Situation{Builtin: unsure, Model: says("other", 0)}, Model},
		"the likelier text wins":                    {Situation{Builtin: unsure, Model: says("other", 0.4)}, Builtin},
		"the bias counts":                           {Situation{Builtin: unsure, Model: says("other", 0.4), BuiltinBias: -1}, Model},
		"a sure answer on screen stays":             {Situation{Builtin: certain, Model: says("other", 0.99), Shown: Builtin}, Builtin},
		"but may be extended":                       {Situation{Builtin: certain, Model: says("guessed", 0.1), Shown: Builtin, ModelExtends: true}, Model},
		"the model's answer on screen stays":        {Situation{Builtin: certain, Model: says("other", 0.1), Shown: Model}, Model},
		"a mixed answer wins whatever its odds":     {Situation{Builtin: certain, Model: says("other", 0.5), Mixed: true}, Model},
		"but does not shorten what is on screen":    {Situation{Builtin: unsure, Model: says("gue", 0.9), Mixed: true, Shown: Builtin}, Builtin},
		"an empty mixed answer overrules":           {Situation{Builtin: certain, ModelFinished: true, Mixed: true}, Neither},
		"a failed one does not":                     {Situation{Builtin: unsure, Mixed: true}, Builtin},
	} {
		c.GhostText = true
		if got, _ := Choose(c.Situation); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
