import * as vscode from "vscode";
import { type Finding, type Fix, inspectNote } from "../../core/actions/validate";
import { hasPrompt, scaffoldSnippet } from "../../core/notes/write/prompts";
import { asLabel, asLine } from "../shell/inert";
import { commandOn } from "./lenses";
import type { Reading } from "./live-note";
import { rangeOf } from "./ranges";

const findings = new WeakMap<Reading, readonly Finding[]>();

function findingsOf(reading: Reading): readonly Finding[] {
  const { open, checkpoint, text } = reading;
  const found = findings.get(reading) ?? inspectNote(open.project, checkpoint, Buffer.from(text), { strict: false });
  findings.set(reading, found);
  return found;
}

export function diagnosticsOf(reading: Reading): vscode.Diagnostic[] {
  return findingsOf(reading).map(diagnosticOf);
}

export function quickFixesOf(uri: vscode.Uri, reading: Reading, range: vscode.Range): vscode.CodeAction[] {
  return findingsOf(reading)
    .filter(({ span }) => span.start.line <= range.end.line && span.end.line >= range.start.line)
    .flatMap((finding) =>
      finding.fixes.map((fix, index) => ({
        ...actionOf(uri, reading, fix),
        diagnostics: [diagnosticOf(finding)],
        isPreferred: index === 0 && fix.kind === "edit",
      })),
    );
}

function diagnosticOf({ code, message, span }: Finding): vscode.Diagnostic {
  const { Error: error, Warning, Information } = vscode.DiagnosticSeverity;
  const severity = code === "credential" ? error : code === "todo" ? Information : Warning;
  const diagnostic = new vscode.Diagnostic(rangeOf(span), asLine(message, 1000), severity);
  return Object.assign(diagnostic, { code, source: "Checkpoint" });
}

function actionOf(uri: vscode.Uri, reading: Reading, fix: Fix): vscode.CodeAction {
  const action = new vscode.CodeAction(asLabel(fix.title), vscode.CodeActionKind.QuickFix);
  if (fix.kind === "update") return { ...action, command: commandOn(reading, "update", fix.title) };
  const edit = new vscode.WorkspaceEdit();
  const range = rangeOf(fix.span);
  const snippet = hasPrompt(fix.text) && new vscode.SnippetString(scaffoldSnippet(fix.text));
  if (snippet) edit.set(uri, [vscode.SnippetTextEdit.replace(range, snippet)]);
  else edit.replace(uri, range, fix.text);
  return { ...action, edit };
}
