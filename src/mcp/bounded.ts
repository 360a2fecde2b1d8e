import { Transform } from "node:stream";
import { MEGABYTE } from "../core/base/files/sizes";

export const LONGEST_MESSAGE = 8 * MEGABYTE;

/** How much of each end of a refused message is searched for its id. */
const END_BYTES = 1024;
const LINE_FEED = 10;
const ID = String.raw`"id"\s*:\s*(-?(?:0|[1-9]\d*)|"(?:[^"\\]|\\.)*")`;
// Only the parameters are long or nested, so the id stands before their first bracket or after their last.
const ID_AT_START = new RegExp(String.raw`^\s*\{[^{[]*?${ID}`);
const ID_AT_END = new RegExp(String.raw`${ID}[^{}[\]]*\}\s*$`);

export type RequestId = string | number;

/**
 * Passes on one whole message at a time. One that is too long is dropped as it arrives, and reported with its id, if
 * it has one. The SDK's own limit would end the connection instead.
 */
export function boundMessages(onRefused: (id: RequestId | undefined) => void): Transform {
  let [parts, size]: [Buffer[], number] = [[], 0];
  let ends: [start: Buffer, end: Buffer] | null = null;
  const add = (part: Buffer): void => {
    size += part.length;
    if (size <= LONGEST_MESSAGE) return void parts.push(part);
    const held = Buffer.concat([...(ends ? [ends[1]] : parts.splice(0)), part]);
    ends = [ends?.[0] ?? held.subarray(0, END_BYTES), held.subarray(-END_BYTES)];
  };
  return new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      let start = 0;
      for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
        add(chunk.subarray(start, end + 1));
        if (ends) onRefused(idIn(...ends));
        else this.push(Buffer.concat(parts));
        [parts, size, ends, start] = [[], 0, null, end + 1];
      }
      add(chunk.subarray(start));
      done();
    },
  });
}

function idIn(start: Buffer, end: Buffer): RequestId | undefined {
  const [, id] = ID_AT_START.exec(String(start)) ?? ID_AT_END.exec(String(end)) ?? [];
  try {
    return id === undefined ? undefined : JSON.parse(id);
  } catch {
    return undefined;
  }
}
