import { type Command, InvalidArgumentError } from "commander";
import { checkpointJson, type Listing, listMatching } from "../../core/actions/list";
import { describeAge } from "../../core/base/text/time";
import { count, oneLine } from "../../core/base/text/words";
import { describeLostNotes } from "../../core/checkpoints/recoverable";
import type { JudgedCheckpoint, Verdict } from "../../core/freshness/model";
import type { Project } from "../../core/project/project";
import { addCommand, atLeastOne } from "../command";
import { describeRow } from "../describe";
import { styled } from "../output";

type Options = { branch?: string; verdict?: Verdict[]; search?: string; limit?: number };

const VERDICTS: readonly Verdict[] = ["fresh", "drifted", "stale", "elsewhere", "unknown"];

export function addListCommand(program: Command): void {
  addCommand<Options>(program, {
    usage: "list",
    summary: "List the checkpoints by task, newest first, each judged against HEAD",
    details: "With --json they come as one flat list.",
    examples: [
      "checkpoint list",
      "checkpoint list --branch main --verdict stale",
      "checkpoint list --search 'carrier router.ts' --limit 5 --json",
    ],
    addOptions: (command) =>
      command
        .option("--branch <name>", "only those saved on this branch")
        .option("--verdict <verdict>", `only those with this verdict (repeatable): ${VERDICTS.join(", ")}`, addVerdicts)
        .option("--search <words>", "only those whose title, words or files hold all of these")
        .option("--limit <count>", "only the newest so many", atLeastOne),
    run: async ({ project, options: { branch, verdict, search, limit } }) => {
      const listing = await listMatching(project, { branch, verdicts: verdict, search, limit });
      const { whyNoRepo } = project;
      return {
        json: () => listing.checkpoints.map((checkpoint) => checkpointJson(checkpoint)),
        text: () => describeListing(project, listing),
        notices: [
          ...listing.notices,
          ...(whyNoRepo ? [{ code: whyNoRepo.code, message: `${whyNoRepo.message} ${whyNoRepo.hint}` }] : []),
        ],
      };
    },
  });
}

async function describeListing(project: Project, { checkpoints, tasks, matching, total }: Listing): Promise<string> {
  if (total === 0)
    return `No checkpoints here. ${(await describeLostNotes(project)) ?? "Run checkpoint save to make one."}`;
  if (matching === 0) return `No checkpoint matches, among ${total}.`;
  const now = project.now();
  const rows = tasks().flatMap((task) => task.map((each, at) => (at === 0 ? describeRow : describeEarlier)(each, now)));
  const left = matching - checkpoints.length;
  return [...rows, ...(left > 0 ? [`And ${count(left, "older checkpoint")}.`] : [])].join("\n");
}

function describeEarlier({ id, instant, freshness, pinned, paused }: JudgedCheckpoint, now: Date): string {
  const facts = [id, freshness.verdict, describeAge(instant, now), pinned && "pinned", paused && "paused"];
  return `${" ".repeat("elsewhere".length)}  ${styled("dim", `earlier: ${oneLine(facts.filter(Boolean).join(" · "))}`)}`;
}

function addVerdicts(given: string, earlier: Verdict[] = []): Verdict[] {
  const named = given.split(",").map((word) => {
    const verdict = VERDICTS.find((each) => each === word.trim().toLowerCase());
    if (!verdict) throw new InvalidArgumentError(`Use one of ${VERDICTS.join(", ")}.`);
    return verdict;
  });
  return [...earlier, ...named];
}
