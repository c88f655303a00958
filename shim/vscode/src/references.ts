import * as vscode from "vscode";
import type { Connections } from "./connections";
import { askProviders } from "./languageServers";
import { fromPosition } from "./protocol";
import { isOn } from "./settings";

/**
 * Sends the references of a name when the user selects it, as if to type over it. After the change no provider can
 * list them, and the daemon can then follow a rename only from the declaration.
 */
export function reportReferences(connections: Connections): vscode.Disposable {
  let isAsking = false;

  async function send({ document, selection }: vscode.TextEditor): Promise<void> {
    const connection = connections.running(connections.rootOf(document));
    if (!connection?.isCurrent(document) || connection.statusOf(document)?.excluded) {
      return;
    }
    const textDocument = { uri: connection.uris.toDaemon(document.uri), version: document.version };
    const position = fromPosition(selection.start);
    const ask = (method: string) =>
      askProviders({ uri: textDocument.uri, method, params: { position } }, connection.uris);
    const [definition, references] = await Promise.all([
      ask("textDocument/definition"),
      ask("textDocument/references"),
    ]);
    // The daemon can tell from the ranges whether the providers had already seen a change.
    if (references.length > 0) {
      connection.notify("snek/references", { textDocument, position, definition, references });
    }
  }

  return vscode.window.onDidChangeTextEditorSelection(({ textEditor, selections }) => {
    const { document, selection } = textEditor;
    const isName = selections.length === 1 && document.getWordRangeAtPosition(selection.start)?.isEqual(selection);
    // VS Code cannot cancel these requests, so they must not pile up.
    if (isName && !isAsking && isOn("automatic.nextEdits", document)) {
      isAsking = true;
      void send(textEditor).finally(() => (isAsking = false));
    }
  });
}
