// usage: picture.mjs FILE
// Makes the manual's picture from screenshots of the packaged extension, in a dark and a light theme.
import { Editor } from "./editor.mjs";
import { awaitTypeScript, repeated, typescriptProject } from "./project.mjs";

const [output] = process.argv.slice(2);
/** The workbench's class in each colour scheme. */
const schemes = { dark: "vs-dark", light: "vs" };
const [WIDTH, LINE_HEIGHT] = [720, 19];
const settings = {
  "window.autoDetectColorScheme": true,
  "editor.fontFamily": "DejaVu Sans Mono",
  "editor.fontSize": 13,
  "editor.lineHeight": LINE_HEIGHT,
  "editor.quickSuggestions": { other: "off" },
  "editor.parameterHints.enabled": false,
  "editor.lightbulb.enabled": "off",
  "workbench.activityBar.location": "hidden",
  "breadcrumbs.enabled": false,
};

const editor = new Editor();

/** Each scene leaves a suggestion on screen, and returns the first line to show and the number of lines. */
const scenes = [
  async function ghostText() {
    await editor.open("work/orders.py");
    await editor.type("total = ");
    await editor.shows({ ghost: /^order\.price/ });
    return [11, 8];
  },
  async function missingImport() {
    await awaitTypeScript(editor);
    await editor.open("work/import.ts");
    await editor.page.keyboard.insertText("amountDue([], 0)");
    await editor.type(";");
    await editor.shows({ preview: /import.*checkout/ });
    return [1, 4];
  },
  async function rename() {
    await editor.open("work/cart.ts", "7:19");
    await editor.press("Mod+d");
    await editor.type("subtotal");
    await editor.shows({ preview: /^subtotal .* left/ });
    return [7, 7];
  },
];

async function capture([first, count]) {
  const { x, y } = await editor.page.locator(".editor-instance").boundingBox();
  const clip = { x, y: y + (first - 1) * LINE_HEIGHT, width: WIDTH, height: count * LINE_HEIGHT };
  return (await editor.page.screenshot({ clip })).toString("base64");
}

try {
  await editor.start({
    workspace: "work",
    settings,
    files: {
      ...typescriptProject,
      "work/orders.py": `${repeated}def fourth(order):\n    `,
    },
  });
  const shots = [];
  for (const scene of scenes) {
    const lines = await scene();
    for (const [colorScheme, kind] of Object.entries(schemes)) {
      await editor.page.emulateMedia({ colorScheme });
      await editor.page.locator(`.monaco-workbench.${kind}`).waitFor();
      shots.push(await capture(lines));
    }
    await editor.discard();
  }
  const sheet = await editor.browser.newPage({ viewport: { width: 2 * WIDTH + 20, height: 100 } });
  const images = shots.map((shot) => `<img src="data:image/png;base64,${shot}">`).join("");
  await sheet.setContent(
    `<main style="display: grid; grid: auto / auto auto; gap: 2px; padding: 2px; width: max-content; background: gray">${images}</main>`,
  );
  await sheet.locator("main").screenshot({ path: output });
} finally {
  await editor.stop();
}
