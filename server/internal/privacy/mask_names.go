package privacy

import (
	"iter"
	"strings"
)

// maxName is the longest name that is judged.
const maxName = 64

// A suspicion is how surely a name says that its value is secret.
type suspicion int

const (
	innocent suspicion = iota
	possible           // cache_key, password_label: only a random value is hidden
	likely             // next_token: a value that looks like a password is hidden
	certain            // db_password: any literal is hidden
)

// A wordSet holds words in lower case.
type wordSet map[string]bool

func newWordSet(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func (set wordSet) has(word string) bool {
	var lowered [24]byte
	if len(word) > len(lowered) {
		return false
	}
	for i := range len(word) {
		if lowered[i] = word[i]; classes[word[i]] == upper {
			lowered[i] += 'a' - 'A'
		}
	}
	return set[string(lowered[:len(word)])]
}

var (
	// secretEndings count even at the end of a longer word, as in PGPASSWORD.
	secretEndings = strings.Fields(`password passwd passphrase passcode secret secretkey apikey accesskey privatekey
		psk apitoken authtoken accesstoken`)
	passwordWords = newWordSet(`pwd pw passwords apikeys dbpass dbpwd requirepass masterauth storepass keypass
		rootpw bindpw sshpass identified`)
	// ambiguousWords name a secret only after one of secretOwners: db_pass and signing_key, but not first_pass or sort_key.
	ambiguousWords = map[string]suspicion{
		"key": possible, "keys": possible, "token": likely, "tokens": possible, "pass": likely, "auth": likely,
		"authorization": likely, "credential": likely, "credentials": likely, "creds": likely, "secrets": likely,
	}
	secretOwners = newWordSet(`access account admin api app auth bearer bot broker client consumer database db decryption deploy
		email encrypt encryption aes ftp github gitlab hmac jwt keystore ldap licence license login mail master mongo mqtt mysql
		npm oauth personal pg postgres private proxy redis refresh root secret security service session shared sign signing slack
		smtp sql ssh store stripe subscription vault webhook wifi`)
	// passKinds come before a "pass" that is no password.
	passKinds = newWordSet(`first second third last next final one two single multi by render shadow compiler analysis optimization
		forward backward low high band must should will to can all test tests check on did`)
	// qualifiers may follow the secret's word, and say which secret it is.
	qualifiers = newWordSet(`prod production dev development stage staging test testing qa live local default old new current
		previous primary secondary backup admin root user db value val str string text plain plaintext raw base b hex v key token`)
	// attributes follow the secret's word in the name of something else.
	attributes = newWordSet(`field label file filename path dir name names id ids arn ref url uri endpoint route length len min
		max size count policy prompt hint help error err message msg title type kind mode format pattern regex re header param
		env var variable column attr input placeholder reset required enabled expiry expires timeout ttl algorithm method provider
		manager encoder encryption authentication command cmd option flag prefix suffix chars template view form class version`)
)

// words yields the words of a name in snake, kebab or camel case. Digits belong to none.
func words(identifier string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := 0; at < len(identifier); {
			capitals := span(identifier, at, upper)
			end := span(identifier, capitals, lower)
			if capitals-at > 1 && end > capitals {
				end = capitals - 1 // APIKey
			}
			if end > at && !yield(identifier[at:end]) {
				return
			}
			at = max(end, at+1)
		}
	}
}

// suspect judges a name. Before is the word ahead of it, which counts in "api.key" and "API key".
func suspect(before, identifier string) suspicion {
	level := innocent
	for word := range words(identifier) {
		own := suspectWord(before, word)
		if strings.EqualFold(word, "pass") && strings.HasSuffix(identifier, "_"+word) && !passKinds.has(before) {
			own = certain
		}
		switch {
		case level > innocent && attributes.has(word):
			level = possible
		case own >= level, level == certain && qualifiers.has(word):
			level = max(own, level)
		case level == certain && hasAll(identifier, lower):
			level = likely // passwordStrength
		case level == likely:
			level = possible
		}
		before = word
	}
	return level
}

func suspectWord(before, word string) suspicion {
	if passwordWords.has(word) {
		return certain
	}
	for _, ending := range secretEndings {
		if len(word) >= len(ending) && strings.EqualFold(word[len(word)-len(ending):], ending) {
			return certain
		}
	}
	level := ambiguousWords[strings.ToLower(word)]
	if level > innocent && secretOwners.has(before) {
		return certain
	}
	return level
}

// maySaySecret is the prefilter: it looks for a few letters of each word that suspectWord knows.
func maySaySecret(identifier string) bool {
	const toLower = 0x20
	for i := 0; i+1 < len(identifier); i++ {
		first, second := identifier[i]|toLower, identifier[i+1]|toLower
		if first == 'p' && second == 'w' {
			return true
		}
		if i+2 < len(identifier) {
			switch string([]byte{first, second, identifier[i+2] | toLower}) {
			case "key", "sec", "tok", "pas", "psk", "aut", "cre", "fie":
				return true
			}
		}
	}
	return false
}

// A secretName is a name in the text whose value may be a secret.
type secretName struct {
	start, end int
	text       string
	level      suspicion
}

// names hides what is bound to each suspect name in a run of token bytes.
func (m *masker) names(start, runEnd int) {
	for ; start < runEnd; start++ {
		end := span(m.text, start, name)
		if identifier := m.text[start:end]; len(identifier) <= maxName && maySaySecret(identifier) {
			var before string
			if isAt(m.text, start-1, ". ") {
				before = m.text[spanBack(m.text, start-1, letter) : start-1]
			}
			n := secretName{start, end, identifier, suspect(before, identifier)}
			if identifier == "pass" && isAt(m.text, skip(m.text, end, `"' `), ":=") {
				n.level = certain
			}
			if n.level > innocent && !m.bound(n) {
				m.valueField(n)
			}
		}
		start = end
	}
}
