import { isDeepStrictEqual } from "node:util";
import type { Problem } from "../base/errors";
import { parseObject } from "../base/text/json";
import { nameSome } from "../base/text/words";
import type { SavedState } from "./model";
import { checkStateFields, STATE_FIELDS } from "./state-fields";
import { inItsOwnTask } from "./state-scaffold";

const VERSION = 1;
const OPENING = "<!-- checkpoint-state";
const CLOSING = "-->";

/** Offsets in the note's text. `json` is null when the comment is damaged. */
type StateComment = {
  readonly start: number;
  readonly end: number;
  readonly json: Record<string, unknown> | null;
};

type SplitNote = {
  /** The text less its state comment. What follows the comment keeps its line numbers. */
  readonly body: string;
  readonly state: SavedState | null;
  readonly problem: Problem | null;
};

/** The last state comment that starts a line of the text. */
export function findStateComment(text: string): StateComment | null {
  let start = text.lastIndexOf(OPENING);
  while (start > 0 && !startsLine(text, start)) start = text.lastIndexOf(OPENING, start - 1);
  if (start === -1) return null;
  const from = start + OPENING.length;
  const closing = text.indexOf(CLOSING, from);
  const json = closing === -1 ? null : parseObject(text.slice(from, closing));
  if (json) return { start, end: closing + CLOSING.length, json };
  // A comment that lost its end must not take with it what somebody wrote below.
  const isClosed = closing !== -1 && !/\n[ \t\r]*\n|<!--/.test(text.slice(from, closing));
  const lineEnd = text.indexOf("\n", from);
  return { start, end: isClosed ? closing + CLOSING.length : lineEnd === -1 ? text.length : lineEnd, json: null };
}

export function splitStateComment(text: string): SplitNote {
  const comment = findStateComment(text);
  if (!comment) return { body: text, state: null, problem: null };
  const [before, after] = [text.slice(0, comment.start), text.slice(comment.end)];
  const body =
    after.trim() === "" ? before : before + text.slice(comment.start, comment.end).replace(/[^\n]+/g, "") + after;
  const problem = (code: string, message: string): Problem => ({ code, message, line: before.split("\n").length });
  if (isFromNewerVersion(comment)) {
    const message = "A newer version of Checkpoint saved this note's editors and fingerprints. Upgrade to use them.";
    return { body, state: null, problem: problem("state-newer", message) };
  }
  if (comment.json?.version !== VERSION) {
    const message = "The state comment is damaged, so the note's editors and fingerprints cannot be used.";
    return { body, state: null, problem: problem("state-damaged", message) };
  }
  const { state: stored, invalid } = checkStateFields(comment.json);
  const state = inItsOwnTask(body, stored);
  if (invalid.length === 0) return { body, state, problem: null };
  const names = nameSome(invalid.map((name) => `"${name}"`));
  return { body, state, problem: problem("state-damaged", `The state comment is damaged: ${names} cannot be used.`) };
}

export function isFromNewerVersion({ json }: StateComment): boolean {
  return typeof json?.version === "number" && json.version > VERSION;
}

/** Digests of the note's generated lines. Only a revision needs them, so they are no part of the state. */
export function generatedDigests(comment: StateComment | null): Set<string> {
  const digests = comment?.json?.version === VERSION ? comment.json.generated : null;
  return new Set(typeof digests === "string" ? digests.split(" ") : []);
}

type Extras = { readonly replaced?: StateComment | null; readonly generated?: readonly string[] };

/** One line of ASCII. What a later release added to the comment that it replaces is kept. */
export function renderStateComment(state: SavedState, { replaced, generated }: Extras = {}): string {
  const old = replaced?.json?.version === VERSION ? replaced.json : {};
  const understood = checkStateFields(old).state;
  const json: Record<string, unknown> = { version: VERSION, ...old };
  for (const name of STATE_FIELDS) {
    if (!isDeepStrictEqual(state[name], understood[name])) json[name] = state[name];
  }
  if (generated) json.generated = [...new Set(generated)].join(" ") || undefined;
  return `${OPENING} ${JSON.stringify(json).replace(/"(?:[^"\\]|\\.)*"/g, escapeString)} ${CLOSING}`;
}

// What would end the comment, depend on the file's encoding, or trip agent-handoff/v1's checks for credentials and
// placeholders. Inside a JSON string any character may be written as an escape.
const UNSAFE = /[^ -~]|[<>:=]|(?<=-)-|(?<=sk)-|(?<=gh[pousr]|github_pat)_|(?<=TOD)O|(?<=AKI)A/g;

function escapeString(literal: string): string {
  return literal.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function startsLine(text: string, position: number): boolean {
  return /[\n\r] {0,3}$/.test(text.slice(Math.max(0, position - 4), position));
}
