// Package syntax is all that snek knows of programming languages: which language a file is in, where its strings and
// comments are, how its brackets pair, and what a name declares or refers to.
//
// It scans and does not parse, so it works on half-typed code and on a bounded part of a large file. A language is a
// row of one table. One that is not in the table gets the most common quotes and comment marks.
package syntax

import (
	"path"
	"strings"

	"snek/server/internal/text"
)

// A Language is a row of the table. It is immutable.
type Language struct {
	// ID is the LSP language identifier.
	ID string
	// Family is equal for languages whose files can use each other's names, such as C and C++. It is empty for plain text.
	Family string
	Traits

	// extensions and aliases, which are other editors' names for the language, are separated by spaces.
	extensions, aliases string
	keywords            wordSet
	*lexicon
}

// Traits are the ways in which languages differ, beyond their strings and comments.
type Traits struct {
	// Prose is set for text that people read, and Data for formats that declare nothing.
	Prose, Data bool
	// TypeFirst is set when a declaration gives the type before the name, as in "int count".
	TypeFirst bool
	// BareTypes is set when a type follows its name with no colon, as in "count int".
	BareTypes bool
	// Untyped is set when a parameter needs no type.
	Untyped bool
	// AssignmentDeclares is set when assigning to a new name declares it.
	AssignmentDeclares bool
	// KeywordArguments is set when a call can name any parameter.
	KeywordArguments bool
	// ImplicitSelf is set when a method reaches its type's members by their bare names.
	ImplicitSelf bool
	// Prototypes is set when a function is declared once more, apart from its body, and a tag such as "struct" also
	// stands before a type that is only used.
	Prototypes bool
	// FolderScope is set when the files of one folder share their top-level names with no import.
	FolderScope bool
	// FieldMark follows a field's name in a literal: ':' or '='. It is 0 when a literal's keys are expressions.
	FieldMark byte
	// FieldShorthand is set when {name} in a literal stands for {name: name}.
	FieldShorthand bool
	// ObjectLiterals is set when a literal needs no type, so that it declares its own fields.
	ObjectLiterals bool
	// FormatCaptures is set when {name} in an ordinary string can refer to a variable.
	FormatCaptures bool
}

var byExtension, byID = func() (extensions, ids map[string]*Language) {
	extensions, ids = map[string]*Language{}, map[string]*Language{}
	for _, l := range languages {
		for extension := range strings.FieldsSeq(l.extensions) {
			extensions[extension] = l
		}
		for id := range strings.FieldsSeq(l.ID + " " + l.aliases) {
			ids[id] = l
		}
	}
	return extensions, ids
}()

// ByPath returns the language that a file's name suggests. For an unknown extension, that is the language's ID and Family.
func ByPath(name string) *Language {
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
	if l := byExtension[extension]; l != nil {
		return l
	}
	if extension == "" {
		return byID["plaintext"]
	}
	return unknown(extension)
}

// ByID returns the language with an LSP identifier or an editor's file type, in any letter case. It is never nil.
func ByID(id string) *Language {
	id = strings.ToLower(id)
	if l := byID[id]; l != nil {
		return l
	}
	return unknown(id)
}

// Of returns a file's language: the one that its editor names if that is in the table, or else the one of its path.
func Of(file text.File) *Language {
	if l := byID[strings.ToLower(file.Language)]; l != nil && l.Family != "" {
		return l
	}
	if file.Language != "" && file.Language != "plaintext" && path.Ext(file.Path) == "" {
		return ByID(file.Language)
	}
	return ByPath(file.Path)
}

func unknown(id string) *Language {
	return &Language{ID: id, Family: id, Traits: Traits{FieldMark: ':'}, keywords: commonKeywords, lexicon: commonLexicon}
}

// IsKeyword reports whether the language reserves a word.
func (l *Language) IsKeyword(word string) bool { return l.keywords[word] }

// IsName reports whether a token can name something: it is a word, and neither a number nor a keyword.
func (l *Language) IsName(token string) bool {
	return IsWord(token) && !isDigit(token[0]) && !l.keywords[token]
}

// Comment returns one line of text as a comment, without a newline.
func (l *Language) Comment(line string) string {
	for _, d := range l.delimiters {
		if d.kind == Comment && d.closer == nil {
			return strings.TrimSpace(d.open) + " " + line + strings.TrimRight(" "+d.close, " ")
		}
	}
	return "// " + line
}
