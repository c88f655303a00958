/** Draws next edits and hints with decorations, which can add text to a line but cannot add lines. */
import * as vscode from "vscode";
import { type Edit, toRange } from "./protocol";

const color = (id: string): vscode.ThemeColor => new vscode.ThemeColor(id);

/** Returns a line as it should look from a column on. A decoration collapses ordinary spaces and tabs. */
function spaced(line: string, tabSize: number): string {
  return line
    .replace(/([^\t]*)\t/g, (_, before: string) => before + " ".repeat(tabSize - (before.length % tabSize)))
    .replaceAll(" ", "\u00a0");
}

/** New text goes `before` its position and the hint `after`, which orders the two where both end a line. */
function attach(
  side: "before" | "after",
  at: vscode.Position,
  contentText: string,
  indent = 0,
): vscode.DecorationOptions {
  return { range: new vscode.Range(at, at), renderOptions: { [side]: { contentText, margin: `0 0 0 ${indent}ch` } } };
}

/** Puts new lines in a column to the right of the lines from `first` on, or of the file's last lines. */
function beside(document: vscode.TextDocument, first: number, lines: string[], tabSize: number) {
  const rows = lines.map((line) => spaced(`+ ${line}`, tabSize));
  if (rows.length > document.lineCount) {
    rows.push(rows.splice(document.lineCount - 1).join(" ⏎ "));
  }
  const top = Math.min(first, document.lineCount - rows.length);
  const hosts = rows.map((row, i) => ({ row, line: document.lineAt(top + i) }));
  const width = (line: vscode.TextLine): number => spaced(line.text, tabSize).length;
  const column = Math.max(...hosts.map(({ line }) => width(line))) + 2;
  const rowWidth = Math.max(...rows.map((row) => row.length));
  return hosts.map(({ row, line }) =>
    attach("before", line.range.end, row.padEnd(rowWidth, "\u00a0"), column - width(line)),
  );
}

export class Preview implements vscode.Disposable {
  private readonly removed = vscode.window.createTextEditorDecorationType({
    backgroundColor: color("diffEditor.removedTextBackground"),
    textDecoration: "line-through",
  });
  private readonly inserted = vscode.window.createTextEditorDecorationType({
    before: { backgroundColor: color("diffEditor.insertedTextBackground"), color: color("editor.foreground") },
  });
  /** Marks where whole lines go in. */
  private readonly gap = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderStyle: "dashed",
    borderWidth: "1px 0 0 0",
    borderColor: color("editorGutter.addedBackground"),
  });
  private readonly hint = vscode.window.createTextEditorDecorationType({
    after: { backgroundColor: color("badge.background"), color: color("badge.foreground") },
  });
  private readonly types = [this.removed, this.inserted, this.gap, this.hint];
  private drawnIn?: vscode.TextEditor;

  /** Replaces what is drawn. The hint goes at the end of a line. */
  show(editor: vscode.TextEditor, edits: Edit[], hint: string, hintLine: number): void {
    if (this.drawnIn !== editor) {
      this.clear();
    }
    this.drawnIn = editor;
    const { document } = editor;
    const tabSize = Number(editor.options.tabSize);
    const insertions: vscode.DecorationOptions[] = [];
    const gaps: vscode.Range[] = [];
    for (const { range, text } of edits.map((edit) => ({ ...edit, range: toRange(edit.range) }))) {
      if (text.includes("\n")) {
        const startsBelow = range.isEmpty && text.startsWith("\n");
        const lines = (startsBelow ? text.slice(1) : text.replace(/\n$/, "")).split("\n");
        insertions.push(...beside(document, range.start.line, lines, tabSize));
        const below = range.start.line + Number(startsBelow);
        if (range.isEmpty && below < document.lineCount) {
          gaps.push(document.lineAt(below).range);
        }
      } else if (text) {
        insertions.push(attach("before", range.end, spaced(text, tabSize)));
      }
    }
    const removals = edits.filter(({ old }) => old).map(({ range }) => toRange(range));
    editor.setDecorations(this.removed, removals);
    editor.setDecorations(this.inserted, insertions);
    editor.setDecorations(this.gap, gaps);
    const label = spaced(` ${hint.replace(/\s+/g, " ")} `, tabSize);
    editor.setDecorations(this.hint, [attach("after", document.lineAt(hintLine).range.end, label, 2)]);
  }

  clear(): void {
    this.types.forEach((type) => this.drawnIn?.setDecorations(type, []));
    this.drawnIn = undefined;
  }

  dispose(): void {
    vscode.Disposable.from(...this.types).dispose();
  }
}
