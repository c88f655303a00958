import * as vscode from "vscode";
import type { Connections } from "./connections";

function named(provider: string, model?: string): string {
  return model ? `${provider} (${model})` : provider;
}

function describe(connections: Connections, document: vscode.TextDocument): { text: string; tooltip: string } {
  const connection = connections.running(connections.rootOf(document));
  const file = connection?.statusOf(document);
  const whyOff = connections.whyOff(document) ?? file?.excluded;
  const status = connection?.status;
  const error = connections.problemOf(document) ?? status?.error;
  if (whyOff) {
    return { text: "$(circle-slash) snek off", tooltip: `No suggestions here: ${whyOff}` };
  } else if (error) {
    return { text: "$(warning) snek", tooltip: error };
  } else if (!status) {
    return { text: "snek …", tooltip: "Not connected. The next key starts the daemon." };
  } else if (file?.withheld) {
    return { text: "snek builtin", tooltip: `No model gets this file: ${file.withheld}` };
  }
  const lines = [
    `Ghost text: ${named(status.provider, status.model)}`,
    `Next edits: ${named(status.edit_provider, status.edit_model)}`,
    status.note,
  ];
  return { text: `snek ${status.provider}`, tooltip: lines.filter(Boolean).join("\n") };
}

/** Shows snek's state in the active editor. A click lists the commands. */
export function showStatus(connections: Connections): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "snek";
  item.command = "snek.showCommands";

  function update(): void {
    const document = vscode.window.activeTextEditor?.document;
    Object.assign(item, document ? describe(connections, document) : { text: "snek", tooltip: "No file is open" });
  }

  update();
  item.show();
  return vscode.Disposable.from(
    item,
    connections.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.workspace.onDidChangeConfiguration(update),
    vscode.workspace.onDidOpenTextDocument(update),
  );
}
