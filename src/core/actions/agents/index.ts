export { refuseForeignCode } from "./foreign";
export { authorNamed, detectAuthor, detectSession, sessionIdOf } from "./identity";
export { type Installation, installLauncher, launcherFolder } from "./launcher";
export { AGENTS, type Agent, isAgent } from "./names";
export { agentsInUse, isSetUp, type OutdatedSetup, outdatedSetups, placeFor } from "./setup/detect";
export { SCOPE_WORDS } from "./setup/model";
export { applySetup, describeTarget, lastSteps, planSetup, type SetupPlan } from "./setup/plan";
export { type Place, PROFILES } from "./setup/profiles";
