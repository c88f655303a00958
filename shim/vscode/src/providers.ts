/** Asks VS Code's language providers, and gives their answers LSP's shapes. No command of theirs is run. */
import * as vscode from "vscode";
import { fromRange, type LanguageServerRequest, toPosition, toRange } from "./protocol";
import type { UriTranslator } from "./root";

/** How many quick fixes are resolved, which is when some providers work out their edits. */
const RESOLVED_ACTIONS = 8;

export interface Query {
  uri: vscode.Uri;
  params: LanguageServerRequest["params"];
  uris: UriTranslator;
}

async function provide<Result>(provider: string, ...args: unknown[]): Promise<Result | undefined> {
  return vscode.commands.executeCommand<Result | undefined>(`vscode.execute${provider}Provider`, ...args);
}

async function provideAt<Result>(provider: string, { uri, params }: Query): Promise<Result | undefined> {
  return provide(provider, uri, params.position && toPosition(params.position));
}

function textEdit({ range, newText }: vscode.TextEdit): object {
  return { range: fromRange(range), newText };
}

/** Turns one of VS Code's kinds into LSP's, which count from 1. */
function kindOf(kind: number | undefined): number | undefined {
  return kind === undefined ? undefined : kind + 1;
}

async function locations(provider: string, query: Query): Promise<unknown> {
  const found = await provideAt<(vscode.Location | vscode.LocationLink)[]>(provider, query);
  return found?.map((place) => {
    const [uri, range] =
      "targetUri" in place
        ? [place.targetUri, place.targetSelectionRange ?? place.targetRange]
        : [place.uri, place.range];
    return { uri: query.uris.toDaemon(uri), range: fromRange(range) };
  });
}

async function completion(query: Query): Promise<unknown> {
  const list = await provideAt<vscode.CompletionList>("CompletionItem", query);
  // VS Code adds the words of open files and the user's snippets, which say nothing of the code.
  const guessed: unknown[] = [vscode.CompletionItemKind.Text, vscode.CompletionItemKind.Snippet];
  const items = list?.items.filter(({ kind }) => !guessed.includes(kind));
  return items?.map(({ label, kind, additionalTextEdits }) => ({
    label: typeof label === "string" ? label : label.label,
    kind: kindOf(kind),
    additionalTextEdits: additionalTextEdits?.map(textEdit),
  }));
}

async function quickFixes({ uri, params: { range }, uris }: Query): Promise<unknown> {
  const kind = vscode.CodeActionKind.QuickFix.value;
  const actions = await provide<vscode.CodeAction[]>(
    "CodeAction",
    uri,
    range && toRange(range),
    kind,
    RESOLVED_ACTIONS,
  );
  return actions?.flatMap(({ title, kind, isPreferred, edit }) => {
    const changes = edit?.entries().map(([file, edits]) => [uris.toDaemon(file), edits.map(textEdit)] as const);
    return changes?.length
      ? { title, kind: kind?.value, isPreferred, edit: { changes: Object.fromEntries(changes) } }
      : [];
  });
}

async function hover(query: Query): Promise<unknown> {
  const parts = (await provideAt<vscode.Hover[]>("Hover", query))?.flatMap(({ contents }) => contents);
  const value = parts?.flatMap((part) => (part instanceof vscode.MarkdownString ? part.value : [])).join("\n\n");
  return value ? { contents: { kind: "markdown", value } } : undefined;
}

async function signatureHelp(query: Query): Promise<unknown> {
  const help = await provideAt<vscode.SignatureHelp>("SignatureHelp", query);
  const signatures = help?.signatures.map(({ label, parameters }) => ({
    label,
    parameters: parameters.map((parameter) => ({ label: parameter.label })),
  }));
  return help && { signatures, activeSignature: help.activeSignature, activeParameter: help.activeParameter };
}

function documentSymbol({ name, kind, range, selectionRange, children }: vscode.DocumentSymbol): object {
  const ranges = { range: fromRange(range), selectionRange: fromRange(selectionRange) };
  return { name, kind: kindOf(kind), ...ranges, children: children.map(documentSymbol) };
}

export async function outline({ uri }: Query): Promise<unknown> {
  return (await provide<vscode.DocumentSymbol[]>("DocumentSymbol", uri))?.map(documentSymbol);
}

async function workspaceSymbols({ params, uris }: Query): Promise<unknown> {
  const symbols = await provide<vscode.SymbolInformation[]>("WorkspaceSymbol", params.query ?? "");
  return symbols?.map(({ name, kind, containerName, location: { uri, range } }) => ({
    name,
    kind: kindOf(kind),
    containerName,
    location: { uri: uris.toDaemon(uri), range: fromRange(range) },
  }));
}

/** The methods that are passed on. All of them only read. */
export const methods = new Map<string, (query: Query) => Promise<unknown>>([
  ["textDocument/definition", (query) => locations("Definition", query)],
  ["textDocument/references", (query) => locations("Reference", query)],
  ["textDocument/completion", completion],
  ["textDocument/codeAction", quickFixes],
  ["textDocument/hover", hover],
  ["textDocument/signatureHelp", signatureHelp],
  ["textDocument/documentSymbol", outline],
  ["workspace/symbol", workspaceSymbols],
]);
