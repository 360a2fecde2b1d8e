import type { Words } from "./model";

/** A bullet that starts with one of these and a colon belongs to that field, whatever section it stands in. */
export const LABELS = {
  goal: "Goal",
  state: "State",
  context: "Context",
  next: "Next",
  verified: "Verified",
  notVerified: "NOT verified",
  decisions: "Decision",
  open: "Open",
  avoid: "Do not redo",
} as const satisfies Record<keyof Words, string>;

/** Stands in a section that may not be empty. */
export const FILLER = "None recorded.";

/** Marks a generated sentence among typed ones. */
export const OBSERVED_LABEL = "Observed";

/** Starts the label of words that an update replaced. */
export const EARLIER_LABEL = "Earlier";

/** Marks a prompt in a scaffold. */
export const SCAFFOLD_LABEL = "TODO";
