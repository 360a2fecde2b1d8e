export { agentsInUse, isSetUp, type OutdatedSetup, outdatedSetups, placeFor } from "./detect";
export { type Installation, installLauncher, launcherFolder } from "./launcher";
export { SCOPE_WORDS } from "./model";
export { applySetup, describeTarget, lastSteps, planSetup, type SetupPlan } from "./plan";
export { type Place, PROFILES } from "./profiles";
