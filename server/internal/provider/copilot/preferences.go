package copilot

import "strings"

var nextEdits = object{"enabled": true}

// preferences are the server's settings. It asks for "github.copilot", while other clients send next edits at the top.
var preferences = object{
	"github":              object{"copilot": object{"nextEditSuggestions": nextEdits}},
	"nextEditSuggestions": nextEdits,
	"telemetry":           object{"telemetryLevel": "off"},
}

// section returns the preference under a dotted name, all of them for "", and nil for one that is not set.
func section(name string) any {
	var value any = preferences
	for key := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' }) {
		parent, _ := value.(object)
		value = parent[key]
	}
	return value
}
