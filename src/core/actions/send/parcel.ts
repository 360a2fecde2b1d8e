import { createHash } from "node:crypto";
import { isRecord } from "../../base/text/json";
import type { Checkpoint } from "../../checkpoints/model";
import type { Person } from "../../notes/model";

// A parcel is a checkpoint on its way. It has a snapshot's two commits, built anew from only what may leave.

export const PARCELS = "refs/sent-checkpoints/";
export const PARCEL_VERSION = 1;

/** What the parcel's commit message says of it. */
export type Envelope = {
  readonly version: number;
  readonly sender: Person;
  /** The same for each sending of one checkpoint, from whichever clone. */
  readonly key: string;
  /** The name of the note's file. */
  readonly name: string;
  /** The snapshot that it was built from, by which its own clone knows it. */
  readonly origin: string | null;
  /** The files to which the sender's git gives CRLF line ends. */
  readonly crlf: readonly string[];
};

export function digestOf(...parts: readonly (string | null)[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 12);
}

export function keyOf({ note, path }: Checkpoint): string {
  return note.state?.received?.key ?? digestOf(note.branch, path);
}

/** Git allows only some characters in a ref, and a dot only in some places. */
export function folderOf({ email }: Person): string {
  const safe = email
    .toLowerCase()
    .replace(/[^\w@+.-]|(?<!\w)\.|\.(?!\w)|\.(?=lock$)/gu, (character) =>
      Buffer.from(character).toString("hex").replace(/../g, "%$&"),
    );
  return `${PARCELS}${safe}/`;
}

export function isEnvelope(value: unknown): value is Envelope {
  if (!isRecord(value) || !isRecord(value.sender)) return false;
  const { version, sender, key, name, origin, crlf } = value;
  const isLine = (text: unknown): boolean => typeof text === "string" && /^\P{Cc}{1,255}$/u.test(text);
  const isId = (text: unknown): boolean => typeof text === "string" && /^[0-9a-f]{4,64}$/.test(text);
  return (
    version === PARCEL_VERSION &&
    [sender.name, sender.email, name].every(isLine) &&
    isId(key) &&
    (origin === null || isId(origin)) &&
    Array.isArray(crlf)
  );
}
