import { type Excerpt, type ExcerptSize, excerptOf } from "../../freshness/code/excerpt";
import type { Source } from "../../freshness/code/source";
import type { FileFreshness, JudgedCheckpoint, RegionFreshness, TouchingCommit } from "../../freshness/model";
import { compareFiles } from "../../freshness/regions/compare-files";
import { Sources } from "../../freshness/regions/sources";
import type { PathChange } from "../../git/log";
import type { Project } from "../../project/project";
import { isSecretLikePath } from "../../snapshots/leave-out";

const MOST_FILES = 30;
const MOST_COMMITS = 100;

/** `region` is null for a file that is judged whole. */
export type ChangedCode = Excerpt & { readonly path: string; readonly region: RegionFreshness | null };

/** The saved text against the present one, for each region or whole file that differs. The weightiest come first. */
export async function changedCode(
  project: Project,
  checkpoint: JudgedCheckpoint,
  size: ExcerptSize = { context: 2, most: 40 },
): Promise<ChangedCode[]> {
  const { files, putAway } = checkpoint.freshness;
  const changed = [
    ...files.filter(({ makes }) => makes === "stale"),
    // What a pause has put away is no change to the code.
    ...files.filter(({ makes, path }) => makes === "drifted" && !putAway.includes(path)),
  ];
  const compared = await compareFiles(project, checkpoint, changed.slice(0, MOST_FILES));
  return compared.flatMap(({ file: { path, makes }, versions: { saved, working }, regions }): ChangedCode[] => {
    const inRegions = (regions ?? []).flatMap(({ subject, place, ...region }) => {
      if (region.change === "unchanged") return [];
      const then = subject.saved ? saved.linesOf(subject.saved) : [];
      return [{ path, region, ...excerptOf(then, place?.source.linesOf(place.region) ?? [], size) }];
    });
    if (inRegions.length > 0 || (regions && makes !== "stale")) return inRegions;
    const whole = excerptOf(saved.lines, working.lines, size);
    return whole.lines.length > 0 ? [{ path, region: null, ...whole }] : [];
  });
}

/** `touched` names the regions, or the files that are judged whole. The excerpt is of the first of them. */
export type CommitOnWork = TouchingCommit & { readonly touched: readonly string[]; readonly excerpt: Excerpt | null };

/** The commits that touched the regions in play, newest first. Unlike `freshness.touching`, it reads their texts. */
export async function commitsOnWork(
  { repo }: Project,
  { freshness }: JudgedCheckpoint,
  size: ExcerptSize = { context: 0, most: 4 },
): Promise<CommitOnWork[]> {
  if (!repo) return [];
  const commits = freshness.touching.slice(0, MOST_COMMITS);
  const sources = new Sources(repo);
  await sources.read(
    commits
      .flatMap(({ changes }) => changes)
      .flatMap(({ path, before, id }) =>
        isSecretLikePath(path) ? [] : [[path, before] as const, [path, id] as const],
      ),
  );
  const fileOf = ({ path, from }: PathChange): FileFreshness | undefined =>
    freshness.files.find((file) => file.path === path || file.path === from || file.renamedTo === path);
  return commits.flatMap((commit) => {
    const edits = commit.changes.flatMap((change) => editsIn(sources, change, fileOf(change)?.regions ?? []));
    const texts = edits[0]?.texts;
    const excerpt = texts ? excerptOf(texts[0], texts[1], size) : null;
    return edits.length > 0 ? [{ ...commit, touched: edits.map(({ name }) => name), excerpt }] : [];
  });
}

type Edit = { readonly name: string; readonly texts: readonly [readonly string[], readonly string[]] | null };

function editsIn(sources: Sources, change: PathChange, regions: readonly RegionFreshness[]): Edit[] {
  const [before, after] = [change.before, change.id].map((id) => sources.stored(change.path, id));
  if (!before || !after) return [{ name: change.path, texts: null }];
  if (regions.length === 0 || !before.regions || !after.regions || before === after)
    return [{ name: change.path, texts: [before.lines, after.lines] }];
  const linesOnlyIn = (text: Source, other: Source, name: string): readonly string[] => {
    const region = text.named(name).find((each) => !other.twinOf(text, each));
    return region ? text.linesOf(region) : [];
  };
  return [...new Set(regions.map(({ name }) => name))].flatMap((name): Edit[] => {
    const texts = [linesOnlyIn(before, after, name), linesOnlyIn(after, before, name)] as const;
    return texts.some((lines) => lines.length > 0) ? [{ name, texts }] : [];
  });
}
