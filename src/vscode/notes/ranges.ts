import * as vscode from "vscode";
import type { Span } from "../../core/actions/validate";

export function rangeOf({ start, end }: Span): vscode.Range {
  return new vscode.Range(start.line, start.column, end.line, end.column);
}
