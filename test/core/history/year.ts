import { createHash } from "node:crypto";
import { saveAutomatic } from "../../../src/core/actions/automatic/save";
import { storeSize } from "../../../src/core/actions/doctor/store";
import { restoreCheckpoint } from "../../../src/core/actions/restore/run";
import { saveCheckpoint } from "../../../src/core/actions/save/save";
import { applyPrune, planPrune } from "../../../src/core/actions/trash/prune";
import { DAY } from "../../../src/core/base/text/time";
import { clockedProject } from "./support";

export const BYTES_PER_EDIT = 32 * 1024;

/**
 * A year in equal steps. Each has an edit that shares nothing with any other and an automatic save; some also have a
 * destructive command, a written save with a prune, or a restore. The store is measured at the end of each quarter.
 */
export async function simulateYear(stepsPerQuarter: number) {
  const { repo, project, pass, refs } = await clockedProject();
  let edits = 0;
  const edit = () => {
    const noise = createHash("shake256", { outputLength: BYTES_PER_EDIT }).update(String(edits++));
    repo.write({ "a.ts": noise.digest() });
  };
  const quarters = [];
  for (let step = 0; step < 4 * stepsPerQuarter; step++) {
    pass((365 * DAY) / (4 * stepsPerQuarter));
    edit();
    await saveAutomatic(project, { trigger: step % 3 === 0 ? "destructive" : "timer" });
    if (step % 3 === 1) {
      edit();
      const { checkpoint } = await saveCheckpoint(project, { title: `Step ${step}` });
      await applyPrune(project, await planPrune(project, { keep: 2 }));
      edit();
      await restoreCheckpoint(project, checkpoint, { mode: "replace" });
    }
    if ((step + 1) % stepsPerQuarter > 0) continue;
    const held = await refs();
    quarters.push({ refs: held.length, bytes: await storeSize(project.repo, { refs: held, incomplete: [] }) });
  }
  return { repo, quarters, written: edits * BYTES_PER_EDIT };
}
