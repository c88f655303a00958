/** Answers `snek/languageServer`. VS Code merges its providers' results, so they count as one server. */
import * as vscode from "vscode";
import { ErrorCodes, ResponseError } from "vscode-jsonrpc/node";
import type { LanguageServerRequest } from "./protocol";
import { methods, outline, type Query } from "./providers";
import type { UriTranslator } from "./root";

const TIMEOUT_MS = 4500;

interface Answer {
  name: "vscode";
  positionEncoding: "utf-16";
  result: unknown;
}

/** The languages for which a provider has given some answer. */
const served = new Set<string>();

export function isServed({ languageId }: vscode.TextDocument): boolean {
  return served.has(languageId);
}

function isEmpty(result: unknown): boolean {
  return result === undefined || (Array.isArray(result) && result.length === 0);
}

async function answer(provide: (query: Query) => Promise<unknown>, query: Query): Promise<Answer[]> {
  const { languageId } = await vscode.workspace.openTextDocument(query.uri);
  const result = await provide(query);
  // VS Code also gives an empty list where there is no provider. The file's outline tells the two apart.
  if (!served.has(languageId) && isEmpty(result) && isEmpty(await outline(query))) {
    return [];
  }
  served.add(languageId);
  return [{ name: "vscode", positionEncoding: "utf-16", result: result ?? null }];
}

/** Returns one answer, or none if no provider gave one in time. */
export async function askProviders(
  { uri, method, params }: LanguageServerRequest,
  uris: UriTranslator,
): Promise<Answer[]> {
  const provide = methods.get(method);
  if (!provide) {
    throw new ResponseError(ErrorCodes.MethodNotFound, `${method} is not passed on`);
  }
  const query = { uri: uris.fromDaemon(params.textDocument?.uri ?? uri), params, uris };
  const timeout = new Promise<Answer[]>((resolve) => setTimeout(resolve, TIMEOUT_MS, []));
  return Promise.race([answer(provide, query).catch(() => []), timeout]);
}
