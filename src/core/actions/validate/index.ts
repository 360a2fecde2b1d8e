export type { Finding, Fix, Span } from "./finding";
export { commitLikeWords, fileReferences, mentionSpan } from "./references";
export { inspectNote, validateCheckpoint } from "./validate";
