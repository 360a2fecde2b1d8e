export type { CleanupPlan } from "./cleanup";
export { applyCleanup, countCleanup, describeCleaned, describeCleanup, planCleanup } from "./cleanup";
export { runDoctor } from "./doctor";
export {
  describeRemoval,
  describeRemoved,
  isNothingStored,
  planRemoval,
  type RemovalPlan,
  removeEverything,
} from "./everything";
export type { Finding } from "./finding";
export { countAll, type Kept, nameIn } from "./removal";
export { pathsOf } from "./stored-files";
