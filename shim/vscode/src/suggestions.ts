import * as vscode from "vscode";
import type { Connection } from "./connection";
import type { Connections } from "./connections";
import { type Edit, nonBlankCount, type Suggestion } from "./protocol";

const NOTICE_MS = 3000;

/** A suggestion that came for the active document. */
export interface Offer extends Suggestion {
  edits: [Edit, ...Edit[]];
  connection: Connection;
  /** The document in which it is shown, which for a jump to another file is not that of its edits. */
  document: vscode.TextDocument;
  documentVersion: number;
}

/** Holds the daemon's current suggestion, and tells the daemon what becomes of it. */
export class Suggestions {
  private held?: Offer;
  private acknowledged?: Offer;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(connections: Connections) {
    connections.on("snek/suggestion", (suggestion, from) => this.receive(suggestion, from));
    connections.onDidChange(() => {
      if (this.held && connections.running(this.held.connection.root) !== this.held.connection) {
        this.hold(undefined);
      }
    });
  }

  private receive(suggestion: Suggestion, connection: Connection): void {
    const document = vscode.window.activeTextEditor?.document;
    const [first, ...rest] = suggestion.edits;
    if (!first) {
      if (suggestion.manual) {
        vscode.window.setStatusBarMessage("snek: no edit to suggest", NOTICE_MS);
      }
      if (this.held?.connection === connection) {
        this.hold(undefined);
      }
    } else if (document && connection.isCurrent(document)) {
      const here = connection.uris.toDaemon(document.uri);
      // For any other, the daemon answers the newer text next.
      if (suggestion.uri === here ? suggestion.version === document.version : suggestion.from === here) {
        this.hold({ ...suggestion, edits: [first, ...rest], connection, document, documentVersion: document.version });
      }
    }
  }

  private hold(offer: Offer | undefined): void {
    this.held = offer;
    this.changed.fire();
  }

  /** Returns the suggestion of a kind if it was made for a document at a version, by default its present one. */
  at(kind: Offer["kind"], document: vscode.TextDocument, version = document.version): Offer | undefined {
    const offer = this.held;
    return offer && offer.kind === kind && offer.document === document && offer.documentVersion === version
      ? offer
      : undefined;
  }

  /** Says that an offer is on screen. */
  acknowledge(offer: Offer): void {
    if (offer !== this.acknowledged) {
      this.acknowledged = offer;
      offer.connection.notify("snek/shown", { id: offer.id });
    }
  }

  /** Says that the next change inserts `text` from an offer. */
  announceAccept(offer: Offer, text: string): void {
    offer.connection.notify("snek/accept", { id: offer.id, characters: nonBlankCount(text) });
  }

  dismiss(): void {
    this.held?.connection.notify("snek/dismiss", { id: this.held.id });
    this.hold(undefined);
  }

  cycle(step: number): void {
    this.held?.connection.notify("snek/cycle", { step });
  }
}
