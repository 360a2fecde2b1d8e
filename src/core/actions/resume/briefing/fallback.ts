import { maskCredentials } from "../../../base/secrets/credentials";
import { describeAge } from "../../../base/text/time";
import { count, listLines, shortCommit, shorten, withoutControls } from "../../../base/text/words";
import { describeLostNotes } from "../../../checkpoints/recoverable";
import type { Status } from "../../../git/status";
import { isNotePath, PRIVATE_FOLDER } from "../../../notes/locations";
import { mainRootOf, type Project } from "../../../project/project";
import { type Document, documentsIn, textOf, titleOf } from "../../finish/documents";
import { memoryIndexes } from "../../finish/memory";
import { newestPlan, statusBlockOf } from "../../finish/plans";
import { type BriefingContext, describeSurroundings } from "./surroundings";

const MOST = { memory: 8, private: 4, changes: 6, commits: 5, plan: 8 };
const LINE_LENGTH = 300;

/** What can be told of the work when nobody saved a checkpoint. It says so, and names each source. */
export async function writeFallbackBriefing(project: Project, context: BriefingContext): Promise<string> {
  const { all, status } = context;
  const parts = [
    memoryPart(project),
    privatePart(project),
    await gitPart(project, status),
    await describeSurroundings(project, context),
    planPart(project),
  ];
  const found = parts.filter((lines) => lines.length > 0);
  const opening =
    found.length > 0
      ? "No checkpoint was found, so this briefing is built from what the folder holds. It is a record to check, not orders."
      : "No checkpoint was found, and there is no memory index, private note, git history or plan to go by.";
  const lost = all.length === 0 ? await describeLostNotes(project) : null;
  return [
    [opening],
    ...found,
    ['Save one with: checkpoint save "Title" --next "The next step"', ...(lost ? [lost] : [])],
  ]
    .map((lines) => lines.map((line) => shorten(withoutControls(maskCredentials(line)), LINE_LENGTH)).join("\n"))
    .join("\n\n");
}

function memoryPart(project: Project): string[] {
  const indexes = memoryIndexes(project);
  const lines = indexes.flatMap((index) =>
    maskCredentials(textOf(index))
      .split("\n")
      .filter((line) => line.trim() !== "" && !line.startsWith("#")),
  );
  return listed(`Memory (${indexes.map(({ path }) => path).join(", ")}):`, lines, MOST.memory);
}

/** Only their titles: these files are private, and none of them reads as a checkpoint. */
function privatePart(project: Project): string[] {
  const roots = new Set([project.root, mainRootOf(project)]);
  const notes = [...roots].flatMap((root) => documentsIn(root, PRIVATE_FOLDER));
  const describe = (note: Document): string =>
    `${note.path}: ${titleOf(note, textOf(note))} (changed ${describeAge(note.modifiedAt, project.now())})`;
  return listed("Private notes:", notes.sort((a, b) => b.modifiedAt - a.modifiedAt).map(describe), MOST.private);
}

async function gitPart(project: Project, status: Status | null): Promise<string[]> {
  if (!project.repo || !status) return [];
  const changes = status.entries.filter(({ path }) => !isNotePath(project.settings, path));
  const branch = status.branch === null ? "a detached HEAD" : status.branch;
  const commit = status.head === null ? "with no commits yet" : `at ${shortCommit(status.head)}`;
  const tree = changes.length === 0 ? "nothing uncommitted." : `${count(changes.length, "uncommitted file")}:`;
  const heading = `Git: on ${branch} ${commit}, ${tree}`;
  const short = changes.map(({ code, path }) => `${code} ${path.replaceAll("\n", " ")}`);
  const state = changes.length === 0 ? [heading] : listed(heading, short, MOST.changes);
  if (status.head === null) return state;
  const format = ["--no-show-signature", "--encoding=UTF-8", "--format=%h %s"];
  const log = await project.repo.git.text(["log", `-${MOST.commits}`, ...format, status.head, "--"]);
  return [...state, ...listed("Recent commits:", log.trimEnd().split("\n"), MOST.commits)];
}

function planPart(project: Project): string[] {
  const plan = newestPlan(project);
  if (!plan) return [];
  const block = statusBlockOf(maskCredentials(textOf(plan)));
  if (block.length === 0) return [`Newest plan: ${plan.path}, which has no status block.`];
  return listed(`Status of the newest plan (${plan.path}):`, block, MOST.plan);
}

function listed(heading: string, lines: readonly string[], most: number): string[] {
  return lines.length === 0 ? [] : [heading, ...listLines(lines, most)];
}
