package names

import (
	"slices"
	"strings"

	"snek/server/internal/syntax"
)

const (
	// lookBackBytes is how far above the cursor a receiver's declaration is looked for.
	lookBackBytes = 6 << 10
	// A type that is mentioned more than maxMentions times, or has more than maxBodyBytes in its bodies, may have members that are not seen.
	maxMentions  = 600
	maxBodyBytes = 32 << 10
)

// Members are the fields and methods of a type, as far as they are found.
type Members struct {
	Names map[string]bool
	// defined is set when the type's definition was found, and open when it may have members from elsewhere.
	defined, open bool
	// read counts the bytes of its bodies.
	read int
}

// Starting returns the members that start with a prefix, in order.
func (m *Members) Starting(prefix string) (found []string) {
	for name := range m.Names {
		if strings.HasPrefix(name, prefix) {
			found = append(found, name)
		}
	}
	slices.Sort(found)
	return found
}

// Lacks reports whether a type evidently has no member of a name.
func (r *Resolver) Lacks(m *Members, name string) bool {
	if !m.defined || m.open || m.Names[name] || m.Names["__getattr__"] || strings.HasPrefix(name, "__") {
		return false
	}
	// Outside Go a value also has methods such as clone and toString, which its type does not list.
	return r.above.Language.BareTypes || !syntax.IsLibraryMember(name) && !r.above.Language.IsKeyword(name) || r.isOwned(name)
}

// isOwned reports whether a type near the cursor has a field of a name.
func (r *Resolver) isOwned(name string) bool {
	is, ok := r.owned[name]
	if !ok {
		is = r.anyOccurrence(name, func(s *syntax.Source, at int) bool {
			b, after := s.Bind(at), s.Code[at+len(name):]
			owner, _ := s.Qualifier(at)
			return b.Role == syntax.Member && (b.Declares || owner >= 0 && syntax.IsSelf(s.WordAt(owner))) && !strings.HasPrefix(after, "(")
		})
		r.owned[name] = is
	}
	return is
}

// After returns the members that may follow line, which is the text from the start of the cursor's line.
// It is nil unless that ends in a variable and its accessor, and the variable's declaration names a type.
func (r *Resolver) After(line string) *Members {
	receiver, dotted := strings.CutSuffix(line, ".")
	if !dotted {
		if receiver, dotted = strings.CutSuffix(line, "->"); !dotted || !r.above.Language.Prototypes {
			return nil
		}
	}
	receiver = strings.TrimRight(receiver, "?!")
	start := syntax.WordStart(receiver, len(receiver))
	if start == len(receiver) || strings.HasSuffix(receiver[:start], ".") {
		return nil
	}
	members, ok := r.byLine[line]
	if !ok {
		members = r.membersAt(line, start)
		r.byLine[line] = members
	}
	return members
}

// membersAt returns the members of the variable at an offset of line.
func (r *Resolver) membersAt(line string, at int) *Members {
	from := r.above.LineStart(max(0, len(r.above.Text)-lookBackBytes))
	s := r.above.Language.ScanPart(r.above.Text[from:]+line+"member\n", r.above.Base+from)
	at += len(r.above.Text) - from
	if s.KindAt(at) != syntax.Code {
		return nil
	}
	if syntax.IsSelf(s.WordAt(at)) {
		// A method may add to its own type, so nothing is ruled out.
		if members := r.membersOf(s.TypeAround(at)); members != nil {
			return &Members{Names: members.Names}
		}
		return nil
	}
	b := s.Bind(at)
	if b.Role != syntax.Local {
		return nil
	}
	if t := s.DeclaredType(b.At); t.Name != "" {
		if t.Module != "" {
			return nil
		}
		return r.membersOf(t.Name)
	}
	// The value may be a literal or a constructor's result, and then has the type's name.
	if value, element := s.Value(b.At); value >= 0 && !element && !s.IsAccess(value) && strings.IndexAny(s.Code[syntax.WordEnd(s.Code, value):], " ({") == 0 {
		return r.membersOf(s.WordAt(value))
	}
	return nil
}

func (r *Resolver) membersOf(typeName string) *Members {
	members, ok := r.byType[typeName]
	if ok || !r.above.Language.IsName(typeName) {
		return members
	}
	language := r.above.Language
	members = &Members{Names: map[string]bool{}}
	for s, at := range r.occurrences(typeName) {
		members.add(language, s.Text, at)
	}
	mentions := 0
	for _, snapshot := range r.elsewhere {
		for place := range snapshot.Places(typeName) {
			if mentions++; mentions > maxMentions {
				members.open = true
				break
			}
			if syntax.ByPath(place.Path).Family == language.Family {
				members.add(language, place.Text, place.Offset)
			}
		}
	}
	if len(members.Names) == 0 && !members.defined {
		members = nil
	}
	r.byType[typeName] = members
	return members
}

var headerWords = []string{"class", "struct", "interface", "trait", "type", "enum", "impl", "for"}

// add takes the members from one mention of the type, if that heads a method or a body.
func (m *Members) add(language *syntax.Language, text string, at int) {
	reach := max(0, at-syntax.MaxLineBytes)
	start := reach + strings.LastIndexByte(text[reach:at], '\n') + 1
	before, end := text[start:at], syntax.WordEnd(text, at)
	if strings.HasPrefix(before, "func (") && !strings.Contains(before, ")") {
		_, after, _ := strings.Cut(text[end:min(len(text), end+syntax.MaxLineBytes)], ")")
		name, _ := syntax.FirstToken(after)
		m.Names[name] = true
		return
	}
	first, _ := syntax.FirstToken(before)
	previous, _ := syntax.LastToken(before)
	if first != "impl" && (!slices.Contains(headerWords, previous) || previous == "for") {
		return
	}
	body, whole := bodyAt(text, start, maxBodyBytes-m.read)
	m.read += len(body)
	s := language.Scan(body)
	if at, end = at-start, end-start; !whole || end > len(body) {
		m.open = true
		return
	}
	rest := strings.TrimSpace(s.Code[end:s.LineEnd(at)])
	switch {
	case s.KindAt(at) != syntax.Code, language.Prototypes && !strings.Contains(rest, "{") && rest != "":
		return
	case first == "impl":
		m.open = m.open || strings.Contains(before, "Deref") || previous == "dyn"
	case language.BareTypes:
		m.defined = true
		m.open = m.open || !strings.Contains(rest, "{") || len(s.Supertypes(at)) > 0 || embedsInLine(rest)
	default:
		m.defined = true
		m.open = m.open || len(s.Supertypes(at)) > 0 || previous == "enum" || previous == "type" && (!strings.HasPrefix(rest, "= {") || strings.ContainsAny(s.Code, "&|"))
	}
	m.addBody(s, end)
}

// embedsInLine reports whether a Go type that is written on one line has a field with no name of its own.
func embedsInLine(rest string) bool {
	_, fields, _ := strings.Cut(strings.TrimSuffix(rest, "}"), "{")
	return slices.ContainsFunc(strings.Split(fields, ";"), func(field string) bool { return len(strings.Fields(field)) == 1 })
}

// bodyAt returns the line at start and the deeper or blank lines below it, and whether they fit in limit bytes.
func bodyAt(text string, start, limit int) (body string, whole bool) {
	text = text[start:]
	depth, end := syntax.SkipSpace(text, 0), 0
	for line := range strings.Lines(text[:min(len(text), max(limit, 0))]) {
		if indent := syntax.SkipSpace(line, 0); end > 0 && indent <= depth && indent < len(line) && line[indent] != '{' {
			return text[:end], true
		}
		end += len(line)
	}
	return text[:end], end == len(text)
}

// addBody takes the names on the outermost lines of a body, from an offset of its header on, and those that are reached
// through self. It leaves out parameters and values, and keeps the names of the members' types, which does no harm.
func (m *Members) addBody(s *syntax.Source, from int) {
	outermost := -1
	for start := from; start < len(s.Code); start = s.NextLine(start) {
		line, depth := s.Code[start:s.LineEnd(start)], s.Depth(start)
		if start > from && depth > 0 && outermost < 0 {
			outermost = depth
		}
		// A parameter of a TypeScript constructor may declare a field.
		declaring := start == from || depth == outermost
		promotes := strings.Contains(line, "private ") || strings.Contains(line, "public ") || strings.Contains(line, "readonly ") || strings.Contains(line, "pub(")
		for at := 0; at < len(line); at++ {
			end := syntax.WordEnd(line, at)
			if end == at {
				declaring = declaring && (line[at] != '(' && line[at] != '=' || start == from)
				continue
			}
			if before := line[:at]; declaring || promotes || strings.HasSuffix(before, "self.") || strings.HasSuffix(before, "this.") {
				m.Names[line[at:end]] = true
			}
			at = end - 1
		}
	}
}
