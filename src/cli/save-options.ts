import { buffer } from "node:stream/consumers";
import { type Command, InvalidArgumentError, Option } from "commander";
import { detectAuthor, detectSession } from "../core/actions/agents";
import { parseFileRef, type SaveRequest } from "../core/actions/save";
import { CheckpointError, messageOf } from "../core/base/errors";
import { askOpenWindow } from "../core/editors/window-client";
import { decodeNote } from "../core/notes/encoding";
import { NOTE_FORMATS, type NoteFormat } from "../core/project/settings";
import { type Call, repeatable } from "./command";

const TEXTS = ["title", "goal", "state", "context", "agent", "continues"] as const;
const LISTS = ["next", "verified", "notVerified", "decision", "open", "avoid", "file"] as const;
const FLAGS = ["current", "named", "snapshot", "auto", "newTask"] as const;

/** The names that a checkpoint's JSON uses, where they differ from the option's. */
const JSON_NAMES: Readonly<Record<string, string>> = {
  nextStep: "next",
  nextSteps: "next",
  decisions: "decision",
  files: "file",
  author: "agent",
  pinned: "named",
  expiresInDays: "expiresIn",
};

export type SaveOptions = Partial<
  Record<(typeof TEXTS)[number], string> &
    Record<(typeof LISTS)[number], string[]> &
    Record<(typeof FLAGS)[number], boolean> & { expiresIn: number; format: NoteFormat; stdin: boolean }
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
    .option("--file <path[:line]>", "a file in play, besides the changed ones (repeatable)", repeatable)
    .option("--agent <name>", "who is writing; detected by default")
    .option("--named", "pin it, so that it never expires and is never pruned")
    .option("--expires-in <days>", "days until it counts as stale; 0 for never", days)
    .option("--stdin", "read these fields as one JSON object from standard input");
}

export function addSaveOptions(command: Command): void {
  addWordOptions(command);
  command
    .option("--no-snapshot", "write the note only, without the uncommitted work")
    .option("--current", "use current.md, the note that each such save replaces")
    .addOption(new Option("--format <format>", "the note's format").choices(NOTE_FORMATS));
}

function days(value: string): number {
  if (!/^-?\d+(?:\.\d+)?$/.test(value)) throw new InvalidArgumentError("Give a number of days, or 0 for never.");
  return Number(value);
}

/** Options win over standard input, and add to its lists. Includes the editors of a window open on the project. */
export async function readSaveRequest(
  { project, folder, options: flags }: Call<SaveOptions>,
  title?: string,
): Promise<SaveRequest & { readonly auto: boolean }> {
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
  try {
    // PowerShell pipes UTF-16, or UTF-8 behind a byte order mark.
    return JSON.parse(decodeNote(await buffer(process.stdin)).text);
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
      const items = [value].flat().map((item) => (name === "file" ? fileArgumentOf(item) : item));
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

function badInput(message: string): CheckpointError {
  return new CheckpointError(
    "bad-input",
    message,
    'Pipe an object such as {"title": "Login", "next": ["Run the tests"]}.',
  );
}
