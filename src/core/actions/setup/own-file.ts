import { createHash } from "node:crypto";
import { type Edited, type Part, unchanged } from "./model";

const SEAL = /^.*Written by checkpoint setup \(([0-9a-f]{8})\).*\n?/m;

/** A file that is ours as a whole. Its last line seals it, which tells an older version from one the user edited. */
export function ownFile(path: string, what: string, content: string): Part {
  const seal = `Written by checkpoint setup (${digestOf(content)}). Once you edit this file, it is left alone.`;
  const sealed = `${content}${path.endsWith(".md") ? `<!-- ${seal} -->` : `// ${seal}`}\n`;
  const leftAlone = (text: string): Edited => ({
    ...unchanged(text),
    notice: `${path} has your own edits, so it stays as it is.`,
  });
  return {
    path,
    add(text: string | null): Edited {
      if (text !== null && !isUntouched(text)) return leftAlone(text);
      return text !== null && withLineFeeds(text) === withLineFeeds(sealed)
        ? unchanged(text)
        : { text: sealed, changes: [`+ ${what}`] };
    },
    remove(text: string | null): Edited {
      if (text === null) return unchanged(text);
      return isUntouched(text) ? { text: null, changes: [`- ${what}`] } : leftAlone(text);
    },
  };
}

function isUntouched(text: string): boolean {
  return SEAL.exec(text)?.[1] === digestOf(withLineFeeds(text).replace(SEAL, ""));
}

function digestOf(content: string): string {
  return createHash("sha256").update(withLineFeeds(content)).digest("hex").slice(0, 8);
}

function withLineFeeds(text: string): string {
  return text.replaceAll("\r\n", "\n");
}
