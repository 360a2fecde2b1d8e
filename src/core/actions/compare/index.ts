export { type Comparison, compare, type Difference, savedContentOf, unsavedTextNotices } from "./compare";
export { countLines, type LineCounts, readPatch } from "./patch";
