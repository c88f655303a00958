/** The commands that change what a model is told, and which model it is. Each runs the snek command. */
import * as vscode from "vscode";
import type { Connections } from "./connections";
import { inform, warn } from "./notices";
import { type Output, run } from "./programs";

interface Session {
  id: string;
  name: string;
  active: boolean;
  messages: number;
  pins: number;
}

interface Model {
  name: string;
  about?: string;
  installed: boolean;
  in_use: boolean;
}

/** The workspace in which a command runs. */
interface Target {
  root: string;
  /** Ends a message about a pin or a rule, if no model will read it. */
  remark: string;
}

function tell({ stdout, stderr, failed }: Output, remark = ""): void {
  if (failed) {
    warn(stderr || stdout);
  } else {
    inform([stdout.trim().replace(/\.$/, ""), remark, stderr.trim()].filter(Boolean).join(". "));
  }
}

async function query<Result>(root: string, args: string[]): Promise<Result> {
  const { stdout, stderr, failed } = await run(root, [...args, "--json"]);
  if (failed) {
    throw new Error(stderr);
  }
  return JSON.parse(stdout) as Result;
}

/** Names the selected lines, or else the whole file, for the command line, which reads the disk. */
function selectedLines(): string {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file" || editor.document.isDirty) {
    throw new Error("pins are read from disk: open a file and save it first");
  }
  const { start, end, isEmpty } = editor.selection;
  // A selection of whole lines ends at the start of the next.
  const last = end.character === 0 ? end.line : end.line + 1;
  return editor.document.uri.fsPath + (isEmpty ? "" : `:${start.line + 1}-${last}`);
}

async function pin({ root, remark }: Target): Promise<void> {
  const lines = selectedLines();
  const description = await vscode.window.showInputBox({ prompt: "What a model should learn from it (optional)" });
  if (description !== undefined) {
    tell(await run(root, ["context", "add", `--description=${description}`, "--", lines]), remark);
  }
}

async function unpin({ root }: Target): Promise<void> {
  tell(await run(root, ["context", "rm", "--", selectedLines()]));
}

async function addRule({ root, remark }: Target): Promise<void> {
  const rule = await vscode.window.showInputBox({ prompt: "A convention that models should follow" });
  if (rule) {
    tell(await run(root, ["chat", "add", "--", rule]), remark);
  }
}

async function switchSession({ root }: Target): Promise<void> {
  const items = (await query<Session[]>(root, ["session", "list"])).map(({ id, name, active, messages, pins }) => ({
    id,
    label: name,
    description: `${active ? "active, " : ""}rules: ${messages}, pins: ${pins}`,
  }));
  const choices = [...items, { id: "", label: "$(add) New session" }];
  const choice = await vscode.window.showQuickPick(choices, { title: "snek session" });
  if (choice?.id) {
    tell(await run(root, ["session", "use", "--", choice.id]));
  } else if (choice) {
    const name = await vscode.window.showInputBox({ prompt: "The name of the new session" });
    if (name) {
      tell(await run(root, ["session", "new", "--", name]));
    }
  }
}

async function chooseModel({ root }: Target): Promise<void> {
  const { models } = await query<{ models: Model[] }>(root, ["model", "list"]);
  const items = models.map(({ name, about, installed, in_use }) => ({
    label: name,
    args: [name],
    description: in_use ? "in use" : installed ? "installed" : "to be downloaded",
    detail: about,
  }));
  const choices = [
    {
      label: "Best for this machine",
      args: [],
      detail: "Times this machine, and downloads the largest model that keeps up",
    },
    ...items,
    { label: "builtin", args: ["builtin"], detail: "No model" },
  ];
  const choice = await vscode.window.showQuickPick(choices, { title: "snek model" });
  if (!choice) {
    return;
  }
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: "snek: installing the model",
    cancellable: true,
  };
  await vscode.window.withProgress(options, async (progress, token) => {
    const abort = new AbortController();
    token.onCancellationRequested(() => abort.abort());
    const onProgress = (text: string): void =>
      progress.report({
        message: text
          .trim()
          .split(/[\r\n]/)
          .at(-1),
      });
    const output = await run(root, ["model", "use", "--", ...choice.args], { signal: abort.signal, onProgress });
    if (!abort.signal.aborted) {
      // Progress comes first on standard error, then any warning or error.
      tell({ ...output, stderr: /^snek: .*/ms.exec(output.stderr)?.[0] ?? (output.failed ? output.stderr : "") });
    }
  });
}

export function registerSessionCommands(connections: Connections): vscode.Disposable {
  function target(): Target {
    const root = connections.rootOf(vscode.window.activeTextEditor?.document);
    return { root, remark: connections.running(root)?.status?.pins_note ?? "" };
  }

  const commands = Object.entries({ pin, unpin, addRule, switchSession, chooseModel }).map(([name, command]) =>
    vscode.commands.registerCommand(`snek.${name}`, () =>
      command(target()).catch((error: unknown) => warn(error instanceof Error ? error.message : String(error))),
    ),
  );
  return vscode.Disposable.from(...commands);
}
