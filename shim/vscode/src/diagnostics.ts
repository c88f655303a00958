import * as vscode from "vscode";
import type { Connections } from "./connections";
import { isServed } from "./languageServers";
import { fromRange } from "./protocol";
import type { Reporter } from "./reporter";
import { rootOf } from "./root";

/** Lets a burst of changes pass, as when a server checks a whole project. */
const BATCH_MS = 20;
const MAX_DIAGNOSTICS = 40;
const MAX_MESSAGE = 1000;

function convert({ range, severity, message }: vscode.Diagnostic): object {
  return {
    line: range.start.line,
    range: fromRange(range),
    severity: severity + 1,
    // Part of a secret would not be recognised, so a long message loses whole words.
    message: message.length > MAX_MESSAGE ? message.slice(0, MAX_MESSAGE).replace(/\S*$/, "") : message,
  };
}

/** Sends a file's diagnostics to its workspace's daemon whenever they change. It starts no daemon. */
export function reportDiagnostics(connections: Connections, reporter: Reporter): vscode.Disposable {
  const changed = new Map<string, vscode.Uri>();
  /** The files that have had a diagnostic. */
  const diagnosed = new Set<string>();
  let timer: NodeJS.Timeout | undefined;

  function send(uri: vscode.Uri): void {
    const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
    const connection = connections.running(document ? connections.rootOf(document) : rootOf(uri));
    if (!connection || (document ? connections.whyOff(document) : uri.scheme !== "file")) {
      return;
    }
    const editor = vscode.window.activeTextEditor;
    const cursor = editor && editor.document === document ? editor.selection.active.line : 0;
    const distance = ({ range }: vscode.Diagnostic): number => Math.abs(range.start.line - cursor);
    const nearest = vscode.languages.getDiagnostics(uri).toSorted((a, b) => distance(a) - distance(b));
    // Any list tells the daemon that the file has a server, but extensions also clear files that they never checked.
    if (nearest.length > 0) {
      diagnosed.add(uri.toString());
    } else if (!diagnosed.has(uri.toString()) && !(document && isServed(document))) {
      return;
    }
    const version = document && connection.isOpen(document) ? document.version : undefined;
    connection.notify("snek/diagnostics", {
      textDocument: { uri: connection.uris.toDaemon(uri), version },
      diagnostics: nearest.slice(0, MAX_DIAGNOSTICS).map(convert),
    });
  }

  function note(uris: readonly vscode.Uri[]): void {
    uris.forEach((uri) => changed.set(uri.toString(), uri));
    timer ??= setTimeout(() => {
      timer = undefined;
      reporter.flush();
      changed.forEach(send);
      changed.clear();
    }, BATCH_MS);
  }

  return vscode.Disposable.from(
    vscode.languages.onDidChangeDiagnostics(({ uris }) => note(uris)),
    // A file may have had its diagnostics before the daemon had the file.
    vscode.window.onDidChangeActiveTextEditor((editor) => editor && note([editor.document.uri])),
    { dispose: () => clearTimeout(timer) },
  );
}
