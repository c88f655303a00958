package privacy

import "strings"

// MaskReach is how much text on each side of a range Mask must see to hide
// every secret that reaches into it.
const MaskReach = 4096

// filler repeats over a secret. No code looks like it, so a copy can be told in a reply.
const (
	filler     = "~*"
	maskSample = "~*~"
)

// Mask hides key-like strings. Every other byte, and every line break, keeps
// its offset. Mask before cutting text: half a key is not recognised.
func Mask(s string) string {
	m := masker{text: s}
	for at := 0; at < len(s); {
		switch {
		case m.out != nil && m.out[at] != s[at]:
			at++
		case classes[s[at]]&token != 0:
			end := span(s, at, token)
			if end-at >= len("Basic") {
				m.word(at, end)
			}
			m.names(at, end)
			m.login(at, end)
			at = end
		case s[at] == ':' && strings.HasPrefix(s[at:], "://"):
			m.urlPassword(at + len("://"))
			at++
		default:
			at++
		}
	}
	if m.out == nil {
		return s
	}
	return string(m.out)
}

// HasMask reports whether s holds part of a mask, and so must never be written to a buffer.
func HasMask(s string) bool { return strings.Contains(s, maskSample) }

// A masker applies the rules. Those that return an offset give the end of what they hid, or 0.
type masker struct {
	text string
	out  []byte // a copy, made at the first secret
}

func (m *masker) hide(start, end int) int {
	if m.out == nil {
		m.out = []byte(m.text)
	}
	for at := start; at < end; at++ {
		if m.out[at] != '\n' {
			m.out[at] = filler[(at-start)%len(filler)]
		}
	}
	return end
}

// A class is a set of kinds of byte.
type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	joiner // _ and -
	symbol // + and /, as in base64
	dot

	letter = lower | upper
	alnum  = letter | digit
	name   = alnum | joiner
	base64 = alnum | symbol
	token  = alnum | joiner | symbol
)

var classes = func() (table [256]class) {
	for kind, members := range map[class]string{
		lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", digit: "0123456789",
		joiner: "_-", symbol: "+/", dot: ".",
	} {
		for _, b := range []byte(members) {
			table[b] = kind
		}
	}
	return table
}()

// span returns where the run of bytes of the given kinds that starts at from ends.
func span(s string, from int, kinds class) int {
	for from < len(s) && classes[s[from]]&kinds != 0 {
		from++
	}
	return from
}

// spanBack returns where the run of bytes of the given kinds that ends at end starts, looking no further than a name is long.
func spanBack(s string, end int, kinds class) int {
	for limit := max(end-maxName, 0); end > limit && classes[s[end-1]]&kinds != 0; {
		end--
	}
	return end
}

// skip returns the first offset from at whose byte is not in set.
func skip(s string, at int, set string) int {
	for at < len(s) && strings.IndexByte(set, s[at]) >= 0 {
		at++
	}
	return at
}

// isAt reports whether s has a byte of set at the offset, which may be out of range.
func isAt(s string, at int, set string) bool {
	return at >= 0 && at < len(s) && strings.IndexByte(set, s[at]) >= 0
}

func upTo(s, stops string) string {
	if end := strings.IndexAny(s, stops); end >= 0 {
		return s[:end]
	}
	return s
}

// hasAll reports whether s holds a byte of each kind.
func hasAll(s string, kinds class) bool {
	for i := range len(s) {
		kinds &^= classes[s[i]]
	}
	return kinds == 0
}

func hasLetterAndDigit(s string) bool { return hasAll(s, lower|digit) || hasAll(s, upper|digit) }

// looksRandom reports whether letters and digits alternate more than they do in names.
func looksRandom(s string) bool {
	turns := 0
	for i := 1; i < len(s); i++ {
		if pair := classes[s[i-1]] | classes[s[i]]; pair&digit != 0 && pair&letter != 0 {
			turns++
		}
	}
	return len(s) >= 16 && turns >= 5
}
