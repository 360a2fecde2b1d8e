import { readFileSync } from "node:fs";
import { CheckpointError, type Problem } from "../../base/errors";
import { isReadable } from "../../checkpoints/catalog";
import type { JudgedCheckpoint } from "../../freshness/model";
import { decodeNote } from "../../notes/encoding";
import { analyseNote } from "../../notes/read/analyse";
import { findStateComment, splitStateComment } from "../../notes/state-comment";
import { lengthNotices } from "../../notes/write/fit";
import type { Project } from "../../project/project";
import { type Finding, lineSpan, positionsIn, replacement, UPDATE } from "./finding";
import { missingFileFindings, unknownCommitFindings } from "./rules/repository";
import { structureFindings } from "./rules/sections";
import { credentialFindings, todoFindings } from "./rules/text";

/** Strict validation also refuses the innocent text that agent-handoff/v1's own scripts would. */
type ValidationOptions = { readonly strict: boolean };

/** All that is wrong with a saved note, in order of its lines. Starts no process. */
export async function validateCheckpoint(
  project: Project,
  checkpoint: JudgedCheckpoint,
  options: ValidationOptions,
): Promise<Problem[]> {
  if (!isReadable(checkpoint)) return [...checkpoint.note.problems];
  return inspectNote(project, checkpoint, readBytes(checkpoint), options).map(({ code, message, span }) => ({
    code,
    message,
    line: span.start.line + 1,
  }));
}

/** The same with places and fixes, for `bytes` that need not be saved. `checkpoint` is the reading of those bytes. */
export function inspectNote(
  project: Project,
  checkpoint: JudgedCheckpoint,
  bytes: Uint8Array,
  { strict }: ValidationOptions,
): Finding[] {
  const { text } = decodeNote(bytes);
  const { body } = splitStateComment(text);
  const analysis = analyseNote(body, checkpoint.path);
  const { outline, format } = analysis;
  const inReading = problemFindings([...checkpoint.note.problems, ...lengthNotices(format, body)], text);
  if (!isReadable(checkpoint)) return inReading;
  const todos = todoFindings(outline, strict);
  const todoLines = new Set(todos.map(({ span }) => span.start.line));
  return [
    ...inReading,
    ...structureFindings(analysis, (line) => todoLines.has(line)),
    ...todos,
    ...credentialFindings(text, outline, strict),
    ...missingFileFindings(project, checkpoint, analysis),
    ...unknownCommitFindings(project, checkpoint, analysis),
  ].sort((a, b) => a.span.start.line - b.span.start.line);
}

function problemFindings(problems: readonly Problem[], text: string): Finding[] {
  const lines = text.split("\n");
  return problems.map(({ code, message, line = 1 }) => {
    const comment = code === "state-damaged" && findStateComment(text);
    if (!comment) return { code, message, span: lineSpan(lines, line - 1), fixes: [] };
    const positionOf = positionsIn(lines);
    const span = { start: positionOf(comment.start), end: positionOf(comment.end) };
    return { code, message, span, fixes: [UPDATE, replacement("Remove the state comment", span, "")] };
  });
}

function readBytes({ absolutePath, path }: JudgedCheckpoint): Buffer {
  try {
    return readFileSync(absolutePath);
  } catch (cause) {
    throw new CheckpointError("unreadable", `${path} cannot be opened.`, "It may have been moved or deleted.", {
      cause,
    });
  }
}
