export { archiveFolders, listArchive } from "./archive";
export type { Document } from "./documents";
export { type FinishPlan, finishTask, pickLessons, planFinish } from "./finish";
export { describeLesson, type Lesson } from "./lessons";
export { listMemory, MEMORY_INDEX, memoryFolders } from "./memory";
export { planOf } from "./plans";
export { describeBranchOf, describeFinished, describeFinishPlan, finishJson } from "./report";
