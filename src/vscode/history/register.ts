import type { Host } from "../host";
import { requireTrust } from "../shell/editing";
import { BranchTabs } from "./branch-tabs";
import { offerResumeAfterBreak } from "./coming-back";
import { doctor } from "./doctor";
import { finish, openPlan } from "./finish";
import { followWork } from "./triggers";
import { cleanUp, prune, removeAllStored, switchAutoSave } from "./upkeep";

/** Returns what `deactivate` must await: the automatic save of a closing window. */
export function registerHistory(host: Host): () => Promise<void> {
  const branchTabs = new BranchTabs(host);

  host.command("finish", (argument) => finish(host, argument));
  host.command("openPlan", (argument) => openPlan(host, argument));
  host.projectCommand("prune", prune);
  host.projectCommand("doctor", (open) => doctor(host, open));
  host.projectCommand("cleanup", cleanUp);
  host.projectCommand("removeEverything", async (open) => {
    requireTrust();
    if (await removeAllStored(open)) await branchTabs.forget(open);
  });
  host.projectCommand("turnOnAutoSave", (open) => switchAutoSave(open, "on"));
  host.projectCommand("turnOffAutoSave", (open) => switchAutoSave(open, "off"));
  host.projectCommand("restoreBranchEditors", (open) => branchTabs.restore(open));
  offerResumeAfterBreak(host);
  return followWork(host);
}
