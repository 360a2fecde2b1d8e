import { type Command, InvalidArgumentError, Option } from "commander";
import { detectAuthor, detectSession } from "../core/actions/agents";
import { parseFileRef, REPLACEABLE, type SaveRequest, type UpdateRequest } from "../core/actions/save";
import { CheckpointError, messageOf } from "../core/base/errors";
import { isRecord } from "../core/base/text/json";
import { formatBytes } from "../core/base/text/words";
import { askOpenWindow } from "../core/editors/window-client";
import { decodeNote } from "../core/notes/encoding";
import { NOTE_SIZE_LIMIT } from "../core/notes/model";
import { NOTE_FORMATS, type NoteFormat } from "../core/project/settings";
import { addRunOptions, typedChecks } from "./check-report";
import { type Call, repeatable } from "./command";

const TEXTS = ["title", "goal", "state", "context", "agent", "continues", "blocked"] as const;
const LISTS = [
  "next",
  "verified",
  "notVerified",
  "decision",
  "open",
  "avoid",
  "file",
  "run",
  "done",
  "replace",
] as const;
const FLAGS = ["current", "named", "snapshot", "auto", "newTask"] as const;

/** A whole note still fits when JSON escapes each of its characters. */
const LONGEST_INPUT = 8 * NOTE_SIZE_LIMIT;

/** The names that a checkpoint's JSON uses, where they differ from the option's. */
const JSON_NAMES: Readonly<Record<string, string>> = {
  nextStep: "next",
  nextSteps: "next",
  decisions: "decision",
  files: "file",
  checks: "run",
  author: "agent",
  pinned: "named",
  expiresInDays: "expiresIn",
};

export type SaveOptions = Partial<
  Record<(typeof TEXTS)[number], string> &
    Record<(typeof LISTS)[number], string[]> &
    Record<(typeof FLAGS)[number], boolean> & { expiresIn: number; timeout: number; format: NoteFormat; stdin: boolean }
>;

/** The options of every command that writes someone's words. */
export function addWordOptions(command: Command): void {
  command
    .option("--title <text>", "a few words to know it by")
    .option("--goal <text>", "what the work is for")
    .option("--state <text>", "where it stands")
    .option("--context <text>", "what a newcomer could not see in the code")
    .option("--next <text>", "the next step; repeat for those after it", repeatable)
    .option("--verified <text>", "a check that was run, and its result (repeatable)", repeatable)
    .option("--not-verified <text>", "something assumed or untested (repeatable)", repeatable)
    .option("--decision <text>", "a decision, and why (repeatable)", repeatable)
    .option("--open <text>", "an open question (repeatable)", repeatable)
    .option("--avoid <text>", "what not to redo (repeatable)", repeatable)
    .option("--blocked <text>", "what the work waits for; empty when it waits no more")
    .option("--file <path[:line]>", "a file in play, besides the changed ones (repeatable)", repeatable)
    .option("--agent <name>", "who is writing; detected by default")
    .option("--named", "pin it, so that it never expires and is never pruned")
    .option("--expires-in <days>", "days until it counts as stale; 0 for never", days)
    .option("--stdin", "read these fields as one JSON object from standard input");
}

export function addSaveOptions(command: Command): void {
  addWordOptions(command);
  addRunOptions(command);
  command
    .option("--no-snapshot", "write the note only, without the uncommitted work")
    .option("--current", "use current.md, the note that each such save replaces")
    .addOption(new Option("--format <format>", "the note's format").choices(NOTE_FORMATS));
}

export function addUpdateOptions(command: Command): void {
  addSaveOptions(command);
  command
    .option("--done <text>", "close the step, question or unverified claim that has this text (repeatable)", repeatable)
    .option(
      "--replace <list>",
      `give this list anew, not add to it: ${REPLACEABLE.map(optionOf).join(", ")}`,
      repeatable,
    );
}

function optionOf(list: string): string {
  return list.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** By its name in JSON, or its option's. */
function listNamed(name: string): (typeof REPLACEABLE)[number] {
  const list = REPLACEABLE.find((each) => [each, optionOf(each), JSON_NAMES[each]].includes(name));
  if (list) return list;
  throw new CheckpointError(
    "usage",
    `"${name}" is not a list.`,
    `Name one of ${REPLACEABLE.map(optionOf).join(", ")}.`,
  );
}

function days(value: string): number {
  if (!/^-?\d+(?:\.\d+)?$/.test(value)) throw new InvalidArgumentError("Give a number of days, or 0 for never.");
  return Number(value);
}

/** Options win over standard input, and add to its lists. Includes the editors of a window open on the project. */
export async function readSaveRequest(
  call: Call<SaveOptions>,
  title?: string,
): Promise<SaveRequest & UpdateRequest & { readonly auto: boolean }> {
  const { project, folder, options: flags } = call;
  const piped = flags.stdin ? fieldsFrom(await readInput()) : {};
  const options = { ...piped, ...flags };
  const all = (name: (typeof LISTS)[number]): string[] => [...(piped[name] ?? []), ...(flags[name] ?? [])];
  if (title !== undefined && flags.title !== undefined && title !== flags.title) {
    throw new CheckpointError("usage", "The title is given twice.", "Use either TITLE or --title.");
  }
  if (options.newTask && options.continues !== undefined) throw contradiction("--new-task", "--continues");
  if (options.named && options.expiresIn) throw contradiction("--named", "--expires-in");
  return {
    title: title ?? options.title,
    words: {
      goal: options.goal,
      state: options.state,
      context: options.context,
      next: all("next"),
      verified: all("verified"),
      notVerified: all("notVerified"),
      decisions: all("decision"),
      open: all("open"),
      avoid: all("avoid"),
    },
    files: all("file").map((typed) => parseFileRef(project, folder, typed)),
    blocked: options.blocked,
    checks: typedChecks(call, all("run")),
    done: all("done"),
    replace: all("replace").map(listNamed),
    author: options.agent ?? detectAuthor(process.env),
    session: detectSession(process.env),
    pinned: options.named,
    expiresInDays: options.expiresIn,
    // Commander makes the option true unless it is negated, which must not override the setting.
    snapshot: flags.snapshot === false ? false : piped.snapshot,
    format: options.format,
    current: options.current,
    continues: options.newTask ? null : options.continues,
    auto: options.auto === true,
    editors: await askOpenWindow(project),
  };
}

function contradiction(one: string, other: string): CheckpointError {
  return new CheckpointError("usage", `${one} and ${other} contradict each other.`, "Leave out one of them.");
}

async function readInput(): Promise<unknown> {
  if (process.stdin.isTTY) throw badInput("Nothing is piped to standard input.");
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > LONGEST_INPUT) throw tooMuchInput();
    chunks.push(chunk);
  }
  try {
    // PowerShell pipes UTF-16, or UTF-8 behind a byte order mark.
    return JSON.parse(decodeNote(Buffer.concat(chunks)).text);
  } catch (error) {
    throw badInput(`Standard input is not JSON: ${messageOf(error)}.`);
  }
}

function fieldsFrom(json: unknown): SaveOptions {
  if (typeof json !== "object" || json === null || Array.isArray(json))
    throw badInput("Standard input is not an object.");
  const fields: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(json)) {
    if (value === null) continue;
    const camel = key.replace(/[-_]([a-z])/g, (_, letter: string) => letter.toUpperCase());
    const name = Object.hasOwn(JSON_NAMES, camel) ? (JSON_NAMES[camel] ?? camel) : camel;
    const isOneOf = (names: readonly string[]): boolean => names.includes(name);
    const need = (holds: boolean, what: string): void => {
      if (!holds) throw badInput(`"${key}" must be ${what}.`);
    };
    if (isOneOf(LISTS)) {
      const items = [value]
        .flat()
        .map((item) => (name === "file" ? fileArgumentOf(item) : name === "run" ? commandOf(item) : item));
      need(
        items.every((item) => typeof item === "string"),
        "a string or a list of strings",
      );
      fields[name] = [...new Set([...((fields[name] as string[] | undefined) ?? []), ...items])];
      continue;
    }
    if (isOneOf(TEXTS)) need(typeof value === "string", "a string");
    else if (isOneOf([...FLAGS, "noSnapshot"])) need(typeof value === "boolean", "true or false");
    else if (name === "expiresIn") need(typeof value === "number", "a number of days");
    else if (name === "format") need(NOTE_FORMATS.includes(value), `one of ${NOTE_FORMATS.join(", ")}`);
    else throw badInput(`"${key}" is not a field. The fields are named like the options.`);
    if (name === "noSnapshot") fields.snapshot = !value;
    else fields[name] = value;
  }
  return fields;
}

function fileArgumentOf(item: unknown): unknown {
  if (typeof item !== "object" || item === null || !("path" in item) || typeof item.path !== "string") return item;
  return "line" in item && typeof item.line === "number" ? `${item.path}:${item.line}` : item.path;
}

function commandOf(item: unknown): unknown {
  return isRecord(item) ? item.command : item;
}

function tooMuchInput(): CheckpointError {
  const message = `Standard input is over ${formatBytes(LONGEST_INPUT)}, too long for a note, which holds at most ${formatBytes(NOTE_SIZE_LIMIT)}.`;
  return new CheckpointError("note-too-large", message, "Put long output in a file, and name that file in the note.");
}

function badInput(message: string): CheckpointError {
  return new CheckpointError(
    "bad-input",
    message,
    'Pipe an object such as {"title": "Login", "next": ["Run the tests"]}.',
  );
}
