import { ownPath } from "../base/files/home";
import { filesIn, lstatOrNull, readTextOrNull } from "../base/files/read";
import { MEGABYTE } from "../base/files/sizes";
import type { Project } from "../project/project";
import type { EditorCapture } from "./model";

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
};

export type WindowQuestion = { readonly password: string; readonly root: string };
export type WindowAnswer = { readonly proof: string; readonly capture: EditorCapture | null };

const PATIENCE_MS = 1500;
const LONGEST_ANSWER = 256 * MEGABYTE;

/** The editors of the window that is open on this project; of the last one used, when there are several. */
export async function askOpenWindow(project: Project): Promise<EditorCapture | null> {
  const cards = listWindowCards().filter(({ card }) => card.roots.includes(project.root));
  if (cards.length === 0) return null;
  const finished = new AbortController();
  const timer = setTimeout(() => finished.abort(), PATIENCE_MS);
  try {
    for (const answer of cards.map(({ card }) => ask(card, project.root, finished.signal))) {
      const capture = await answer;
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

async function ask(card: WindowCard, root: string, signal: AbortSignal): Promise<EditorCapture | null> {
  try {
    const { Socket } = await import("node:net");
    const socket = new Socket({ signal }).connect({ path: card.address }).setEncoding("utf8");
    socket.write(`${JSON.stringify({ password: card.password, root } satisfies WindowQuestion)}\n`);
    let text = "";
    for await (const chunk of socket) {
      text += chunk;
      if (text.length > LONGEST_ANSWER) return null;
    }
    const answer = parseMessage<WindowAnswer>(text);
    return answer?.proof === card.proof ? (answer.capture ?? null) : null;
  } catch {
    // A window that is gone or busy costs the save its editors, and no more.
    return null;
  }
}
