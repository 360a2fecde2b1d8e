import { join } from "node:path";
import { foldersAbove, realPathOf } from "../../../base/files/paths";
import { shellWord } from "../../../base/text/words";
import { openSnapshot } from "../../../checkpoints/snapshot-of";
import { askOpenWindow } from "../../../editors/window-client";
import { DESTRUCTIVE_DAYS } from "../../../retention/limits";
import { describeLeftOut } from "../../../snapshots/leave-out";
import { type Answer, joinAnswers, SILENCE, toBoth } from "../../agents/reply";
import { isWork } from "../../automatic/digest";
import { saveAutomatic } from "../../automatic/save";
import { type Danger, lostTo, reaches } from "./reach";

const SECONDS_FOR_FLOOD = 15;
const MOST_PATHS_ADVISED = 10;

/** Takes a checkpoint of the uncommitted work, and says how to get back just what the command takes. */
export async function keepFiles(danger: Danger): Promise<Answer> {
  const { project, threats, status, task, signal, where } = danger;
  const files = status.entries.filter((entry) => isWork(project, entry) && !entry.isRepository);
  const threat =
    threats.find(({ onlyIfChanged, dropsCommits }) => dropsCommits || (!onlyIfChanged && files.length > 0)) ??
    threats.find((each) => files.some(({ path }) => reaches(each, path)));
  if (!threat) return SILENCE;
  const result = await saveAutomatic(project, {
    trigger: "destructive",
    title: `Before ${threat.label}`,
    session: task.event.session,
    author: task.event.agent,
    editors: await askOpenWindow(project),
    status,
    signal,
    secondsForFlood: SECONDS_FOR_FLOOD,
  });
  if (!("checkpoint" in result)) return toBoth(result.message);

  const { leftOut } = (await openSnapshot(project, result.checkpoint)).manifest;
  // After `git add` or `git stash -u` on the same line, an untracked file is one no longer.
  const mayTrack = /\b(?:add|stash)\b/.test(task.event.shell?.command ?? "");
  const certain = threats.map((each) =>
    mayTrack && each.spares === "untracked" ? { ...each, spares: undefined } : each,
  );
  const lost = new Set(lostTo(certain, files).map(({ path }) => path));
  const unheld = leftOut.filter(
    ({ path, reason }) => lost.has(path) || (reason === "unreadable" && threats.some((each) => reaches(each, path))),
  );
  for (const { path } of unheld) lost.delete(path);
  const restore = `checkpoint restore ${shellWord(result.checkpoint.id)}`;
  const context =
    files.length > 0
      ? `The uncommitted work from before this command, ignored files aside, is kept for ${DESTRUCTIVE_DAYS} days.\nIf needed again: ${restore} --keep-edits${where}${pathsToRestore(danger, [...lost], files.length)}`
      : `The committed files from before this command are kept for ${DESTRUCTIVE_DAYS} days.\nIf needed again: ${restore} --exact${where}`;
  const notices = describeLeftOut(project.settings, unheld, "Not saved before this command,");
  return joinAnswers([...notices.map(({ message }) => toBoth(message)), { context }]);
}

/** A restore of everything would also merge old versions into files that the command never touched. */
function pathsToRestore({ project, threats, task, where }: Danger, lost: readonly string[], changed: number): string {
  if (lost.length === 0 || (lost.length === changed && changed > MOST_PATHS_ADVISED)) return "";
  const named = new Set(threats.flatMap(({ touches, places }) => [...(touches.size > 0 ? touches : places)]));
  const covering = lost.map(
    (path) => [...foldersAbove(path), path].find((each) => named.has(each)) ?? path.split("/")[0],
  );
  const paths = lost.length <= MOST_PATHS_ADVISED ? lost : [...new Set(covering)];
  if (paths.length > MOST_PATHS_ADVISED) return "";
  // The agent's shell may stand anywhere by then, unless it is at the root and the command moves nowhere.
  const staysAtRoot =
    where !== "" ||
    (realPathOf(task.folders[0] ?? "") === project.root &&
      !/\b(?:cd|pushd|Set-Location)\b/i.test(task.event.shell?.command ?? ""));
  return ` --yes -- ${paths.map((path = "") => shellWord(staysAtRoot ? path : join(project.root, path))).join(" ")}`;
}
