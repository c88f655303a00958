/** The daemon's messages, as docs/protocol.md describes them, and their conversion to VS Code's types. */
import * as vscode from "vscode";

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface View {
  uri: string;
  position: Position;
  typing: boolean;
  ghost: boolean;
  edits: boolean;
  top: number;
  bottom: number;
  rows: number;
  formattingOptions: { insertSpaces: boolean; tabSize: number };
}

/** Both texts have LF line ends. */
export interface Edit {
  range: Range;
  old: string;
  text: string;
}

export interface FileEdits {
  uri: string;
  edits: Edit[];
}

export interface Suggestion extends FileEdits {
  id: number;
  path: string;
  version: number;
  kind?: "ghost" | "edit";
  from?: string;
  manual?: boolean;
  closers?: string;
  remaining?: number;
  stay?: boolean;
  note?: string;
}

export interface Jump {
  from: string;
  version: number;
  uri: string;
  path: string;
  position: Position;
  message: string;
}

export interface Failure {
  id: number;
  /** Lines and columns count from 1. A column of 0 is unknown. */
  targets: { uri: string; path: string; line: number; column: number; message?: string }[];
}

export interface Status {
  provider: string;
  model?: string;
  edit_provider: string;
  edit_model?: string;
  note?: string;
  error?: string;
  pins_note?: string;
}

export interface FileStatus {
  uri: string;
  /** Why the file gets no suggestions. */
  excluded?: string;
  /** Why it gets only the built-in ones. */
  withheld?: string;
}

export interface LanguageServerRequest {
  uri: string;
  method: string;
  params: { textDocument?: { uri: string }; position?: Position; range?: Range; query?: string };
}

/** The notifications that the daemon sends, by method. */
export interface Notifications {
  "snek/suggestion": Suggestion;
  "snek/jump": Jump;
  "snek/failure": Failure;
  "snek/statusChanged": Status;
  "snek/fileStatus": FileStatus;
  "window/showMessage": { message: string };
}

export function toPosition({ line, character }: Position): vscode.Position {
  return new vscode.Position(line, character);
}

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(toPosition(start), toPosition(end));
}

export function fromPosition({ line, character }: vscode.Position): Position {
  return { line, character };
}

/** A vscode.Range would be sent as an array. */
export function fromRange({ start, end }: vscode.Range): Range {
  return { start: fromPosition(start), end: fromPosition(end) };
}

export function withLineFeeds(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** Counts what `snek/accept` calls characters. */
export function nonBlankCount(text: string): number {
  return text.match(/\S/gu)?.length ?? 0;
}
