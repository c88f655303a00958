import type { Writable } from "node:stream";
import * as vscode from "vscode";
import type { Connections } from "./connections";
import { start } from "./programs";
import { rootOf } from "./root";
import { isOn } from "./settings";

/** A `snek term record`, which does all the parsing of a terminal's text. */
interface Recorder {
  root: string;
  input: Writable;
  /** Resolves once all that was queued for `input` has been written. */
  written: Promise<unknown>;
}

function osc(payload: string): string {
  return `\x1b]${payload}\x07`;
}

/** Records the commands that VS Code's shell integration reports from inside the window's folders. */
export function recordTerminals(connections: Connections): vscode.Disposable {
  const recorders = new Map<vscode.Terminal, Recorder>();
  const running = new WeakMap<vscode.TerminalShellExecution, Recorder>();

  function enqueue(recorder: Recorder, write: (input: Writable) => unknown): void {
    recorder.written = recorder.written.then(() => write(recorder.input)).catch(() => undefined);
  }

  function close(terminal: vscode.Terminal): void {
    const recorder = recorders.get(terminal);
    recorders.delete(terminal);
    if (recorder) {
      enqueue(recorder, (input) => input.end());
    }
  }

  function recorderFor(terminal: vscode.Terminal, root: string): Recorder {
    const known = recorders.get(terminal);
    if (known?.root === root && known.input.writable) {
      return known;
    }
    close(terminal);
    const child = start("snek", root, ["term", "record", `--name=${terminal.name}`]);
    // A program that cannot run is reported by the editor's own connection.
    child.on("error", () => undefined);
    child.stdin.on("error", () => undefined);
    const recorder = { root, input: child.stdin, written: Promise.resolve() };
    recorders.set(terminal, recorder);
    return recorder;
  }

  function begin({ terminal, execution }: vscode.TerminalShellExecutionStartEvent): void {
    const { cwd, commandLine } = execution;
    if (!cwd || !vscode.workspace.getWorkspaceFolder(cwd) || !isOn("recordTerminals") || connections.isPaused) {
      return;
    }
    // Output that comes before this call is lost.
    const output = execution.read();
    const recorder = recorderFor(terminal, rootOf(cwd));
    running.set(execution, recorder);
    enqueue(recorder, async (input) => {
      input.write(osc(`7;${cwd.toString()}`) + osc(`133;C;cmdline_url=${encodeURIComponent(commandLine.value)}`));
      for await (const text of output) {
        input.write(text);
      }
    });
  }

  function end({ execution, exitCode }: vscode.TerminalShellExecutionEndEvent): void {
    const recorder = running.get(execution);
    if (recorder) {
      enqueue(recorder, (input) => input.write(osc(`133;D;${exitCode ?? ""}`)));
    }
  }

  return vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution(begin),
    vscode.window.onDidEndTerminalShellExecution(end),
    vscode.window.onDidCloseTerminal(close),
    { dispose: () => recorders.forEach(({ input }) => input.end()) },
  );
}
