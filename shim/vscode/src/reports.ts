/** The commands that show a text: the prompt, the statistics and the doctor's findings. */
import * as vscode from "vscode";
import type { Connections } from "./connections";
import { inform } from "./notices";
import { run } from "./programs";
import { fromPosition } from "./protocol";
import type { Reporter } from "./reporter";
import { daemonOptions } from "./settings";

export function registerReports(connections: Connections, reporter: Reporter): vscode.Disposable {
  const texts = new Map<string, string>();
  const changed = new vscode.EventEmitter<vscode.Uri>();

  /** Opens a read-only document, which snek does not follow. */
  async function show(title: string, text: string): Promise<void> {
    const uri = vscode.Uri.from({ scheme: "snek", path: `snek ${title}.txt` });
    texts.set(uri.path, text);
    changed.fire(uri);
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }

  async function showOutput(command: "stats" | "doctor"): Promise<void> {
    const root = connections.rootOf(vscode.window.activeTextEditor?.document);
    const progress = { location: vscode.ProgressLocation.Window, title: `snek ${command}` };
    const args = command === "doctor" ? [command, "--from-editor"] : [command];
    const input = JSON.stringify(daemonOptions(vscode.Uri.file(root)));
    const { stdout, stderr } = await vscode.window.withProgress(progress, () => run(root, args, { input }));
    await show(command, stdout + stderr);
  }

  async function showPrompt(): Promise<void> {
    const [editor, connection] = [vscode.window.activeTextEditor, reporter.report()];
    if (!editor || !connection) {
      const reason = editor ? (connections.whyOff(editor.document) ?? "not connected") : "no file is open";
      inform(`nothing is sent here: ${reason}`);
      return;
    }
    const excluded = connection.statusOf(editor.document)?.excluded;
    if (excluded) {
      inform(`nothing is sent here: ${excluded}`);
      return;
    }
    const params = { uri: connection.uris.toDaemon(editor.document.uri), ...fromPosition(editor.selection.active) };
    await show("prompt", (await connection.request<{ text: string }>("snek/prompt", params)).text);
  }

  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider("snek", {
      onDidChange: changed.event,
      provideTextDocumentContent: ({ path }) => texts.get(path) ?? "",
    }),
    vscode.commands.registerCommand("snek.showPrompt", showPrompt),
    vscode.commands.registerCommand("snek.showStatistics", () => showOutput("stats")),
    vscode.commands.registerCommand("snek.showDoctor", () => showOutput("doctor")),
  );
}
