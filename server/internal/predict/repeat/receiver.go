package repeat

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/syntax"
)

const (
	// maxInferences bounds the declarations that are followed to find one value's type.
	maxInferences = 6
	// maxInheritance bounds the supertypes that are followed upward.
	maxInheritance = 4
)

// ownerOf returns the type whose member is named at an offset, as far as declarations tell.
func (ws *workspace) ownerOf(w *window, at, depth int) syntax.Type {
	if w.IsAccess(at) {
		qualifier, element := w.Qualifier(at)
		return ws.typeOf(w, qualifier, element, depth)
	}
	switch b := w.Bind(at); {
	case b.Role == syntax.Argument:
		return syntax.Type{Name: b.Owner}
	case b.Role != syntax.Member && !w.IsShorthand(at), w.InType(at), b.Declares && w.Language.BareTypes:
		return syntax.Type{Name: w.TypeAround(at)}
	}
	return syntax.Type{Name: w.LiteralType(at)}
}

// typeOf returns the type of the expression whose last name is at an offset, or that of one of its elements.
func (ws *workspace) typeOf(w *window, at int, element bool, depth int) syntax.Type {
	if at < 0 || depth == 0 {
		return syntax.Type{}
	}
	if element {
		return syntax.Type{Name: ws.typeOf(w, at, false, depth).Element}
	}
	name := w.WordAt(at)
	b := w.Bind(at)
	switch {
	case name == "super":
		return syntax.Type{Name: ws.supertype(w, w.TypeAround(at))}
	case syntax.IsSelf(name):
		return syntax.Type{Name: w.TypeAround(at)}
	case b.Role == syntax.Local:
		return ws.declaredType(w, b.At, depth-1)
	}
	module, owner, role := w.moduleOf(at), syntax.Type{}, b.Role
	if module != "" && !isCapitalized(module) {
		role = syntax.Global
	} else if role == syntax.Member {
		if owner = ws.ownerOf(w, at, depth-1); syntax.KeepsType(name) {
			return owner
		}
	}
	found := slices.DeleteFunc(slices.Clone(ws.declarations(w, name)), func(d declaration) bool {
		return d.role != role || owner.Name != "" && !ws.inherits(w, owner.Name, d.owner, maxInheritance) ||
			module != "" && role == syntax.Global && !w.importsFrom(module, d.path)
	})
	switch {
	case len(found) > 0 && (role != syntax.Member || owner.Name != "" || !syntax.IsLibraryMember(name)):
		return agreedType(found)
	case role == syntax.Global && (module != "" || isCapitalized(name) && name != strings.ToUpper(name)):
		return syntax.Type{Name: strings.TrimPrefix(name, "New"), Module: module}
	}
	return syntax.Type{}
}

// supertype returns the first type that another extends, of those that the workspace defines if it has any, or "".
func (ws *workspace) supertype(w *window, name string) string {
	for _, d := range ws.declarations(w, name) {
		if len(d.supertypes) > 0 {
			return d.supertypes[max(0, slices.IndexFunc(d.supertypes, func(parent string) bool { return ws.definesType(w, parent) }))]
		}
	}
	return ""
}

// agreedType returns the type that declarations give a name, unless two of them differ.
func agreedType(found []declaration) (t syntax.Type) {
	for _, d := range found {
		value := d.value
		if value.Name == "Self" {
			value.Name = d.owner
		}
		switch {
		case t.Name == "":
			t = value
		case value.Name != "" && value.Name != t.Name:
			return syntax.Type{}
		}
	}
	return t
}

// declaredType returns the type that is written for the name declared at an offset, or else the type of its value.
func (ws *workspace) declaredType(w *window, at, depth int) syntax.Type {
	if t := w.DeclaredType(at); t.Name != "" {
		return t
	}
	value, element := w.Value(at)
	return ws.typeOf(w, value, element, depth)
}

// moduleOf returns the imported name through which the one at an offset is reached, or "".
func (w *window) moduleOf(at int) string {
	if !w.IsAccess(at) {
		return ""
	}
	qualifier, _ := w.Qualifier(at)
	if qualifier < 0 || w.IsAccess(qualifier) || syntax.IsSelf(w.WordAt(qualifier)) || w.Bind(qualifier).Role == syntax.Local {
		return ""
	}
	if name := w.WordAt(qualifier); w.importOf(name) != "" {
		return name
	}
	return ""
}

// inherits reports whether a type is another, or has that one's members.
func (ws *workspace) inherits(w *window, name, ancestor string, depth int) bool {
	return name == ancestor || depth > 0 && slices.ContainsFunc(ws.declarations(w, name), func(d declaration) bool {
		return slices.ContainsFunc(d.supertypes, func(parent string) bool { return parent != name && ws.inherits(w, parent, ancestor, depth-1) })
	})
}

// implements reports whether a type has every method of a Go interface, where one of them may have been renamed.
func (ws *workspace) implements(w *window, name, face string, renamed []string) bool {
	return slices.ContainsFunc(ws.declarations(w, face), func(d declaration) bool {
		return slices.ContainsFunc(d.methods, func(method string) bool { return slices.Contains(renamed, method) }) &&
			!slices.ContainsFunc(d.methods, func(method string) bool {
				return !slices.Contains(renamed, method) && !ws.declares(w, name, method)
			})
	})
}

// declares reports whether a type has its own member of a name.
func (ws *workspace) declares(w *window, owner, name string) bool {
	return slices.ContainsFunc(ws.declarations(w, name), func(d declaration) bool { return d.role == syntax.Member && d.owner == owner })
}

func (ws *workspace) definesType(w *window, name string) bool {
	return slices.ContainsFunc(ws.declarations(w, name), func(d declaration) bool { return d.isType })
}

func isCapitalized(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}
