/** The command that picks and installs a local model, through `snek model use`. */
import * as vscode from "vscode";
import type { Connections } from "./connections";
import { inform, warn, warnOf } from "./notices";
import { query, run } from "./programs";

interface Model {
  name: string;
  about?: string;
  installed: boolean;
  in_use: boolean;
}

/** Returns the arguments for `snek model use`, or nothing if the user cancels. */
async function pick(root: string): Promise<string[] | undefined> {
  const { models } = await query<{ models: Model[] }>(root, ["model", "list"]);
  const choices = [
    {
      label: "Best for this machine",
      args: [],
      detail: "Times this machine, and downloads the largest model that keeps up",
    },
    ...models.map(({ name, about, installed, in_use }) => ({
      label: name,
      args: [name],
      description: in_use ? "in use" : installed ? "installed" : "to be downloaded",
      detail: about,
    })),
    { label: "builtin", args: ["builtin"], detail: "No model" },
  ];
  return (await vscode.window.showQuickPick(choices, { title: "snek model" }))?.args;
}

function lastLine(text: string): string {
  return text.trim().split("\n").at(-1) ?? "";
}

/** A notification shows the latest line of progress. `log` keeps them all, since some are warnings. */
async function install(root: string, args: string[], log: vscode.OutputChannel): Promise<void> {
  log.clear();
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: "snek: choosing the model",
    cancellable: true,
  };
  await vscode.window.withProgress(options, async (progress, token) => {
    const abort = new AbortController();
    token.onCancellationRequested(() => abort.abort());
    function onProgress(text: string): void {
      log.append(text);
      log.show(true);
      progress.report({ message: lastLine(text).replace(/^snek: /, "") });
    }
    const { stdout, stderr, failed } = await run(root, ["model", "use", "--", ...args], {
      signal: abort.signal,
      onProgress,
    });
    log.append(stdout);
    if (!failed) {
      inform(stdout);
    } else if (!abort.signal.aborted) {
      warn(lastLine(stderr));
    }
  });
}

export function registerModelCommand(connections: Connections): vscode.Disposable {
  const log = vscode.window.createOutputChannel("snek");

  async function choose(): Promise<void> {
    const root = connections.rootOf(vscode.window.activeTextEditor?.document);
    const args = await pick(root);
    if (args) {
      await install(root, args, log);
    }
  }

  return vscode.Disposable.from(
    log,
    vscode.commands.registerCommand("snek.chooseModel", () => choose().catch(warnOf)),
  );
}
