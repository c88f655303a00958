import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { createMessageConnection, type MessageConnection } from "vscode-jsonrpc/node";
import { start } from "./programs";
import { type FileStatus, fromRange, type LanguageServerRequest, type Range, type Status, type View } from "./protocol";
import { UriTranslator } from "./root";
import { daemonOptions } from "./settings";

/** Bounds the wait in `settle`, so that a hung daemon cannot hold a key up. */
const SETTLE_MS = 1000;

export interface Listener {
  notified(method: string, params: unknown): void;
  /** Answers `snek/languageServer`. */
  asked(request: LanguageServerRequest): Promise<unknown>;
  /** `problem` is empty unless the shim failed. */
  closed(problem: string): void;
}

/** One run of the shim, with the documents that its daemon has been sent. */
export class Connection {
  readonly uris: UriTranslator;
  status?: Status;
  /** By the daemon's name for each document. */
  readonly fileStatuses = new Map<string, FileStatus>();

  private readonly shim: ChildProcessWithoutNullStreams;
  private readonly rpc: MessageConnection;
  /** The open documents, each with the changes that are not yet sent. */
  private readonly unsent = new Map<vscode.TextDocument, { range: Range; text: string }[]>();

  constructor(
    readonly root: string,
    listener: Listener,
  ) {
    this.uris = new UriTranslator(root);
    this.shim = start("snek-shim", root, ["--once"]);
    let problem = "";
    this.shim.stderr.on("data", (text: Buffer) => (problem += text.toString()));
    // A write to a shim that has gone fails, and "close" tells of that.
    this.shim.stdin.on("error", () => undefined);
    this.shim.on("error", (error) => (problem = `cannot start snek-shim (${error.message}): see snek.programFolder`));
    this.shim.on("close", () => {
      this.rpc.dispose();
      listener.closed(problem);
    });

    this.rpc = createMessageConnection(this.shim.stdout, this.shim.stdin);
    this.rpc.onNotification((method, params) => listener.notified(method, params));
    this.rpc.onRequest("snek/languageServer", (request: LanguageServerRequest) => listener.asked(request));
    this.rpc.listen();
    // The daemon reads in order, so nothing has to wait for this answer.
    this.request("initialize", {
      clientInfo: { name: vscode.env.appName, version: vscode.version },
      capabilities: { experimental: { snekPush: true, snekInferAccepts: true, snekLanguageServers: true } },
      initializationOptions: daemonOptions(vscode.Uri.file(root)),
    }).catch(() => undefined);
    this.notify("initialized", {});
  }

  /** A message for a daemon that has gone is dropped: the next connection starts from the documents' text. */
  notify(method: string, params: object): void {
    (async () => this.rpc.sendNotification(method, params))().catch(() => undefined);
  }

  async request<Result>(method: string, params: object): Promise<Result> {
    return this.rpc.sendRequest(method, params);
  }

  /** Waits until the daemon has read all that was sent, and its immediate suggestion has arrived. */
  async settle(): Promise<void> {
    await Promise.race([this.request("$/snek/ping", {}).catch(() => undefined), sleep(SETTLE_MS)]);
  }

  statusOf(document: vscode.TextDocument): FileStatus | undefined {
    return this.fileStatuses.get(this.uris.toDaemon(document.uri));
  }

  isOpen(document: vscode.TextDocument): boolean {
    return this.unsent.has(document);
  }

  /** Tells whether the daemon has been sent the document's present text. */
  isCurrent(document: vscode.TextDocument): boolean {
    return this.unsent.get(document)?.length === 0;
  }

  record({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const changes = this.unsent.get(document);
    for (const { range, text } of contentChanges) {
      changes?.push({ range: fromRange(range), text });
    }
  }

  /** Brings the daemon's copy of a document up to date, and then its view, if one is given. */
  sync(document: vscode.TextDocument, view?: View): void {
    const contentChanges = this.unsent.get(document);
    const textDocument = { uri: this.uris.toDaemon(document.uri), version: document.version };
    this.unsent.set(document, []);
    if (!contentChanges) {
      const item = { ...textDocument, languageId: document.languageId, text: document.getText() };
      this.notify("textDocument/didOpen", { textDocument: item });
    }
    if (contentChanges?.length) {
      this.notify("textDocument/didChange", { textDocument, contentChanges, view });
    } else if (view) {
      this.notify("snek/view", view);
    }
  }

  close(document: vscode.TextDocument): void {
    if (this.unsent.delete(document)) {
      const uri = this.uris.toDaemon(document.uri);
      this.fileStatuses.delete(uri);
      this.notify("textDocument/didClose", { textDocument: { uri } });
    }
  }

  /** Ends the shim. The daemon stays for other editors. */
  dispose(): void {
    this.shim.kill();
  }
}
