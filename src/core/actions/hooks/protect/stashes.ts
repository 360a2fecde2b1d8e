import { count, nameSome } from "../../../base/text/words";
import type { Repository } from "../../../git/repository";
import { requireRepository } from "../../../project/project";
import { DESTRUCTIVE_DAYS } from "../../../retention/limits";
import { type Answer, joinAnswers, SILENCE, toBoth } from "../../agents/reply";
import { saveCheckpoint } from "../../save/save";
import type { Danger } from "./reach";

type Stash = { readonly commit: string; readonly subject: string };

const MOST_ADVISED = 5;

/** Each stash that may be dropped gets a checkpoint that stands on its commit, which keeps git from freeing it. */
export async function keepStashes({ project, threats, status, task, signal, where }: Danger): Promise<Answer> {
  const named = threats.flatMap(({ stash }) => stash ?? []);
  if (named.length === 0) return SILENCE;
  // After one is dropped, the next has its number.
  const isAtRisk = (position: number): boolean => named.length > 1 || named[0] === "any" || named[0] === position;
  const stashes = (await listStashes(requireRepository(project))).filter((_, position) => isAtRisk(position));
  const kept: Stash[] = [];
  for (const stash of stashes) {
    if (signal.aborted) break;
    await saveCheckpoint(project, {
      title: `Stash: ${stash.subject}`,
      words: { state: `An agent was about to drop this stash. To bring it back, run: git stash apply ${stash.commit}` },
      author: task.event.agent,
      status: { head: stash.commit, branch: status.branch, entries: [] },
      automatic: { trigger: "destructive", digest: stash.commit.slice(0, 16) },
    });
    kept.push(stash);
  }
  const advice = kept.slice(0, MOST_ADVISED).map(({ commit }) => `If needed again: git${where} stash apply ${commit}`);
  const rest = kept.length > MOST_ADVISED ? [`For the others, run: checkpoint list${where}`] : [];
  const late = stashes.slice(kept.length).map(({ subject }) => JSON.stringify(subject));
  return joinAnswers([
    {
      context:
        kept.length > 0
          ? [
              `${count(kept.length, "stash is", "stashes are")} kept for ${DESTRUCTIVE_DAYS} days.`,
              ...advice,
              ...rest,
            ].join("\n")
          : null,
    },
    late.length > 0 ? toBoth(`There was no time to save these stashes: ${nameSome(late)}.`) : SILENCE,
  ]);
}

async function listStashes({ git }: Repository): Promise<Stash[]> {
  const listed = await git.text(["stash", "list", "--no-show-signature", "--format=%H %gs"]);
  return [...listed.matchAll(/^(\w+) (.*)$/gm)].map(([, commit = "", subject = ""]) => ({ commit, subject }));
}
