import * as vscode from "vscode";
import { copyTypedWords } from "../../core/actions/save";
import type { Host } from "../host";
import { logFailure } from "../shell/messages";
import { Scheduler } from "../shell/scheduler";

import { diagnosticsOf, quickFixesOf } from "./diagnostics";
import { lensesOf } from "./lenses";
import { linksOf } from "./links";
import type { Reading } from "./live-note";
import { OpenNotes } from "./open-notes";

// Any text file can be tracked as a checkpoint.
const FILES: vscode.DocumentSelector = { scheme: "file" };
const PACE = { quietMilliseconds: 300, longestMilliseconds: 3000 };

export function registerNoteEditing(host: Host): void {
  const notes = new OpenNotes(host);
  const problems = vscode.languages.createDiagnosticCollection("checkpoints");
  const lensesChanged = new vscode.EventEmitter<void>();

  /** Gives nothing for a document that is no checkpoint, or that changed while it was being read. */
  async function provide<T>(document: vscode.TextDocument, from: (reading: Reading) => T[]): Promise<T[]> {
    const { version } = document;
    const reading = await notes.read(document);
    return reading && document.version === version ? from(reading) : [];
  }

  async function diagnose(): Promise<void> {
    for (const document of vscode.workspace.textDocuments) {
      const { version, uri } = document;
      const diagnostics = hasTab(uri) ? await provide(document, diagnosticsOf) : [];
      if (document.isClosed || document.version !== version) continue;
      if (diagnostics.length > 0) problems.set(uri, diagnostics);
      else if (problems.has(uri)) problems.delete(uri);
    }
  }

  const diagnosis = new Scheduler(diagnose, PACE, (error) => logFailure(host.log, error));
  const diagnoseIfNote = (document: vscode.TextDocument): void => {
    if (notes.saved(document)) diagnosis.request();
  };

  const registerLinks = (): vscode.Disposable =>
    vscode.languages.registerDocumentLinkProvider(FILES, {
      provideDocumentLinks: (document) => provide(document, (reading) => linksOf(document, reading)),
    });
  let links = registerLinks();

  async function keepWords(document: vscode.TextDocument): Promise<void> {
    const saved = notes.saved(document);
    if (saved) await copyTypedWords(saved.open.project, saved.checkpoint).catch((error) => logFailure(host.log, error));
  }

  function onRefresh(): void {
    diagnosis.request();
    lensesChanged.fire();
    if (!vscode.window.visibleTextEditors.some(({ document }) => notes.saved(document))) return;
    // A link provider has no event with which to say that its links changed.
    links.dispose();
    links = registerLinks();
  }

  host.context.subscriptions.push(
    problems,
    lensesChanged,
    diagnosis,
    { dispose: () => links.dispose() },

    vscode.languages.registerCodeLensProvider(FILES, {
      onDidChangeCodeLenses: lensesChanged.event,
      provideCodeLenses: (document) => notes.read(document).then((reading) => reading && lensesOf(reading)),
    }),
    vscode.languages.registerCodeActionsProvider(
      FILES,
      { provideCodeActions: (document, range) => provide(document, (it) => quickFixesOf(document.uri, it, range)) },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    host.onDidRefresh(onRefresh),
    vscode.window.tabGroups.onDidChangeTabs(({ opened, closed }) => {
      if (opened.length + closed.length > 0) diagnosis.request();
    }),
    vscode.workspace.onDidSaveTextDocument(keepWords),
    vscode.workspace.onDidOpenTextDocument(diagnoseIfNote),
    vscode.workspace.onDidChangeTextDocument(({ document }) => diagnoseIfNote(document)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => problems.delete(uri)),
  );
}

/** VS Code keeps a document open for minutes after its last tab has closed. */
function hasTab(uri: vscode.Uri): boolean {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .some(({ input }) => {
      const shown =
        input instanceof vscode.TabInputTextDiff ? input.modified : input instanceof vscode.TabInputText && input.uri;
      return shown && shown.toString() === uri.toString();
    });
}
