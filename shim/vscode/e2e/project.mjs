// The sample project that the tests and the picture share.
import { START_MS } from "./editor.mjs";

export const cart = `export interface Item {
  name: string;
  priceInCents: number;
  quantity: number;
}

export function totalOf(items: Item[]): number {
  return items.reduce((sum, item) => sum + item.priceInCents * item.quantity, 0);
}

export function describe(items: Item[]): string {
  return \`\${items.length} items, \${totalOf(items)} cents\`;
}
`;

export const checkout = `import { type Item, totalOf } from "./cart";

export function amountDue(items: Item[], discount: number): number {
  return totalOf(items) - discount;
}
`;

/** Holds a function of the same name as one in cart.ts, which a rename of that must leave alone. */
export const report = `function totalOf(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

export const weekly = totalOf([1, 2, 3]);
`;

export const typescriptProject = {
  "work/.snek/config.json": {},
  "work/tsconfig.json": { compilerOptions: { strict: true, module: "preserve", lib: ["es5"], types: [] } },
  "work/cart.ts": cart,
  "work/checkout.ts": checkout,
  "work/report.ts": report,
  "work/import.ts": 'export const currency = "EUR";\n\nexport const nothingDue = ',
  "work/mistyped.ts": 'import { describe } from "./cart";\n\nexport const count: number = describe([]);\n',
};

/** Waits for a type error that the server can find only once it has loaded the project. */
export async function awaitTypeScript(editor) {
  await editor.open("work/mistyped.ts");
  await editor.page.locator(".editor-instance .squiggly-error").waitFor({ timeout: START_MS });
  await editor.discard();
}

/** After these lines, "total = " leads the built-in predictor to the rest of the line. */
export const repeated = ["first", "second", "third"]
  .map((name) => `def ${name}(order):\n    total = order.price * order.quantity\n    return total\n\n\n`)
  .join("");
