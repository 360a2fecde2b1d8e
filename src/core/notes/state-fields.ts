import { isRepoPath } from "../base/files/paths";
import { isRecord } from "../base/text/json";
import type {
  Breakpoint,
  EditorState,
  Layout,
  LineSpan,
  Position,
  Selection,
  Tab,
  TabGroup,
  Terminal,
} from "../editors/model";
import { isObjectId } from "../git/objects";
import type { Upstream } from "../git/remotes";
import {
  type AutomaticTrigger,
  type CarriedWords,
  type CheckRun,
  type Fingerprint,
  type Person,
  type RecordedCheck,
  type SavedState,
  UNKNOWN_EDIT,
  WORD_LISTS,
  type WordList,
} from "./model";

/** Gives the value with only the fields that this version knows, or `INVALID`. */
type Check<T> = (value: unknown) => T | typeof INVALID;
type Shape<T> = { readonly [Key in keyof Required<T>]: Check<T[Key]> };

const INVALID = Symbol("invalid");
const LAST_LINE = 2 ** 31 - 1;
const LAST_INSTANT = Date.UTC(9999, 0);
const DEEPEST_LAYOUT = 16;
const TRIGGERS: Readonly<Record<AutomaticTrigger, true>> = {
  timer: true,
  commit: true,
  close: true,
  command: true,
  session: true,
  destructive: true,
};

function text<T extends string = string>(accepts: (value: string) => boolean = () => true): Check<T> {
  return (value) => (typeof value === "string" && value.length <= 4096 && accepts(value) ? (value as T) : INVALID);
}

function upTo(most: number, accepts: (value: number) => boolean = Number.isInteger): Check<number> {
  return (value) => (typeof value === "number" && value >= 0 && value <= most && accepts(value) ? value : INVALID);
}

function optional<T>(check: Check<T>): Check<T | undefined> {
  return (value) => (value === undefined ? undefined : check(value));
}

function nullable<T>(check: Check<T>): Check<T | null> {
  return (value) => (value === null ? null : check(value));
}

function list<T>(check: Check<T>, most = Infinity): Check<T[]> {
  return (value) => {
    if (!Array.isArray(value) || value.length > most) return INVALID;
    const items = value.map(check);
    return items.includes(INVALID) ? INVALID : (items as T[]);
  };
}

function record<T>(shape: Shape<T>): Check<T> {
  const checks = Object.entries<Check<unknown>>(shape);
  return (value) => {
    if (!isRecord(value)) return INVALID;
    const result: Record<string, unknown> = {};
    for (const [key, check] of checks) {
      const field = check(value[key]);
      if (field === INVALID) return INVALID;
      if (field !== undefined) result[key] = field;
    }
    return result as T;
  };
}

const flag: Check<boolean> = (value) => (typeof value === "boolean" ? value : INVALID);
const path = text(isRepoPath);
const index = upTo(LAST_LINE);
const instant = upTo(LAST_INSTANT, Number.isFinite);
const landmark = optional(text());

const span: Check<LineSpan> = (value) => {
  const ends = list(index, 2)(value);
  const [first, last] = ends === INVALID ? [] : ends;
  return first === undefined || last === undefined ? INVALID : [first, last];
};

const fingerprints = list(
  record<Fingerprint>({
    path,
    recorded: nullable(text((id) => isObjectId(id) || id === UNKNOWN_EDIT)),
    base: nullable(text(isObjectId)),
    line: optional(index),
    landmark,
    lines: optional(list(span)),
    visible: optional(list(span)),
    unsaved: optional(text(isObjectId)),
  }),
);

function layoutOf(depth: number): Check<Layout> {
  return record<Layout>({
    orientation: optional(upTo(1)),
    size: optional(upTo(LAST_LINE, Number.isFinite)),
    groups: optional(depth === 0 ? () => INVALID : list(layoutOf(depth - 1), 64)),
  });
}

const position = record<Position>({ line: index, column: index });

const tab = record<Tab>({
  path,
  pinned: optional(flag),
  viewType: optional(text()),
  selections: optional(list(record<Selection>({ anchor: position, active: position }))),
  landmark,
  topLine: optional(index),
  bottomLine: optional(index),
});

const breakpoint = record<Breakpoint>({
  path,
  line: index,
  landmark,
  enabled: flag,
  condition: optional(text()),
  hitCondition: optional(text()),
  logMessage: optional(text()),
});

const editors = record<EditorState>({
  layout: nullable(layoutOf(DEEPEST_LAYOUT)),
  groups: list(record<TabGroup>({ tabs: list(tab), activeTab: nullable(index) }), 64),
  activeGroup: index,
  breakpoints: list(breakpoint),
  terminals: list(record<Terminal>({ name: text(), folder: text((folder) => folder === "" || isRepoPath(folder)) })),
});

const carried = record<CarriedWords>({
  from: text(),
  writtenAt: instant,
  expiresAt: nullable(instant),
  baseCommit: nullable(text((id) => /^[0-9a-f]{4,64}$/.test(id))),
  fingerprints,
});

const check = record<RecordedCheck>({
  command: text(),
  folder: optional(path),
  run: optional(
    record<CheckRun>({
      at: instant,
      exitCode: nullable(upTo(2 ** 32)),
      timedOut: optional(flag),
      output: text(),
      code: text(),
    }),
  ),
});

const digest = text((id) => /^[0-9a-f]{4,64}$/.test(id));
const person = record<Person>({ name: text(), email: text() });

const FIELDS: Shape<SavedState> = {
  fingerprints,
  omittedFiles: index,
  editors,
  snapshot: digest,
  continues: text(),
  ancestors: list(text()),
  savedAt: instant,
  pinned: flag,
  paused: flag,
  session: text(),
  owner: person,
  received: record<NonNullable<SavedState["received"]>>({
    sender: person,
    key: digest,
    id: digest,
    words: digest,
    upstream: optional(record<Upstream>({ remote: text(), commit: text(isObjectId) })),
  }),
  checks: list(check),
  scaffold: record<NonNullable<SavedState["scaffold"]>>({ title: text() }),
  emptied: list(text<WordList>((name) => WORD_LISTS.some((each) => each === name))),
  automatic: record<NonNullable<SavedState["automatic"]>>({
    trigger: text<AutomaticTrigger>((trigger) => Object.hasOwn(TRIGGERS, trigger)),
    digest: optional(text()),
    carried: optional(carried),
  }),
};

export const STATE_FIELDS = Object.keys(FIELDS) as (keyof SavedState)[];

/** Each field stands or falls whole: a list of fingerprints with one left out could make a stale note look fresh. */
export function checkStateFields(json: Record<string, unknown>): { state: SavedState; invalid: string[] } {
  const state: Record<string, unknown> = {};
  const invalid: string[] = [];
  for (const name of STATE_FIELDS) {
    if (json[name] === undefined) continue;
    const value = FIELDS[name](json[name]);
    if (value === INVALID) invalid.push(name);
    else state[name] = value;
  }
  return { state, invalid };
}
