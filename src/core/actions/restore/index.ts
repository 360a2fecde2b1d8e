export { type Application, type ApplyOptions, type Progress, previewPlan } from "./apply";
export { type RestoreChoice, restoreChoices } from "./choices";
export { parseChosenPaths } from "./chosen-paths";
export {
  ACTIONS,
  type Action,
  actionOf,
  adviceOn,
  describeConflict,
  describeLeftAlone,
  pathsFor,
  planJson,
  planLines,
  questionFor,
  showPath,
} from "./describe";
export type { Plan, Planner } from "./model";
export { refusePathAsId } from "./path-as-id";
export { pauseWork, planPause } from "./pause";
export { planRestore, type RestoreMode, type RestoreRequest } from "./plan-restore";
export { restoreCheckpoint, undoChanges } from "./run";
export { listUndoPoints, planUndo } from "./undo";
