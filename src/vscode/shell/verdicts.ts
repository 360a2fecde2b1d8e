import { isReadable } from "../../core/checkpoints/catalog";
import type { JudgedCheckpoint } from "../../core/checkpoints/model";
import type { FileFreshness, Verdict } from "../../core/freshness/model";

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

/** The user's own commits have overtaken it, which calls for an update rather than for care. */
export function mayBeDone({ freshness }: JudgedCheckpoint): boolean {
  return freshness.madeHere && (freshness.commitsSince ?? 0) > 0;
}

export function hasChanged({ change }: FileFreshness): boolean {
  return change !== "unchanged" && change !== "unknown";
}

export function canUpdate(checkpoint: JudgedCheckpoint): boolean {
  return !checkpoint.automatic && checkpoint.freshness.verdict !== "elsewhere" && isReadable(checkpoint);
}
