package privacy

import "strings"

// A keyShape is a kind of key that names its issuer in its first bytes.
type keyShape struct {
	prefix   string
	alphabet class
	// run is the fewest unbroken letters and digits that tell a key from a name.
	run int
}

var keyShapes = []keyShape{
	{"AKIA", upper | digit, 8}, {"ASIA", upper | digit, 16}, // AWS
	{"AIza", name, 12}, {"GOCSPX-", name, 12}, {"ya29.", name | dot, 12}, // Google
	{"ghp_", name, 8}, {"gho_", name, 12}, {"ghu_", name, 12}, {"ghs_", name, 12}, {"ghr_", name, 12},
	{"github_pat_", name, 16}, {"glpat-", name, 8},
	{"sk-", name, 16}, {"gsk_", name, 24}, {"xai-", name, 24}, {"hf_", alnum, 24}, // model services
	{"sk_live_", name, 8}, {"sk_test_", name, 16}, {"rk_live_", name, 8}, {"whsec_", token, 16}, // Stripe
	{"xoxb-", name, 8}, {"xoxp-", name, 8}, {"xoxa-", name, 8}, {"xoxs-", name, 8}, {"xapp-", name, 10}, // Slack
	{"npm_", alnum, 24}, {"pypi-", name, 24}, {"dop_v1_", alnum, 24}, {"shpat_", alnum, 24},
	{"SG.", name | dot, 22}, {"hvs.", name, 24}, {"AGE-SECRET-KEY-", alnum, 16},
	{"eyJ", name | dot, 12}, // a JSON Web Token
}

// shapesByInitial is the prefilter: most words start like no key.
var shapesByInitial = func() (table [256][]keyShape) {
	for _, shape := range keyShapes {
		table[shape.prefix[0]] = append(table[shape.prefix[0]], shape)
	}
	return table
}()

// word applies the rules that start from a run of token bytes.
func (m *masker) word(start, end int) {
	word := m.text[start:end]
	switch {
	case word == "Bearer", word == "bearer", word == "Basic":
		m.credential(end)
	case strings.HasSuffix(word, "-----BEGIN"):
		m.privateKey(end)
	case isKeyLine(word):
		m.hide(start, end)
		return
	}
	hidden := 0
	for at := start; at < end; at = max(span(m.text, at, alnum), at+1, hidden) {
		hidden = max(hidden, m.key(at))
		if at > 0 && m.text[at-1] == '\\' { // the letter of an escape such as \n
			hidden = max(hidden, m.key(at+1))
		}
	}
}

// isKeyLine recognises a full line of a key block whose header is out of sight.
func isKeyLine(word string) bool {
	if len(word) < 64 || len(word) > 76 || span(word, 0, base64) < len(word) {
		return false
	}
	// Paths and hexadecimal numbers keep mostly to one letter case.
	var counts [upper + 1]int
	for i := range len(word) {
		counts[classes[word[i]]&letter]++
	}
	return min(counts[lower], counts[upper]) >= len(word)/6 && looksRandom(word)
}

func (m *masker) key(at int) int {
	if at >= len(m.text) {
		return 0
	}
	for _, shape := range shapesByInitial[m.text[at]] {
		if !strings.HasPrefix(m.text[at:], shape.prefix) {
			continue
		}
		// Judging by the head alone keeps the work linear in a line of near misses.
		from := at + len(shape.prefix)
		head := m.text[from:min(from+64, len(m.text))]
		head = head[:span(head, 0, shape.alphabet)]
		if run := longestRun(head); run >= shape.run || run >= 10 && len(head) >= 20 && hasLetterAndDigit(head) || looksRandom(head) {
			return m.hide(at, span(m.text, from, shape.alphabet))
		}
	}
	return 0
}

func longestRun(s string) int {
	longest := 0
	for at := 0; at < len(s); at++ {
		end := span(s, at, alnum)
		longest, at = max(longest, end-at), end
	}
	return longest
}

// credential hides what follows the scheme in an Authorization header.
func (m *masker) credential(at int) {
	if !strings.HasPrefix(m.text[at:], " ") {
		return
	}
	end := span(m.text, at+1, token|dot)
	if value := m.text[at+1 : end]; len(value) >= 12 && (hasLetterAndDigit(value) || strings.HasPrefix(m.text[end:], "=")) {
		m.hide(at+1, end)
	}
}

// urlPassword hides the password in the user:password@host that starts at the given offset.
func (m *masker) urlPassword(start int) {
	authority := upTo(m.text[start:], "/ \t\r\n\"'`")
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon >= 0 && at-colon > len(maskSample) && !isPlaceholder(authority[colon+1:at]) {
		m.hide(start+colon+1, start+at)
	}
}

// privateKey hides the lines after a "-----BEGIN" that ends at the given
// offset, whether they stand bare, in comments or in string literals.
func (m *masker) privateKey(at int) {
	label, _, closed := strings.Cut(m.text[at:min(at+48, len(m.text))], "-----")
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return
	}
	hidden := 0
	for at += len(label) + len("-----"); at < len(m.text); at++ {
		length := strings.IndexAny(m.text[at:], "\n\\")
		if length < 0 {
			length = len(m.text) - at
		}
		line, _, last := strings.Cut(m.text[at:at+length], "-----")
		if m.text[at-1] == '\\' && line != "" && (line[0] == 'n' || line[0] == 'r') {
			at, length, line = at+1, length-1, line[1:]
		}
		const wrapping = " \t\r\"'`,;#*>"
		data := strings.Trim(line, wrapping)
		switch {
		case strings.Trim(data, wrapping+"+/") == "", isArmourHeader(data):
		case isKeyData(data, hidden > 0):
			start := at + strings.Index(line, data)
			hidden = m.hide(start, start+len(data))
		default:
			return
		}
		if last {
			break
		}
		at += length
	}
}

func isArmourHeader(line string) bool {
	field, _, _ := strings.Cut(line, ": ")
	return field == "Proc-Type" || field == "DEK-Info" || field == "Version" || field == "Comment"
}

// isKeyData tells a key's line from the code after a header that stands alone in a string.
func isKeyData(line string, afterData bool) bool {
	words := 0
	for field := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \"'`", r) }) {
		field = strings.Trim(field, "=")
		if field == "" || span(field, 0, base64) < len(field) {
			return false
		}
		if strings.Trim(field, "+/") == "" {
			continue
		}
		if words++; words == 1 && !afterData && (len(field) < 8 || !hasAll(field, upper) && !hasAll(field, digit)) {
			return false
		}
	}
	return true
}
