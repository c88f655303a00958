package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"snek/server/internal/jsonfile"
)

const (
	schemaVersion = 1
	maxLayerSize  = 256 << 10
	// maxProblems bounds one layer's reports, and maxQuoted the key that each quotes.
	maxProblems = 20
	maxQuoted   = 60

	editorSource = "editor options"
	trustAdvice  = "is ignored until you run `snek trust` in this workspace"
)

// A layer is what one source validly sets.
type layer struct {
	source   string
	trusted  bool
	values   []assignment
	problems []Problem
	// lostURL and lostProvider record that the user seems to have named one here, but it was unusable.
	lostURL, lostProvider bool
	// unclear is the first problem that may hide a privacy setting.
	unclear string
}

type assignment struct {
	field field
	value any
}

// ReadFile returns the JSON in a settings file.
func ReadFile(path string) (json.RawMessage, error) {
	var raw json.RawMessage
	if err := jsonfile.Read(path, maxLayerSize, &raw); err != nil {
		return nil, err
	}
	return raw, nil
}

func fileLayer(read func(string) (json.RawMessage, error), path string, trusted bool) *layer {
	l := &layer{source: path, trusted: trusted}
	switch raw, err := read(path); {
	case err == nil:
		l.readDocument(raw)
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, jsonfile.ErrEmpty):
	case raw != nil:
		l.reportUnclear(err.Error())
		l.readDocument(raw)
	default:
		l.fail(err.Error())
	}
	return l
}

func editorLayer(raw json.RawMessage) *layer {
	l := &layer{source: editorSource, trusted: true}
	switch raw = bytes.TrimSpace(raw); {
	case len(raw) == 0:
	case len(raw) > maxLayerSize:
		l.fail(fmt.Sprintf("over the limit of %d KiB", maxLayerSize>>10))
	case !json.Valid(raw):
		l.fail("not valid JSON")
	default:
		l.readDocument(raw)
	}
	return l
}

func envLayer(env map[string]string) *layer {
	l := &layer{source: "environment", trusted: true}
	for _, f := range fields {
		name := f.variable()
		if value := strings.TrimSpace(env[name]); name != "" && value != "" {
			l.set(f, name, f.fromText(value))
		}
	}
	return l
}

func (l *layer) readDocument(raw json.RawMessage) {
	if !l.readBlock("", raw) {
		l.fail(`the settings must be one JSON object, such as {"provider": "builtin"}`)
	}
}

// readBlock reads valid JSON and reports whether it is an object. It goes member
// by member, so that a block that is written twice loses nothing.
func (l *layer) readBlock(prefix string, raw json.RawMessage) bool {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if opening, err := decoder.Token(); opening != json.Delim('{') {
		// Lua has one empty table for both kinds.
		return err == nil && (opening == nil || opening == json.Delim('[') && !decoder.More())
	}
	for decoder.More() {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return false
		}
		l.readMember(prefix+strings.ToLower(strings.TrimSpace(fmt.Sprint(key))), value)
	}
	return true
}

func (l *layer) readMember(path string, raw json.RawMessage) {
	f, known := fieldAt(path)
	switch {
	case string(raw) == "null", path == "$schema":
	case l.source == editorSource && (path == "editorinfo" || path == "editorplugininfo"):
		// Clients made for Copilot's server send these.
	case path == "schema":
		l.checkSchema(raw)
	case !known:
		l.unknown(path, raw)
	case f.isBlock():
		if !l.readBlock(path+".", raw) {
			l.lostURL = l.lostURL || holdsURL(raw)
			l.reportAbout(isPrivacy(path) || namesPrivacy.Match(raw), "%s must be an object, with settings such as %s", path, nearestMember(f).path)
		}
	default:
		var value any
		// This fails only for a number too large to hold, which check then refuses.
		_ = json.Unmarshal(raw, &value)
		l.set(f, path, value)
	}
}

func (l *layer) checkSchema(raw json.RawMessage) {
	var version float64
	if err := json.Unmarshal(raw, &version); err != nil || version < schemaVersion {
		l.report("schema must be the number %d", schemaVersion)
	} else if version > schemaVersion {
		l.report("schema %v is newer than this snek reads (%d), so only the settings it knows apply: update snek", version, schemaVersion)
	}
}

func (l *layer) unknown(path string, raw json.RawMessage) {
	l.lostURL = l.lostURL || holdsURL(raw)
	if len(l.problems) > maxProblems {
		// Looking for each key's nearest setting would take long, so any of them may be about privacy.
		l.reportUnclear("there are too many unknown settings")
		return
	}
	path = path[:min(len(path), maxQuoted)]
	meant := nearest(path)
	isClose := unlikeness(lastName(path), lastName(meant.path)) < 0.5
	if isClose {
		l.lose(meant)
	}
	l.reportAbout(isPrivacy(path) || isClose && isPrivacy(meant.path) || namesPrivacy.Match(raw), "unknown setting %q: did you mean %q?", path, meant.path)
}

func holdsURL(raw json.RawMessage) bool { return bytes.Contains(raw, []byte("://")) }

// set records a value for f, which the source calls name.
func (l *layer) set(f field, name string, value any) {
	if !l.trusted && f.tag.Get("trust") == "needed" {
		l.report("%s %s", name, trustAdvice)
		return
	}
	value, err := f.check(value)
	if err != nil {
		l.lose(f)
		l.reportAbout(isPrivacy(f.path), "%s %v", name, err)
		return
	}
	if patterns, ok := value.([]string); ok && !l.trusted && f.tag.Get("trust") == "to negate" {
		kept := slices.DeleteFunc(patterns, func(pattern string) bool { return strings.HasPrefix(pattern, "!") })
		if value = kept; len(kept) < len(patterns) {
			l.report(`a pattern in %s that starts with "!" %s`, name, trustAdvice)
		}
	}
	l.values = append(l.values, assignment{f, value})
}

func (l *layer) lose(f field) {
	l.lostURL = l.lostURL || f.tag.Get("form") == "url"
	l.lostProvider = l.lostProvider || strings.HasSuffix(f.tag.Get("form"), "provider")
}

// text returns the string that the layer gives a setting, and whether it gives one.
func (l *layer) text(path string) (string, bool) {
	for _, a := range slices.Backward(l.values) {
		if s, ok := a.value.(string); ok && a.field.path == path {
			return s, true
		}
	}
	return "", false
}
