/** The commands that change what a model is told. Each runs the snek command. */
import * as vscode from "vscode";
import type { Connections } from "./connections";
import { inform, warn, warnOf } from "./notices";
import { type Output, query, run } from "./programs";

interface Session {
  id: string;
  name: string;
  active: boolean;
  messages: number;
  pins: number;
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

export function registerSessionCommands(connections: Connections): vscode.Disposable {
  function target(): Target {
    const root = connections.rootOf(vscode.window.activeTextEditor?.document);
    return { root, remark: connections.running(root)?.status?.pins_note ?? "" };
  }

  const commands = Object.entries({ pin, unpin, addRule, switchSession }).map(([name, command]) =>
    vscode.commands.registerCommand(`snek.${name}`, () => command(target()).catch(warnOf)),
  );
  return vscode.Disposable.from(...commands);
}
