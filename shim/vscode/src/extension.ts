/** snek for VS Code. It reports, draws and applies; the workspace's daemon decides what to suggest. */
import * as vscode from "vscode";
import { Connections } from "./connections";
import { reportDiagnostics } from "./diagnostics";
import { GhostText } from "./ghostText";
import { Keys } from "./keys";
import { askProviders } from "./languageServers";
import { registerModelCommand } from "./modelCommand";
import { NextEdits } from "./nextEdits";
import { Places } from "./places";
import { reportReferences } from "./references";
import { Reporter } from "./reporter";
import { registerReports } from "./reports";
import { registerSessionCommands } from "./sessionCommands";
import { connectionSettings } from "./settings";
import { showStatus } from "./statusBar";
import { Suggestions } from "./suggestions";
import { recordTerminals } from "./terminals";

export function activate(context: vscode.ExtensionContext): void {
  const connections = new Connections(context.workspaceState);
  const reporter = new Reporter(connections);
  const suggestions = new Suggestions(connections);
  const places = new Places(connections);
  const nextEdits = new NextEdits(connections, reporter, suggestions, places);
  connections.answer = async (request, connection) => {
    const answers = await askProviders(request, connection.uris);
    // The daemon must learn of every change that the providers may have seen before it reads their answer.
    reporter.flush();
    return answers;
  };

  function reconnect(): void {
    connections.reset();
    reporter.report();
  }

  context.subscriptions.push(
    connections,
    reporter,
    new GhostText(reporter, suggestions),
    new Keys(reporter, suggestions, places, nextEdits),
    reportDiagnostics(connections, reporter),
    reportReferences(connections),
    recordTerminals(connections),
    showStatus(connections),
    registerReports(connections, reporter),
    registerSessionCommands(connections),
    registerModelCommand(connections),
    vscode.commands.registerCommand("snek.showCommands", () =>
      vscode.commands.executeCommand("workbench.action.quickOpen", ">snek: "),
    ),
    vscode.commands.registerCommand("snek.toggle", async () => {
      await connections.toggle();
      reporter.report();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(reconnect),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (connectionSettings.some((name) => change.affectsConfiguration(name))) {
        reconnect();
      } else if (change.affectsConfiguration("snek")) {
        reporter.report();
      }
    }),
  );
  reporter.report();
}
