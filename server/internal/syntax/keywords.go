package syntax

import "strings"

type wordSet map[string]bool

func words(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

const (
	cWords = `auto break case const continue default do else enum extern for goto if inline register return sizeof static
		struct switch typedef union volatile while true false NULL `
	jsWords = `async await break case class const continue debugger default do else export extends false finally for function if
		import in instanceof let new null return static super switch throw true try typeof undefined var void while yield catch `
)

// A language's keywords are the words that cannot name a variable. Names of built-in types, self and this are not among them.
var (
	commonKeywords = words(`if else elif elseif then for while do return break continue switch and or not in
		func def function fn fun var val let const local class struct enum import true false True False nil null None`)
	goKeywords = words(`break case chan const continue default defer else fallthrough for func go goto if import interface map
		package range return select struct switch type var true false nil`)
	pythonKeywords = words(`and as assert async await break class continue def del elif else except finally for from global if
		import in is lambda nonlocal not or pass raise return try while with yield True False None`)
	rustKeywords = words(`as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod
		move mut pub ref return static struct super trait true type unsafe use where while`)
	jsKeywords  = words(jsWords)
	tsKeywords  = words(jsWords + "enum implements interface keyof private protected public readonly satisfies")
	cKeywords   = words(cWords)
	cppKeywords = words(cWords + `catch class constexpr delete explicit friend namespace new noexcept nullptr operator private protected
		public template throw try typename using virtual`)
	javaKeywords = words(`abstract assert break case catch class const continue default do else enum extends false final finally for if
		implements import instanceof interface new null package private protected public return static super switch
		synchronized throw throws true try var volatile while`)
	luaKeywords  = words("and break do else elseif end false for function goto if in local nil not or repeat return then true until while")
	rubyKeywords = words(`alias and begin break case class def do else elsif end ensure false for if in module next nil not or redo
		rescue retry return super then true undef unless until when while yield`)
	shellKeywords = words("case do done elif else esac fi for function if in local return select then until while")
)

// These words have the same job in every language that has them.
var (
	functionWords = words("func def function fn fun")
	typeWords     = words("class struct interface enum trait impl type union typedef")
	moduleWords   = words("namespace mod module")
	variableWords = words("var let const local val mut for as static define")
	// A name after one of statementWords is used, not declared.
	statementWords = words(`if else elif elseif then for foreach while until do return switch match case when and or not in is of
		with await yield new delete throw raise assert go defer range typeof sizeof goto catch except import from del print lock using`)
	modifierWords = words(`abstract async data declare default export extern final inline internal local open override private
		protected pub public readonly sealed static suspend unsafe`)
	// leadingWords can only start a statement or a declaration, or follow a modifier.
	leadingWords = words(`package import return break continue fallthrough goto defer go select switch while elif elseif except
		finally raise pass del global nonlocal def export use mod impl trait typedef namespace throw try local`)
)

// StartsStatement reports whether a word is a keyword that cannot stand inside an expression or a list of parameters.
func (l *Language) StartsStatement(word string) bool { return l.keywords[word] && leadingWords[word] }

// IsStatementWord reports whether a word, in any language, begins a statement or an operation, and so is not the name of a call.
func IsStatementWord(word string) bool { return statementWords[word] }

// IsFunctionWord reports whether a word, in some language, begins a function.
func IsFunctionWord(word string) bool { return functionWords[word] }

// IsSelf reports whether a word, in any language, names the value or the type whose method is running.
func IsSelf(word string) bool { return selfWords[word] }

// IsLibraryMember reports whether the standard library of a popular language has a method or a field of this name, in
// any naming style. A value of unknown type may well have it.
func IsLibraryMember(name string) bool {
	return libraryMembers[strings.ToLower(strings.ReplaceAll(name, "_", ""))]
}

var (
	selfWords      = words("self this cls Self super")
	libraryMembers = words(`abort abs accept add addr after all any append apply args asbytes asref asstr at back before begin bind body
		buffer bytes call cancel cap capacity catch cause center chain chars children clear clone close closed cmp code collect compare
		compile concat connect constructor contains containskey context copy count create data date day debug decode default delete
		deref describe dir done drop dump empty enable encode encoding end endswith entries entry enumerate env eq equal equals err
		error errorf errors every exec execute exists exit expect extend fatal fd file filename fileno fill filter finally find
		findindex first flags flat flush fmt fold foreach format from front get getvalue group groups has hash hashcode hasnext head
		header headers height host id includes index indexof info init input insert int into intoiter isatty isdir isempty isnone
		issome item items iter join json key keys kill kind label last len length less level line lines list listen load lock log
		lookup lower map match max merge message method min mode name new next now ok open output params parent parse path peek pid
		pop port pos position post prefix print printf println push put query range read readable readall readline readlines
		readstring reason recv reduce release remove rename repeat replace request reset resize resolve response result reverse
		round run scan search seek seekable send set setdefault shift signal size skip slice some sort source span splice split
		stack start startswith stat state status statuscode statustext stderr stdin stdout step stop store stream string strip sub
		sum swap sync tag take target tell test text then time timeout title tojson tolowercase toowned tostring touppercase trim
		truncate type unlock unwrap update upper url user value values version wait walk warn width with wrap writable write
		writebyte writeline writelines writerune writestring zip`)
)
