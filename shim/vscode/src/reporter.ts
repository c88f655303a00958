import * as vscode from "vscode";
import type { Connection } from "./connection";
import type { Connections } from "./connections";
import { fromPosition, type View } from "./protocol";
import { rootOf } from "./root";
import { isOn } from "./settings";

/**
 * VS Code tells of a change first and of the new cursor afterwards, and the daemon needs both at once.
 * This is the wait for the cursor, which a change such as Delete does not move.
 */
const CURSOR_WAIT_MS = 20;

/** Tells the daemon what changed and where the user is. */
export class Reporter implements vscode.Disposable {
  /** The last change in the active editor. Arriving in a file is none. */
  private lastChange: "none" | "edit" | "undo" = "none";
  private lastChangeAt = 0;
  private viewing?: Connection;
  private timer?: NodeJS.Timeout;
  private isHeld = false;
  private readonly subscriptions: vscode.Disposable;
  private readonly edited = new vscode.EventEmitter<void>();
  /** Fires when a document that a daemon follows changes. */
  readonly onDidEdit = this.edited.event;

  constructor(private readonly connections: Connections) {
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument((event) => this.record(event)),
      vscode.workspace.onDidCloseTextDocument((document) => connections.release(document)),
      vscode.workspace.onDidRenameFiles((event) => this.reportRenames(event)),
      // This is also how a change of the language arrives.
      vscode.workspace.onDidOpenTextDocument(() => this.reportSoon()),
      vscode.window.onDidChangeTextEditorSelection(() => this.report()),
      vscode.window.onDidChangeTextEditorVisibleRanges(() => this.reportSoon()),
      vscode.window.onDidChangeActiveTextEditor(() => {
        this.lastChange = "none";
        this.report();
      }),
    );
  }

  get msSinceChange(): number {
    return Date.now() - this.lastChangeAt;
  }

  private record(event: vscode.TextDocumentChangeEvent): void {
    const connection = event.contentChanges.length > 0 && this.connections.serve(event.document);
    if (!connection) {
      return;
    }
    this.edited.fire();
    connection.record(event);
    if (event.document === vscode.window.activeTextEditor?.document) {
      this.lastChange = event.reason === undefined ? "edit" : "undo";
      this.lastChangeAt = Date.now();
      this.reportSoon();
    } else {
      connection.sync(event.document);
    }
  }

  private reportSoon(): void {
    this.timer ??= setTimeout(() => this.report(), CURSOR_WAIT_MS);
  }

  /** Sends now what `reportSoon` would. Unlike `report`, it starts no daemon while the user does nothing. */
  flush(): void {
    if (this.timer) {
      this.report();
    }
  }

  /** The daemon forgets what it knew under the old name, since the new one may be excluded. */
  private reportRenames({ files }: vscode.FileRenameEvent): void {
    for (const { oldUri, newUri } of files) {
      const connection = this.connections.running(rootOf(oldUri));
      connection?.notify("workspace/didRenameFiles", {
        files: [{ oldUri: connection.uris.toDaemon(oldUri), newUri: connection.uris.toDaemon(newUri) }],
      });
    }
  }

  /** Sends every unsent change and the view. Returns the active editor's connection. */
  report(): Connection | undefined {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.isHeld) {
      return undefined;
    }
    const editor = vscode.window.activeTextEditor;
    const connection = editor && this.connections.serve(editor.document);
    this.syncOthers(editor?.document);
    if (this.viewing !== connection) {
      this.viewing?.notify("snek/view", { uri: "" });
      this.viewing = connection;
    }
    if (editor) {
      connection?.sync(editor.document, this.view(editor, connection));
    }
    return connection;
  }

  /** An edit for another file must be made for its unsaved text, also by a daemon that has just started. */
  private syncOthers(active?: vscode.TextDocument): void {
    for (const document of vscode.workspace.textDocuments) {
      if (document !== active && document.isDirty) {
        const connection = this.connections.running(this.connections.rootOf(document));
        if (connection && !connection.isCurrent(document)) {
          this.connections.serve(document)?.sync(document);
        }
      }
    }
  }

  /** Reports all that `work` does to the text and the cursor as one step. */
  async asOneStep(work: () => Promise<void>): Promise<void> {
    this.isHeld = true;
    try {
      await work();
    } finally {
      this.isHeld = false;
    }
    await this.report()?.settle();
  }

  /** Asks for a suggestion now. */
  trigger(kind: "ghost" | "edit"): Connection | undefined {
    const [editor, connection] = [vscode.window.activeTextEditor, this.report()];
    if (editor) {
      connection?.notify("snek/trigger", { view: this.view(editor, connection), kind });
    }
    return connection;
  }

  private view(editor: vscode.TextEditor, connection: Connection): View {
    const { document, selection, selections, visibleRanges, options } = editor;
    const top = visibleRanges[0]?.start.line ?? 0;
    const lastVisible = visibleRanges.at(-1)?.end.line ?? 0;
    // VS Code does not tell a window's height. Below a file's last line there is as a rule room for more.
    const bottom = lastVisible >= document.lineCount - 1 ? Math.max(lastVisible, top + 24) : lastVisible;
    const isTyping = this.lastChange === "edit" && selections.length === 1 && selection.isEmpty;
    const drawsGhostText = vscode.workspace
      .getConfiguration("editor", document)
      .get<boolean>("inlineSuggest.enabled", true);
    return {
      uri: connection.uris.toDaemon(document.uri),
      position: fromPosition(selection.active),
      typing: true,
      ghost: isTyping && drawsGhostText && isOn("automatic.ghostText", document),
      edits: this.lastChange !== "undo" && isOn("automatic.nextEdits", document),
      top,
      bottom,
      rows: Math.max(bottom - top - 1, 1),
      formattingOptions: { insertSpaces: options.insertSpaces === true, tabSize: Number(options.indentSize) },
    };
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }
}
