package syntax

var (
	cTraits    = Traits{TypeFirst: true, Prototypes: true}
	cppTraits  = Traits{TypeFirst: true, Prototypes: true, ImplicitSelf: true}
	javaTraits = Traits{TypeFirst: true, ImplicitSelf: true, FolderScope: true}
	jvmTraits  = Traits{ImplicitSelf: true, FolderScope: true, KeywordArguments: true}
	jsTraits   = Traits{FieldMark: ':', FieldShorthand: true, ObjectLiterals: true}
	prose      = Traits{Prose: true, Data: true}
	data       = Traits{Data: true}
)

var languages = []*Language{
	row("go", "go", "go", "", goLexicon, goKeywords, Traits{BareTypes: true, FolderScope: true, FieldMark: ':'}),
	row("python", "python", "py pyi pyw", "", pythonLexicon, pythonKeywords, Traits{Untyped: true, AssignmentDeclares: true, KeywordArguments: true}),
	row("rust", "rust", "rs", "", rustLexicon, rustKeywords, Traits{FieldMark: ':', FieldShorthand: true, FormatCaptures: true}),
	row("javascript", "javascript", "js mjs cjs", "", jsLexicon, jsKeywords, jsTraits),
	row("javascriptreact", "javascript", "jsx", "", jsLexicon, jsKeywords, jsTraits),
	row("typescript", "javascript", "ts mts cts", "", jsLexicon, tsKeywords, jsTraits),
	row("typescriptreact", "javascript", "tsx", "", jsLexicon, tsKeywords, jsTraits),
	row("vue", "javascript", "vue", "", componentLexicon, tsKeywords, jsTraits),
	row("svelte", "javascript", "svelte", "", componentLexicon, tsKeywords, jsTraits),
	row("astro", "javascript", "astro", "", componentLexicon, tsKeywords, jsTraits),
	row("c", "c", "c h", "", cLexicon, cKeywords, cTraits),
	row("cpp", "c", "cc cpp cxx c++ hh hpp hxx h++ inl ipp", "", cLexicon, cppKeywords, cppTraits),
	row("cuda", "c", "cu cuh", "cuda-cpp", cLexicon, cppKeywords, cppTraits),
	row("objective-c", "c", "m mm", "objc objcpp objective-cpp", cLexicon, cKeywords, cTraits),
	row("java", "java", "java", "", javaLexicon, javaKeywords, javaTraits),
	row("groovy", "java", "groovy gradle", "", javaLexicon, javaKeywords, javaTraits),
	row("kotlin", "java", "kt kts", "", kotlinLexicon, commonKeywords, jvmTraits),
	row("scala", "java", "scala", "", kotlinLexicon, commonKeywords, jvmTraits),
	row("csharp", "csharp", "cs", "cs", javaLexicon, javaKeywords, javaTraits),
	row("dart", "dart", "dart", "", kotlinLexicon, javaKeywords, Traits{TypeFirst: true, ImplicitSelf: true}),
	row("swift", "swift", "swift", "", javaLexicon, commonKeywords, jvmTraits),
	row("lua", "lua", "lua", "luau", luaLexicon, luaKeywords, Traits{Untyped: true, FieldMark: '=', ObjectLiterals: true}),
	row("ruby", "ruby", "rb rake gemspec", "", rubyLexicon, rubyKeywords, Traits{Untyped: true, AssignmentDeclares: true, ImplicitSelf: true, FieldMark: ':'}),
	row("shellscript", "shellscript", "sh bash zsh", "sh bash zsh", shellLexicon, shellKeywords, Traits{}),
	row("markdown", "markdown", "md markdown mdx", "mdx rmd quarto pandoc", markdownLexicon, nil, prose),
	row("rst", "rst", "rst", "restructuredtext", noLexicon, nil, prose),
	row("plaintext", "", "txt", "text", noLexicon, nil, prose),
	row("git-commit", "git-commit", "", "gitcommit", noLexicon, nil, prose),
	row("latex", "latex", "tex", "tex", newLexicon(lineComment("%")), nil, prose),
	row("json", "json", "json jsonc", "jsonc", newLexicon(lineComment("//"), cComment, doubleQuoted), nil, data),
	row("yaml", "yaml", "yaml yml", "", hashLexicon, nil, data),
	row("toml", "toml", "toml", "", pythonLexicon, nil, data),
	row("ini", "ini", "ini", "dosini", newLexicon(wordComment(";"), wordComment("#"), doubleQuoted), nil, data),
	row("csv", "csv", "csv", "", newLexicon(doubleQuoted), nil, data),
	row("xml", "xml", "xml", "", markupLexicon, nil, data),
	row("html", "html", "html htm", "", markupLexicon, nil, Traits{}),
	row("css", "css", "css", "", newLexicon(cComment, doubleQuoted, singleQuoted), nil, Traits{}),
	other("elixir", "ex exs", "", hashLexicon),
	other("perl", "pl pm", "", hashLexicon),
	other("r", "r", "", hashLexicon),
	other("julia", "jl", "", hashLexicon),
	other("nim", "nim", "", hashLexicon),
	other("nix", "nix", "", hashLexicon),
	other("fish", "fish", "", hashLexicon),
	other("powershell", "ps1", "ps1", hashLexicon),
	other("makefile", "mk", "make", hashLexicon),
	other("cmake", "cmake", "", hashLexicon),
	other("dockerfile", "dockerfile", "", hashLexicon),
	other("terraform", "tf", "", hashLexicon),
	other("sql", "sql", "", newLexicon(lineComment("--"), cComment, doubleQuoted, singleQuoted)),
	other("haskell", "hs", "", haskellLexicon),
	other("elm", "elm", "", haskellLexicon),
	other("ada", "adb ads", "", newLexicon(lineComment("--"), doubleQuoted, character)),
	other("lisp", "lisp el", "emacs-lisp", lispLexicon),
	other("scheme", "scm", "", lispLexicon),
	other("clojure", "clj cljs", "", lispLexicon),
	other("fennel", "fnl", "", lispLexicon),
	other("racket", "rkt", "", lispLexicon),
	other("erlang", "erl", "", newLexicon(lineComment("%"), doubleQuoted, singleQuoted)),
	other("matlab", "", "", newLexicon(lineComment("%"), doubleQuoted, singleQuoted)),
	other("ocaml", "ml mli", "", newLexicon(delimiter{kind: Comment, open: "(*", close: "*)", multiline: true, nests: true}, doubleQuoted, character)),
	other("vim", "vim", "", newLexicon(delimiter{kind: Comment, open: `"`, opens: startsLine}, doubleQuoted, singleQuoted)),
}

func row(id, family, extensions, aliases string, lexicon *lexicon, keywords wordSet, traits Traits) *Language {
	return &Language{ID: id, Family: family, Traits: traits, extensions: extensions, aliases: aliases, keywords: keywords, lexicon: lexicon}
}

// other is the row of a language of which only strings and comments are known.
func other(id, extensions, aliases string, lexicon *lexicon) *Language {
	return row(id, id, extensions, aliases, lexicon, commonKeywords, Traits{FieldMark: ':'})
}
