export { showPath } from "../../base/text/words";
export { type Application, type ApplyOptions, type Progress, previewPlan } from "./apply";
export { type Change, type FileChange, planChange } from "./change";
export { type RestoreChoice, restoreChoices } from "./choices";
export { parseChosenPaths, refuseUnknownPaths } from "./chosen-paths";
export {
  ACTIONS,
  type Action,
  actionOf,
  adviceOn,
  describeConflict,
  describeLeftAlone,
  describeWaitingText,
  pathsFor,
  planJson,
  planLines,
  questionFor,
} from "./describe";
export { planSwitch } from "./head-move";
export { changedPaths, isEmpty, type Plan, type Planner } from "./model";
export { refusePathAsId } from "./path-as-id";
export { pauseWork, planPause } from "./pause";
export { planRestore, type RestoreMode, type RestoreRequest } from "./plan-restore";
export { applyChange, restoreCheckpoint, undoChanges } from "./run";
export { listUndoPoints } from "./safety";
export { planUndo } from "./undo";
