import * as vscode from "vscode";

/** A flag for the `when` clauses of package.json. */
export class ContextKey {
  private value = false;

  constructor(private readonly name: string) {}

  set(value: boolean): void {
    if (value !== this.value) {
      this.value = value;
      void vscode.commands.executeCommand("setContext", this.name, value);
    }
  }
}
