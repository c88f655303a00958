/** Finds and runs snek's two programs. */
import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import * as os from "node:os";
import * as path from "node:path";
import { programFolder } from "./settings";

type Program = "snek" | "snek-shim";

function locate(program: Program): string {
  const folder = programFolder()?.replace(/^~(?=\/|$)/, () => os.homedir()) ?? "bin";
  return path.resolve(__dirname, folder, program);
}

/** Starts a program in a workspace. Its failure to start is an "error" event. */
export function start(program: Program, root: string, args: string[]): ChildProcessWithoutNullStreams {
  return spawn(locate(program), ["--workspace-dir", root, ...args], { cwd: root });
}

export interface Output {
  stdout: string;
  stderr: string;
  failed: boolean;
}

export interface RunOptions {
  input?: string;
  signal?: AbortSignal;
  /** Hears standard error as it comes. */
  onProgress?: (text: string) => void;
}

/** Runs the snek command to its end. */
export function run(root: string, args: string[], { input, signal, onProgress }: RunOptions = {}): Promise<Output> {
  return new Promise((resolve) => {
    const options = { cwd: root, signal };
    const child = execFile(locate("snek"), ["--workspace-dir", root, ...args], options, (error, stdout, stderr) => {
      resolve({ stdout, stderr: stderr || (stdout ? "" : (error?.message ?? "")), failed: error !== null });
    });
    child.stdin?.on("error", () => undefined).end(input);
    child.stderr?.on("data", (text: string) => onProgress?.(text));
  });
}

/** Returns what a snek command prints with --json, or throws its error. */
export async function query<Result>(root: string, args: string[]): Promise<Result> {
  const { stdout, stderr, failed } = await run(root, [...args, "--json"]);
  if (failed) {
    throw new Error(stderr);
  }
  return JSON.parse(stdout) as Result;
}
