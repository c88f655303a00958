package lsp

import (
	"encoding/json"
	"slices"

	"snek/server/internal/position"
)

// clientCapabilities holds what snek reads of them. A raw field counts by being present.
type clientCapabilities struct {
	General struct {
		PositionEncodings []position.Encoding `json:"positionEncodings"`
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
		// InferAccepts is set by one that cannot tell when ghost text is accepted.
		InferAccepts bool `json:"snekInferAccepts"`
		// LanguageServers is set by an editor that answers snek/languageServer.
		LanguageServers bool `json:"snekLanguageServers"`
	} `json:"experimental"`
}

// negotiate prefers bytes, which need no conversion. UTF-16 is LSP's default,
// and what some of Neovim's next-edit plugins use whatever was agreed.
func negotiate(client string, offered []position.Encoding) position.Encoding {
	if client == "Neovim" && slices.Contains(offered, position.UTF16) {
		return position.UTF16
	}
	for _, known := range []position.Encoding{position.UTF8, position.UTF16, position.UTF32} {
		if slices.Contains(offered, known) {
			return known
		}
	}
	return position.UTF16
}

func (c *client) drawsGhostText() bool {
	return c.capabilities.Experimental.Push || c.capabilities.TextDocument.InlineCompletion != nil
}

func (c *client) usesMenu() bool {
	return c.settings.GhostText == "menu" || c.settings.GhostText == "auto" && !c.drawsGhostText()
}

func (c *client) usesHints() bool {
	return c.settings.NextEdit == "hint" ||
		c.settings.NextEdit == "auto" && !c.drawsGhostText() && !c.pullsEdits && c.capabilities.TextDocument.CodeAction != nil
}

func (c *client) serverCapabilities() map[string]any {
	const incrementalSync = 2
	offered := map[string]any{
		"positionEncoding": c.encoding,
		"textDocumentSync": map[string]any{"openClose": true, "change": incrementalSync},
	}
	if c.settings.GhostText != "menu" {
		offered["inlineCompletionProvider"] = true
	}
	if c.usesMenu() {
		offered["completionProvider"] = map[string]any{"triggerCharacters": menuTriggers}
	}
	if c.usesHints() {
		offered["codeActionProvider"] = true
	}
	return offered
}
