export { ActiveWork } from "./active-work";
export { endsWithCommit } from "./commits";
export { workIn } from "./digest";
export { isAutoSaveOn, setAutoSave } from "./enabled";
export { type AutomaticResult, saveAutomatic } from "./save";
export { watchProject } from "./watch";
