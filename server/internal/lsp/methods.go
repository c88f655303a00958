package lsp

import "snek/server/endpoint"

// methods is every message that a connection serves itself; docs/protocol.md describes them.
var methods = map[string]Method{
	endpoint.HelloMethod: Typed(hello),
	"initialize":         Typed(initialize),
	"initialized":        notification((*editor).initialized),
	"shutdown":           Typed(shutdown),
	"exit":               Typed(exit),
	"$/cancelRequest":    Typed(cancelRequest),

	"workspace/didChangeConfiguration": notification((*editor).didChangeConfiguration),

	"textDocument/didOpen":   onEditor((*editor).didOpen),
	"textDocument/didChange": onEditor((*editor).didChange),
	"textDocument/didClose":  notification((*editor).didClose),

	"textDocument/inlineCompletion":  onEditor((*editor).inlineCompletion),
	"textDocument/copilotInlineEdit": onEditor((*editor).inlineEdit),
	"textDocument/completion":        onEditor((*editor).completion),
	"textDocument/codeAction":        onEditor((*editor).codeAction),
	"snek/document":                  onEditor((*editor).snapshot),
	"snek/inline":                    onEditor((*editor).inline),

	"snek/view":    notification((*editor).didMove),
	"snek/trigger": notification((*editor).trigger),
	"snek/shown":   notification((*editor).shown),
	"snek/accept":  notification((*editor).accept),
	"snek/dismiss": notification((*editor).dismiss),
	"snek/cycle":   notification((*editor).cycle),

	"snek/diagnostics": notification((*editor).diagnosed),
	"snek/scope":       notification((*editor).scoped),
	"snek/prompt":      onEditor((*editor).prompt),
}
