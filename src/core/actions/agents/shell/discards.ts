import { GIT_RULES, PROGRAM_RULES, type Risk } from "./rules";
import { type Command, type Dialect, parseScript, type Script } from "./script";
import {
  assign,
  enter,
  isAssignment,
  isSpelledOut,
  isUncertain,
  locate,
  loopOver,
  type Shell,
  type Surroundings,
  startShell,
  variableOf,
} from "./state";

/** A command that throws uncommitted work away. */
export type Discard = Omit<Risk, "paths" | "touches"> & {
  /** Its program and options, with none of its operands, which may be secret: `git reset --hard`. */
  readonly label: string;
  /** Absolute. Where the shell would fill in a part, the folder above that part. */
  readonly paths: readonly string[];
  /** It names no path, so `paths` only says which repository it is in. */
  readonly isEverywhere: boolean;
  /** Absolute, as are the rest. */
  readonly touches: readonly string[];
  /** What it spells out and removes outright. */
  readonly removes: readonly string[];
  /** Where it names git's folder apart from the working tree. */
  readonly gitDir?: string;
};

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));
const KEYWORDS = words("if then elif else while until do ! builtin and or not begin");
const CHANGE_FOLDER = words("cd chdir pushd set-location sl push-location");
const GO_BACK = words("popd pop-location");
const POSIX_SHELLS = words("sh bash zsh dash ksh ash fish su eval watch trap");
const WINDOWS_SHELLS = words("pwsh powershell cmd invoke-expression iex");
// These run a command that stands somewhere among their arguments.
const WRAPPERS = words(
  "sudo doas env xargs command exec nohup time timeout nice ionice stdbuf setsid flock chronic caffeinate " +
    "busybox parallel npx bunx pnpx shx wsl call find fd",
);
// So does any program with such an action: `uv run`, `pnpm exec`, `nix develop`.
const RUNNING_ACTIONS = words("run exec dlx x develop rimraf");
const FEEDERS = words("xargs parallel find fd");
const GIT_OPTIONS_WITH_VALUE = words("-C -c --git-dir --work-tree --namespace --config-env");
const DECLARING = words("export declare typeset local readonly set");
const DEEPEST = 8;
const LONGEST_PREFIX = 64;

/** What a command line would discard. It errs towards finding one, as a needless checkpoint costs little. */
export function findDiscards(commandLine: string, surroundings: Surroundings): Discard[] {
  return inText(commandLine, startShell(surroundings));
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
    // PowerShell allows spaces around its `=`.
    const all = step.words[1] === "=" ? [step.words.slice(0, 3).join("")] : step.words;
    const first = all.findIndex((word) => !KEYWORDS.has(word) && !isAssignment(word));
    const command = { ...step, words: all.slice(first) };
    const program = programOf(command.words[0]);
    if (first < 0 || DECLARING.has(program)) {
      shell = assign(all, shell);
    } else if (program === "for") {
      shell = loopOver(command.words.slice(3), shell);
    } else if (GO_BACK.has(program) || (program === "cd" && command.words[1] === "-")) {
      shell = earlier.pop() ?? shell;
    } else if (CHANGE_FOLDER.has(program)) {
      earlier.push(shell);
      shell = enter(command.words.slice(1).find((word) => !/^(?:-|\/d$)/i.test(word)) ?? "~", shell);
    } else {
      const wraps = WRAPPERS.has(program) || RUNNING_ACTIONS.has(command.words[1] ?? "");
      return (wraps ? inWrapper : inCommand)(command, assign(all.slice(0, first), shell));
    }
    return [];
  });
}

/** Each wrapper has its own options, so every word is tried as the start of the command. */
function inWrapper({ words, ...streams }: Command, start: Shell): Discard[] {
  let shell = start;
  let isFed = false;
  for (const [index, word] of words.slice(0, LONGEST_PREFIX).entries()) {
    const found = inCommand({ ...streams, words: [...words.slice(index), ...(isFed ? ["{}"] : [])] }, shell);
    if (found.length > 0 || dialectOf(programOf(word))) {
      return isFed
        ? found.map((one) => ({
            ...one,
            paths: [shell.folder, ...one.paths],
            onlyIfChanged: false,
            ...(one.stash !== undefined && { stash: "any" as const }),
          }))
        : found;
    }
    isFed ||= FEEDERS.has(programOf(word));
    const folder = /^--chdir=(.*)/.exec(word)?.[1] ?? (/^(?:-C|--chdir)$/.test(word) ? words[index + 1] : undefined);
    shell = folder === undefined ? assign([word], shell) : enter(folder, shell);
  }
  return [];
}

function inCommand({ words: [name, ...args], input, output }: Command, shell: Shell): Discard[] {
  const program = programOf(name);
  if (program === "git") return inGit(args, output, shell);
  const dialect = dialectOf(program);
  if (dialect) {
    const flag = args.findIndex((arg) => /^(?:-[a-z]{0,3}c[a-z]?|--?command|\/[ck])$/i.test(arg));
    const script = flag < 0 ? args.filter((arg) => !/^(?:-\w|\d+)$/.test(arg)) : args.slice(flag + 1);
    const separator = flag >= 0 && dialect === "posix" ? "\n" : " ";
    const texts = [script.join(separator), flag < 0 ? input : ""];
    return texts.flatMap((text) => inText(text, { ...shell, dialect }));
  }
  return discardOf([program], args, PROGRAM_RULES.get(program)?.(args), shell);
}

function inGit(args: readonly string[], output: string | undefined, start: Shell): Discard[] {
  let shell = start;
  let [gitDir, workTree] = [variableOf("GIT_DIR", start), variableOf("GIT_WORK_TREE", start)];
  let index = 0;
  for (let option = args[0]; option?.startsWith("-"); option = args[++index]) {
    const [name = "", ...rest] = option.split("=");
    const value = rest.length === 0 && GIT_OPTIONS_WITH_VALUE.has(name) ? args[++index] : rest.join("=");
    if (name === "-C") shell = enter(value ?? "", shell);
    else if (name === "--git-dir") gitDir = value;
    else if (name === "--work-tree") workTree = value;
  }
  const [action = "", ...rest] = args.slice(index);
  const inTree = workTree === undefined ? shell : enter(workTree, shell);
  const risk = riskInSubmodules(action, rest, inTree) ?? GIT_RULES.get(action)?.(rest, output && locate(output, start));
  const found = discardOf(["git", action], rest, risk, inTree);
  return gitDir === undefined ? found : found.map((one) => ({ ...one, gitDir: locate(gitDir, shell) }));
}

function riskInSubmodules(action: string, args: readonly string[], shell: Shell): Risk | null {
  if (action !== "submodule" || !args.includes("foreach")) return null;
  const line = args.slice(args.indexOf("foreach") + 1).join(" ");
  const found = inText(line.replace(/^(?:-\S+ )+/, ""), { ...shell, exists: () => true });
  return found.length > 0 ? { paths: [], onlyIfChanged: false } : null;
}

function discardOf(name: string[], args: readonly string[], risk: Risk | null | undefined, shell: Shell): Discard[] {
  if (!risk || args.includes("--help")) return [];
  const { touches = [], ...facts } = risk;
  const place = (path: string): string => locate(path, shell);
  const options = args.filter((arg) => /^--?[a-z][a-z-]{0,20}$/i.test(arg)).slice(0, 3);
  const isEverywhere = risk.paths.length === 0;
  const named = isEverywhere ? [shell.folder] : risk.paths.map(place);
  const isGuess = shell.followedVariable || risk.paths.some((path) => isUncertain(path, shell));
  const reached = [...new Set(isGuess ? [...named, ...shell.guesses] : named)];
  // This keeps `git checkout main` and `rm -f gone.log` as cheap as any ordinary command.
  const paths = risk.onlyIfChanged ? reached.filter(shell.exists) : reached;
  const removes = risk.isRemoval ? risk.paths.filter((path) => isSpelledOut(path, shell)).map(place) : [];
  const label = [...name, ...options].join(" ");
  return paths.length > 0
    ? [{ ...facts, label, paths, isEverywhere, removes, touches: isGuess ? [] : touches.map(place) }]
    : [];
}

/** Null unless the program runs text as commands. */
function dialectOf(program: string): Dialect | null {
  if (POSIX_SHELLS.has(program)) return "posix";
  return WINDOWS_SHELLS.has(program) ? "powershell" : null;
}

function programOf(word = ""): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1);
  return name.toLowerCase().replace(/\.(?:exe|cmd)$|@[\w.^~-]+$/, "");
}
