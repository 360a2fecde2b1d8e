import { stripVTControlCharacters } from "node:util";
import { maskCredentials, REDACTED } from "../../base/secrets/credentials";
import { shorten, withoutControls } from "../../base/text/words";

const KEPT_LINES = 20;
const KEPT_LINE_LENGTH = 200;
/** With the line ends, and when every character takes two units, under the state comment's limit for a text. */
const KEPT_CHARACTERS = 2000;
/** The rest of a longer line is dropped, so that output with no line end cannot fill the memory. */
const LONGEST_LINE = 8192;

/** Turns what a command prints into plain lines with no credential, passes them on, and keeps the last few. */
export class Output {
  private last: string[] = [];

  constructor(private readonly onLines?: (text: string) => void) {}

  get tail(): string {
    const lines = this.last.map((line) => shorten(line.trimEnd(), KEPT_LINE_LENGTH));
    while (lines.join("\n").length > KEPT_CHARACTERS) lines.shift();
    return lines.join("\n");
  }

  /** Ends when the stream does. Only whole lines are passed on, as half a credential is not recognised. */
  async follow(stream: AsyncIterable<string>): Promise<void> {
    let open = "";
    const key = { isOpen: false };
    try {
      for await (const chunk of stream) {
        const lines = (open + chunk).split("\n");
        open = asLastDrawn(lines.pop() ?? "").slice(0, LONGEST_LINE);
        this.add(lines, key);
      }
    } catch {
      // The stream was closed on a background process that still holds it.
    }
    if (open !== "") this.add([open], key);
  }

  add(raw: readonly string[], key = { isOpen: false }): void {
    const lines = raw.flatMap((line) => {
      const plain = stripVTControlCharacters(asLastDrawn(line).slice(0, LONGEST_LINE)).replace(/\r+$/, "");
      // A private key may come in several pieces, of which only the first says what it is.
      if (key.isOpen && /^\s*(?:[A-Za-z0-9+/=]+|[\w-]+: .*)?\s*$/.test(plain)) return [];
      key.isOpen = /-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----\s*$/.test(plain);
      return key.isOpen ? [REDACTED] : [plain];
    });
    if (lines.length === 0) return;
    const text = maskCredentials(withoutControls(lines.join("\n")));
    this.last = [...this.last, ...text.split("\n").filter((line) => /\S/.test(line))].slice(-KEPT_LINES);
    this.onLines?.(text);
  }
}

/** A progress bar draws its line again and again. */
function asLastDrawn(line: string): string {
  return line.slice(line.trimEnd().lastIndexOf("\r") + 1);
}
