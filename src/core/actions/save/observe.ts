import { basename } from "node:path";
import { maskCredentials } from "../../base/secrets/credentials";
import { count, nameSome, oneLine, shorten } from "../../base/text/words";
import { tabsOf } from "../../editors/grid";
import { landmarkAt } from "../../editors/landmarks";
import type { EditorCapture } from "../../editors/model";
import { readSourceLines } from "../../freshness/places/source";
import { recordLines } from "../../freshness/regions/record";
import { listFlagged, readIndex } from "../../git/index-entries";
import { readLog } from "../../git/log";
import { describeOperation, type Operation, readOperation } from "../../git/operation";
import { readStatus, type Status } from "../../git/status";
import { isNotePath } from "../../notes/locations";
import type { FileRef, Fingerprint, Observations, SavedState } from "../../notes/model";
import type { Project } from "../../project/project";
import { isSecretLikePath } from "../../snapshots/leave-out";
import { UNREAD, WorkingTree } from "../../snapshots/working-tree";
import { describeWhoseWork, whoseWork } from "../../turns/whose";

/** As many as leave room for words in a note of 1 MB. */
const MOST_FILES_IN_PLAY = 2000;
const RECENT_COMMITS = 5;
const LISTED_ERRORS = 5;

export type WorkingState = {
  readonly status: Status | null;
  readonly observed: Observations;
  readonly state: Pick<SavedState, "fingerprints" | "omittedFiles" | "editors">;
};

export type ObserveRequest = {
  readonly named: readonly FileRef[];
  readonly editors: EditorCapture | null;
  readonly status?: Status | Promise<Status>;
  readonly operation?: Operation | null;
  /** The agent session that saves. */
  readonly session?: string | null;
  readonly signal?: AbortSignal;
};

/** Looks at git and the editors. In play are the named files, the visible editors and the changed files. */
export async function observe(project: Project, request: ObserveRequest): Promise<WorkingState> {
  const { repo, settings } = project;
  const { editors } = request;
  const isWork = ({ path }: { readonly path: string }): boolean => !isNotePath(settings, path);
  const cursors = cursorsOf(editors);
  const unsaved = editors?.unsaved.flatMap(({ path }) => (path === null ? [] : [{ path, line: null }])) ?? [];
  const chosen = [...request.named, ...visibleFiles(editors), ...unsaved].filter(isWork);
  const editorState =
    editors?.state.groups.length || editors?.state.terminals.length || editors?.state.breakpoints.length;
  const state = editorState ? { editors: editors?.state } : {};
  if (!repo) {
    const files = distinct(chosen, cursors).map((file) => ({ ...file, code: null }));
    const outside = { branch: null, baseCommit: null, inRepository: false, worktree: null };
    return {
      status: null,
      state,
      observed: { ...outside, files, changes: [], recentCommits: [], remarks: remarksOn(editors) },
    };
  }

  const paths = chosen.map(({ path }) => path);
  const [status, operation, recentCommits, listing] = await Promise.all([
    request.status ?? readStatus(repo, request.signal),
    request.operation === undefined ? readOperation(repo) : request.operation,
    readLog(repo, ["HEAD"], [`--max-count=${RECENT_COMMITS}`, "--ignore-missing"]),
    paths.length > 0 ? readIndex(repo, paths) : null,
    // The snapshot needs this, and here it runs beside the status.
    listFlagged(repo),
  ]);
  const tree = WorkingTree.of(project, status);
  if (listing) tree.learn(listing, paths);
  const changes = status.entries.filter(isWork);
  // Tracked files first, so that a flood of untracked ones cannot push them out.
  const changed = changes
    .filter((entry) => !entry.isRepository)
    .sort((a, b) => Number(a.code === "??") - Number(b.code === "??"));
  const inPlay = distinct([...chosen, ...changed.map(({ path }) => ({ path, line: null }))], cursors);
  const files = inPlay.slice(0, MOST_FILES_IN_PLAY);
  const omittedFiles = inPlay.length - files.length;
  const whose = describeWhoseWork(await whoseWork(project, status, request.session ?? null), project.now());
  return {
    status,
    state: {
      ...state,
      fingerprints: await fingerprint(tree, files, request),
      ...(omittedFiles > 0 && { omittedFiles }),
    },
    observed: {
      branch: status.branch,
      baseCommit: status.head,
      inRepository: true,
      worktree: repo.gitDir === repo.commonDir ? null : basename(repo.root),
      files: files.map((file) => ({ ...file, code: tree.changes.get(file.path)?.code ?? null })),
      changes: changes.map(({ code, path }) => ({ code, path })),
      recentCommits,
      remarks: [...remarksOnGit(operation, status), ...(whose ? [whose] : []), ...remarksOn(editors)],
    },
  };
}

async function fingerprint(
  tree: WorkingTree,
  files: readonly FileRef[],
  { named, editors }: ObserveRequest,
): Promise<Fingerprint[]> {
  const allowed = files.filter(({ path }) => !isSecretLikePath(path) && !tree.isIgnored(path));
  await tree.read(allowed.map(({ path }) => path));
  return allowed.flatMap(({ path, line }) => {
    const recorded = tree.working(path);
    if (recorded === UNREAD) return [];
    const lines = line === null ? null : readSourceLines(tree.repo.root, path);
    const place = line === null ? {} : { line, ...(lines && { landmark: landmarkAt(lines, line - 1) }) };
    return [{ path, recorded, base: tree.head(path), ...place, ...recordLines(tree.repo, path, named, editors) }];
  });
}

/** Each group's active tab, the focused group first. */
function visibleFiles(editors: EditorCapture | null): FileRef[] {
  const { groups = [], activeGroup = 0 } = editors?.state ?? {};
  return [groups[activeGroup], ...groups].flatMap((group) => {
    const tab = group?.tabs[group.activeTab ?? -1];
    const cursor = tab?.selections?.[0]?.active.line;
    return tab ? [{ path: tab.path, line: cursor === undefined ? null : cursor + 1 }] : [];
  });
}

function cursorsOf(editors: EditorCapture | null): Map<string, number> {
  const tabs = editors ? tabsOf(editors.state) : [];
  return new Map(
    tabs.flatMap(({ path, selections }) => (selections?.[0] ? [[path, selections[0].active.line + 1]] : [])),
  );
}

function distinct(files: readonly FileRef[], cursors: ReadonlyMap<string, number>): FileRef[] {
  const lines = new Map<string, number | null>();
  for (const { path, line } of files) lines.set(path, lines.get(path) ?? line);
  return Array.from(lines, ([path, line]) => ({ path, line: line ?? cursors.get(path) ?? null }));
}

function remarksOnGit(operation: Operation | null, status: Status): string[] {
  const conflicts = status.entries.filter(({ conflict }) => conflict).length;
  if (!operation) return conflicts > 0 ? [`${count(conflicts, "file")} in conflict.`] : [];
  return [`${describeOperation(operation)}${conflicts > 0 ? `, with ${count(conflicts, "file")} in conflict` : ""}.`];
}

function remarksOn(editors: EditorCapture | null): string[] {
  if (!editors) return [];
  const { state, unsaved, errors } = editors;
  const tabs = [...new Set(tabsOf(state).map(({ path }) => path))];
  const breakpoints = state.breakpoints.map(({ path, line }) => `${path}:${line + 1}`);
  const moreErrors = errors.length - LISTED_ERRORS;
  return [
    tabs.length > 0 && `${count(tabs.length, "file")} open in the editor: ${nameSome(tabs, 8)}.`,
    unsaved.length > 0 && `Unsaved text in ${nameSome(unsaved.map(({ path, name }) => path ?? name))}.`,
    breakpoints.length > 0 &&
      `${breakpoints.length === 1 ? "A breakpoint" : "Breakpoints"} at ${nameSome(breakpoints, 5)}.`,
    ...errors
      .slice(0, LISTED_ERRORS)
      .map(({ path, line, message }) => `Error at ${path}:${line}: ${shorten(maskCredentials(oneLine(message)), 200)}`),
    moreErrors > 0 && `${count(moreErrors, "more error")} in the Problems panel.`,
  ].filter((remark) => remark !== false);
}
