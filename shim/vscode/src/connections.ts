import * as vscode from "vscode";
import { Connection } from "./connection";
import { warn } from "./notices";
import type { LanguageServerRequest, Notifications } from "./protocol";
import { rootOf } from "./root";
import { isOn } from "./settings";

/** The wait before a shim that failed is started again. */
const RETRY_MS = 3000;
/** The largest document that is sent, in UTF-16 units. At three bytes each it still fits one message. */
const MAX_DOCUMENT = 5 << 20;

type Handler<Params> = (params: Params, from: Connection) => void;

/** Keeps a connection for each workspace in use. One that has ended is replaced when it is next needed. */
export class Connections implements vscode.Disposable {
  private readonly byRoot = new Map<string, Connection>();
  private readonly failures = new Map<string, { problem: string; retryAt: number }>();
  private readonly roots = new WeakMap<vscode.TextDocument, string>();
  private readonly handlers = new Map<string, Handler<never>>();
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when a connection ends, or the daemon reports a status. */
  readonly onDidChange = this.changed.event;

  /** Answers `snek/languageServer`. */
  answer?: (request: LanguageServerRequest, from: Connection) => Promise<unknown>;

  /** `memory` keeps the toggle across restarts. */
  constructor(private readonly memory: vscode.Memento) {
    this.on("window/showMessage", ({ message }) => warn(message));
    this.on("snek/statusChanged", (status, from) => {
      from.status = status;
      this.failures.delete(from.root);
      this.changed.fire();
    });
    this.on("snek/fileStatus", (status, from) => {
      from.fileStatuses.set(status.uri, status);
      this.changed.fire();
    });
  }

  /** Sets the one handler of a notification. */
  on<Method extends keyof Notifications>(method: Method, handler: Handler<Notifications[Method]>): void {
    this.handlers.set(method, handler);
  }

  get isPaused(): boolean {
    return this.memory.get("paused", false);
  }

  async toggle(): Promise<void> {
    await this.memory.update("paused", !this.isPaused);
    this.reset();
  }

  /** Says why a document is kept from the daemon, if it is. */
  whyOff(document: vscode.TextDocument): string | undefined {
    if (this.isPaused) {
      return "suggestions are toggled off";
    } else if (document.uri.scheme !== "file" && document.uri.scheme !== "untitled") {
      return "this document is not a file";
    } else if (!isOn("enable", document)) {
      return "snek.enable is off";
    } else if (document.offsetAt(new vscode.Position(document.lineCount, 0)) > MAX_DOCUMENT) {
      return "the file is over the limit of 5 Mi characters";
    }
    return undefined;
  }

  rootOf(document?: vscode.TextDocument): string {
    const root = (document && this.roots.get(document)) ?? rootOf(document?.uri);
    if (document) {
      this.roots.set(document, root);
    }
    return root;
  }

  /** Says why a document's shim could not start, if it could not. */
  problemOf(document: vscode.TextDocument): string | undefined {
    return this.failures.get(this.rootOf(document))?.problem;
  }

  running(root: string): Connection | undefined {
    return this.byRoot.get(root);
  }

  /** Returns the connection that serves a document, and starts it if need be. */
  serve(document: vscode.TextDocument): Connection | undefined {
    if (this.whyOff(document)) {
      this.release(document);
      return undefined;
    }
    const root = this.rootOf(document);
    const mayStart = Date.now() >= (this.failures.get(root)?.retryAt ?? 0);
    return this.byRoot.get(root) ?? (mayStart ? this.connect(root) : undefined);
  }

  release(document: vscode.TextDocument): void {
    this.byRoot.forEach((connection) => connection.close(document));
  }

  private connect(root: string): Connection {
    const isLive = (): boolean => this.byRoot.get(root) === connection;
    const connection: Connection = new Connection(root, {
      notified: (method, params) => {
        if (isLive()) {
          this.handlers.get(method)?.(params as never, connection);
        }
      },
      asked: async (request) => this.answer?.(request, connection),
      closed: (problem) => {
        if (isLive()) {
          this.lose(root, problem);
        }
      },
    });
    this.byRoot.set(root, connection);
    return connection;
  }

  private lose(root: string, problem: string): void {
    this.byRoot.delete(root);
    if (problem) {
      if (problem !== this.failures.get(root)?.problem) {
        warn(problem);
      }
      this.failures.set(root, { problem, retryAt: Date.now() + RETRY_MS });
    }
    this.changed.fire();
  }

  /** Ends every connection, so that the next ones start with the present settings. */
  reset(): void {
    this.dispose();
    this.failures.clear();
    this.changed.fire();
  }

  dispose(): void {
    this.byRoot.forEach((connection) => connection.dispose());
    this.byRoot.clear();
  }
}
