import type * as vscode from "vscode";
import { realPathOf } from "../../core/base/files/paths";
import type { Host, Target } from "../host";
import { LiveNote, type Reading } from "./live-note";

type Entry = { readonly realPath: string; readonly note: LiveNote };

/** Tells which open documents are checkpoints, and reads those. */
export class OpenNotes {
  private readonly entries = new WeakMap<vscode.TextDocument, Entry>();

  constructor(private readonly host: Host) {}

  /** What the last refresh made of the document's file, if it is a checkpoint. */
  saved(document: vscode.TextDocument): Target | undefined {
    const realPath = this.entryOf(document)?.realPath;
    for (const open of realPath === undefined ? [] : this.host.projects()) {
      const checkpoint = open.state?.checkpoints.find(({ absolutePath }) => absolutePath === realPath);
      if (checkpoint) return { open, checkpoint };
    }
    return undefined;
  }

  async read(document: vscode.TextDocument): Promise<Reading | undefined> {
    const saved = this.saved(document);
    return saved && this.entryOf(document)?.note.read(saved);
  }

  private entryOf(document: vscode.TextDocument): Entry | undefined {
    const { scheme, fsPath } = document.uri;
    if (scheme !== "file") return undefined;
    const entry = this.entries.get(document) ?? { realPath: realPathOf(fsPath), note: new LiveNote(document) };
    this.entries.set(document, entry);
    return entry;
  }
}
