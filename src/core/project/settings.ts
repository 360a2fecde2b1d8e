import { join } from "node:path";
import { type ParseError, parse } from "jsonc-parser";
import type { Problem } from "../base/errors";
import { isRepoPath } from "../base/files/paths";
import { lstatOrNull, readTextOrNull } from "../base/files/read";
import { isRecord } from "../base/text/json";
import schema from "./schema.json";

/** The one home of the settings that the editor, the command line and the MCP server share. */
export const SETTINGS_FILE = ".agents/checkpoints.json";

export const NOTE_FORMATS = ["agent-handoff", "memory", "private", "claude"] as const;

export type NoteFormat = (typeof NOTE_FORMATS)[number];

/** `schema.json` describes each of these and holds its default. */
export type Settings = {
  readonly folder: string;
  readonly format: NoteFormat;
  readonly extraLocations: readonly string[];
  readonly hiddenNotes: readonly string[];
  readonly staleness: "regions" | "files";
  readonly expiresInDays: number;
  readonly snapshots: boolean;
  readonly maxFileMegabytes: number;
  readonly maxSnapshotMegabytes: number;
  readonly autoSave: "afterFirstSave" | "on" | "off";
  readonly autoSaveMinutes: number;
  readonly keepAutomatic: number;
  readonly keepAutomaticDays: number;
  readonly recoverableDays: number;
  readonly turnPrompts: boolean;
  readonly checkMinutes: number;
};

type Rule = {
  readonly type: string;
  readonly default: unknown;
  readonly enum?: readonly string[];
  readonly minimum?: number;
  readonly exclusiveMinimum?: number;
  readonly maximum?: number;
};

const RULES = new Map<string, Rule>(Object.entries(schema.properties satisfies Record<keyof Settings, Rule>));

export const DEFAULT_SETTINGS = Object.fromEntries([...RULES].map(([name, rule]) => [name, rule.default])) as Settings;

export type SettingsReading = { readonly settings: Settings; readonly problems: readonly Problem[] };

/** Reads the first of these folders that has the file. A bad value costs only itself. */
export function readSettings(roots: readonly string[]): SettingsReading {
  const file = roots.map((root) => join(root, SETTINGS_FILE)).find(lstatOrNull);
  if (file === undefined) return { settings: DEFAULT_SETTINGS, problems: [] };
  const text = readTextOrNull(file);
  if (text === null)
    return { settings: DEFAULT_SETTINGS, problems: [problem("it cannot be read, so the defaults apply")] };
  const errors: ParseError[] = [];
  const given: unknown =
    parse(text.replace(/^\ufeff/, ""), errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors.length > 0 || !isRecord(given)) {
    return { settings: DEFAULT_SETTINGS, problems: [problem("it is not a valid JSON object, so the defaults apply")] };
  }
  const settings: Record<string, unknown> = { ...DEFAULT_SETTINGS };
  const problems: Problem[] = [];
  for (const [name, raw] of Object.entries(given)) {
    const rule = RULES.get(name);
    const value = tidy(raw);
    const wanted = rule && unmetNeed(rule, value);
    if (!rule) problems.push(problem(`"${name}" is not a setting`));
    else if (wanted) problems.push(problem(`"${name}" must be ${wanted}, so its default applies`));
    else settings[name] = value;
  }
  return { settings: settings as Settings, problems };
}

function problem(what: string): Problem {
  return { code: "bad-setting", message: `${SETTINGS_FILE}: ${what}.` };
}

function tidy(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(tidy);
  return typeof value === "string" ? value.replaceAll("\\", "/").replace(/^\.\/|(?<=.)\/$/g, "") : value;
}

function unmetNeed(rule: Rule, value: unknown): string | null {
  const isPath = (item: unknown): boolean => typeof item === "string" && isRepoPath(item);
  if (rule.enum) return rule.enum.some((choice) => choice === value) ? null : `one of ${rule.enum.join(", ")}`;
  if (rule.type === "boolean") return typeof value === "boolean" ? null : "true or false";
  if (rule.type === "string") return isPath(value) ? null : "a path inside the repository";
  if (rule.type === "array") {
    return Array.isArray(value) && value.every(isPath) ? null : "a list of paths inside the repository";
  }
  if (typeof value !== "number") return "a number";
  if (rule.type === "integer" && !Number.isInteger(value)) return "a whole number";
  if (value < (rule.minimum ?? -Infinity)) return `at least ${rule.minimum}`;
  if (value <= (rule.exclusiveMinimum ?? -Infinity)) return `more than ${rule.exclusiveMinimum}`;
  return value > (rule.maximum ?? Infinity) ? `at most ${rule.maximum}` : null;
}
