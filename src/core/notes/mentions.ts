import { posix } from "node:path";
import { folded, foldersAbove } from "../base/files/paths";
import { unescapeText } from "./escapes";
import { mayHoldNotes } from "./habits";
import type { FileMention } from "./model";

/** One place where a note names a file that the repository knows. */
type ResolvedMention = {
  readonly path: string;
  readonly line: number | null;
  /** These two hold when any mention of the same file says so. */
  readonly uncommitted: boolean;
  readonly listed: boolean;
  /** Its `at` covers just the name and line, also where the name has spaces or touches other words. */
  readonly mention: FileMention;
};

/** Where a note lies. Its paths start at its package before they start at the root. */
type Home = { readonly folder: string; readonly package: string };

type Found = Pick<ResolvedMention, "path" | "mention">;

/** The paths that exist or existed, indexed once for all notes. */
export class KnownPaths {
  private readonly paths: ReadonlySet<string>;
  private byName: Map<string, string[]> | null = null;
  private readonly endings = new Map<string, string | null>();

  constructor(paths: Iterable<string>) {
    this.paths = new Set(paths);
  }

  has(path: string): boolean {
    return this.paths.has(path);
  }

  /** The one path that is, or ends in, these segments, in any letter case or Unicode form. */
  endingIn(segments: string): string | null {
    const wanted = folded(segments);
    let path = this.endings.get(wanted);
    if (path === undefined) {
      const candidates = this.named(posix.basename(wanted)).filter((known) =>
        `/${folded(known)}`.endsWith(`/${wanted}`),
      );
      const whole = candidates.filter((known) => folded(known) === wanted);
      const best = whole.length > 0 ? whole : candidates;
      path = best.length === 1 ? (best[0] as string) : null;
      this.endings.set(wanted, path);
    }
    return path;
  }

  /** The files of this name, in any folder. */
  private named(name: string): readonly string[] {
    if (!this.byName) {
      this.byName = new Map();
      for (const path of this.paths) {
        const key = folded(path.slice(path.lastIndexOf("/") + 1));
        const namesakes = this.byName.get(key) ?? [];
        if (namesakes.push(path) === 1) this.byName.set(key, namesakes);
      }
    }
    return this.byName.get(folded(name)) ?? [];
  }
}

/** The mentions that name a known file, in order; a file may come more than once. The note itself is left out. */
export function resolveMentions(
  mentions: readonly FileMention[],
  known: KnownPaths,
  ownPath: string,
): ResolvedMention[] {
  const found: Found[] = [];
  const own = { folder: posix.dirname(ownPath), package: packageOf(ownPath, mentions, known) };
  for (const mention of mentions) {
    const lastOnLine = (): FileMention["at"] | null => {
      const at = found.at(-1)?.mention.at;
      return at?.line === mention.at.line ? at : null;
    };
    // A word inside a code span that has already been taken whole.
    if (mention.at.column < (lastOnLine()?.column ?? 0) + (lastOnLine()?.length ?? 0)) continue;
    const named = alternativesOf(mention).flatMap((each) => resolve(each, known, own) ?? []);
    const start = named[0]?.mention.at.column ?? Infinity;
    // A name with spaces takes in the words before it, which may have passed for names themselves.
    while ((lastOnLine()?.column ?? -1) >= start) found.pop();
    found.push(...named.filter(({ path }) => path !== ownPath));
  }
  const pathsThat = (flag: "uncommitted" | "listed"): Set<string> =>
    new Set(found.filter(({ mention }) => mention[flag]).map(({ path }) => path));
  const [uncommitted, listed] = [pathsThat("uncommitted"), pathsThat("listed")];
  return found.map(({ path, mention }) => ({
    path,
    line: mention.line,
    uncommitted: uncommitted.has(path),
    listed: listed.has(path),
    mention,
  }));
}

/** `src/{cart,tax}.ts` names two files. */
function alternativesOf(mention: FileMention): FileMention[] {
  const [, head, choices, tail] = /^([^{}]*)\{([^{},]*,[^{}]*)\}([^{}]*)$/.exec(mention.text) ?? [];
  return choices?.split(",").map((choice) => ({ ...mention, text: head + choice.trim() + tail })) ?? [mention];
}

/** The folder above a note from which most of its paths lead to files. A folder of documents or of notes is none. */
function packageOf(path: string, mentions: readonly FileMention[], known: KnownPaths): string {
  const folders = [...foldersAbove(path).filter((folder) => !mayHoldNotes(posix.basename(folder))), "."];
  if (folders.length === 1) return ".";
  const ranked = folders.map((folder) => ({
    folder,
    files: mentions.filter(({ text }) => known.has(posix.join(folder, text))).length,
  }));
  return (
    ranked.sort((a, b) => b.files - a.files || b.folder.split("/").length - a.folder.split("/").length)[0]?.folder ??
    "."
  );
}

function resolve(mention: FileMention, known: KnownPaths, own: Home): Found | null {
  const whole = mention.before + mention.text;
  const startingAt = (start: number, path: string): Found => {
    const shift = start - mention.before.length;
    const at = { ...mention.at, column: mention.at.column + shift, length: mention.at.length - shift };
    return { path, mention: shift === 0 ? mention : { ...mention, text: whole.slice(start), before: "", at } };
  };
  const starts = startsOf(mention);
  for (const lookUp of [exactly, byEnding]) {
    for (const start of starts) {
      // "/home/kim/a.ts and b.ts" is not one long path.
      if (lookUp === byEnding && /\.[a-z]\w*(?::\d+)?\W{0,3}\s/i.test(mention.before.slice(start))) continue;
      const path = spellingsOf(whole.slice(start))
        .map((name) => lookUp(name, known, own))
        .find(Boolean);
      if (path) return startingAt(start, path);
    }
  }
  return null;
}

/** Where the name may begin, earliest first: at a word before it, at its own start, or after a word that touches it. */
function startsOf({ before, text }: FileMention): number[] {
  const words = before.endsWith(" ")
    ? Array.from(before.matchAll(/(?<![^\s("'`*[|])[^\s"'`*]/g), ({ index }) => index).slice(-6)
    : [];
  const touching = Array.from(
    text.matchAll(/(?<=[^\0-\u052f])[^/\\.]|(?<=^[^/\\]*[(:@])[\w.]/g),
    ({ index }) => before.length + index,
  );
  const slash = text.search(/[/\\]/);
  return [
    ...words,
    before.length,
    ...touching.filter((start) => slash < 0 || start <= before.length + slash).slice(-24),
  ];
}

/** As written, then without what Markdown, a formatter, Windows or an address did to it. */
function spellingsOf(text: string): string[] {
  if (!/[\\%*&]/.test(text)) return [text];
  const underscored = unescapeText(text)
    .replace(/\*\*([^*/]+)\*\*/g, "__$1__")
    .replace(/^([^*/]+)\*\*/, "__$1__");
  const unescaped = underscored.replace(/\\(?=[_*[\]()#~|])/g, "");
  const decoded = text.replace(/(?:%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
  return [...new Set([text, unescaped, decoded].flatMap((name) => [name, name.replace(/\\+/g, "/")]))];
}

function exactly(name: string, known: KnownPaths, own: Home): string | null {
  const [beside, inPackage] = [posix.join(own.folder, name), posix.join(own.package, name)];
  const choices =
    name.startsWith(".") && name.includes("./")
      ? [beside, name.replace(/^(?:\.\.?\/)+/, "")]
      : name.startsWith("/")
        ? [name.replace(/^\/(?=.*\.)/, "")]
        : [inPackage, name, beside];
  return choices.find((path) => known.has(path)) ?? null;
}

const ABSOLUTE =
  /^(?:file:\/\/)?(?:\/?[A-Za-z]:\/|~\/|\/(?:Users|home|root|mnt|var|opt|srv|tmp|private|Volumes|workspaces?|work|data|app|repo|code|projects?)\/|\$\{?\w+\}?\/)/;
// Frameworks whose names look like files.
const PRODUCT =
  /^(?:node|next|nuxt|vue|react|three|d3|chart|express|nest|ember|angular|alpine|solid|p5|socket|video|pdf|auth)\.(?:js|io)$/i;

function byEnding(name: string, known: KnownPaths): string | null {
  if (ABSOLUTE.test(name)) return belowAnotherRoot(name, known);
  const segments = name.replace(/^(?:\.{1,3}\/|…\/|@\/)+/, "");
  if (/^[/@]/.test(segments) || (PRODUCT.test(segments) && /^[A-Z]|^n/.test(segments))) return null;
  if (!segments.includes(".") && !/^[A-Z][a-z]+file$/.test(segments)) return null;
  const path = known.endingIn(segments);
  // A path may start with the repository's own folder name.
  const inner = segments.slice(segments.indexOf("/") + 1);
  return path ?? (inner.includes("/") && !name.startsWith("..") && known.has(inner) ? inner : null);
}

// Tools keep their own files in ~/.config and the like, under names that repositories use too.
const IN_A_HOME = /^(?:~|\$\{?HOME\}?|\/root|(?:[A-Za-z]:)?\/(?:Users|home)\/[^/]+)\/(?:\.|[^/]+$)/;

/** A path from the author's machine names the known path that is its longest ending. */
function belowAnotherRoot(name: string, known: KnownPaths): string | null {
  const segments = name.split("/");
  if (IN_A_HOME.test(name) || segments.includes("node_modules")) return null;
  for (let start = 2; start < segments.length; start++) {
    const path = segments.slice(start).join("/");
    if (known.has(path)) return path;
  }
  return null;
}
