package text

import (
	"path"
	"strings"
)

// languages holds the extensions that differ from their LSP language identifier.
var languages = map[string]string{
	"cc": "cpp", "cs": "csharp", "cxx": "cpp", "ex": "elixir", "exs": "elixir", "h": "c", "hpp": "cpp",
	"hs": "haskell", "js": "javascript", "jsx": "javascriptreact", "kt": "kotlin", "md": "markdown",
	"mjs": "javascript", "pl": "perl", "py": "python", "rb": "ruby", "rs": "rust", "sh": "shellscript",
	"ts": "typescript", "tsx": "typescriptreact", "txt": "plaintext", "yml": "yaml", "": "plaintext",
}

// LanguageOf guesses a file's LSP language identifier from its name.
func LanguageOf(name string) string {
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
	if language, ok := languages[extension]; ok {
		return language
	}
	return extension
}
