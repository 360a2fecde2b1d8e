import { count, nameSome } from "../base/text/words";
import type { FileFreshness, ReasonCode, RegionChange, RegionFreshness } from "./model";

/** `brief` is the reason in a few words, or null when a row can do without it. */
export type Finding = { readonly code: ReasonCode; readonly message: string; readonly brief: string | null };

/** How a rule's files are called: `subject` in a row, `names` in a sentence. */
type Affected = {
  readonly files: readonly FileFreshness[];
  readonly subject: string;
  readonly names: string;
  readonly was: "was" | "were";
};

type FileRule = {
  readonly code: ReasonCode;
  readonly applies: (file: FileFreshness, isPutAway: boolean) => boolean;
  readonly brief: (affected: Affected) => string;
  readonly message: (affected: Affected) => string;
};

const BY_COMMITS: readonly RegionChange[] = ["modified", "deleted", "moved"];

/** The weightiest first. */
const FILE_RULES: readonly FileRule[] = [
  {
    code: "conflict",
    applies: ({ conflict }) => conflict === "now",
    brief: ({ subject }) => `${subject} in conflict`,
    message: ({ names }) => `Incoming changes conflict in ${names}.`,
  },
  {
    code: "files-changed",
    applies: (file) => isStaleByRegions(file) && file.change !== "deleted",
    brief: ({ files }) => briefOnRegions(files.flatMap((file) => regionsThatAre(file, BY_COMMITS))),
    message: ({ files }) => sentences(files, (file) => `In ${nameOf(file)}, ${describeRegions(file)}.`),
  },
  {
    code: "files-changed",
    applies: (file) => file.change === "modified" && isStaleWhole(file),
    brief: ({ subject }) => `${subject} changed`,
    message: ({ names }) => `Commits since have changed ${names}.`,
  },
  {
    code: "files-changed",
    applies: (file) => file.change === "renamed" && isStaleWhole(file),
    brief: ({ subject }) => `${subject} renamed and changed`,
    message: ({ names }) => `Commits since have renamed ${names}, and the content is not as saved.`,
  },
  {
    code: "files-changed",
    applies: ({ change }) => change === "deleted",
    brief: ({ subject }) => `${subject} deleted`,
    message: ({ files, names, was }) => {
      const moved = files.flatMap((file) => regionsThatAre(file, ["moved"])).map(describeRegion);
      return `${names} ${was} deleted${moved.length > 0 ? `; ${nameSome(moved)}` : ""}.`;
    },
  },
  {
    code: "conflict",
    applies: ({ conflict }) => conflict === "on-restore",
    brief: ({ subject }) => `edits to ${subject} would conflict`,
    message: ({ names }) => `The saved edits to ${names} no longer merge with the commits since.`,
  },
  {
    code: "work-missing",
    applies: ({ change }, isPutAway) => change === "work-missing" && !isPutAway,
    brief: ({ subject }) => `edits to ${subject} missing`,
    message: ({ names }) =>
      `The saved edits to ${names} are not here: discarded, stashed, reverted or on another machine.`,
  },
  {
    code: "work-missing",
    applies: (_, isPutAway) => isPutAway,
    brief: ({ subject }) => `edits to ${subject} put away`,
    message: ({ names }) => `The work is paused: the edits to ${names} wait in a snapshot.`,
  },
  {
    code: "files-edited",
    applies: ({ change, makes }) => change === "edited" && makes === "drifted",
    brief: ({ subject }) => `${subject} edited`,
    message: ({ names, was }) => `${names} ${was} edited since, and not yet committed.`,
  },
  {
    code: "files-edited",
    applies: ({ change, makes }) => change === "renamed" && makes === "drifted",
    brief: ({ subject }) => `${subject} renamed`,
    message: ({ files, names, was }) => {
      const regions = files.flatMap((file) => file.regions);
      return `${names} ${was} renamed${regions.length > 0 ? `; ${describeCalm(regions)}` : ", with the content as saved"}.`;
    },
  },
  {
    code: "changed-elsewhere",
    applies: ({ change, makes }) => change === "modified" && makes === "drifted",
    brief: ({ subject }) => `${subject} changed elsewhere`,
    message: ({ files }) =>
      sentences(files, (file) => `${file.path} changed elsewhere; ${describeCalm(file.regions)}.`),
  },
];

export function aboutFiles(all: readonly FileFreshness[], putAway: ReadonlySet<string>): Finding[] {
  const telling = all.filter(({ change, path }) => change !== "unchanged" || putAway.has(path));
  return (telling.length > 0 ? FILE_RULES : []).flatMap(({ code, applies, brief, message }) => {
    const files = telling.filter((file) => applies(file, putAway.has(file.path)));
    const [first] = files;
    if (!first) return [];
    const isOne = files.length === 1;
    const subject = isOne ? baseName(first.path) : count(files.length, "file");
    const affected = { files, subject, names: nameSome(files.map(nameOf)), was: isOne ? "was" : "were" } as const;
    return [{ code, brief: brief(affected), message: message(affected) }];
  });
}

/** What became of a file, in a few words. */
export function describeChange(file: FileFreshness): string {
  const { change, renamedTo, conflict, makes } = file;
  if (conflict) return conflict === "now" ? "in conflict" : "saved edits would conflict";
  const regions = regionsThatAre(file, BY_COMMITS).length > 0 && change !== "deleted" ? describeRegions(file) : null;
  if (change === "renamed") return `renamed to ${renamedTo}${regions ? `; ${regions}` : ""}`;
  const modified = makes === "drifted" ? "changed elsewhere" : "changed by commits";
  const words = { modified, "work-missing": "saved edits missing", unknown: "not compared" };
  return regions ?? { unchanged: change, edited: change, deleted: change, ...words }[change];
}

/** "carrierFor changed", "carrierFor moved to src/carriers.ts". */
export function describeRegion({
  name,
  change,
  movedTo,
}: Pick<RegionFreshness, "name" | "change" | "movedTo">): string {
  const words = { modified: "changed", moved: `moved to ${movedTo}`, "work-missing": "lacks the saved edits" };
  return `${name} ${{ unchanged: "is as you left it", edited: "was edited", deleted: "was deleted", ...words }[change]}`;
}

function regionsThatAre({ regions }: FileFreshness, changes: readonly RegionChange[]): RegionFreshness[] {
  return regions.filter(({ change }) => changes.includes(change));
}

function isStaleByRegions(file: FileFreshness): boolean {
  return file.makes === "stale" && file.conflict === null && regionsThatAre(file, BY_COMMITS).length > 0;
}

function isStaleWhole(file: FileFreshness): boolean {
  return file.makes === "stale" && file.conflict === null && !isStaleByRegions(file);
}

function describeRegions(file: FileFreshness): string {
  const changed = namesOf(regionsThatAre(file, ["modified"]));
  const gone = regionsThatAre(file, ["moved", "deleted"]).map(describeRegion);
  return nameSome([...(changed.length > 0 ? [`${nameSome(changed)} changed`] : []), ...gone]);
}

function briefOnRegions(regions: readonly RegionFreshness[]): string {
  const [first, names] = [regions[0] as RegionFreshness, namesOf(regions)];
  if (names.length > 1 || first.change === "modified") return `${nameSome(names, 2)} changed`;
  return `${first.name} ${first.movedTo === null ? "deleted" : `moved to ${baseName(first.movedTo)}`}`;
}

function describeCalm(regions: readonly RegionFreshness[]): string {
  const edited = namesOf(regions.filter(({ change }) => change !== "unchanged"));
  if (edited.length > 0) return `${nameSome(edited)} ${edited.length === 1 ? "has" : "have"} only uncommitted edits`;
  const names = namesOf(regions);
  return `${nameSome(names)} ${names.length === 1 ? "is as you left it" : "are as you left them"}`;
}

function sentences(files: readonly FileFreshness[], say: (file: FileFreshness) => string): string {
  const more = files.length - 3;
  return [...files.slice(0, 3).map(say), ...(more > 0 ? [`Likewise in ${count(more, "more file")}.`] : [])].join(" ");
}

function namesOf(regions: readonly RegionFreshness[]): string[] {
  return [...new Set(regions.map(({ name }) => name))];
}

function nameOf({ path, renamedTo }: FileFreshness): string {
  return renamedTo ? `${path} (now ${renamedTo})` : path;
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
