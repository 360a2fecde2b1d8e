import { fstatSync, readSync } from "node:fs";

const SILENCE_MS = 1000;
const USUAL_SIZE = 64 * 1024;
const LONGEST_TRIED_EARLY = 1024 * 1024;
const LONGEST_INPUT = 32 * 1024 * 1024;

type PipeBinding = { readonly Pipe: new (type: number) => { open(descriptor: number): number } };

/** The JSON on standard input, or null. It ends as soon as the JSON is whole, since not every caller closes the pipe. */
export async function readPayload(): Promise<unknown> {
  const start = readWhatHasArrived();
  return parse([start]) ?? readRest(start);
}

/**
 * Opening `process.stdin` costs a quarter of Node's whole start, and a plain read could wait for ever, beyond the reach
 * of any timer; an asynchronous one would hold up the exit instead. Node's pipe handle makes the read non-blocking,
 * which no public call does for the socket that most agents pass. Without it, the hook is only slower.
 */
function readWhatHasArrived(): Buffer {
  const buffer = Buffer.allocUnsafe(USUAL_SIZE);
  try {
    const stats = fstatSync(0);
    if (process.platform !== "win32" && (stats.isFIFO() || stats.isSocket())) {
      process.noDeprecation = true;
      const { Pipe } = (process as unknown as { binding(name: string): PipeBinding }).binding("pipe_wrap");
      if (new Pipe(0).open(0) === 0) return buffer.subarray(0, readSync(0, buffer));
    }
  } catch {
    // Nothing has arrived yet, or this Node has no such handle.
  }
  return buffer.subarray(0, 0);
}

function readRest(start: Buffer): Promise<unknown> {
  return new Promise((resolve) => {
    const chunks = [start];
    let size = start.length;
    const end = (): void => resolve(parse(chunks));
    // The wait for one more turn of the loop lets input in that came while a busy machine held us up.
    const silence = setTimeout(() => setImmediate(end), SILENCE_MS);
    process.stdin.on("end", end).on("error", end);
    process.stdin.on("data", (chunk: Buffer) => {
      silence.refresh();
      chunks.push(chunk);
      size += chunk.length;
      const payload = size <= LONGEST_TRIED_EARLY && chunk.includes("}") ? parse(chunks) : null;
      if (payload === null && size <= LONGEST_INPUT) return;
      resolve(payload);
      // Reading on spares the caller a broken pipe.
      process.stdin.removeAllListeners("data").resume();
    });
  });
}

function parse(chunks: readonly Buffer[]): unknown {
  try {
    // `trim` also takes off a byte order mark.
    return JSON.parse(Buffer.concat(chunks).toString().trim());
  } catch {
    return null;
  }
}
