import { join } from "node:path";
import { describeFailure } from "../../../base/errors";
import { realPathOf } from "../../../base/files/paths";
import { isFolder } from "../../../base/files/read";
import { nameSome, shellWord } from "../../../base/text/words";
import { readStatus, type Status } from "../../../git/status";
import { openProject, type Project, requireRepository } from "../../../project/project";
import { isOwnFile } from "../../../snapshots/own-files";
import { refuseForeignCode } from "../../agents/foreign";
import { type Answer, joinAnswers, SILENCE, toBoth } from "../../agents/reply";
import { repositoriesBelow } from "../../agents/repositories-below";
import type { HookTask } from "../task";
import { keepFiles } from "./files";
import { nameIgnored } from "./ignored";
import { keepNotes } from "./notes";
import { type Danger, mayRemoveStore, reaches, removesStore, rootsReached, threatsTo } from "./reach";
import { keepStashes } from "./stashes";

const MOST_REPOSITORIES = 16;

/** Saves what a command is about to destroy, in each repository that it reaches, and says what was not saved. */
export async function protect(task: HookTask, own: readonly Project[], signal: AbortSignal): Promise<Answer> {
  const opened: string[] = [];
  const protectIn = async (root: string, parents: readonly string[]): Promise<Answer> => {
    try {
      const project = own.find((each) => each.root === root) ?? (await openProject(root));
      // A dotfiles repository in the home folder is no project.
      if (project.whyNoRepo?.code === "no-repository") return SILENCE;
      const repo = requireRepository(project);
      if (opened.includes(repo.gitDir)) return SILENCE;
      opened.push(repo.gitDir);
      await refuseForeignCode(project, own);
      const threats = threatsTo(root, task.discards, parents);
      const status = await readStatus(repo, signal);
      const where = own.includes(project) ? "" : ` -C ${shellWord(root)}`;
      const danger = { project, threats, status, where, task, signal };
      const inside = status.entries.filter(
        ({ isRepository, path, code }) =>
          isRepository &&
          threats.some(
            (each) =>
              reaches(each, path) && (code === "??" ? each.removesNested || each.isRemoval : each.spares !== "tracked"),
          ),
      );
      const answers = await Promise.all([
        keepAll(danger, own),
        ...inside.map(({ path }) => protectIn(join(root, path), [root, ...parents])),
      ]);
      return joinAnswers(answers);
    } catch (error) {
      const cause = signal.aborted ? "The hook ran out of time." : describeFailure(error);
      return toBoth(`The uncommitted work in ${root} could not be saved before this command. ${cause}`);
    }
  };
  const roots = rootsReached(
    task.discards,
    own.flatMap(({ repo, root }) => (repo ? root : repositoriesBelow(root))),
  );
  const answers = await Promise.all(roots.slice(0, MOST_REPOSITORIES).map((root) => protectIn(root, [])));
  const apart = task.discards.flatMap(({ gitDir }) =>
    gitDir && !opened.includes(realPathOf(gitDir)) && isFolder(gitDir) ? [gitDir] : [],
  );
  const unsaved = (places: readonly string[], why: string): Answer =>
    places.length > 0
      ? toBoth(`Nothing was saved in ${nameSome([...new Set(places)])} before this command: ${why}.`)
      : SILENCE;
  return joinAnswers([
    ...answers,
    unsaved(roots.slice(MOST_REPOSITORIES), `it reaches over ${MOST_REPOSITORIES} repositories`),
    unsaved(apart, "that git folder is kept apart from its files"),
  ]);
}

async function keepAll(danger: Danger, own: readonly Project[]): Promise<Answer> {
  const { project, status, task, where } = danger;
  const { commonDir } = requireRepository(project);
  if (removesStore(commonDir, task.discards)) {
    const isWorthAWord = own.includes(project) || hasWork(project, status);
    const text = `This command removes ${commonDir}, which holds the history and every snapshot, so nothing there can be saved.`;
    return isWorthAWord ? toBoth(text) : SILENCE;
  }
  if (!project.settings.snapshots) return SILENCE;
  // Tracked edits go first, as time may run out.
  const files = await keepFiles(danger);
  const rest = await Promise.all([keepStashes(danger), keepNotes(danger), nameIgnored(danger)]);
  const isInDoubt = files.context !== null && mayRemoveStore(commonDir, task.discards);
  const doubt = isInDoubt
    ? toBoth(`If this command removes ${commonDir}, what was just saved there goes too.`)
    : SILENCE;
  const answer = joinAnswers([files, ...rest, doubt]);
  const isSibling = where !== "" && own.some(({ repo }) => repo?.commonDir === commonDir);
  return answer.context && isSibling
    ? joinAnswers([answer, { context: "Once that worktree is gone, leave out -C." }])
    : answer;
}

function hasWork(project: Project, { entries }: Status): boolean {
  return entries.some(({ path }) => !isOwnFile(project, path));
}
