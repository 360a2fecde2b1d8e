export { putBack } from "../../checkpoints/put-back";
export { removeNoteFile } from "../../checkpoints/trash";
export { moveToTrash, PAUSED_WARNING } from "./delete";
export {
  applyPrune,
  DEFAULT_KEEP,
  describePruned,
  describePrunePlan,
  howToPruneOthers,
  type PrunePlan,
  planPrune,
  quoteSoleCopy,
} from "./prune";
