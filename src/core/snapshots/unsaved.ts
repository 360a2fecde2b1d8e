import type { Problem } from "../base/errors";
import { isRepoPath } from "../base/files/paths";
import { nameSome } from "../base/text/words";
import type { EditorCapture, UnsavedText } from "../editors/model";
import { matchIgnoreRules } from "../git/ignored";
import { readTree } from "../git/objects";
import type { Status } from "../git/status";
import { type Project, requireRepository } from "../project/project";
import { isBeyondFile } from "./disk";
import { type Candidate, decideLeftOut, type LeftOutReason, markEncrypted } from "./leave-out";
import type { SavedText } from "./manifest";
import { isOwnFile } from "./own-files";
import type { SnapshotWriter } from "./store";

export type TextCandidate = Candidate & {
  readonly source: { readonly kind: "text"; readonly bytes: Buffer };
  readonly editor: UnsavedText;
};

/** Unsaved text meets the same rules as its file. Git is asked only about files that status does not list. */
export async function unsavedCandidates(
  project: Project,
  status: Status,
  unsaved: readonly UnsavedText[],
): Promise<TextCandidate[]> {
  const repo = requireRepository(project);
  const editors = unsaved.filter(({ path }) => path === null || (isRepoPath(path) && !isOwnFile(project, path)));
  const listed = new Set(editors.length > 0 ? status.entries.map(({ path }) => path) : []);
  const unlisted = editors.flatMap(({ path }) =>
    path === null || listed.has(path) || isBeyondFile(repo.root, path) ? [] : [path],
  );
  const matched = await matchIgnoreRules(repo.git, unlisted);
  const committed = status.head === null ? null : await readTree(repo, status.head, [...matched]);
  return editors.map((editor) => ({
    path: editor.path ?? editor.name,
    source: { kind: "text", bytes: Buffer.from(editor.text) },
    // Text that exists nowhere else ranks with tracked files.
    tracked: true,
    ignored: editor.path !== null && matched.has(editor.path) && !committed?.has(editor.path),
    editor,
  }));
}

/** The text that a snapshot could hold, and why it could not hold the rest. */
export async function sortUnsaved(
  project: Project,
  status: Status,
  unsaved: readonly UnsavedText[],
): Promise<{ held: UnsavedText[]; unheld: Map<string, LeftOutReason> }> {
  const candidates = await markEncrypted(requireRepository(project), await unsavedCandidates(project, status, unsaved));
  const reasons = decideLeftOut(project.settings, candidates);
  return {
    held: candidates.filter((candidate) => !reasons.has(candidate)).map(({ editor }) => editor),
    unheld: new Map([...reasons].map(([{ path }, reason]) => [path, reason])),
  };
}

export function opaqueEditNotices(editors: EditorCapture | null | undefined): Problem[] {
  const paths = editors?.opaque ?? [];
  const message = `Left out of the snapshot, as their editors give no text: unsaved edits to ${nameSome(paths, 10)}. Save them to include them.`;
  return paths.length > 0 ? [{ code: "unsaved-not-held", message }] : [];
}

export function storeUnsaved(writer: SnapshotWriter, texts: readonly TextCandidate[]): SavedText[] {
  return texts.map(({ editor: { path, name, language }, source }) => ({
    path,
    name,
    language,
    id: writer.addBytes(source.bytes),
  }));
}
