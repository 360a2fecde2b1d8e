import type { PlatformPath } from "node:path";
import { GIT_RULES, PROGRAM_RULES, type Risk } from "./rules";
import { type Command, type Dialect, parseScript, type Script } from "./script";

/** A command that throws uncommitted work away. */
export type Discard = {
  /** Its program and options, with none of its operands, which may be secret: `git reset --hard`. */
  readonly label: string;
  /** Absolute. Where the shell would fill in a part, the folder above that part. */
  readonly paths: readonly string[];
  readonly onlyIfChanged: boolean;
};

type Surroundings = {
  readonly folder: string;
  readonly home: string;
  readonly dialect: Dialect;
  readonly paths: PlatformPath;
  readonly exists: (path: string) => boolean;
};

type Shell = Surroundings & { readonly depth: number };

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));
const KEYWORDS = words("if then elif else while until do ! builtin and or not begin");
const CHANGE_FOLDER = words("cd chdir pushd set-location sl push-location");
const GO_BACK = words("popd pop-location");
const POSIX_SHELLS = words("sh bash zsh dash ksh ash fish su eval watch");
const WINDOWS_SHELLS = words("pwsh powershell cmd invoke-expression iex");
// These run a command that stands somewhere among their arguments.
const WRAPPERS = words(
  "sudo doas env xargs command exec nohup time timeout nice ionice stdbuf setsid flock chronic caffeinate " +
    "busybox parallel npx bunx pnpx shx wsl call find fd",
);
const GIT_OPTIONS_WITH_VALUE = words("-C -c --git-dir --work-tree --namespace --config-env");
const DEEPEST = 8;
const LONGEST_PREFIX = 64;

/** What a command line would discard. It errs towards finding one, as a needless checkpoint costs little. */
export function findDiscards(commandLine: string, surroundings: Surroundings): Discard[] {
  return inText(commandLine, { ...surroundings, depth: 0 });
}

function inText(text: string, shell: Shell): Discard[] {
  if (shell.depth > DEEPEST) return [];
  return inScript(parseScript(text, shell.dialect), { ...shell, depth: shell.depth + 1 });
}

function inScript(script: Script, start: Shell): Discard[] {
  const earlier: Shell[] = [];
  let shell = start;
  return script.flatMap((step) => {
    if (Array.isArray(step)) return inScript(step, shell);
    const first = step.words.findIndex((word) => !KEYWORDS.has(word) && !/^\w+=/.test(word));
    if (first < 0) return [];
    const command = { ...step, words: step.words.slice(first) };
    const program = programOf(command.words[0]);
    if (GO_BACK.has(program) || (program === "cd" && command.words[1] === "-")) {
      shell = earlier.pop() ?? shell;
    } else if (CHANGE_FOLDER.has(program)) {
      earlier.push(shell);
      shell = enter(command.words.slice(1).find((word) => !/^(?:-|\/d$)/i.test(word)) ?? "~", shell);
    } else {
      return WRAPPERS.has(program) ? inWrapper(command, shell) : inCommand(command, shell);
    }
    return [];
  });
}

/** Each wrapper has its own options, so every word is tried as the start of the command. */
function inWrapper({ words, input }: Command, start: Shell): Discard[] {
  let shell = start;
  for (const [index, word] of words.slice(0, LONGEST_PREFIX).entries()) {
    const found = inCommand({ words: words.slice(index), input }, shell);
    const isFed = words.slice(0, index).some((before) => /^(?:xargs|parallel|find|fd)$/.test(programOf(before)));
    if (found.length > 0 || dialectOf(programOf(word))) {
      return isFed
        ? found.map((one) => ({ ...one, paths: [shell.folder, ...one.paths], onlyIfChanged: false }))
        : found;
    }
    const folder = /^--chdir=(.*)/.exec(word)?.[1] ?? (/^(?:-C|--chdir)$/.test(word) ? words[index + 1] : undefined);
    if (folder !== undefined) shell = enter(folder, shell);
  }
  return [];
}

function inCommand({ words: [name, ...args], input }: Command, shell: Shell): Discard[] {
  const program = programOf(name);
  if (program === "git") return inGit(args, shell);
  const dialect = dialectOf(program);
  if (dialect) {
    const flag = args.findIndex((arg) => /^(?:-[a-z]{0,3}c[a-z]?|--?command|\/[ck])$/i.test(arg));
    const script = flag < 0 ? args.filter((arg) => !/^(?:-\w|\d+)$/.test(arg)) : args.slice(flag + 1);
    const separator = flag >= 0 && dialect === "posix" ? "\n" : " ";
    return inText(script.length > 0 ? script.join(separator) : input, { ...shell, dialect });
  }
  return discardOf([program], args, PROGRAM_RULES.get(program)?.(args), shell);
}

function inGit(args: readonly string[], start: Shell): Discard[] {
  let shell = start;
  let index = 0;
  for (let option = args[0]; option?.startsWith("-"); option = args[++index]) {
    const [name = "", ...rest] = option.split("=");
    const value = rest.length === 0 && GIT_OPTIONS_WITH_VALUE.has(name) ? args[++index] : rest.join("=");
    if (name === "-C" || name === "--work-tree") shell = enter(value ?? "", shell);
  }
  const [action = "", ...rest] = args.slice(index);
  return discardOf(["git", action], rest, GIT_RULES.get(action)?.(rest), shell);
}

function discardOf(name: string[], args: readonly string[], risk: Risk | null | undefined, shell: Shell): Discard[] {
  if (!risk || args.includes("--help")) return [];
  const options = args.filter((arg) => /^--?[a-z][a-z-]{0,20}$/i.test(arg)).slice(0, 3);
  const paths = risk.paths.length > 0 ? risk.paths.map((path) => locate(path, shell)) : [shell.folder];
  return [{ label: [...name, ...options].join(" "), paths, onlyIfChanged: risk.onlyIfChanged }];
}

/** Null unless the program runs text as commands. */
function dialectOf(program: string): Dialect | null {
  if (POSIX_SHELLS.has(program)) return "posix";
  return WINDOWS_SHELLS.has(program) ? "powershell" : null;
}

function programOf(word = ""): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1);
  return name.toLowerCase().replace(/\.(?:exe|cmd)$/, "");
}

/** A `cd` that would fail leaves the rest of the line where it was. */
function enter(path: string, shell: Shell): Shell {
  const folder = locate(path, shell);
  return shell.exists(folder) ? { ...shell, folder } : shell;
}

function locate(path: string, { folder, home, paths }: Shell): string {
  const expanded = path.replace(/^(?:~|\$HOME|\$\{HOME\}|\$env:USERPROFILE)(?=$|[\\/])/i, () => home);
  const unknown = expanded.search(/[$*?[{%]/);
  if (unknown < 0) return paths.resolve(folder, expanded);
  const lastSeparator = Math.max(expanded.lastIndexOf("/", unknown), expanded.lastIndexOf(paths.sep, unknown));
  return paths.resolve(folder, expanded.slice(0, lastSeparator + 1));
}
