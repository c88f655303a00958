package lsp

import "snek/server/endpoint"

// methods is every message that a connection serves itself; docs/protocol.md describes them.
var methods = map[string]Method{
	endpoint.HelloMethod: Typed(hello),
	"initialize":         Typed(initialize),
	"initialized":        notification((*client).initialized),
	"shutdown":           Typed(shutdown),
	"exit":               Typed(exit),
	"$/cancelRequest":    Typed(cancelRequest),

	"workspace/didChangeConfiguration": notification((*client).didChangeConfiguration),
	"workspace/didRenameFiles":         notification((*client).didRenameFiles),

	"textDocument/didOpen":   onClient((*client).didOpen),
	"textDocument/didChange": onClient((*client).didChange),
	"textDocument/didClose":  notification((*client).didClose),

	"textDocument/inlineCompletion":  onClient((*client).inlineCompletion),
	"textDocument/copilotInlineEdit": onClient((*client).inlineEdit),
	"textDocument/completion":        onClient((*client).completion),
	"textDocument/codeAction":        onClient((*client).codeAction),
	"snek/document":                  onClient((*client).documentText),
	"snek/inline":                    onClient((*client).inline),

	"snek/view":    notification((*client).didMove),
	"snek/trigger": notification((*client).trigger),
	"snek/shown":   notification((*client).shown),
	"snek/accept":  notification((*client).accept),
	"snek/dismiss": notification((*client).dismiss),
	"snek/cycle":   notification((*client).cycle),

	"snek/references": notification((*client).referencesListed),
	"snek/renameAll":  onClient((*client).renameAll),

	"snek/diagnostics": notification((*client).diagnosed),
	"snek/scope":       notification((*client).scoped),
	"snek/prompt":      onClient((*client).prompt),
	"snek/try":         onClient((*client).try),
}
