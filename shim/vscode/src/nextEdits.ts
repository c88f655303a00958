import * as vscode from "vscode";
import { applyEdits, applyFiles, findsItsText, goTo, moveCursor, track } from "./apply";
import type { Connections } from "./connections";
import { inform, warn } from "./notices";
import type { Place, Places } from "./places";
import { type FileEdits, toPosition } from "./protocol";
import type { Reporter } from "./reporter";
import { isOn } from "./settings";
import type { Offer, Suggestions } from "./suggestions";

/** A user who has typed within this time may still be about to indent. */
const TYPING_MS = 3000;

/** What the next key would do. */
export type Step = { action: "apply" | "jump"; offer: Offer } | { action: "visit"; place: Place };

/** Tells whether all the lines of an edit are on screen, and in no fold. */
function isInSight({ visibleRanges }: vscode.TextEditor, { edits, from }: Offer): boolean {
  const shows = (line: number): boolean =>
    visibleRanges.some(({ start, end }) => start.line <= line && line <= end.line);
  return !from && edits.every(({ range }) => shows(range.start.line) && shows(range.end.line));
}

/** Walks through next edits and places: the first key goes to one that is out of sight, and the next applies it. */
export class NextEdits {
  /** Where the last step left the cursor. While it stays there, Tab goes on with the walk and does not indent. */
  private walk?: { document: vscode.TextDocument; version: number; cursor: vscode.Position };
  /** The offer that the user has jumped to. */
  private reachedId?: number;

  constructor(
    private readonly connections: Connections,
    private readonly reporter: Reporter,
    private readonly suggestions: Suggestions,
    private readonly places: Places,
  ) {
    reporter.onDidEdit(() => places.withdraw());
    places.onDidChange(({ isNewFailure }) => {
      if (isNewFailure && reporter.msSinceChange > TYPING_MS) {
        this.noteStep();
      }
    });
  }

  current(editor: vscode.TextEditor): Step | undefined {
    const { document } = editor;
    const isWelcome = isOn("automatic.nextEdits", document) && !this.connections.whyOff(document);
    const place = isWelcome ? this.places.current(document) : undefined;
    const offer = this.suggestions.at("edit", document);
    // A fresh failure matters more than an edit that was on offer before the command ran.
    if (offer && !place?.isFailure) {
      const isReached = !offer.from && (offer.stay === true || (this.reachedId === offer.id && this.isWalking(editor)));
      return { action: isReached || isInSight(editor, offer) ? "apply" : "jump", offer };
    }
    return place && { action: "visit", place };
  }

  private isWalking({ document, selection }: vscode.TextEditor): boolean {
    const { walk } = this;
    return walk?.document === document && walk.version === document.version && walk.cursor.isEqual(selection.active);
  }

  /** Tells whether Tab takes a step. With only blanks before the cursor it indents, unless a walk is under way. */
  takesTab(editor: vscode.TextEditor, step: Step): boolean {
    const { line, character } = editor.selection.active;
    const isInIndent = character <= editor.document.lineAt(line).firstNonWhitespaceCharacterIndex;
    return !isInIndent || this.isWalking(editor) || (step.action !== "visit" && step.offer.manual === true);
  }

  private noteStep(): void {
    const editor = vscode.window.activeTextEditor;
    this.walk = editor && {
      document: editor.document,
      version: editor.document.version,
      cursor: editor.selection.active,
    };
  }

  async take(editor: vscode.TextEditor, step: Step): Promise<void> {
    if (step.action === "visit") {
      return this.visit(step.place);
    }
    await this.reporter.asOneStep(async () => {
      await (step.action === "jump" ? this.jump(step.offer) : this.apply(editor, step.offer));
      this.noteStep();
    });
  }

  private async jump({ id, uri, connection, edits }: Offer): Promise<void> {
    this.reachedId = id;
    await goTo(connection.uris.fromDaemon(uri), toPosition(edits[0].range.start));
  }

  private async apply(editor: vscode.TextEditor, offer: Offer): Promise<void> {
    const { document } = editor;
    const { edits } = offer;
    if (!findsItsText(document, edits)) {
      this.suggestions.dismiss();
      return;
    }
    const last = edits.at(-1) ?? edits[0];
    const findEnd = track(document, toPosition(last.range.end));
    this.suggestions.announceAccept(offer, edits.map(({ text }) => text).join(""));
    if ((await applyEdits(editor, edits)) && !offer.stay) {
      // After whole lines, the cursor stays on the last of them.
      const end = findEnd();
      moveCursor(editor, last.text.endsWith("\n") ? document.lineAt(end.line - 1).range.end : end);
    }
  }

  async visit(place: Place): Promise<void> {
    this.places.visit(place);
    await goTo(place.uri, place.position);
    this.noteStep();
    // Only a model can mend a failure.
    if (place.isFailure && this.reporter.report()?.status?.edit_provider !== "builtin") {
      this.reporter.trigger("edit");
    }
  }

  /** Applies every place that is left of a rename which a language server has confirmed. */
  async acceptAll(editor: vscode.TextEditor): Promise<void> {
    const offer = this.suggestions.at("edit", editor.document);
    if (!offer?.remaining) {
      inform("no rename that a language server has confirmed is on offer");
      return;
    }
    const { connection, id } = offer;
    const { files } = await connection.request<{ files: FileEdits[] }>("snek/renameAll", { id });
    await this.reporter.asOneStep(async () => {
      const skipped = await applyFiles(connection, files);
      if (skipped.length > 0) {
        warn(`left alone, as they have changed: ${skipped.join(", ")}`);
      }
    });
  }
}
