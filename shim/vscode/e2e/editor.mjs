// Drives VS Code as a user does: by keys, and by reading the screen.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { Server } from "./server.mjs";

/** How long anything may take. It only bounds a failure, so it allows for a very busy machine. */
const PATIENCE_MS = Number(process.env.SNEK_PATIENCE_MS ?? 90_000);

/** The same for the start of the editor or of a language server. */
export const START_MS = 300_000;

/** How long the palette may stay closed before it is opened again. */
const REOPEN_MS = 2000;

/** Repeats `read` until its result equals `want`, or matches it if that is a pattern. */
export async function eventually(read, want) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(100)) {
    const got = await read();
    try {
      return want instanceof RegExp ? assert.match(got, want) : assert.deepEqual(got, want);
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
  }
}

/** Runs in the page. Returns what the active editor shows. */
function readScreen() {
  const plain = (text) => text.replaceAll("\u00a0", " ");
  const all = (selector, within = document) => [...(within?.querySelectorAll(selector) ?? [])];
  const editor = document.querySelector(".editor-group-container.active .editor-instance .monaco-editor");
  const rows = all(".lines-content > .view-lines > .view-line", editor).sort((a, b) => a.offsetTop - b.offsetTop);
  const spans = rows.map((row) => all(":scope > span > span", row));
  const isGhost = (span) => span.className.includes("ghost-text");
  const textOf = (list) => plain(list.map((span) => span.textContent).join(""));
  const below = all(".view-zones .view-line", editor).map((row) => plain(row.textContent));
  const added = spans
    .flat()
    .flatMap((span) => ["::before", "::after"].map((side) => getComputedStyle(span, side).content));
  return {
    file: document.querySelector(".editor-group-container.active .tab.active .label-name")?.textContent ?? "",
    text: spans.map((row) => textOf(row.filter((span) => !isGhost(span)))).join("\n"),
    ghost: [textOf(spans.flat().filter(isGhost)), ...below].join("\n"),
    preview: added
      .flatMap((content) => (content.startsWith('"') ? plain(content.slice(1, -1)).trim() : []))
      .join(" | "),
    cursor: document.getElementById("status.editor.selection")?.textContent.trim() ?? "",
    status: document.getElementById("snek.snek.status")?.textContent.trim() ?? "",
    problems: document.getElementById("status.problems")?.textContent.trim() ?? "",
    menu: all(".suggest-widget.visible .monaco-list-row.focused .label-name", editor)[0]?.textContent ?? "",
    choice: all(".quick-input-widget:not([style*='display: none']) .monaco-list-row.focused")[0]?.ariaLabel ?? "",
    notices: all(".notification-list-item-message")
      .map((notice) => notice.textContent)
      .join("\n"),
    terminal: all(".terminal .xterm-rows > div")
      .map((row) => plain(row.textContent))
      .join("\n"),
  };
}

export class Editor {
  server = new Server();
  /** The requests that the page made to any other host. */
  strayRequests = [];

  /** Opens `workspace`, a folder or a .code-workspace file among `files`. */
  async start({ files, workspace, viewport = { width: 1100, height: 700 }, ...options }) {
    this.server.write(files);
    const args = [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ];
    const launched = chromium.launch({ executablePath: process.env.CHROMIUM, args, timeout: START_MS });
    await Promise.all([launched.then((browser) => (this.browser = browser)), this.server.start(options)]);
    this.page = await this.browser.newPage({ viewport });
    this.page.setDefaultTimeout(START_MS);
    this.page.on("request", (request) => {
      const { protocol, host } = new URL(request.url());
      if (protocol.startsWith("http") && host !== this.server.host) {
        this.strayRequests.push(request.url());
      }
    });
    const kind = workspace.endsWith(".code-workspace") ? "workspace" : "folder";
    await this.page.goto(`http://${this.server.host}/?${kind}=${encodeURIComponent(this.server.path(workspace))}`);
    await this.page.locator("[id='snek.snek.status']").waitFor();
    this.page.setDefaultTimeout(PATIENCE_MS);
  }

  async stop() {
    await this.browser?.close();
    await this.server.stop();
  }

  screen() {
    return this.page.evaluate(readScreen);
  }

  /** Waits until each named part of the screen is as given. */
  async shows(parts) {
    for (const [part, want] of Object.entries(parts)) {
      await eventually(async () => (await this.screen())[part], want).catch(async (error) => {
        throw new Error(`${part} is not ${want}: ${JSON.stringify(await this.screen(), null, 2)}`, { cause: error });
      });
    }
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key.replace("Mod+", "ControlOrMeta+"));
    }
  }

  async type(text) {
    await this.page.keyboard.type(text, { delay: 30 });
  }

  /** Fills the box that a command has opened, and takes the entry that matches. */
  async choose(text, entry) {
    await this.page.locator(".quick-input-box input").fill(text);
    if (entry) {
      await this.shows({ choice: entry });
    }
    await this.press("Enter");
  }

  /** Types into the palette and waits for `isListed`. It closes when anything takes the focus, and is then opened again. */
  async search(text, isListed) {
    const input = this.page.locator(".quick-input-box input");
    await eventually(async () => {
      if (!(await input.isVisible()) || (await input.inputValue()) !== text) {
        await this.press("F1");
        await input.fill(text, { timeout: REOPEN_MS }).catch(() => {});
      }
      return isListed();
    }, true);
  }

  async command(title) {
    const entry = this.page.locator(".quick-input-list").getByText(title, { exact: true }).first();
    await this.search(`>${title}`, () => entry.isVisible());
    await entry.click();
  }

  /** Opens a file, with the cursor at `place` (LINE:COLUMN) or else at its end. */
  async open(name, place) {
    const file = name.split("/").at(-1);
    const target = this.server.path(name) + (place ? `:${place}` : "");
    await this.search(target, async () => (await this.screen()).choice.startsWith(file));
    await this.press("Enter");
    await this.shows({ file, status: /^snek (?!…)/ });
    await this.page.locator(".editor-group-container.active .monaco-editor.focused").waitFor();
    if (!place) {
      await this.press(process.platform === "darwin" ? "Meta+ArrowDown" : "Control+End");
    }
  }

  /** Drops the active file's changes, and closes it. */
  async discard() {
    const tabs = this.page.locator(".tabs-container .tab");
    const count = await tabs.count();
    await this.command("View: Revert and Close Editor");
    // The next editor takes the focus, also from a command that has been started meanwhile.
    await eventually(() => tabs.count(), count - 1);
    if (count > 1) {
      await this.page.locator(".editor-group-container.active .monaco-editor.focused").waitFor();
    }
  }
}
