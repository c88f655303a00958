import * as vscode from "vscode";
import { closeBrackets } from "./apply";
import { ContextKey } from "./contextKey";
import { toPosition } from "./protocol";
import type { Reporter } from "./reporter";
import type { Offer, Suggestions } from "./suggestions";

/** How long VS Code's request waits for a suggestion. It is short since the suggest widget waits for that request. */
const ANSWER_WAIT_MS = 20;
/** VS Code asks by itself about 50 ms after a key. After this long it is not going to. */
const REQUEST_WAIT_MS = 120;

interface Answer {
  document: vscode.TextDocument;
  version: number;
  text: string;
  wasInvoked: boolean;
}

/** Serves the daemon's ghost text, which is pushed, to VS Code, which pulls it, draws it and applies it. */
export class GhostText implements vscode.InlineCompletionItemProvider, vscode.Disposable {
  private lastAnswer?: Answer;
  /** Ends the wait of the request that VS Code has open. */
  private wake?: () => void;
  private timer?: NodeJS.Timeout;
  /** Counts our own triggers in flight, which VS Code reports as the user's. */
  private ownTriggers = 0;
  private readonly hasGhostText = new ContextKey("snek.hasGhostText");
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly reporter: Reporter,
    private readonly suggestions: Suggestions,
  ) {
    this.subscriptions = vscode.Disposable.from(
      vscode.languages.registerInlineCompletionItemProvider([{ scheme: "file" }, { scheme: "untitled" }], this),
      suggestions.onDidChange(() => this.update(false)),
      vscode.commands.registerCommand("snek.closeBrackets", closeBrackets),
    );
  }

  async provideInlineCompletionItems(
    document: vscode.TextDocument,
    position: vscode.Position,
    { triggerKind, selectedCompletionInfo: selected }: vscode.InlineCompletionContext,
    token: vscode.CancellationToken,
  ): Promise<vscode.InlineCompletionItem[]> {
    const wasInvoked = triggerKind === vscode.InlineCompletionTriggerKind.Invoke;
    if (!this.offerAt(document, position)) {
      const connection = wasInvoked && this.ownTriggers === 0 ? this.reporter.trigger("ghost") : this.reporter.report();
      if (connection) {
        await this.awaitOffer();
      }
    }
    if (token.isCancellationRequested) {
      return [];
    }
    const offer = this.offerAt(document, position);
    const text = offer?.edits[0].text ?? "";
    this.lastAnswer = { document, version: document.version, text, wasInvoked };
    // Beside the suggest widget, VS Code shows only an item that extends the selected entry.
    const range = new vscode.Range(selected?.range.start ?? position, position);
    const insertText = document.getText(range) + text;
    const isShown = offer !== undefined && insertText.startsWith(selected?.text ?? "");
    this.hasGhostText.set(offer !== undefined);
    if (!isShown) {
      return [];
    }
    this.suggestions.acknowledge(offer);
    const afterAccept = { title: "", command: "snek.closeBrackets", arguments: [text, offer.closers] };
    return [new vscode.InlineCompletionItem(insertText, range, offer.closers ? afterAccept : undefined)];
  }

  private offerAt(document: vscode.TextDocument, position: vscode.Position): Offer | undefined {
    const offer = this.suggestions.at("ghost", document);
    return offer && position.isEqual(toPosition(offer.edits[0].range.start)) ? offer : undefined;
  }

  private async awaitOffer(): Promise<void> {
    let wake: (() => void) | undefined;
    await new Promise<void>((resolve) => {
      this.wake = wake = resolve;
      setTimeout(resolve, ANSWER_WAIT_MS);
    });
    if (this.wake === wake) {
      this.wake = undefined;
    }
  }

  /** Makes VS Code show what the daemon now offers. `isOverdue` is set once VS Code has had its time to ask. */
  private update(isOverdue: boolean): void {
    clearTimeout(this.timer);
    const editor = vscode.window.activeTextEditor;
    if (!editor) {
      return;
    }
    const { document } = editor;
    const offer = this.offerAt(document, editor.selection.active);
    const answer = this.lastAnswer;
    const answered = answer?.document === document && answer.version === document.version ? answer : undefined;
    if (!offer) {
      if (answered?.text) {
        answered.text = "";
        void vscode.commands.executeCommand("editor.action.inlineSuggest.hide");
      }
    } else if (this.wake) {
      this.wake();
    } else if (answered?.text === offer.edits[0].text) {
      this.suggestions.acknowledge(offer);
    } else if (answered || isOverdue) {
      void this.askAgain(answered?.wasInvoked ?? false);
    } else {
      this.timer = setTimeout(() => this.update(true), REQUEST_WAIT_MS);
    }
  }

  /** VS Code keeps the answer to an invoked request until it is hidden, and would not ask again. */
  private async askAgain(mustHide: boolean): Promise<void> {
    this.ownTriggers++;
    try {
      await Promise.all([
        mustHide && vscode.commands.executeCommand("editor.action.inlineSuggest.hide"),
        vscode.commands.executeCommand("editor.action.inlineSuggest.trigger"),
      ]);
    } finally {
      this.ownTriggers--;
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }
}
