import { join } from "node:path";
import { isRepoPath } from "../../../base/files/paths";
import { lstatOrNull } from "../../../base/files/read";
import { shortCommit } from "../../../base/text/words";
import { isOurs } from "../../../checkpoints/catalog";
import type { JudgedCheckpoint } from "../../../freshness/model";
import { escapeText } from "../../../notes/escapes";
import type { FileMention } from "../../../notes/model";
import type { Analysis } from "../../../notes/read/analyse";
import { unquote } from "../../../notes/read/front-matter";
import { UNKNOWN } from "../../../notes/write/generated";
import type { Project } from "../../../project/project";
import { type Finding, lineRemoval, replacement, type Span, spanAt, UPDATE } from "../finding";
import { type FileReference, fileReferences, mentionSpan } from "../references";

/** The note knows that the file is not there. */
const SAYS_ABSENT =
  /\b(?:deleted|removed|renamed|moved|dropped)\b|\b(?:create|to add|to write|planned|not yet)\b|^\W*D\s|gelöscht|supprim|elimina|removid|удал|删除|削除|삭제/i;
const PLAIN_PATH = /^[^\s*?<>{}$@~\\:]+\/[^\s*?<>{}$/\\:]+\.[a-z]\w{0,9}$/i;

export function missingFileFindings(project: Project, checkpoint: JudgedCheckpoint, { outline }: Analysis): Finding[] {
  // Its files are meant to be on another branch, or in its snapshot.
  if (checkpoint.freshness.verdict === "elsewhere" || checkpoint.paused) return [];
  const references = fileReferences(project, checkpoint);
  const resolved = new Set(references.map(({ mention }) => mention.at.line));
  // Git has no record of a file that was deleted long ago or never committed, but a list of files leaves no doubt.
  const unknown = checkpoint.note.mentions
    .filter(({ listed, text, at }) => listed && !resolved.has(at.line) && PLAIN_PATH.test(text) && isRepoPath(text))
    .map((mention): FileReference => ({ mention, path: mention.text, line: null, presentPath: null }));
  const absentThen = new Set(
    checkpoint.basis.fingerprints.filter((it) => it.recorded === null).map(({ path }) => path),
  );
  const wasKnownAbsent = ({ path, mention }: FileReference): boolean =>
    (absentThen.has(path) && checkpoint.note.state?.fingerprints !== undefined) ||
    SAYS_ABSENT.test(around(outline.lines, mention));
  // Pasted output, such as git's status, is a record of how things were.
  const isQuoted = ({ mention }: FileReference): boolean =>
    !mention.listed && outline.blocks[mention.at.line - 1]?.kind === "code";
  return [...references, ...unknown]
    .filter(({ path }) => !lstatOrNull(join(project.root, path)))
    .filter((reference) => !wasKnownAbsent(reference) && !isQuoted(reference))
    .map((reference) => missingFile(reference, outline.lines, isOurs(checkpoint)));
}

function around(lines: readonly string[], { at }: FileMention): string {
  const line = lines[at.line - 1] ?? "";
  const end = at.column + at.length;
  return `${line.slice(Math.max(0, at.column - 60), at.column)} ${line.slice(end, end + 40)}`;
}

function missingFile(
  { mention, path, line, presentPath }: FileReference,
  lines: readonly string[],
  isOurNote: boolean,
): Finding {
  const span = mentionSpan(mention);
  // An update writes the list of files again only where a save generated it.
  const update = isOurNote && mention.listed ? [UPDATE] : [];
  if (presentPath !== null) {
    const text = escapeText(line === null ? presentPath : `${presentPath}:${line}`);
    const fixes = [replacement(`Change it to ${presentPath}`, span, text), ...update];
    return { code: "missing-file", message: `${path} no longer exists. It is now ${presentPath}.`, span, fixes };
  }
  const before = lines[span.start.line]?.slice(0, span.start.column) ?? "";
  const isItsLine = mention.listed && /^[\W\d]*$/.test(before);
  const fixes = [...(isItsLine ? [lineRemoval("Remove it from the list", lines, span.start.line)] : []), ...update];
  return { code: "missing-file", message: `${path} no longer exists.`, span, fixes };
}

export function unknownCommitFindings(
  project: Project,
  { basis, note }: JudgedCheckpoint,
  analysis: Analysis,
): Finding[] {
  const { at, value } = analysis.facts.commit ?? {};
  if (!at || !value) return unreadableCommit(analysis);
  // An automatic checkpoint is judged from another commit than the one that it names.
  if (!project.repo || basis.baseKnown || note.state?.automatic?.carried) return [];
  const message = `Git does not know the commit ${shortCommit(value)}. It may not have been fetched, or was rewritten.`;
  return [unknownCommit(message, spanAt(at))];
}

function unreadableCommit({ format, outline }: Analysis): Finding[] {
  const field = outline.parts.find(({ kind, name }) => kind === "field" && name === "base_commit");
  if (format !== "agent-handoff" || !field || ["", UNKNOWN].includes(unquote(field.value))) return [];
  const span = spanAt({ ...field, length: field.value.length });
  return [unknownCommit(`base_commit is neither a commit's id nor ${UNKNOWN}.`, span)];
}

function unknownCommit(message: string, span: Span): Finding {
  const fixes = [UPDATE, replacement("Say that the commit is unknown", span, UNKNOWN)];
  return { code: "unknown-commit", message, span, fixes };
}
