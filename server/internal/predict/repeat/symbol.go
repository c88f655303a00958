package repeat

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"snek/server/internal/syntax"
)

// A symbol is what the name in an example refers to. It shares no memory with the example's window.
type symbol struct {
	role syntax.Role
	// owner is the function of a parameter or a keyword argument, or the type of a member. It is "" if that is not known.
	owner string
	// receiver is the name through which the example reached a member, or the variable that holds its literal.
	receiver string
	// path is the file that declares the symbol if that is known, and otherwise the example's.
	path string
	// declared is set when the example is the declaration, and private when other files cannot see it.
	declared, private bool
	// untyped is set for the key of an object literal whose type is not known. Other literals are other objects.
	untyped bool
}

func (s symbol) subject() symbol { return s }

// symbolAt returns the symbol that is named at an offset.
func (ws *workspace) symbolAt(w *window, at int, b syntax.Binding) symbol {
	name := w.WordAt(at)
	first, _ := syntax.FirstToken(w.CodeLine(at))
	s := symbol{role: b.Role, owner: b.Owner, path: w.file.Path, declared: b.Declares}
	s.private = b.Declares && b.Role == syntax.Global && (first == "local" || first == "static" && w.Language.Prototypes)
	if b.Role == syntax.Local || b.Role == syntax.Argument {
		s.owner = strings.Clone(s.owner)
		return s
	}
	module := w.moduleOf(at)
	if module != "" && !isCapitalized(module) {
		s.role = syntax.Global
	} else if s.role == syntax.Member {
		s.owner, s.receiver = strings.Clone(ws.ownerOf(w, at, maxInferences).Name), strings.Clone(w.receiver(at))
	}
	if s.untyped = s.role == syntax.Member && s.owner == "" && w.Language.ObjectLiterals && w.isKey(at); s.untyped {
		s.receiver = strings.Clone(w.holder(at))
	}
	if s.declared || s.untyped {
		return s
	}
	found := slices.DeleteFunc(slices.Clone(ws.declarations(w, name)), func(d declaration) bool {
		return d.role != s.role || s.owner != "" && !ws.inherits(w, s.owner, d.owner, maxInheritance) ||
			s.role == syntax.Global && module != "" && !w.importsFrom(module, d.path)
	})
	if len(found) > 0 && (s.role == syntax.Global || s.owner != "" || len(found) == 1 && !syntax.IsLibraryMember(name)) {
		s.owner, s.path = found[0].owner, found[0].path
	}
	return s
}

// receiver returns the name through which the one at an offset is reached, unless that is self or the like.
func (w *window) receiver(at int) string {
	if qualifier, _ := w.Qualifier(at); w.IsAccess(at) && qualifier >= 0 && !syntax.IsSelf(w.WordAt(qualifier)) {
		return w.WordAt(qualifier)
	}
	return ""
}

// isKey reports whether the member at an offset is named in a literal.
func (w *window) isKey(at int) bool { return !w.IsAccess(at) && !w.InType(at) }

// holder returns the name that is given to the literal around an offset, by an assignment or as a key, or "".
func (w *window) holder(at int) string {
	before, _ := w.Beside(max(w.Opening(at), 0))
	mark, before := syntax.LastToken(before)
	if name, _ := syntax.LastToken(before); isOneOf(mark, "=:") && isName(name) {
		return name
	}
	return ""
}

// refersTo reports whether the name at an offset means a symbol that is not local. During a rename, the symbol has two
// names. b is the place's binding.
func (ws *workspace) refersTo(s symbol, w *window, at int, b syntax.Binding, names ...string) bool {
	switch {
	case s.role == syntax.Member:
		return ws.refersToMember(s, w, at, b, names)
	case b.Role == syntax.Global:
		return (!b.Declares || !w.InImport(at)) && ws.seesGlobal(s, w, at, names) // An alias keeps its name.
	case b.Role != syntax.Member || b.Declares || !w.IsAccess(at):
		return false
	}
	module := w.receiver(at)
	if qualifier, _ := w.Qualifier(at); qualifier >= 0 && w.Bind(qualifier).Role == syntax.Local {
		return false
	}
	if module != "" && !namesFile(module, s.path) && slices.ContainsFunc(ws.namesakes(s, w, names[0]), func(d declaration) bool { return namesFile(module, d.path) }) {
		return false
	}
	before, _ := w.Beside(at)
	return strings.HasSuffix(before, "crate::") || strings.HasSuffix(before, "super::") ||
		module != "" && (w.importsFrom(module, s.path) || w.file.Path == s.path && !s.declared && w.moduleOf(at) != "" && len(ws.declarations(w, names[0])) == 0)
}

// namesakes returns other files' top-level declarations of a name.
func (ws *workspace) namesakes(s symbol, w *window, name string) []declaration {
	return slices.DeleteFunc(slices.Clone(ws.declarations(w, name)), func(d declaration) bool { return d.role != syntax.Global || d.path == s.path })
}

// seesGlobal reports whether a file's bare name means a top-level symbol.
func (ws *workspace) seesGlobal(s symbol, w *window, at int, names []string) bool {
	if w.file.Path == s.path {
		return true
	}
	namesakes := ws.namesakes(s, w, names[0])
	for _, name := range names {
		if statement := w.importOf(name); statement != "" {
			return !slices.ContainsFunc(namesakes, func(d declaration) bool { return d.path == w.file.Path && !w.InImport(at) }) &&
				(namesFile(moduleIn(statement), s.path) || len(namesakes) == 0 && (syntax.IsRelativeImport(statement) || namesFolder(statement, s.path)))
		}
	}
	if w.Language.FolderScope {
		return path.Dir(w.file.Path) == path.Dir(s.path)
	}
	if !slices.ContainsFunc(namesakes, func(d declaration) bool { return d.path == w.file.Path }) {
		return true
	}
	// In C, a second declaration is the same function's prototype, unless it is static.
	return w.Language.Prototypes && !slices.ContainsFunc(hits(w.Code, span{0, len(w.Code)}, names[:1], false, syntax.IsWholeToken), func(at int) bool {
		return strings.HasPrefix(w.CodeLine(at), "static ")
	})
}

func (ws *workspace) refersToMember(s symbol, w *window, at int, b syntax.Binding, names []string) bool {
	switch {
	case b.Role == syntax.Argument && !isCapitalized(b.Owner):
		return false // Only a constructor takes fields as arguments.
	case b.Role == syntax.Argument:
		return s.owner == "" || ws.inherits(w, b.Owner, s.owner, maxInheritance) && !slices.ContainsFunc(ws.declarations(w, names[0]),
			func(d declaration) bool { return d.role == syntax.Local && d.path == s.path })
	case b.Role != syntax.Member && !w.IsShorthand(at) && (b.Role == syntax.Local || !w.Language.ImplicitSelf):
		return false
	}
	if module := w.moduleOf(at); module != "" && !isCapitalized(module) && !ws.definesValue(w, module) {
		return module == s.receiver && w.file.Path == s.path || w.Language.ObjectLiterals && w.importsFrom(module, s.path)
	}
	owner := ws.ownerOf(w, at, maxInferences)
	switch {
	case s.untyped && (!w.IsAccess(at) || s.receiver != ""):
		return s.receiver != "" && w.receiver(at) == s.receiver && w.file.Path == s.path
	case s.untyped && (owner.Name != "" || slices.ContainsFunc(ws.declarations(w, names[0]), func(d declaration) bool {
		return d.role == syntax.Member && (d.owner != "" || d.path != s.path)
	})):
		return false
	case owner.Name != "" && s.owner != "" && ws.shareMember(w, owner.Name, s.owner, names):
		return true
	case owner.Name != "" && (b.Declares || ws.declares(w, owner.Name, names[0]) || !ws.definesType(w, owner.Name) && owner.Module != ""):
		return s.owner == "" && s.receiver != "" && w.receiver(at) == s.receiver
	case !ws.isCommon(s, w, names):
		return !b.Declares || s.owner == ""
	case owner.Name != "" && s.owner != "":
		return false
	}
	receiver := folded(w.receiver(at))
	return receiver != "" && (receiver == folded(s.receiver) || len(s.owner) > 1 && strings.HasSuffix(receiver, folded(s.owner)))
}

// definesValue reports whether an imported name is a variable of a known type, and so not a module.
func (ws *workspace) definesValue(w *window, name string) bool {
	return !w.Language.FolderScope && slices.ContainsFunc(ws.declarations(w, name), func(d declaration) bool {
		return d.role == syntax.Global && d.value.Name != ""
	})
}

// shareMember reports whether a member of one type is also the other's: inherited, overridden or implemented.
func (ws *workspace) shareMember(w *window, name, owner string, names []string) bool {
	if name == owner {
		return true
	}
	if ws.implements(w, name, owner, names) || ws.implements(w, owner, name, names) {
		return true
	}
	if w.Language.BareTypes && ws.declares(w, name, names[0]) {
		return false // In Go, a type's own member hides an embedded one, and does not override it.
	}
	// Where no compiler ties an override to its base, renaming it says nothing of the base and the other subtypes.
	return ws.inherits(w, name, owner, maxInheritance) || slices.ContainsFunc(ws.declarations(w, names[0]), func(d declaration) bool {
		return d.role == syntax.Member && !w.Language.BareTypes && !w.Language.Untyped &&
			ws.inherits(w, owner, d.owner, maxInheritance) && ws.inherits(w, name, d.owner, maxInheritance)
	})
}

// isCommon reports whether a value of unknown type may well have another member of the symbol's name.
func (ws *workspace) isCommon(s symbol, w *window, names []string) bool {
	return syntax.IsLibraryMember(names[0]) || slices.ContainsFunc(ws.declarations(w, names[0]), func(d declaration) bool {
		if d.role != syntax.Member || d.owner == "" {
			return false
		}
		s.owner = cmp.Or(s.owner, d.owner)
		return !ws.shareMember(w, d.owner, s.owner, names)
	})
}

// importOf is ImportOf, remembered.
func (w *window) importOf(name string) string {
	statement, known := w.imports[name]
	if !known {
		if statement = w.ImportOf(name); w.imports == nil {
			w.imports = map[string]string{}
		}
		w.imports[name] = statement
	}
	return statement
}

// moduleIn returns the part of an import that names the module, since an imported name may be a file's too.
func moduleIn(statement string) string {
	if at := strings.LastIndex(statement, " from "); at >= 0 {
		return statement[at:]
	}
	return statement
}

// importsFrom reports whether a module's name stands for a file, or for a package that holds it.
func (w *window) importsFrom(module, file string) bool {
	statement := w.importOf(module)
	if w.Language.FolderScope {
		return syntax.IndexWord(module+" "+statement, path.Base(path.Dir(file)), 0) >= 0
	}
	isAlias := syntax.IndexWord(statement, "as "+module, 0) >= 0 || strings.Contains(statement, "require")
	return namesFile(module, file) || namesFolder(module, file) || isAlias && namesFile(statement, file)
}

// namesFile reports whether a text has the name by which a file is imported.
func namesFile(s, file string) bool {
	return syntax.IndexWord(s, syntax.ModuleName(file), 0) >= 0
}

func namesFolder(s, file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return isName(folder) && syntax.IndexWord(s, folder, 0) >= 0
	})
}

// folded makes the spellings of a name in different case styles equal.
func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
