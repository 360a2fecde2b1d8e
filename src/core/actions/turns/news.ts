import { realPathOf } from "../../base/files/paths";
import { nameSome, withoutControls } from "../../base/text/words";
import { findWorktreeRoot } from "../../git/worktree-root";
import { turnsHomeAt } from "../../turns/activity";
import { sessionKey } from "../../turns/folder";
import { readSession, writeSession } from "../../turns/sessions";
import { readTakeBacks, type TakeBack } from "../../turns/taken-back";
import type { AgentEvent } from "../agents/payload";

const MOST_TAKE_BACKS = 10;
const MOST_FILES = 20;

/** What was taken back since this session last heard, so that it does not act on files that it only remembers. */
export async function tellOfTakeBacks(event: AgentEvent, folders: readonly string[]): Promise<string | null> {
  if (event.isSubagent) return null;
  const roots = [...new Set(folders.flatMap((folder) => findWorktreeRoot(realPathOf(folder)) ?? []))];
  const lines: string[] = [];
  for (const root of roots) {
    const [home, key] = [turnsHomeAt(root), sessionKey(event)];
    const session = readSession(home, key);
    const news = session ? readTakeBacks(home).filter(({ at }) => at > session.toldUpTo) : [];
    const newest = news.at(-1);
    if (!session || !newest) continue;
    await writeSession(home, key, { ...session, toldUpTo: newest.at });
    const where = roots.length > 1 ? `In ${root}: ` : "";
    const earlier = news.slice(0, -MOST_TAKE_BACKS);
    if (earlier.length > 0) lines.push(`- ${where}Several turns were taken back, or put back, in ${filesOf(earlier)}.`);
    lines.push(...news.slice(-MOST_TAKE_BACKS).map((each) => `- ${where}${describe(each)}`));
  }
  if (lines.length === 0) return null;
  return withoutControls(
    [
      "Checkpoint: these files are no longer as this conversation last saw them, so read them again before editing.",
      ...lines,
    ].join("\n"),
  );
}

function describe(takeBack: TakeBack): string {
  return takeBack.isUndone
    ? `The ${takeBack.cause} was undone, so those changes are in ${filesOf([takeBack])} again.`
    : `Changes to ${filesOf([takeBack])} were taken back on purpose, by the ${takeBack.cause}.`;
}

function filesOf(takeBacks: readonly TakeBack[]): string {
  return nameSome([...new Set(takeBacks.flatMap(({ files }) => files.map(({ path }) => path)))], MOST_FILES);
}
