import { maskCredentials, REDACTED } from "../../base/secrets/credentials";
import type { NoteFormat } from "../../project/settings";
import type { NoteDraft } from "../model";

const SLUG_BYTES = 60;
const RESERVED_BY_WINDOWS = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])$/;

/** Lower-case letters and digits of any script, joined by hyphens: a legal part of a file's or a ref's name anywhere. */
export function slugOf(title: string): string {
  const words = maskCredentials(title)
    .replaceAll(REDACTED, " ")
    .toLowerCase()
    .normalize("NFC")
    .replace(/['’]|\p{Variation_Selector}/gu, "")
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu);
  let slug = "";
  for (const character of words?.join("-") ?? "") {
    if (Buffer.byteLength(slug + character) > SLUG_BYTES) {
      const lastWord = slug.lastIndexOf("-");
      if (character !== "-" && lastWord > slug.length / 2) slug = slug.slice(0, lastWord);
      break;
    }
    slug += character;
  }
  slug = slug.replace(/-$/, "") || "checkpoint";
  return RESERVED_BY_WINDOWS.test(slug) ? `${slug}-checkpoint` : slug;
}

/** File names to try in turn until one is free. Only `current.md` has no alternative. */
export function* noteNames(
  format: NoteFormat,
  draft: Pick<NoteDraft, "title" | "createdAt" | "kind">,
): Iterable<string> {
  if (draft.kind === "current") return yield "current.md";
  const stem = stemOf(format, draft.title, draft.createdAt.iso);
  yield `${stem}.md`;
  for (let attempt = 2; ; attempt++) yield `${stem}-${attempt}.md`;
}

function stemOf(format: NoteFormat, title: string, iso: string): string {
  const [day, time] = [iso.slice(0, 10), iso.slice(11, 19)];
  switch (format) {
    case "agent-handoff":
      return `${day.replaceAll("-", "")}-${time.replaceAll(":", "")}-${slugOf(title)}`;
    case "memory":
      return `${day}T${time.replaceAll(":", "-")}`;
    case "private":
      // A README is never listed as a note.
      return slugOf(title).replace(/^readme$/, "$&-checkpoint");
    case "claude":
      return `cp-${day}-${time.replaceAll(":", "")}`;
  }
}
