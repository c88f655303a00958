package privacy

import "strings"

// login hides a password that has no name, but a known place in the command or call that the given word starts.
func (m *masker) login(start, end int) {
	switch m.text[start:end] {
	case "curl":
		m.flagValue(end, " -u ", ":")
		m.flagValue(end, " --user ", ":")
	case "mysql", "mysqldump", "mysqladmin", "mariadb":
		m.flagValue(end, " -p", "")
	case "sshpass", "mongo", "mongosh":
		m.flagValue(end, " -p ", "")
	case "redis-cli":
		m.flagValue(end, " -a ", "")
	case "login", "Login", "logIn", "signIn", "authenticate", "Authenticate", "getConnection", "mysqli", "mysqli_connect", "PDO":
		m.flagValue(end, " -p ", "")
		m.laterArguments(end)
	}
}

// flagValue hides the word after a flag on the line that goes on at the given offset, or its part after a separator.
func (m *masker) flagValue(at int, flag, separator string) {
	line := upTo(m.text[at:min(at+maxBinding, len(m.text))], "\r\n|")
	before, after, found := strings.Cut(line, flag)
	if !found || !isAt(line, 0, " ") {
		return
	}
	stops := " \t\"'`;"
	if isAt(after, 0, `"'`) {
		stops = after[:1]
	}
	start := skip(after, 0, `"'`)
	word := upTo(after[start:], stops)
	if _, value, found := strings.Cut(word, separator); found && len(value) >= minSecret && !isPlaceholder(value) {
		end := at + len(before) + len(flag) + start + len(word)
		m.hide(end-len(value), end)
	}
}

// laterArguments hides the literals that look like passwords among a call's arguments after the first.
func (m *masker) laterArguments(open int) {
	if !isAt(m.text, open, "(") {
		return
	}
	s := m.text[:min(open+maxBinding, len(m.text))]
	for at, isFirst := open, true; at < len(s) && s[at] != ')'; at++ {
		isFirst = isFirst && s[at] != ','
		if isAt(s, at, `"'`) {
			start := at + 1
			at = literalEnd(s, start, s[at:start])
			if value := s[start:at]; !isFirst && looksLikePassword(value) && !isPlaceholder(value) {
				m.hide(start, at)
			}
		}
	}
}
