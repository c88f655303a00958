import * as vscode from "vscode";
import { ContextKey } from "./contextKey";
import type { NextEdits, Step } from "./nextEdits";
import { inform } from "./notices";
import type { Places } from "./places";
import { Preview } from "./preview";
import type { Reporter } from "./reporter";
import type { Suggestions } from "./suggestions";

/** The most characters of a compiler's or a test's message that a hint shows. */
const MAX_NOTE = 80;

function describe(step: Step): string {
  if (step.action === "visit") {
    const { path, position, note } = step.place;
    return `→ ${path}:${position.line + 1} ${note.length > MAX_NOTE ? `${note.slice(0, MAX_NOTE)}…` : note}`;
  }
  const { from, path, edits, remaining, note } = step.offer;
  const line = edits[0].range.start.line + 1;
  const goal = step.action === "jump" && (from ? `→ ${path}:${line}` : `→ line ${line}`);
  return [goal, note, remaining && `· ${remaining} left`].filter(Boolean).join(" ");
}

/** Shows what the next key would do, and holds Tab and Escape for exactly as long. */
export class Keys implements vscode.Disposable {
  private readonly preview = new Preview();
  private readonly hasOffer = new ContextKey("snek.hasOffer");
  private readonly takesTab = new ContextKey("snek.takesTab");
  /** A key waits for the one before it, so that quick Tabs each take one step. */
  private lastKey: Promise<unknown> = Promise.resolve();
  private pendingKeys = 0;
  private drawing?: NodeJS.Immediate;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    reporter: Reporter,
    private readonly suggestions: Suggestions,
    places: Places,
    private readonly nextEdits: NextEdits,
  ) {
    const refresh = (): void => this.refresh();
    this.subscriptions = vscode.Disposable.from(
      this.preview,
      suggestions.onDidChange(refresh),
      places.onDidChange(refresh),
      vscode.workspace.onDidChangeTextDocument(refresh),
      vscode.window.onDidChangeActiveTextEditor(refresh),
      vscode.window.onDidChangeTextEditorSelection(refresh),
      vscode.window.onDidChangeTextEditorVisibleRanges(refresh),
      vscode.commands.registerCommand("snek.cycle", (step: number) => suggestions.cycle(step)),
      // VS Code learns of a withdrawn offer a moment late, and may still send its Tab here.
      this.bind("snek.tab", (editor, step) =>
        step && nextEdits.takesTab(editor, step) ? nextEdits.take(editor, step) : vscode.commands.executeCommand("tab"),
      ),
      this.bind("snek.nextEdit", (editor, step) => (step ? nextEdits.take(editor, step) : reporter.trigger("edit"))),
      this.bind("snek.acceptAll", (editor) => nextEdits.acceptAll(editor)),
      this.bind("snek.dismiss", () => {
        places.withdraw();
        suggestions.dismiss();
        return vscode.commands.executeCommand("editor.action.inlineSuggest.hide");
      }),
      vscode.commands.registerCommand("snek.goToFailure", async () => {
        const place = places.nextFailure();
        if (place) {
          await nextEdits.visit(place);
        } else {
          inform("no failed command names a place");
        }
        this.refresh();
      }),
    );
  }

  private bind(command: string, act: (editor: vscode.TextEditor, step?: Step) => unknown): vscode.Disposable {
    return vscode.commands.registerCommand(command, () => {
      this.pendingKeys++;
      const done = this.lastKey
        .then(() => {
          const editor = vscode.window.activeTextEditor;
          return editor && act(editor, this.nextEdits.current(editor));
        })
        .finally(() => {
          this.pendingKeys--;
          this.refresh();
        });
      this.lastKey = done.catch(() => undefined);
      return done;
    });
  }

  private refresh(): void {
    const editor = vscode.window.activeTextEditor;
    const step = editor && this.nextEdits.current(editor);
    const takesTab = step !== undefined && editor !== undefined && this.nextEdits.takesTab(editor, step);
    this.hasOffer.set(step !== undefined);
    // Between two steps of a walk nothing is on offer, and a quick Tab must wait for the next step and not indent.
    if (takesTab || this.pendingKeys === 0) {
      this.takesTab.set(takesTab);
    }
    clearImmediate(this.drawing);
    if (!editor || !step) {
      this.preview.clear();
      return;
    }
    // Decorations would overtake the context keys, and the hint would name a key that is not yet bound.
    this.drawing = setImmediate(() => this.draw(editor, step, takesTab ? "Tab" : "Ctrl/⌘+K Tab"));
    if (step.action !== "visit") {
      this.suggestions.acknowledge(step.offer);
    }
  }

  private draw(editor: vscode.TextEditor, step: Step, key: string): void {
    const hint = `${key} ${describe(step)}`.trim();
    if (step.action === "apply") {
      const { edits, stay } = step.offer;
      this.preview.show(editor, edits, hint, stay ? editor.selection.active.line : edits[0].range.start.line);
    } else {
      this.preview.show(editor, [], hint, editor.selection.active.line);
    }
  }

  dispose(): void {
    clearImmediate(this.drawing);
    this.subscriptions.dispose();
  }
}
