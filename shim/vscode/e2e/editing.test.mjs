// One window with VS Code's default editing settings, and snek with no model.
import assert from "node:assert/strict";
import { after, afterEach, before, describe, test } from "node:test";
import { Editor, eventually } from "./editor.mjs";
import { awaitTypeScript, cart, checkout, repeated, report, typescriptProject } from "./project.mjs";

const editor = new Editor();
const { server } = editor;
const opening = `${repeated}def fourth(order):\n    `;

/** The daemon remembers a dismissed rename, so each test renames a parameter of its own. */
function scale(parameter, first = parameter, last = first) {
  return `def scale(${parameter}, values):\n    first = values[0] * ${first}\n    last = values[-1] * ${last}\n    return first, last\n`;
}

before(() =>
  editor.start({
    workspace: "work",
    files: {
      ...typescriptProject,
      "work/orders.py": opening,
      "work/scale.py": scale("factor"),
      "work/tall.py": `def scale(amount):\n${"    pass\n".repeat(80)}    return amount\n`,
      "work/windows.py": scale("weight").replaceAll("\n", "\r\n"),
      "work/indent.py": scale("stride"),
      "work/snippet.py": scale("offset"),
      "work/.env": "DATABASE_HOST=internal\nDATABASE_HOST=internal\n",
      "work/store.py": "def save(order):\n    row = encode(order)\n    raise ValueError(row)\n",
      "work/check.sh": "sleep 0.5; echo 'store.py:3:5: ValueError'; exit 1\n",
      "data/User/snippets/python.json": { pair: { prefix: "pair", body: "${1:left}, ${2:right}" } },
    },
  }),
);
after(() => editor.stop());
afterEach(async () => {
  await editor.press("Escape");
  await editor.command("Notifications: Clear All Notifications");
  while ((await editor.screen()).file) {
    await editor.discard();
  }
});

async function typeUntilGhostText() {
  await editor.open("work/orders.py");
  await editor.type("total = ");
  await editor.shows({ ghost: /^order\.price \* order\.quantity/ });
  return (await editor.screen()).ghost;
}

/** Replaces the name at a place all at once, so that no hint on screen is for a half-typed name. */
async function rename(file, place, name) {
  await editor.open(file, place);
  await editor.press("Mod+d");
  await editor.page.keyboard.insertText(name);
  await editor.shows({ text: new RegExp(name) });
}

describe("ghost text", () => {
  test("Tab takes it as one undo step, and the statistics count it", async () => {
    const ghost = await typeUntilGhostText();
    await editor.press("Tab");
    await editor.shows({ text: `${opening}total = ${ghost}` });
    await editor.press("Mod+z");
    await editor.shows({ text: `${opening}total = ` });
    await eventually(async () => JSON.stringify(await server.snek("work", "stats")), /"accepted":1\b/);
  });

  test("it is taken by word and by line", async () => {
    await typeUntilGhostText();
    await editor.press("Mod+ArrowRight");
    await editor.shows({ text: `${opening}total = order`, ghost: /^\.price \* order\.quantity/ });
    await editor.press("Mod+ArrowDown");
    await editor.shows({ text: /fourth.*\n {4}total = order\.price \* order\.quantity\s*$/ });
  });

  test("after Escape, Tab is VS Code's again", async () => {
    await typeUntilGhostText();
    await editor.press("Escape");
    await editor.shows({ ghost: "" });
    await editor.press("Tab");
    await editor.shows({ text: `${opening}total =     ` });
  });

  test("an untitled file gets it", async () => {
    await editor.command("File: New Untitled Text File");
    await editor.shows({ file: /^Untitled/, status: "snek builtin" });
    await editor.page.keyboard.insertText("wash the green apples\n".repeat(3));
    await editor.type("wash ");
    await editor.shows({ ghost: /^the green apples/ });
  });

  test("an excluded file gets none, and the status bar says so", async () => {
    await editor.open("work/.env");
    await editor.shows({ status: "snek off" });
    await editor.type("DATABASE_HOST=");
    // The daemon answers this after it has read the keys.
    await editor.command("snek: Show the Prompt");
    await editor.shows({ notices: /nothing is sent here/, text: /=$/, ghost: "" });
  });

  test("a killed daemon is replaced, with the unsaved text", async () => {
    await editor.open("work/orders.py");
    await editor.page.keyboard.insertText("\n" + "unsaved = only_in_this_buffer(order)\n".repeat(3));
    // A request that is still to be sent would start the next daemon at once. The answer to the last key shows that none is.
    await editor.type("unsaved = only_in_this_buffer(or");
    await editor.shows({ ghost: /^der/ });
    const { pid } = await server.snek("work", "status");
    process.kill(pid, "SIGKILL");
    await editor.shows({ status: "snek …" });
    await editor.type("der)\nunsaved");
    await editor.shows({ status: "snek builtin" });
    await editor.type(" = ");
    await editor.shows({ ghost: /^only_in_this_buffer\(order\)/, notices: "" });
    assert.notEqual((await server.snek("work", "status")).pid, pid);
  });
});

describe("next edits", () => {
  test("each is previewed, and is one undo step", async () => {
    await editor.open("work/scale.py", "1:12");
    await editor.press("Mod+d");
    await editor.type("ratio");
    await editor.shows({ preview: /^ratio \| Tab/ });
    await editor.press("Tab");
    await editor.shows({ text: scale("ratio", "ratio", "factor"), preview: /^ratio/ });
    await editor.press("Tab");
    await editor.shows({ text: scale("ratio") });
    await editor.press("Mod+z");
    await editor.shows({ text: scale("ratio", "ratio", "factor"), preview: "" });
  });

  test("one that is out of sight takes a jump first", async () => {
    await rename("work/tall.py", "1:12", "volume");
    await editor.shows({ preview: /^Tab → line 82/ });
    await editor.press("Tab");
    await editor.shows({ cursor: /^Ln 82,/, text: /return amount/, preview: /^volume/ });
    await editor.press("Tab");
    await editor.shows({ text: /return volume/ });
  });

  test("two quick Tabs take two steps, and CRLF stays", async () => {
    await rename("work/windows.py", "1:12", "mass");
    await editor.shows({ preview: /^mass/ });
    await editor.press("Tab", "Tab");
    await editor.shows({ text: scale("mass") });
    await editor.press("Mod+s");
    await eventually(() => server.read("work/windows.py"), scale("mass").replaceAll("\n", "\r\n"));
  });

  test("Tab indents at the start of a line", async () => {
    await rename("work/indent.py", "1:12", "pace");
    await editor.shows({ preview: /^pace \| Tab/ });
    await editor.press("ArrowDown", "Home");
    await editor.shows({ preview: /^pace \| Ctrl/ });
    await editor.press("Tab");
    await editor.shows({ text: /\n {8}first = values\[0\] \* stride/ });
  });

  test("Tab stays with the suggest widget and with a snippet", async () => {
    await rename("work/snippet.py", "1:12", "pai");
    await editor.shows({ preview: /^pai \| Tab/ });
    await editor.press("Control+Space");
    await editor.shows({ menu: "pair" });
    await editor.press("Tab");
    await editor.shows({ text: /^def scale\(left, right, values/ });
    await editor.press("Tab");
    await editor.shows({ cursor: /\(5 selected\)/, text: scale("left, right", "offset") });
  });
});

describe("with the TypeScript server", () => {
  test("a rename goes through two files, and leaves a namesake alone", async () => {
    await awaitTypeScript(editor);
    await rename("work/cart.ts", "7:19", "subtotal");
    await editor.shows({ preview: /^subtotal \| Tab.* 3 left/ });
    await editor.press("Tab");
    await editor.shows({ text: cart.replaceAll("totalOf", "subtotal"), preview: /→ checkout\.ts:1/ });
    await editor.press("Tab");
    await editor.shows({ file: "checkout.ts", text: checkout, preview: /^subtotal.* 2 left/ });
    await editor.press("Tab");
    await editor.shows({ text: checkout.replace("totalOf", "subtotal"), preview: /^subtotal.* 1 left/ });
    await editor.press("Tab");
    await editor.shows({ text: checkout.replaceAll("totalOf", "subtotal") });
    await editor.press("Mod+k", "Tab");
    await editor.page.getByText("snek: no edit to suggest").waitFor();
  });

  test("a rename may start at a use, and one key applies the rest", async () => {
    await awaitTypeScript(editor);
    await editor.open("work/cart.ts", "12:39");
    // The server answers in order, so once the hover shows, the selected name's references have been listed.
    await editor.press("Mod+d", "Mod+k", "Mod+i");
    await editor.page.locator(".monaco-hover", { hasText: "function totalOf" }).waitFor();
    await editor.page.keyboard.insertText("sumOf");
    await editor.press("End");
    await editor.shows({ preview: /3 left/ });
    await editor.press("Mod+k", "a");
    await editor.shows({ file: "cart.ts", text: cart.replaceAll("totalOf", "sumOf") });
    await editor.open("work/report.ts");
    await editor.shows({ text: report });
    await editor.open("work/checkout.ts");
    await editor.shows({ text: checkout.replaceAll("totalOf", "sumOf") });
    assert.equal(server.read("work/checkout.ts"), checkout);
  });

  test("Tab adds a missing import, and the cursor stays", async () => {
    await awaitTypeScript(editor);
    await editor.open("work/import.ts");
    await editor.page.keyboard.insertText("amountDue([], 0)");
    await editor.type(";");
    await editor.shows({ preview: /import.*checkout/ });
    await editor.press("Tab");
    await editor.shows({
      text: /^import \{ amountDue \} from "\.\/checkout";\n+export const currency/,
      cursor: /Col 44$/,
    });
  });
});

test("a failing command offers the jump to its place", async () => {
  await editor.open("work/scale.py", "1:5");
  await editor.command("Terminal: Create New Terminal");
  await editor.shows({ terminal: /[$#] \s*$/ });
  await editor.type("sh check.sh\n");
  await editor.shows({ preview: /^Tab → store\.py:3/ });
  await editor.press("Mod+1", "Tab");
  await editor.shows({ file: "store.py", cursor: "Ln 3, Col 5" });
  const { commands } = await server.snek("work", "term", "snapshot", "--scope=recent");
  assert.deepEqual(
    commands.map(({ command, cwd, exit_code, output }) => [command, cwd, exit_code, output.trim()]),
    [["sh check.sh", server.path("work"), 1, "store.py:3:5: ValueError"]],
  );
  await editor.command("Terminal: Kill All Terminals");
});

describe("commands", () => {
  test("toggle", async () => {
    await typeUntilGhostText();
    await editor.command("snek: Toggle Suggestions");
    await editor.shows({ status: "snek off", ghost: "" });
    await editor.command("snek: Toggle Suggestions");
    await editor.shows({ status: "snek builtin" });
  });

  test("session, rule and pin", async () => {
    await editor.open("work/store.py", "2:1");
    await editor.command("snek: Switch Session");
    await editor.shows({ choice: /default|New session/ });
    await editor.choose("New", /New session/);
    await editor.page.getByText("The name of the new session").waitFor();
    await editor.choose("billing");
    await editor.shows({ notices: /billing/ });

    await editor.command("snek: Add a Rule");
    await editor.page.getByText("A convention that").waitFor();
    await editor.choose("--Money is an integer.");
    await editor.shows({ notices: /model/ });

    await editor.press("Shift+ArrowDown");
    await editor.command("snek: Pin the Selection or File");
    await editor.page.getByText("What a model should learn").waitFor();
    await editor.choose("How we encode");
    const pins = async () =>
      (await server.snek("work", "context", "list")).map(({ path, from, to }) => [path, from, to]);
    await eventually(pins, [["store.py", 2, 2]]);
    assert.match(JSON.stringify(await server.snek("work", "chat", "list")), /--Money is an integer\./);
    await editor.command("snek: Unpin the Selection or File");
    await eventually(pins, []);
  });

  test("model, statistics and doctor", async () => {
    await editor.open("work/store.py");
    await editor.command("snek: Choose a Model");
    await editor.shows({ choice: /^Best for this machine/ });
    await editor.choose("builtin", /^builtin/);
    await editor.shows({ notices: /builtin/ });
    assert.match(server.read("home/.config/snek/config.json"), /"provider": "builtin"/);
    await editor.command("snek: Show Statistics");
    await editor.page
      .locator(".view-line", { hasText: /accepted/i })
      .first()
      .waitFor();
    await editor.command("snek: Run the Doctor");
    await editor.page.locator(".view-line", { hasText: /ok\s+daemon/ }).waitFor();
  });
});

test("the page asked no other host for anything", () => assert.deepEqual(editor.strayRequests, []));
