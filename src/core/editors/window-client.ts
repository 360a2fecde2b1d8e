import { hostname } from "node:os";
import { ownPath } from "../base/files/home";
import { filesIn, lstatOrNull, readTextOrNull } from "../base/files/read";
import { MEGABYTE } from "../base/files/sizes";
import { hasEnded } from "../base/processes";
import type { Project } from "../project/project";
import type { EditorCapture, UnsavedText } from "./model";

/** What an open window leaves in a file that only its user can read. */
export type WindowCard = {
  readonly version: 1;
  readonly machine: string;
  readonly pid: number;
  /** A Unix socket, or a named pipe on Windows. */
  readonly address: string;
  /** Shows the window that the caller could read this card. */
  readonly password: string;
  /** Shows the caller that the answer is the window's, and not from whoever took its address after it died. */
  readonly proof: string;
  readonly roots: readonly string[];
  /** It can change unsaved text, which a window of an earlier release cannot. */
  readonly takesChanges?: boolean;
};

/** One editor's unsaved text, before and after. Null is none: the editor shows its file, or an untitled one is closed. */
export type TextChange = Omit<UnsavedText, "text"> & { readonly before: string | null; readonly after: string | null };

/** One line. With `hasChanges`, a second line holds them, so that nothing long is read before the password. */
export type WindowQuestion = { readonly password: string; readonly root: string; readonly hasChanges?: boolean };
export type WindowAnswer = {
  readonly proof: string;
  readonly capture?: EditorCapture | null;
  readonly missed?: string[] | null;
};

const PATIENCE_MS = 1500;
export const LONGEST_MESSAGE = 256 * MEGABYTE;

/** The editors of the window that is open on this project; of the last one used, when there are several. */
export async function askOpenWindow(project: Project): Promise<EditorCapture | null> {
  const cards = listWindowCards().filter(({ card }) => card.roots.includes(project.root));
  if (cards.length === 0) return null;
  const finished = new AbortController();
  const timer = setTimeout(() => finished.abort(), PATIENCE_MS);
  try {
    for (const answer of cards.map(({ card }) => askWindow(card, project.root, finished.signal))) {
      const capture = (await answer)?.capture;
      if (capture) return capture;
    }
    return null;
  } finally {
    clearTimeout(timer);
    finished.abort();
  }
}

export function windowCardsFolder(): string {
  return ownPath("windows");
}

/** The last used first. */
export function listWindowCards(): { readonly path: string; readonly card: WindowCard }[] {
  return filesIn(windowCardsFolder())
    .filter((path) => path.endsWith(".json"))
    .flatMap((path) => {
      const stats = lstatOrNull(path);
      const isOurs = stats?.isFile() && (!process.getuid || (stats.uid === process.getuid() && !(stats.mode & 0o077)));
      const card = isOurs ? parseMessage<WindowCard>(readTextOrNull(path) ?? "") : null;
      return stats && isCard(card) ? [{ path, card, usedAt: stats.mtimeMs }] : [];
    })
    .sort((a, b) => b.usedAt - a.usedAt);
}

/** A window that was killed leaves its card behind. One on another machine cannot be reached. */
export function isOpenOn({ roots, machine, pid }: WindowCard, root: string): boolean {
  return roots.includes(root) && machine === hostname() && !hasEnded(pid);
}

export function parseMessage<Message>(text: string): Partial<Message> | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function isCard(card: Partial<WindowCard> | null): card is WindowCard {
  return (
    card?.version === 1 &&
    Array.isArray(card.roots) &&
    [card.address, card.password, card.proof].every((field) => typeof field === "string")
  );
}

export async function askWindow(
  card: WindowCard,
  root: string,
  signal: AbortSignal,
  changes?: readonly TextChange[],
): Promise<Partial<WindowAnswer> | null> {
  try {
    const { Socket } = await import("node:net");
    const socket = new Socket({ signal }).connect({ path: card.address }).setEncoding("utf8");
    const question: WindowQuestion = { password: card.password, root, hasChanges: changes && true };
    for (const line of changes ? [question, changes] : [question]) socket.write(`${JSON.stringify(line)}\n`);
    let text = "";
    for await (const chunk of socket) {
      text += chunk;
      if (text.length > LONGEST_MESSAGE) return null;
    }
    const answer = parseMessage<WindowAnswer>(text);
    return answer?.proof === card.proof ? answer : null;
  } catch {
    // A window that is gone or busy costs the save its editors, and no more.
    return null;
  }
}
