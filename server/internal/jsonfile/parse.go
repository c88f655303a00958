package jsonfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"snek/server/internal/text"
)

// maxBrackets keeps hujson, which recurses without a limit, from exhausting the stack.
// It applies only to files that encoding/json, which has a limit, does not accept.
const maxBrackets = 20_000

// Parse is Read for text that ReadText has returned.
func Parse(source string, v any) error {
	if at := strings.Index(source, text.Opaque); at >= 0 {
		return errorAt(source, at, "not valid UTF-8: save the file as UTF-8")
	}
	standard := []byte(source)
	if !json.Valid(standard) {
		tree, err := parseTree(source)
		if err != nil {
			return err
		}
		tree.Standardize() // Every byte keeps its offset.
		standard = tree.Pack()
	}
	err := json.Unmarshal(standard, v)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return errorAt(source, int(syntax.Offset)-1, syntax.Error())
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		kind, _, _ := strings.Cut(mismatch.Value, " ")
		if mismatch.Field == "" {
			return errorAt(source, int(mismatch.Offset)-1, "a JSON "+kind+" does not belong here")
		}
		return errorAt(source, int(mismatch.Offset)-1, fmt.Sprintf("%s cannot be this %s", mismatch.Field, kind))
	}
	return err
}

func parseTree(source string) (hujson.Value, error) {
	if strings.Count(source, "[")+strings.Count(source, "{") > maxBrackets {
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(source), new(any))); ok {
			return hujson.Value{}, errorAt(source, int(syntax.Offset)-1, fmt.Sprintf("%v (a file with over %d brackets must be plain JSON)", syntax, maxBrackets))
		}
	}
	if !strings.HasSuffix(source, "\n") {
		source += "\n" // hujson wants a line comment ended.
	}
	tree, err := hujson.Parse([]byte(source))
	switch {
	case err == nil:
		return tree, nil
	case tree.StartOffset == len(source):
		return tree, ErrEmpty
	}
	return tree, explain(source, err)
}

// explain names the slips that people make most, and otherwise keeps the parser's words.
func explain(source string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errorAt(source, len(strings.TrimRight(source, " \t\n")), "the JSON ends too early")
	}
	// hujson gives the place only in its message, with the column in bytes.
	line, column := 1, 1
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
	lines := strings.SplitN(source, "\n", line)
	rest := lines[len(lines)-1][column-1:]
	message := errors.Unwrap(err).Error()
	switch r, _ := utf8.DecodeRuneInString(rest); {
	case strings.HasPrefix(rest, "<<<<<<<"):
		message = "a merge conflict is not resolved"
	case strings.HasPrefix(rest, "```"):
		message = "a Markdown code fence is not part of JSON"
	case r == '#':
		message = "a comment starts with //"
	case strings.ContainsRune("'‘’“”", r):
		message = `JSON needs straight double quotes (")`
	case r >= utf8.RuneSelf:
		message = fmt.Sprintf("invalid character %U", r)
	case !strings.HasPrefix(message, "invalid literal"):
	case r == '"': // The parser would quote the literal, which may be a key.
		message = `this string has a line break, a tab or a stray backslash in it (write \n, \t or \\)`
	default:
		message = "not a JSON value: text needs double quotes"
	}
	return errorAt(source, len(source)-len(rest), message)
}

func errorAt(source string, offset int, message string) error {
	before := source[:min(max(offset, 0), len(source))]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Errorf("line %d, column %d: %s", strings.Count(before, "\n")+1, column, message)
}
