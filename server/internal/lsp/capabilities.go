package lsp

import (
	"encoding/json"
	"slices"
)

// clientCapabilities holds what snek reads of them. A raw field counts by being present.
type clientCapabilities struct {
	General struct {
		PositionEncodings []encoding `json:"positionEncodings"`
	} `json:"general"`
	Workspace struct {
		WorkspaceEdit struct {
			Versioned bool `json:"documentChanges"`
		} `json:"workspaceEdit"`
	} `json:"workspace"`
	TextDocument struct {
		InlineCompletion json.RawMessage `json:"inlineCompletion"`
		CodeAction       json.RawMessage `json:"codeAction"`
	} `json:"textDocument"`
	Experimental struct {
		// Push is set by an editor that draws snek/suggestion itself.
		Push bool `json:"snekPush"`
	} `json:"experimental"`
}

// negotiate prefers bytes, which need no conversion. UTF-16 is LSP's default,
// and what some of Neovim's next-edit plugins use whatever was agreed.
func negotiate(client string, offered []encoding) encoding {
	if client == "Neovim" && slices.Contains(offered, utf16Units) {
		return utf16Units
	}
	for _, known := range []encoding{utf8Units, utf16Units, utf32Units} {
		if slices.Contains(offered, known) {
			return known
		}
	}
	return utf16Units
}

func (e *editor) drawsGhostText() bool {
	return e.capabilities.Experimental.Push || e.capabilities.TextDocument.InlineCompletion != nil
}

func (e *editor) usesMenu() bool {
	return e.delivery.GhostText == "menu" || e.delivery.GhostText == "auto" && !e.drawsGhostText()
}

func (e *editor) usesHints() bool {
	return e.delivery.NextEdit == "hint" ||
		e.delivery.NextEdit == "auto" && !e.drawsGhostText() && !e.pullsEdits && e.capabilities.TextDocument.CodeAction != nil
}

func (e *editor) serverCapabilities() map[string]any {
	const incrementalSync = 2
	offered := map[string]any{
		"positionEncoding": e.encoding,
		"textDocumentSync": map[string]any{"openClose": true, "change": incrementalSync},
	}
	if e.delivery.GhostText != "menu" {
		offered["inlineCompletionProvider"] = true
	}
	if e.usesMenu() {
		offered["completionProvider"] = map[string]any{"triggerCharacters": menuTriggers}
	}
	if e.usesHints() {
		offered["codeActionProvider"] = true
	}
	return offered
}
