export { claimArrival, resumeWhenOpened } from "./arrival";
export { createForks } from "./create";
export { holdingsOf } from "./holdings";
export { planFork } from "./plan";
export { findFork, listForks, planForkRemoval, removeFork, requireRemovable } from "./remove";
export { describeOtherWorktrees } from "./worktrees";
