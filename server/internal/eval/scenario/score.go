package scenario

import (
	"strings"

	"snek/server/internal/text"
)

// A Result is one provider's score on a set of scenarios.
type Result struct {
	Target string `json:"target"`
	// Score is ChrF/100 times the harmonic mean of Show and Quiet.
	Score float64 `json:"score"`
	// Literal is Score as cursortab.nvim has it: a stray blank line that ends an expected text counts as a wanted change.
	Literal float64 `json:"literal_score"`
	// ChrF, from 0 to 100, is how alike the suggested and the expected changes are.
	ChrF float64 `json:"chrf"`
	// Show is the share of wanted suggestions that came, and Quiet that of unwanted ones that did not.
	Show  float64 `json:"show"`
	Quiet float64 `json:"quiet"`
	Cases []Case  `json:"cases"`
	// Replies counts the recorded replies that were decoded, and Faults names those that came out wrong.
	Replies int      `json:"replies"`
	Faults  []string `json:"faults"`
}

// A Case is one request.
type Case struct {
	Scenario string  `json:"scenario"`
	Wanted   bool    `json:"wanted"`
	Shown    bool    `json:"shown"`
	ChrF     float64 `json:"chrf"`
	// Error says why the case is left out of the score.
	Error   string `json:"error,omitempty"`
	literal float64
}

func (s Scenario) judge(candidate string) Case {
	c := Case{Scenario: s.Name, Wanted: s.Expected != "", Shown: candidate != s.Buffer}
	if c.Wanted {
		ending := s.Buffer[len(strings.TrimRight(s.Buffer, "\n")):]
		c.literal = chrF(delta(s.Buffer, candidate), delta(s.Buffer, s.Expected))
		c.ChrF = chrF(delta(s.Buffer, candidate), delta(s.Buffer, strings.TrimRight(s.Expected, "\n")+ending))
	}
	return c
}

func (r *Result) total() {
	var wanted, shown, unwanted, quiet, chrF, literal float64
	for _, c := range r.Cases {
		switch {
		case c.Error != "":
		case c.Wanted:
			wanted, chrF, literal = wanted+1, chrF+c.ChrF, literal+c.literal
			if c.Shown {
				shown++
			}
		default:
			if unwanted++; !c.Shown {
				quiet++
			}
		}
	}
	r.ChrF, r.Show, r.Quiet = chrF/max(wanted, 1), shown/max(wanted, 1), 1
	if unwanted > 0 {
		r.Quiet = quiet / unwanted
	}
	if r.Show > 0 {
		timing := 2 * r.Show * r.Quiet / (r.Show + r.Quiet)
		r.Score, r.Literal = r.ChrF/100*timing, literal/wanted/100*timing
	}
}

// delta returns the lines of updated between the first and the last that differ from start.
func delta(start, updated string) string {
	a, b := text.SplitLines(start), text.SplitLines(updated)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return strings.TrimSuffix(strings.Join(b, ""), "\n")
}

// chrF is the mean F2 score of the two texts' runs of one to six characters, from 0 to 100.
func chrF(candidate, reference string) float64 {
	got, want := []rune(candidate), []rune(reference)
	orders := min(max(len(got), len(want)), 6)
	if orders == 0 {
		return 100
	}
	sum := 0.0
	for n := 1; n <= orders; n++ {
		available, matches := map[string]int{}, 0.0
		for at := 0; at+n <= len(want); at++ {
			available[string(want[at:at+n])]++
		}
		for at := 0; at+n <= len(got); at++ {
			if gram := string(got[at : at+n]); available[gram] > 0 {
				available[gram]--
				matches++
			}
		}
		if matches > 0 {
			precision, recall := matches/float64(len(got)-n+1), matches/float64(len(want)-n+1)
			sum += 5 * precision * recall / (4*precision + recall)
		}
	}
	return 100 * sum / float64(orders)
}
