export { writeBriefing } from "./briefing/briefing";
export { writeFallbackBriefing } from "./briefing/fallback";
export { planReopening, planResume, type ResumePlan } from "./plan";
export { resume } from "./resume";
