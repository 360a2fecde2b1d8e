import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { Host, Target } from "../host";
import { requireTrust, saveOpenNote } from "../shell/editing";
import { refreshed } from "../shell/pick";
import { canUpdate } from "../shell/verdicts";

/** The checkpoint whose note a command will rewrite, with what was typed in that note, judged as of now. */
export async function pickToRewrite(host: Host, argument: unknown, title: string): Promise<Target | undefined> {
  requireTrust();
  // A paused latest is refused with its reason, rather than passed over.
  const only = (each: JudgedCheckpoint): boolean =>
    canUpdate(each) || (each.paused && each.freshness.verdict !== "elsewhere");
  const whenNone = "This branch has no checkpoint to update.";
  const target = await host.pickCheckpoint(argument, {
    title,
    purpose: "rewrite-note",
    takesDefault: true,
    only,
    whenNone,
  });
  if (!target) return undefined;
  await saveOpenNote(target.checkpoint);
  return refreshed(target);
}
