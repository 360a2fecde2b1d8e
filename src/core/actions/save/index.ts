export { copyTypedWords } from "./note-copy";
export { SaveFailure } from "./partial";
export { type SaveRequest, type SaveResult, saveCheckpoint, type WriteRequest } from "./save";
export { continuesTask, openTask } from "./task";
export {
  closeItem,
  pinCheckpoint,
  type Revised,
  refuseUnlessUpdatable,
  renameCheckpoint,
  updateCheckpoint,
} from "./update";
export { givenWords, parseFileRef } from "./user-input";
