// Runs code-server on loopback with the packaged extension, in a home of its own.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

const run = promisify(execFile);

/** These keep the editor off the network, and its own pop-ups out of the way. */
const baseSettings = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "remote.autoForwardPorts": false,
  "chat.disableAIFeatures": true,
  "typescript.disableAutomaticTypeAcquisition": true,
  "git.enabled": false,
  "files.autoSave": "off",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.editor.enablePreview": false,
  "security.workspace.trust.startupPrompt": "never",
  "terminal.integrated.gpuAcceleration": "off",
  "editor.minimap.enabled": false,
  "editor.cursorBlinking": "solid",
};

function required(name) {
  if (!process.env[name]) {
    throw new Error(`${name} is not set: run this through scripts/vscode.sh`);
  }
  return process.env[name];
}

export class Server {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "snek-")));
  #program = required("CODE_SERVER");
  #folders = ["--user-data-dir", this.path("data"), "--extensions-dir", this.path("extensions")];
  #env = {
    // No extension starts unless code-server's own Node comes first.
    PATH: `${path.dirname(this.#program)}:${process.env.PATH}`,
    HOME: this.path("home"),
    XDG_RUNTIME_DIR: this.path("run"),
    SHELL: "/bin/bash",
    EXTENSIONS_GALLERY: "{}",
    // The daemons leave by themselves after the editor.
    SNEK_IDLE_TIMEOUT_MS: "2000",
  };
  #process;

  path(...names) {
    return path.join(this.root, ...names);
  }

  /** Writes files, given by their paths under the root. What is not a string is written as JSON. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), typeof content === "string" ? content : JSON.stringify(content));
    }
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  async start({ settings = {}, env = {}, asksForTrust = false }) {
    Object.assign(this.#env, env);
    for (const folder of ["home", "run"]) {
      fs.mkdirSync(this.path(folder), { recursive: true, mode: 0o700 });
    }
    this.write({ "data/User/settings.json": { ...baseSettings, ...settings } });
    await run(this.#program, [...this.#folders, "--install-extension", required("SNEK_VSIX")], { env: this.#env });
    const flags = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    flags.push("--disable-proxy", ...(asksForTrust ? [] : ["--disable-workspace-trust"]));
    this.#process = spawn(this.#program, [...this.#folders, ...flags], { env: this.#env, detached: true });
    process.once("exit", () => this.#kill());
    process.once("SIGINT", () => process.exit(130)).once("SIGTERM", () => process.exit(143));
    this.host = await new Promise((resolve, reject) => {
      let log = "";
      const hear = (text) => {
        log += text;
        const address = /listening on http:\/\/([\d.:]+)/.exec(log);
        return address && resolve(address[1]);
      };
      this.#process.stdout.on("data", hear);
      this.#process.stderr.on("data", hear);
      this.#process.once("exit", () => reject(new Error(`code-server has ended:\n${log}`)));
    });
  }

  /** Runs the snek command that the extension brought, and returns what it prints as JSON. */
  async snek(workspace, ...args) {
    const installed = fs.readdirSync(this.path("extensions")).find((name) => name.startsWith("snek.snek-"));
    const options = { env: this.#env, cwd: this.path(workspace) };
    const { stdout } = await run(this.path("extensions", installed, "bin", "snek"), [...args, "--json"], options);
    return JSON.parse(stdout);
  }

  /** Ends code-server's process group, which holds its extension host and language servers. */
  #kill() {
    if (this.#process?.exitCode === null && this.#process.signalCode === null) {
      process.kill(-this.#process.pid, "SIGKILL");
      return true;
    }
    return false;
  }

  async stop() {
    if (this.#kill()) {
      await once(this.#process, "exit");
    }
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
