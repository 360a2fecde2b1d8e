export { briefingJson, checkpointJson, fullJson } from "./json";
export { type Listing, listMatching } from "./list";
export { matcherFor } from "./search";
