package syntax_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"snek/server/internal/syntax"
)

var corpus = flag.String("corpus", "../../..", "a folder of source files to compare with chroma's lexers")

// samples returns a short text in each main language, by file name. C++'s raw strings, Ruby's here documents and
// Markdown's fences are in scanCases instead, since chroma does not mark them as strings.
func samples(tb testing.TB) map[string]string {
	raw, err := os.ReadFile("testdata/samples.txt")
	if err != nil {
		tb.Fatal(err)
	}
	files := map[string]string{}
	for _, section := range strings.Split("\n"+string(raw), "\n>>> ")[1:] {
		name, content, _ := strings.Cut(section, "\n")
		files[name] = content + "\n"
	}
	return files
}

// disagreements returns how many words both scanners judged, and the lines of those that they judged differently.
func disagreements(t *testing.T, name, content string) (words int, lines []string) {
	source := syntax.ByPath(name).Scan(content)
	tokens, err := chroma.Tokenise(lexers.Get(filepath.Ext(name)[1:]), &chroma.TokeniseOptions{State: "root"}, content)
	if err != nil {
		t.Fatal(err)
	}
	at := 0
	for _, token := range tokens {
		want, judged := kindOf(token.Type)
		for _, word := range syntax.Tokenize(token.Value, at) {
			if !judged || !source.Language.IsName(word.Text) || len(word.Text) < 3 {
				continue // A shorter word may be a string's prefix.
			}
			if words++; source.KindAt(word.At) != want {
				lines = append(lines, word.Text+" in "+source.Line(word.At))
			}
		}
		at += len(token.Value)
	}
	return words, lines
}

// kindOf leaves out what chroma files under strings and comments for its colour alone.
func kindOf(t chroma.TokenType) (kind syntax.Kind, judged bool) {
	switch {
	case t == chroma.LiteralStringDoc, t == chroma.LiteralStringSymbol, t == chroma.LiteralStringInterpol, t == chroma.Error,
		t.InSubCategory(chroma.CommentPreproc), t == chroma.NameVariable, t == chroma.LiteralStringDelimiter:
		return 0, false
	case t.InCategory(chroma.Comment):
		return syntax.Comment, true
	case t.InSubCategory(chroma.LiteralString):
		return syntax.String, true
	}
	return syntax.Code, true
}

func TestSamplesAgreeWithChroma(t *testing.T) {
	for name, content := range samples(t) {
		if words, lines := disagreements(t, name, content); words < 4 || len(lines) > 0 {
			t.Errorf("%s: of %d words, these differ:\n%s", name, words, strings.Join(lines, "\n"))
		}
	}
}

// TestRealFilesAgreeWithChroma allows for chroma's own mistakes.
func TestRealFilesAgreeWithChroma(t *testing.T) {
	const bytesPerLanguage, leastAgreement = 60 << 10, 0.99
	extensions := strings.Fields(".go .py .rs .js .ts .c .cpp .java .lua .rb")
	read, words, differing := map[string]int{}, map[string]int{}, map[string][]string{}
	err := filepath.WalkDir(*corpus, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			if err == nil && path != *corpus && (entry.Name()[0] == '.' || entry.Name() == "node_modules" || entry.Name() == "testdata") {
				return fs.SkipDir
			}
			return err
		}
		extension := filepath.Ext(path)
		if !slices.Contains(extensions, extension) || read[extension] > bytesPerLanguage {
			return nil
		}
		content, err := os.ReadFile(path)
		count, lines := disagreements(t, path, string(content))
		read[extension], words[extension] = read[extension]+len(content), words[extension]+count
		differing[extension] = append(differing[extension], lines...)
		return err
	})
	if err != nil || len(words) == 0 {
		t.Fatalf("read %d languages: %v", len(words), err)
	}
	for extension, count := range words {
		lines := differing[extension]
		t.Logf("%s: %d of %d words differ", extension, len(lines), count)
		if float64(len(lines)) > (1-leastAgreement)*float64(count) {
			t.Errorf("%s:\n%s", extension, strings.Join(lines[:min(len(lines), 10)], "\n"))
		}
	}
}
