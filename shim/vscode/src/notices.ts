/** Shows messages. They may quote a repository's files, so no part of one may become a link. */
import * as vscode from "vscode";

function plain(message: string): string {
  return `snek: ${message.trim().replace(/^snek: /, "")}`.replaceAll("](", "] (");
}

export function inform(message: string): void {
  void vscode.window.showInformationMessage(plain(message));
}

export function warn(message: string): void {
  void vscode.window.showWarningMessage(plain(message));
}

export function warnOf(error: unknown): void {
  warn(error instanceof Error ? error.message : String(error));
}
