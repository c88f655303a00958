// A window with two folders, which is not trusted at first. One folder's settings name a model and a program.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { Editor } from "./editor.mjs";
import { startModel } from "./model.mjs";
import { repeated } from "./project.mjs";

const editor = new Editor();
const { server } = editor;
const answers = { "answer = ": "ask_the_model()", "count = ": "sum(price", "table = ": '{\n    "cost": "${1:x}",' };
const model = await startModel((before) => Object.entries(answers).find(([cue]) => before.endsWith(cue))?.[1] ?? "");

before(async () => {
  const program = `#!/bin/sh\ntouch ${server.path("ran")}\n`;
  server.write({ "cloned/bin/snek": program, "cloned/bin/snek-shim": program });
  ["snek", "snek-shim"].forEach((name) => fs.chmodSync(server.path("cloned/bin", name), 0o755));
  const programFolder = server.path("cloned/bin");
  await editor.start({
    asksForTrust: true,
    // The mock stands in for the model hub too, as one that has no models.
    env: { HF_ENDPOINT: model.url },
    workspace: "both.code-workspace",
    files: {
      "both.code-workspace": {
        folders: [{ path: "cloned" }, { path: "mine é+" }],
        settings: { snek: { programFolder } },
      },
      "cloned/.vscode/settings.json": {
        "snek.provider": "fim",
        "snek.model": { baseUrl: model.url, name: "qwen2.5-coder" },
        "snek.programFolder": programFolder,
        "snek.privacy.exclude": ["customers.py"],
      },
      "cloned/orders.py": repeated,
      "cloned/answer.py": "import os\n",
      "home/.config/snek/config.json": { model: { server_command: server.path("absent") } },
      "cloned/brackets.py": "import os\n",
      "cloned/customers.py": "answer = CANARY\n",
      "mine é+/notes (1).txt": "wash the green apples\n".repeat(3),
    },
  });
});
after(() => editor.stop());

test("an untrusted folder's settings choose no endpoint and no program", async () => {
  await editor.open("cloned/orders.py");
  await editor.type("def fourth(order):\ntotal = ");
  await editor.shows({ ghost: /^order\.price/, status: "snek builtin" });
  assert.deepEqual(model.prompts, []);
  assert.ok(!fs.existsSync(server.path("ran")));
});

test("each folder has its own daemon", async () => {
  await editor.open("mine é+/notes (1).txt");
  await editor.type("wash ");
  await editor.shows({ ghost: /^the green apples/ });
  const [cloned, mine] = await Promise.all(["cloned", "mine é+"].map((folder) => server.snek(folder, "status")));
  assert.ok(cloned.running && mine.running && cloned.pid !== mine.pid);
});

test("once trusted, they choose that folder's model, which sees no excluded file", async () => {
  await editor.page.locator("[id^='status.workspaceTrust']").click();
  await editor.page
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await editor.page.getByText("You trust this workspace").waitFor();
  await editor.open("cloned/customers.py");
  await editor.shows({ status: "snek off" });
  await editor.type("answer = CANARY");
  await editor.open("cloned/answer.py");
  await editor.shows({ status: "snek fim" });
  await editor.type("answer = ");
  await editor.shows({ ghost: "ask_the_model()" });
  await editor.command("snek: Show the Prompt");
  await editor.page
    .locator(".view-line", { hasText: /^fim\swould\ssend/ })
    .first()
    .waitFor();
  assert.doesNotMatch(model.prompts.join(), /CANARY/);
  assert.ok(!fs.existsSync(server.path("ran")));

  await editor.open("mine é+/notes (1).txt");
  await editor.shows({ status: "snek builtin" });
});

test("brackets that ghost text opens are closed as if typed, and its text is no snippet", async () => {
  await editor.open("cloned/brackets.py");
  await editor.type("count = ");
  await editor.shows({ ghost: "sum(price" });
  await editor.press("Tab");
  await editor.shows({ text: "import os\ncount = sum(price)", cursor: "Ln 2, Col 18" });
  await editor.type(")\ntable = ");
  await editor.shows({ ghost: /cost/ });
  await editor.press("Tab");
  await editor.shows({ text: 'import os\ncount = sum(price)\ntable = {\n    "cost": "${1:x}",\n}' });
  await editor.press("Mod+z");
  await editor.shows({ text: "import os\ncount = sum(price)\ntable = " });
});

test("choosing a model shows the lines of progress, and the failure", async () => {
  await editor.command("snek: Choose a Model");
  await editor.choose("Best", /^Best for this machine/);
  await editor.page.locator(".panel .view-line", { hasText: /cannot\sbe\stimed/ }).waitFor();
  await editor.shows({ notices: /404|not found|no such/i });
});
