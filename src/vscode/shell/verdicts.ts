import type { JudgedCheckpoint } from "../../core/checkpoints/model";
import type { Verdict } from "../../core/freshness/model";
import { describeAge } from "../../core/text/time";

type Look = { readonly word: string; readonly icon: string; readonly color?: string };

/** Each verdict has a word and a shape of its own, so that colour is never the only sign. */
export const VERDICT_LOOKS: Readonly<Record<Verdict, Look>> = {
  fresh: { word: "Fresh", icon: "pass", color: "testing.iconPassed" },
  drifted: { word: "Drifted", icon: "circle-large-outline", color: "charts.blue" },
  stale: { word: "Stale", icon: "warning", color: "list.warningForeground" },
  elsewhere: { word: "Elsewhere", icon: "git-branch" },
  unknown: { word: "Unknown", icon: "question", color: "disabledForeground" },
};

export function joinFacts(...facts: readonly (string | null | undefined | false)[]): string {
  return facts.filter(Boolean).join(" · ");
}

/** "stale · 2 days ago · 3 commits since · router.ts changed" */
export function describeBriefly(checkpoint: JudgedCheckpoint, now: Date): string {
  const { verdict, summary } = checkpoint.freshness;
  return joinFacts(verdict, checkpoint.paused && "paused", describeAge(checkpoint.instant, now), summary);
}
