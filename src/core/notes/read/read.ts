import type { Problem } from "../../base/errors";
import { lazy, remembering } from "../../base/lazy";
import { formatBytes } from "../../base/text/words";
import { branchNamed } from "../branch-names";
import { decodeNote } from "../encoding";
import { unescapeText } from "../escapes";
import { type FileMention, NO_WORDS, NOTE_SIZE_LIMIT, type Note, type NoteHead } from "../model";
import { splitStateComment } from "../state-comment";
import { type Analysis, analyseNote } from "./analyse";
import { dateInPath, findDate } from "./dates";
import { NO_LOG } from "./entries";
import { findMentions } from "./file-mentions";
import { unquote } from "./front-matter";
import { outlineOf } from "./outline";
import { wordsOf } from "./passages";
import { isCheckpoint, isInPrivateFolder } from "./recognise";
import { sectionsOf } from "./sections";
import { asBranch, asTyped } from "./values";

/** A file's bytes, or its text if they are valid UTF-8. */
type NoteSource = Uint8Array | string;

/** Never throws. Null when the file is no checkpoint, such as a blank form; a damaged one is a note with problems. */
export function readNote(source: NoteSource, path: string, admits = isCheckpoint): Note | null {
  const bytes = typeof source === "string" ? Buffer.from(source) : source;
  if (bytes.length > NOTE_SIZE_LIMIT) return unreadNote(path, tooLarge(bytes.length));
  const decoded = decodeNote(bytes);
  if (!/\S/.test(decoded.text)) {
    return isInPrivateFolder(path)
      ? null
      : unreadNote(path, decoded.problems[0] ?? { code: "empty", message: "The note is empty." });
  }
  const { body, state, problem } = splitStateComment(decoded.text);
  const head = state && analyseHead(body, path);
  const analysis = head ?? analyseNote(body, path);
  if (!state && !admits(analysis, path) && !problem) return null;
  const { format, outline, facts } = analysis;
  const note = {
    format,
    title: facts.title && asTyped(facts.title.value),
    createdAt: facts.createdAt?.value ?? null,
    expiresAt: facts.expiresAt?.value ?? null,
    author: facts.author && asTyped(facts.author.value),
    branch: (format === "free-form" ? facts.branch?.value.normalize() : facts.branch?.value) ?? null,
    commits: facts.commits,
    body: unescapeText(outline.start > 0 ? outline.lines.join("\n") : body),
    state,
    problems: [...decoded.problems, ...facts.problems, ...(problem ? [problem] : [])],
  };
  return head ? withContentsOnDemand(note, body, path) : { ...note, ...contentsOf(analysis) };
}

/** Front matter that states every fact, so that nothing below it can change one. */
const WHOLE_HEAD =
  /^---\ntitle: \S.*\ncreated_at: .*\nexpires_at: .*\ncheckpoint_schema: agent-handoff\/v1\n(?:[a-z_]+: .*\n){2}created_by: .*\n[a-z_]+: .*\nbranch: .*\nbase_commit: .*\n(?:[a-z_]+: .*\n)*---\n/;

function analyseHead(body: string, path: string): Analysis | null {
  const head = WHOLE_HEAD.exec(body)?.[0];
  const analysis = head ? analyseNote(head, path) : null;
  return analysis?.facts.title && analysis.facts.problems.length === 0 ? analysis : null;
}

type Contents = Pick<Note, "words" | "sections" | "mentions">;

function contentsOf({ outline, log, passages }: Analysis): Contents {
  return { words: wordsOf(passages), sections: sectionsOf(outline), mentions: findMentions(outline, log) };
}

/** A list of thousands of checkpoints shows the words of none. */
function withContentsOnDemand(note: Omit<Note, keyof Contents>, body: string, path: string): Note {
  const contents = lazy(() => contentsOf(analyseNote(body, path)));
  return {
    ...note,
    get words() {
      return contents().words;
    },
    get sections() {
      return contents().sections;
    },
    get mentions() {
      return contents().mentions;
    },
  };
}

const FILES_IN_PLAY = /^## Files In Play\n(?:(?!## ).*\n)*/m;
const FILE_AS_WRITTEN = /^- `([^`]+?)(?::\d+)?`/;

/** The mentions in a note's list of files, apart from the lines that name one of `known`. */
export function listedMentions(note: Note, known: ReadonlySet<string>): FileMention[] {
  const section = note.format === "agent-handoff" ? FILES_IN_PLAY.exec(note.body) : null;
  const isKnown = (line: string): boolean => line === "" || known.has(FILE_AS_WRITTEN.exec(line)?.[1] ?? "");
  // A list that is still as we wrote it needs no parsing.
  if (section?.[0].split("\n").slice(1).every(isKnown)) return [];
  const listed = (section ? mentionsIn(section) : note.mentions).filter(({ listed }) => listed);
  const knownLines = new Set(listed.filter(({ text }) => known.has(text)).map(({ at }) => at.line));
  return listed.filter(({ at }) => !knownLines.has(at.line));
}

function mentionsIn(section: RegExpExecArray): FileMention[] {
  const linesAbove = section.input.slice(0, section.index).split("\n").length - 1;
  const mentions = findMentions(outlineOf(section[0]), NO_LOG);
  return mentions.map((mention) => ({ ...mention, at: { ...mention.at, line: mention.at.line + linesAbove } }));
}

export function tooLarge(size: number): Problem {
  const message = `The note is ${formatBytes(size)}, over the limit of ${formatBytes(NOTE_SIZE_LIMIT)}, so it was not read.`;
  return { code: "too-large", message };
}

/** A note that is listed with its problem, and with the date that its name may give. */
export function unreadNote(path: string, problem: Problem): Note {
  return {
    format: "free-form",
    title: null,
    createdAt: dateInPath(path),
    expiresAt: null,
    author: null,
    branch: null,
    commits: [],
    words: NO_WORDS,
    sections: [],
    mentions: [],
    body: "",
    state: null,
    problems: [problem],
  };
}

const PLAIN_HEAD =
  /^---\ntitle: .*\ncreated_at: (.+)\n(?:expires_at: .*\n)?checkpoint_schema: agent-handoff\/v1\n(?:(?!branch:)[a-z_]+: .*\n)*branch: (\S+)\n(?:[a-z_]+: .*\n)*---\n/;

/** For agent-handoff/v1 as its writers save it, what `readNote` would say, from the front matter alone. Else null. */
export function skimNote(source: NoteSource): NoteHead | null {
  const fields = typeof source === "string" && !source.includes("\0") ? PLAIN_HEAD.exec(source) : null;
  const readings = fields && findDate(fields[1] ?? "")?.readings;
  return readings?.length === 1 ? { createdAt: readings[0] ?? null, branch: branchInHead(fields?.[2] ?? "") } : null;
}

const branchInHead = remembering((value) => branchNamed(asBranch(unescapeText(unquote(value))) ?? "") || null);
