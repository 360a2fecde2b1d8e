export { stepsOfTask } from "./inherit";
export { copyTypedWords } from "./note-copy";
export { SaveFailure } from "./partial";
export { type SaveRequest, type SaveResult, saveCheckpoint, type WriteRequest } from "./save";
export { continuesTask, openTask } from "./task";
export {
  closeItem,
  pinCheckpoint,
  REPLACEABLE,
  type Revised,
  refuseUnlessUpdatable,
  renameCheckpoint,
  setBlocker,
  type UpdateRequest,
  updateCheckpoint,
} from "./update";
export { checkIn, givenWords, parseFileRef } from "./user-input";
