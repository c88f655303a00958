// Package member keeps ghost text from naming a member that the language servers do not list.
package member

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"snek/server/internal/langserver"
	"snek/server/internal/predict/semantic/journal"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// A list holds for maxAge, since a change in another file may outdate it.
	maxAge   = 30 * time.Second
	maxLists = 32
	// maxQuestions bounds what one ghost text may have the servers asked.
	maxQuestions = 2
	reachBytes   = 2 << 10
)

// accessors are what stands between a value and its member.
var accessors = []string{".", "->", "::"}

// Lists holds what the servers complete after one editor's recent accessors. Its methods are safe for concurrent use.
type Lists struct {
	editor *journal.Editor

	// mu guards the fields below.
	mu sync.Mutex
	// lists is keyed by the offset at which the member starts, in the file at uri.
	uri   string
	lists map[int]list
}

type list struct {
	asked time.Time
	// names is empty when no server knows the receiver's type.
	names *langserver.Future[map[string]bool]
}

// New returns empty lists.
func New(editor *journal.Editor) *Lists { return &Lists{editor: editor, lists: map[int]list{}} }

// Changed drops the lists that a change may have outdated. If it ends with an accessor, the servers are asked at once.
func (l *Lists) Changed(change text.Change) {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.lists, func(at int, outdated list) bool {
		if at > change.Edit.Start {
			outdated.names.Cancel()
		}
		return at > change.Edit.Start
	})
	end := change.Edit.Start + len(change.Edit.Text)
	if before := change.After.Doc.Slice(end-maxNameBytes, end); change.Edit.Text != "" && receiverEnd(before, len(before)) >= 0 {
		l.ask(change.After, end)
	}
}

const maxNameBytes = 100

// receiverEnd returns where the value ends whose member would start at an offset, or -1 if no accessor leads there.
func receiverEnd(code string, at int) int {
	for _, accessor := range accessors {
		before, found := strings.CutSuffix(code[:at], accessor)
		if !found {
			continue
		}
		before = strings.TrimRight(before, "?!")
		if word := before[syntax.WordStart(before, len(before)):]; word != "" && word[0] > '9' || before != "" && syntax.IsCloser(before[len(before)-1]) {
			return len(before)
		}
	}
	return -1
}

func (l *Lists) known(file text.File, at int) (list, bool) {
	found, ok := l.lists[at]
	return found, ok && l.uri == file.URI && time.Since(found.asked) < maxAge
}

func (l *Lists) ask(file text.File, at int) list {
	if found, ok := l.known(file, at); ok {
		return found
	}
	if l.uri != file.URI || len(l.lists) == maxLists {
		l.uri = file.URI
		clear(l.lists)
	}
	l.lists[at] = list{time.Now(), langserver.Fetch(l.editor.Background, func(ctx context.Context) map[string]bool {
		if source := syntax.Around(file, at, at); source.Language.Data || source.KindOfCursor(at-source.Base) != syntax.Code {
			return nil
		}
		listed, _ := l.editor.Servers.Names(ctx, file.URI, file, at)
		// A server lists only some members of a package that has yet to be imported.
		if slices.ContainsFunc(listed, func(n langserver.Name) bool { return len(n.Import) > 0 }) {
			return nil
		}
		names := map[string]bool{}
		for _, name := range listed {
			names[name.Text] = true
		}
		return names
	})}
	return l.lists[at]
}

// Cut returns the start of ghost text, up to the first member that is not listed. If the
// answer for the member at the cursor is still on its way, it also returns that task.
func (l *Lists) Cut(file text.File, cursor int, ghost string) (kept string, pending *langserver.Task) {
	typed := file.Doc.Slice(cursor-maxNameBytes, cursor)
	inMember := receiverEnd(typed, syntax.WordStart(typed, len(typed))) >= 0
	if !inMember && !strings.ContainsAny(ghost, ".>:") {
		return ghost, nil
	}
	served, _ := l.editor.Diagnostics.Reported(file)
	whole := file
	whole.Doc = file.Doc.Apply(text.Insert(cursor, ghost))
	source := syntax.Around(whole, cursor-reachBytes, cursor+len(ghost))
	code, start := source.Code, cursor-source.Base
	scope, inDefinition := scopeStart(source, start)
	l.mu.Lock()
	defer l.mu.Unlock()
	// A prefetch's text is not the editor's, so nothing can be asked about it.
	questions := 0
	if l.editor.Now().Holds(file) {
		questions = maxQuestions
	}
	for at := syntax.WordStart(code, start); at < start+len(ghost); at = max(syntax.WordEnd(code, at), at+1) {
		name, end := source.WordAt(at), receiverEnd(code, at)
		if name == "" || name[0] <= '9' || end < 0 || at+len(name) <= start || source.KindAt(at) != syntax.Code {
			continue
		}
		// access is the receiver with its accessor, as in "a.b.". It is empty for the result of a call.
		access := code[chainStart(code, end):at]
		if syntax.IsCloser(code[end-1]) {
			access = ""
		}
		if access != "" && lastAccess(code[scope:min(at, start)], access+name) >= 0 && source.Language.Untyped || isAssigned(source, at+len(name)) {
			continue // The member may be made at run time.
		}
		askAt := at
		if at > start {
			if askAt = lastAccess(code[scope:start], access); access == "" || askAt < 0 {
				if served && inDefinition && access != "" && isLocal(code[scope:start], code[chainStart(code, end):end]) {
					return ghost[:at-start], pending // The servers are asked once the accessor has been accepted.
				}
				continue
			}
			askAt += scope
		}
		found, ok := l.known(file, source.Base+askAt)
		if !ok && questions > 0 && (served || at <= start) {
			found, ok, questions = l.ask(file, source.Base+askAt), true, questions-1
		}
		if !ok {
			continue
		}
		names, task := found.names.Get()
		if at <= start {
			pending = task
		}
		if len(names) > 0 && !names[name] {
			return ghost[:max(at-start, 0)], pending
		}
	}
	return ghost, pending
}

// scopeStart returns the start of the function or other definition that an offset is in.
func scopeStart(source *syntax.Source, at int) (start int, found bool) {
	for line := source.LineStart(at); ; line = source.LineStart(line - 1) {
		if name, _ := source.Language.Defined(source.CodeLine(line)); name != "" || line == 0 {
			return line, name != ""
		}
	}
}

// chainStart returns the start of the names, joined by accessors, that end at an offset.
func chainStart(code string, end int) int {
	for {
		start := syntax.WordStart(code, end)
		if end = receiverEnd(code, start); end < 0 {
			return start
		}
	}
}

// lastAccess returns the end of the last place where code has an access from its start, or -1.
func lastAccess(code, access string) int {
	for end := len(code); access != ""; {
		at := strings.LastIndex(code[:end], access)
		if at < 0 {
			break
		}
		if syntax.WordStart(code, at) == at && receiverEnd(code, at) < 0 && syntax.IsTokenBoundary(code, at+len(access)) {
			return at + len(access)
		}
		end = at
	}
	return -1
}

// isAssigned reports whether a member that ends at an offset gets a value, in a language where that creates it.
func isAssigned(source *syntax.Source, end int) bool {
	next, _ := syntax.FirstToken(strings.TrimLeft(source.Code[end:], " "))
	return (source.Language.Untyped || strings.HasPrefix(source.Language.ID, "javascript")) && next == "="
}

// isLocal reports whether a name is a parameter or a variable of the scope before the cursor. The text that a predictor
// has seen elsewhere then says nothing of its type.
func isLocal(scope, name string) bool {
	if name == "self" || name == "this" || name == "cls" || syntax.WordEnd(name, 0) < len(name) {
		return false
	}
	at := syntax.IndexWord(scope, name, 0)
	return at >= 0 && at+len(name) < len(scope)
}
