/** Reads the extension's settings. */
import * as vscode from "vscode";

/** The settings that a connection reads once, as it starts. */
export const connectionSettings = ["snek.provider", "snek.model", "snek.edit", "snek.privacy", "snek.programFolder"];

type Switch = "enable" | "automatic.ghostText" | "automatic.nextEdits" | "recordTerminals";

export function isOn(name: Switch, document?: vscode.TextDocument): boolean {
  return vscode.workspace.getConfiguration("snek", document).get(name) !== false;
}

/** Returns a setting's values, the user's first and the folder's last. */
function layers(name: string, folder?: vscode.Uri): unknown[] {
  const found = vscode.workspace.getConfiguration("snek", folder).inspect(name);
  return [found?.globalValue, found?.workspaceValue, found?.workspaceFolderValue];
}

/**
 * Returns a setting that says where code goes. The manifest's list of restricted settings is not
 * enough: it goes by the full name, and a workspace could nest the value under "snek.model".
 */
function restricted(name: string, folder: vscode.Uri): unknown {
  const values = layers(name, folder).slice(0, vscode.workspace.isTrusted ? undefined : 1);
  return values.findLast((value) => value !== undefined && value !== "");
}

/** Only the user's own settings can name a program. */
export function programFolder(): string | undefined {
  const [folder] = layers("programFolder");
  return typeof folder === "string" && folder !== "" ? folder : undefined;
}

/** Returns `initializationOptions`. What is not set is left out, so that snek's own files decide it. */
export function daemonOptions(folder: vscode.Uri): object {
  return {
    provider: restricted("provider", folder),
    model: { base_url: restricted("model.baseUrl", folder), model_name: restricted("model.name", folder) },
    edit: { provider: restricted("edit.provider", folder) },
    privacy: {
      exclude: layers("privacy.exclude", folder).flatMap((patterns) => patterns ?? []),
      local_only: layers("privacy.localOnly", folder).find(Boolean),
    },
  };
}
