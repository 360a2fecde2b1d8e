export { briefingJson, checkpointJson } from "./json";
export { type Listing, listMatching } from "./list";
export { matcherFor, searchableText } from "./search";
