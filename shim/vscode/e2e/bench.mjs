// usage: bench.mjs [TURNS]
// Measures the time from a key to painted ghost text, for snek and for an extension that returns a constant.
// The two take turns in one window, each in a file of its own.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Editor } from "./editor.mjs";

const TURNS = Number(process.argv[2] ?? 12);
/** Lets the editor and the daemon finish with the text before the key. */
const REST_MS = 400;
/** A suggestion that takes longer counts as missed. */
const DEADLINE_MS = 10_000;
const CONSTANT = "_constant";

/** Each name has its own first letter, so that one key decides the suggestion. */
const names = (
  "amount balance currency discount express freight gross handling invoice journal kind ledger margin net owner " +
  "price quantity rebate subtotal tax"
).split(" ");
const text = names.map((name) => `item.${name}(order)\n`.repeat(4)).join("\n");

const constantExtension = {
  "extensions/bench.constant-1.0.0/package.json": {
    name: "constant",
    publisher: "bench",
    version: "1.0.0",
    engines: { vscode: "^1.99.0" },
    main: "main.js",
    activationEvents: ["*"],
    contributes: { languages: ["snek", "constant"].map((id) => ({ id, extensions: [`.${id}`] })) },
  },
  "extensions/bench.constant-1.0.0/main.js": `exports.activate = () =>
    require("vscode").languages.registerInlineCompletionItemProvider("constant", {
      provideInlineCompletionItems: (_, at) => [{ insertText: "${CONSTANT}", range: new (require("vscode").Range)(at, at) }],
    });`,
};

/** Runs in the page. Times the next key until the frame in which `ghost` follows `typed`. */
function timeNextKey({ typed, ghost, deadline }) {
  window.timing = new Promise((resolve) => {
    let pressedAt;
    window.addEventListener("keydown", (event) => (pressedAt = event.timeStamp), { capture: true, once: true });
    const observer = new MutationObserver(() => {
      const spans = [...document.querySelectorAll(".editor-instance .view-line [class*=ghost-text]")];
      const shown = spans.map((span) => span.textContent).join("");
      if (pressedAt && spans[0]?.previousSibling?.textContent === typed && shown.startsWith(ghost)) {
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now() - pressedAt));
      }
    });
    observer.observe(document.querySelector(".editor-instance"), { childList: true, subtree: true });
    setTimeout(() => (observer.disconnect(), resolve(Infinity)), deadline);
  });
}

/** Returns the milliseconds that one key took, or nothing if its suggestion was on screen before it. */
async function trial(editor, name, ghost) {
  await editor.page.keyboard.insertText("item.");
  await sleep(REST_MS);
  const wasGuessed = (await editor.screen()).ghost.startsWith(name);
  await editor.page.evaluate(timeNextKey, { typed: `item.${name[0]}`, ghost, deadline: DEADLINE_MS });
  await editor.press(name[0]);
  const elapsed = await editor.page.evaluate(() => window.timing);
  await editor.page.keyboard.insertText(`${name.slice(1)}(order)\n`);
  return wasGuessed ? [] : [elapsed];
}

function quantile(times, share) {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length * share)];
}

const editor = new Editor();
try {
  await editor.start({
    workspace: "work",
    files: { "work/a.snek": text, "work/a.constant": text, ...constantExtension },
    settings: { "editor.quickSuggestions": { other: "off" }, "[constant]": { "snek.enable": false } },
  });
  const times = { snek: [], constant: [] };
  for (let turn = 0; turn < TURNS; turn++) {
    for (const contender of Object.keys(times)) {
      await editor.open(`work/a.${contender}`);
      await editor.shows({ status: contender === "snek" ? "snek builtin" : "snek off" });
      for (const name of names.filter((_, i) => i % 4 === turn % 4)) {
        times[contender].push(...(await trial(editor, name, contender === "snek" ? name.slice(1) : CONSTANT)));
      }
    }
  }
  assert.ok(times.constant.every(Number.isFinite), "the constant was not always painted, so there is no ratio");
  for (const [label, share] of Object.entries({ median: 0.5, p90: 0.9 })) {
    const [own, constant] = [quantile(times.snek, share), quantile(times.constant, share)];
    console.log(
      `${label}: snek ${own.toFixed(0)} ms, constant ${constant.toFixed(0)} ms, ratio ${(own / constant).toFixed(2)}`,
    );
  }
  for (const [contender, list] of Object.entries(times)) {
    console.log(`${contender}: ${list.length} keys, ${list.filter((time) => time === Infinity).length} missed`);
  }
} finally {
  await editor.stop();
}
