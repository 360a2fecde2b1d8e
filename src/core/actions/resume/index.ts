export { atPresentPlaces } from "../../freshness/places/in-text";
export { findBranch, switchBranch } from "../../git/branches";
export { writeBriefing } from "./briefing/briefing";
export { writeFallbackBriefing } from "./briefing/fallback";
export type { BriefingContext } from "./briefing/surroundings";
export { type ChangedCode, changedCode } from "./changes";
export { planReopening, planResume, type ResumePlan } from "./plan";
export { resume } from "./resume";
