package sweepapi

import (
	"encoding/json"
	"strings"

	"snek/server/internal/history"
	"snek/server/internal/predict"
	"snek/server/internal/rewrite"
)

// cursor only finds the cursor's offset in the escaped text. It is not sent.
const cursor = "<|cursor|>"

// The service picks its own window, so the region is as much of the file as fits.
var shape = rewrite.Shape{
	Fixed: 400, Paths: 1, Copies: 2, Reach: 150, RegionTokens: 4000, Events: 6,
	Event: func(e rewrite.Event) string {
		return "File: " + e.Path + ":\n<<<<<<< ORIGINAL\n" + e.Old + "\n=======\n" + e.New + "\n>>>>>>> UPDATED\n\n"
	},
	Snippet: func(s predict.Snippet) string {
		chunk, _ := json.Marshal(map[string]any{ // strings and numbers always encode
			"file_path": s.Path, "content": s.Text, "start_line": s.StartLine + 1, "end_line": s.StartLine + strings.Count(s.Text, "\n"),
		})
		return string(chunk) + ","
	},
}

var actionTypes = map[history.ActionKind]string{
	history.InsertChar: "INSERT_CHAR", history.InsertText: "INSERT_SELECTION",
	history.DeleteChar: "DELETE_CHAR", history.DeleteText: "DELETE_SELECTION", history.MoveCursor: "CURSOR_MOVEMENT",
}

func bodyOf(req predict.Request, m rewrite.Material) map[string]any {
	return map[string]any{
		"repo_name": "workspace", "file_path": m.Path,
		"file_contents": m.Region.Shown(""), "original_file_contents": m.Original,
		"cursor_position": max(strings.Index(m.Region.Shown(cursor), cursor), 0), "use_bytes": true,
		"recent_changes": m.History, "recent_user_actions": actionsIn(req, m),
		"file_chunks": json.RawMessage("[" + strings.TrimSuffix(m.Context, ",") + "]"), "retrieval_chunks": []any{},
		"changes_above_cursor": true, "multiple_suggestions": true, "privacy_mode_enabled": true,
	}
}

// actionsIn returns the user's last actions in the region, placed as the service sees it.
func actionsIn(req predict.Request, m rewrite.Material) []map[string]any {
	actions := []map[string]any{}
	first, _ := m.Region.Lines()
	for _, action := range req.History.Actions() {
		if action.URI == req.File.URI && action.Offset >= m.Region.Start && action.Offset <= m.Region.End {
			actions = append(actions, map[string]any{
				"action_type": actionTypes[action.Kind], "file_path": m.Path, "timestamp": action.At.UnixMilli(),
				"line_number": max(action.Line+2-first, 1), "offset": action.Offset - m.Region.Start,
			})
		}
	}
	return actions
}
