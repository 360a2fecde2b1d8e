import type { PlatformPath } from "node:path";
import { nativePath } from "../native-path";
import type { Dialect } from "./script";

export type Surroundings = {
  readonly folder: string;
  readonly home: string;
  readonly dialect: Dialect;
  readonly paths: PlatformPath;
  readonly exists: (path: string) => boolean;
  /** The agent's environment, which its shell starts from. */
  readonly env?: Readonly<Record<string, string | undefined>>;
};

/** What is known of the shell at one point in a command line. */
export type Shell = Surroundings & {
  readonly depth: number;
  /** Those that the line itself has set. */
  readonly variables: ReadonlyMap<string, string>;
  /** Where a variable of unknown value may lead: to where the line started, or to what a loop goes over. */
  readonly guesses: readonly string[];
  readonly followedVariable: boolean;
};

const HOME = /^(?:~|\$HOME|\$\{HOME\}|\$env:USERPROFILE)(?=$|[\\/])/i;
const VARIABLE = /\$(?:env:)?(\w+)|\$\{(?:env:)?(\w+)\}|%(\w+)%/gi;
const ASSIGNMENT = /^(?:\$(?:env:)?)?(\w+)=(.*)/is;
const FILLED_IN = /[$*?[{%]/;
const MOST_REMEMBERED = 64;
const LONGEST_VALUE = 4096;

export function startShell(surroundings: Surroundings): Shell {
  return { ...surroundings, depth: 0, variables: new Map(), guesses: [surroundings.folder], followedVariable: false };
}

export function isAssignment(word: string): boolean {
  return ASSIGNMENT.test(word);
}

/** The shell after whichever of these words set a variable. */
export function assign(words: readonly string[], start: Shell): Shell {
  let shell = start;
  for (const word of words) {
    const [, name, value = ""] = ASSIGNMENT.exec(word) ?? [];
    if (name === undefined) continue;
    const variables = new Map([...shell.variables].slice(-MOST_REMEMBERED));
    shell = { ...shell, variables: variables.set(name, withOwnVariables(value, shell).slice(0, LONGEST_VALUE)) };
  }
  return shell;
}

export function loopOver(words: readonly string[], shell: Shell): Shell {
  const places = words.slice(0, MOST_REMEMBERED).map((word) => locate(word, shell));
  return { ...shell, guesses: [...new Set([...shell.guesses, ...places])].slice(0, MOST_REMEMBERED) };
}

export function variableOf(name: string, { variables, env }: Shell): string | undefined {
  return (variables.get(name) ?? env?.[name]) || undefined;
}

/** A `cd` that would fail leaves the rest of the line where it was. */
export function enter(path: string, shell: Shell): Shell {
  const folder = locate(path, shell);
  const followedVariable = shell.followedVariable || isUncertain(path, shell);
  return shell.exists(folder) ? { ...shell, folder, followedVariable } : shell;
}

/** It starts with a variable that the line did not set. The environment's value is only a guess at that. */
export function isUncertain(path: string, shell: Shell): boolean {
  const expanded = withOwnVariables(path, shell);
  return /^[$%]/.test(expanded) && !HOME.test(expanded);
}

/** Whether `locate` gives this very path, and not a folder above it. */
export function isSpelledOut(path: string, shell: Shell): boolean {
  return !FILLED_IN.test(expand(path, shell));
}

/** The absolute path. Where the shell would fill in a part, the folder above that part. */
export function locate(path: string, shell: Shell): string {
  const { folder, paths } = shell;
  const expanded = expand(path, shell);
  const unknown = expanded.search(FILLED_IN);
  if (unknown < 0) return paths.resolve(folder, expanded);
  const lastSeparator = Math.max(expanded.lastIndexOf("/", unknown), expanded.lastIndexOf(paths.sep, unknown));
  return paths.resolve(folder, expanded.slice(0, lastSeparator + 1));
}

function expand(path: string, shell: Shell): string {
  const own = withOwnVariables(path, shell).replace(HOME, () => shell.home);
  const expanded = withVariables(own, (name) => (name === "OLDPWD" ? undefined : shell.env?.[name]));
  return shell.paths.sep === "\\" ? nativePath(expanded, true) : expanded;
}

function withOwnVariables(text: string, { variables, folder }: Shell): string {
  return withVariables(text, (name) => (name === "PWD" ? folder : variables.get(name)));
}

function withVariables(text: string, lookUp: (name: string) => string | undefined): string {
  return text
    .slice(0, LONGEST_VALUE)
    .replace(VARIABLE, (whole, plain, braced, batch) => lookUp(plain ?? braced ?? batch) ?? whole);
}
