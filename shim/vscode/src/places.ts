import * as vscode from "vscode";
import type { Connection } from "./connection";
import type { Connections } from "./connections";
import { type Failure, type Jump, toPosition } from "./protocol";

/** A place to go to, with no edit to make there. */
export interface Place {
  uri: vscode.Uri;
  path: string;
  position: vscode.Position;
  note: string;
  isFailure: boolean;
}

/** Holds the places that a failed command named, and one that a changed signature broke. */
export class Places {
  private failure?: Failure & { connection: Connection; visited: number; isFresh: boolean };
  private broken?: Jump & { connection: Connection };
  private readonly changed = new vscode.EventEmitter<{ isNewFailure: boolean }>();
  readonly onDidChange = this.changed.event;

  constructor(connections: Connections) {
    connections.on("snek/failure", (failure, connection) => this.receive(failure, connection));
    connections.on("snek/jump", (jump, connection) => {
      this.broken = jump.uri ? { ...jump, connection } : undefined;
      this.changed.fire({ isNewFailure: false });
    });
  }

  private receive(failure: Failure, connection: Connection): void {
    const isSameWorkspace = this.failure?.connection.root === connection.root;
    if (failure.targets.length > 0 && !(isSameWorkspace && this.failure?.id === failure.id)) {
      this.failure = { ...failure, connection, visited: 0, isFresh: true };
      this.changed.fire({ isNewFailure: true });
    } else if (failure.targets.length === 0 && isSameWorkspace) {
      this.failure = undefined;
      this.changed.fire({ isNewFailure: false });
    }
  }

  /** Returns the place on offer in a document. A failure is on offer until it is visited or the user edits. */
  current(document: vscode.TextDocument): Place | undefined {
    const { broken } = this;
    if (this.failure?.isFresh) {
      return this.nextFailure();
    } else if (broken?.version === document.version && broken.from === broken.connection.uris.toDaemon(document.uri)) {
      const { connection, uri, path, position, message: note } = broken;
      return { uri: connection.uris.fromDaemon(uri), path, position: toPosition(position), note, isFailure: false };
    }
    return undefined;
  }

  /** Returns the failed command's next place. After the last comes the first again. */
  nextFailure(): Place | undefined {
    const { failure } = this;
    const target = failure?.targets[failure.visited % failure.targets.length];
    if (!failure || !target) {
      return undefined;
    }
    const position = new vscode.Position(Math.max(target.line - 1, 0), Math.max(target.column - 1, 0));
    const uri = failure.connection.uris.fromDaemon(target.uri);
    return { uri, path: target.path, position, note: target.message ?? "failed", isFailure: true };
  }

  visit(place: Place): void {
    if (place.isFailure && this.failure) {
      this.failure.visited++;
    }
    this.withdraw();
  }

  /** Takes every place off offer. `nextFailure` still gives the failure's. */
  withdraw(): void {
    this.broken = undefined;
    if (this.failure) {
      this.failure.isFresh = false;
    }
  }
}
