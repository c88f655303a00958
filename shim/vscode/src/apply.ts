/** Changes documents and moves between them. */
import * as vscode from "vscode";
import type { Connection } from "./connection";
import { type Edit, type FileEdits, toRange, withLineFeeds } from "./protocol";

/** Tells whether a document holds all that the edits expect to replace. */
export function findsItsText(document: vscode.TextDocument, edits: Edit[]): boolean {
  return edits.every(({ range, old }) => {
    const wanted = toRange(range);
    return document.validateRange(wanted).isEqual(wanted) && withLineFeeds(document.getText(wanted)) === old;
  });
}

function lengthOf(document: vscode.TextDocument): number {
  return document.offsetAt(new vscode.Position(document.lineCount, 0));
}

/** Returns a function that finds a position again after edits that all lie before it. */
export function track(document: vscode.TextDocument, position: vscode.Position): () => vscode.Position {
  const fromEnd = lengthOf(document) - document.offsetAt(position);
  return () => document.positionAt(lengthOf(document) - fromEnd);
}

/** Applies edits as one undo step. VS Code refuses if the document has changed meanwhile. */
export async function applyEdits(editor: vscode.TextEditor, edits: Edit[]): Promise<boolean> {
  return editor.edit((builder) => edits.forEach(({ range, text }) => builder.replace(toRange(range), text)));
}

/** Applies each file's edits as one undo step, unsaved. Returns the paths of the files that no longer fit. */
export async function applyFiles(connection: Connection, files: FileEdits[]): Promise<string[]> {
  const skipped = [];
  for (const { uri, edits } of files) {
    const name = connection.uris.fromDaemon(uri);
    const document = await vscode.workspace.openTextDocument(name).then(undefined, () => undefined);
    const fits = document && findsItsText(document, edits);
    if (fits) {
      // The daemon needs the text from before the change, to see it as an edit.
      connection.sync(document);
    }
    const change = new vscode.WorkspaceEdit();
    edits.forEach(({ range, text }) => change.replace(name, toRange(range), text));
    if (!fits || !(await vscode.workspace.applyEdit(change))) {
      skipped.push(vscode.workspace.asRelativePath(name));
    }
  }
  return skipped;
}

/**
 * Puts `closers` behind the cursor once `ghost` has been accepted, if the editor pairs brackets. VS Code lets the user
 * type over a closer only if one snippet inserted it with its opener, so the ghost text's last line is inserted again.
 */
export async function closeBrackets(ghost: string, closers: string): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || vscode.workspace.getConfiguration("editor", editor.document).get("autoClosingBrackets") === "never") {
    return;
  }
  const lastLine = ghost.slice(ghost.lastIndexOf("\n") + 1);
  const cursor = editor.selection.active;
  const accepted = new vscode.Range(
    cursor.with({ character: Math.max(cursor.character - lastLine.length, 0) }),
    cursor,
  );
  // If the user has already typed on, the closers' place is unknown.
  if (editor.selections.length === 1 && editor.document.getText(accepted) === lastLine) {
    const snippet = new vscode.SnippetString().appendText(lastLine).appendTabstop(0).appendText(closers);
    await editor.insertSnippet(snippet, accepted, { undoStopBefore: false, undoStopAfter: true, keepWhitespace: true });
  }
}

export function moveCursor(editor: vscode.TextEditor, position: vscode.Position): void {
  editor.selection = new vscode.Selection(position, position);
}

/** Puts the cursor at a place, and brings it on screen. Go Back returns from there. */
export async function goTo(uri: vscode.Uri, position: vscode.Position): Promise<vscode.TextEditor> {
  return vscode.window.showTextDocument(uri, { selection: new vscode.Range(position, position) });
}
