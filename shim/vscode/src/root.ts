/** Decides which of snek's workspaces a file belongs to, and translates its URI for that workspace's daemon. */
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

const markers = [".snek", ".git", ".hg", ".jj", ".svn"];

/** Returns the nearest folder upward that holds `.snek/` or is a version-control root. */
function projectAround(folder: string): string | undefined {
  if (markers.some((marker) => fs.existsSync(path.join(folder, marker)))) {
    return folder;
  }
  return path.dirname(folder) === folder ? undefined : projectAround(path.dirname(folder));
}

/** A file's own project comes before VS Code's folders, since its exclusions are the ones that must hold. */
export function rootOf(uri?: vscode.Uri): string {
  const opened = (uri && vscode.workspace.getWorkspaceFolder(uri)) ?? vscode.workspace.workspaceFolders?.[0];
  const own = uri && path.isAbsolute(uri.path) ? projectAround(uri.fsPath) : undefined;
  return own ?? (opened ? (projectAround(opened.uri.fsPath) ?? opened.uri.fsPath) : os.homedir());
}

function rebase(file: string, from: string, to: string): string {
  return file.startsWith(from + path.sep) ? to + file.slice(from.length) : file;
}

/**
 * The daemon names files that are not open by their path under the resolved root, escaped as Go does.
 * Open files must have the same names, or a jump would open a second copy.
 */
export class UriTranslator {
  private readonly resolved: string;

  constructor(private readonly root: string) {
    this.resolved = fs.existsSync(root) ? fs.realpathSync(root) : root;
  }

  toDaemon(uri: vscode.Uri): string {
    const named = uri.scheme === "file" ? vscode.Uri.file(rebase(uri.fsPath, this.root, this.resolved)) : uri;
    return named.toString().replace(/%(24|26|2B|2C|3A|3B|3D|40)/g, decodeURIComponent);
  }

  fromDaemon(name: string): vscode.Uri {
    const uri = vscode.Uri.parse(name);
    return uri.scheme === "file" ? vscode.Uri.file(rebase(uri.fsPath, this.resolved, this.root)) : uri;
  }
}
