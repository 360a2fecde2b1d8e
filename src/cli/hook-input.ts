const SILENCE_MS = 1000;
const LONGEST_TRIED_EARLY = 1024 * 1024;
const LONGEST_INPUT = 32 * 1024 * 1024;

/** The JSON on standard input, or null. It ends as soon as the JSON is whole, since not every caller closes the pipe. */
export function readPayload(): Promise<unknown> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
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
