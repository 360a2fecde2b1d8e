/** What one program's arguments put at risk. */
export type Risk = {
  /** From the folder where it runs. None means that folder's whole repository. */
  readonly paths: readonly string[];
  /** An everyday command, which loses work only if one of its paths has uncommitted changes. */
  readonly onlyIfChanged: boolean;
  /** It can leave commits behind, so it matters also when nothing is uncommitted. */
  readonly dropsCommits?: boolean;
  /** Its paths go outright, with whatever is ignored in them, and any `.git`. */
  readonly isRemoval?: boolean;
  /** What it probably keeps to, where git's patterns make that too unsure to save any less. */
  readonly touches?: readonly string[];
  readonly spares?: "tracked" | "untracked";
  readonly removesIgnored?: boolean;
  /** It removes untracked repositories inside this one. */
  readonly removesNested?: boolean;
  /** The position of the stash that it drops. */
  readonly stash?: number | "any";
};

/** `output` is the file that the shell writes its output over. */
type Rule = (args: readonly string[], output?: string) => Risk | null;

const EVERYTHING: Risk = { paths: [], onlyIfChanged: false };

/** Whether one of these options is given: a letter also inside a cluster, a long name also cut short. */
function has(args: readonly string[], ...options: string[]): boolean {
  const end = args.indexOf("--");
  return (end < 0 ? args : args.slice(0, end)).some((arg) =>
    options.some((option) =>
      option.startsWith("--")
        ? arg.length > 3 && option.startsWith(arg.split("=")[0] ?? arg)
        : /^-[a-z]+$/i.test(arg) && arg.includes(option.slice(1)),
    ),
  );
}

function operands(args: readonly string[]): string[] {
  const end = args.indexOf("--");
  return args.filter((arg, index) => (end >= 0 && index > end) || !arg.startsWith("-"));
}

function when(...options: string[]): Rule {
  return (args) => (has(args, ...options) ? EVERYTHING : null);
}

function rewindsWhen(...options: string[]): Rule {
  return (args) => (has(args, ...options) ? { ...EVERYTHING, dropsCommits: true, spares: "untracked" } : null);
}

function touching(args: readonly string[]): Risk {
  return { ...EVERYTHING, touches: operands(args), spares: "untracked" };
}

function ifChanged(args: readonly string[]): Risk {
  return { paths: operands(args), onlyIfChanged: true };
}

function removal(args: readonly string[]): Risk {
  return { paths: operands(args), onlyIfChanged: !has(args, "-r", "-R", "--recursive"), isRemoval: true };
}

/** PowerShell's Remove-Item under its aliases, which are also cmd's commands with switches such as `/s`. */
function windowsRemoval(args: readonly string[]): Risk {
  const paths = operands(args).filter((arg) => !/^\/[a-z]$/i.test(arg));
  const isRecursive = args.some((arg) => /^(?:\/s|-r(?:e[a-z]*)?(?::.*)?)$/i.test(arg));
  return { paths: paths.flatMap((path) => path.split(",")), onlyIfChanged: !isRecursive, isRemoval: true };
}

function checkout(args: readonly string[]): Risk | null {
  if (has(args, "-f", "--force", "-p", "--patch", "--ours", "--theirs", "--pathspec-from-file")) return EVERYTHING;
  if (has(args, "-b", "-B", "--orphan", "--detach") || operands(args).length === 0) return null;
  // Without `--`, one word may be a branch or a file. It matters only if it names something that has changed.
  const namesFiles = args.some((arg) => /^(?:--$|\.$|:)/.test(arg)) || operands(args).length > 1;
  return namesFiles ? touching(args) : ifChanged(args);
}

function clean(args: readonly string[]): Risk | null {
  // What follows `e` in a cluster is a pattern, as in `-fevenv`.
  const options = args.map((arg) => arg.replace(/^(-[a-z]*?e).+/i, "$1"));
  if (has(options, "-n", "--dry-run")) return null;
  const forces = options.filter((arg) => has([arg], "-f", "--force")).join("");
  return {
    ...touching(args.filter((_, index) => !/^(?:-[a-z]*e|--exclude)$/i.test(args[index - 1] ?? ""))),
    spares: "tracked",
    removesIgnored: has(options, "-x", "-X"),
    removesNested: /f.*f/.test(forces),
  };
}

function stash([action, ...args]: readonly string[]): Risk | null {
  if (action !== "drop" && action !== "clear") return null;
  const position = /^(?:stash@\{)?(\d+)\}?$/.exec(operands(args)[0] ?? "0")?.[1];
  // The working tree counts too, for what `git stash && git stash drop` would lose.
  return { ...EVERYTHING, stash: action === "drop" && position ? Number(position) : "any" };
}

/** The stash is a ref and its log, which git's plumbing can drop as well. */
function stashRefWhen(dropping: RegExp): Rule {
  return (args) =>
    args.some((arg) => dropping.test(arg)) && args.some((arg) => /^(?:--all$|(?:refs\/)?stash\b)/.test(arg))
      ? { ...EVERYTHING, stash: "any" }
      : null;
}

function submodule(args: readonly string[]): Risk | null {
  const [action, ...paths] = operands(args);
  if ((action !== "deinit" && action !== "update") || !has(args, "-f", "--force")) return null;
  return { paths, onlyIfChanged: paths.length > 0 };
}

/** `git show HEAD:a > a` is how a file is put back where the index cannot be written, as in a sandbox. */
const printingOver: Rule = (_, output) => (output ? { paths: [output], onlyIfChanged: true } : null);
const givingUp = rewindsWhen("--abort", "--skip");

export const GIT_RULES: ReadonlyMap<string, Rule> = new Map<string, Rule>([
  ["reset", rewindsWhen("--hard", "--merge")],
  ["clean", clean],
  ["restore", (args) => (has(args, "-S", "--staged") && !has(args, "-W", "--worktree") ? null : touching(args))],
  ["checkout", checkout],
  ["switch", when("-f", "--force", "--discard-changes")],
  ["rm", (args) => (has(args, "-f", "--force") && !has(args, "-n", "--dry-run") ? touching(args) : null)],
  ["stash", stash],
  ["reflog", stashRefWhen(/^(?:delete|expire|drop)$/)],
  ["update-ref", stashRefWhen(/^-d$/)],
  ["submodule", submodule],
  ["mv", when("-f", "--force")],
  ["show", printingOver],
  ["cat-file", printingOver],
  ["apply", when("-R", "--reverse")],
  ["checkout-index", when("-f", "--force")],
  ["read-tree", when("--reset")],
  [
    "worktree",
    ([action, ...args]) => (action === "remove" && has(args, "-f", "--force") ? removal(["-r", ...args]) : null),
  ],
  ...["merge", "rebase", "cherry-pick", "revert", "am"].map((name) => [name, givingUp] as const),
]);

export const PROGRAM_RULES: ReadonlyMap<string, Rule> = new Map<string, Rule>([
  ["rm", removal],
  ["unlink", ifChanged],
  ["shred", ifChanged],
  ["truncate", ifChanged],
  ["patch", when("-R", "--reverse")],
  ["rimraf", (args) => removal(["-r", ...args])],
  ["find", (args) => (args.includes("-delete") ? { paths: startingPoints(args), onlyIfChanged: false } : null)],
  [
    "rsync",
    (args) =>
      args.some((arg) => arg.startsWith("--del")) && !has(args, "-n", "--dry-run")
        ? { paths: operands(args).slice(-1), onlyIfChanged: false }
        : null,
  ],
  ...["remove-item", "ri", "del", "erase", "rd"].map((name) => [name, windowsRemoval] as const),
  ["rmdir", (args) => (windowsRemoval(args).onlyIfChanged ? null : windowsRemoval(args))],
]);

function startingPoints(args: readonly string[]): string[] {
  const end = args.findIndex((arg) => /^(?:-..|[(!])/.test(arg));
  return operands(args.slice(0, end));
}
