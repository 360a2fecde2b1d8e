import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { mkdir, mkdtemp, utimes } from "node:fs/promises";
import { createServer, type Server, type Socket } from "node:net";
import { hostname, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { hasEnded } from "../base/processes";
import type { EditorCapture } from "./model";
import {
  listWindowCards,
  parseMessage,
  type WindowAnswer,
  type WindowCard,
  type WindowQuestion,
  windowCardsFolder,
} from "./window-client";

type Capture = (root: string) => Promise<EditorCapture | null>;

const SOCKET_FOLDER_PREFIX = "checkpoint-window-";
// A longer path is cut short by the system, and the socket would land outside its private folder.
const LONGEST_SOCKET_FOLDER = 60;
const LONGEST_QUESTION = 64 * 1024;
const IDLE_CALLER_MS = 10_000;

/** The window's side of `askOpenWindow`. */
export class WindowServer {
  private closed = false;

  private constructor(
    private readonly server: Server,
    private readonly cardPath: string,
    private card: WindowCard,
  ) {}

  static async start(capture: Capture): Promise<WindowServer> {
    await mkdir(windowCardsFolder(), { recursive: true, mode: 0o700 });
    forgetDeadWindows();
    const card: WindowCard = {
      version: 1,
      machine: hostname(),
      pid: process.pid,
      address: await newAddress(),
      password: secret(),
      proof: secret(),
      roots: [],
    };
    const server = createServer((socket) => answer(socket, card, capture));
    await once(server.listen(card.address), "listening");
    return new WindowServer(server, join(windowCardsFolder(), `${secret()}.json`), card);
  }

  /** Says which projects this window has open. */
  async announce(roots: readonly string[]): Promise<void> {
    if (roots.join("\0") === this.card.roots.join("\0")) return;
    this.card = { ...this.card, roots };
    await writeFileAtomic(this.cardPath, JSON.stringify(this.card), { mode: 0o600, fsync: false });
    if (this.closed) forget(this.cardPath, this.card);
  }

  /** Makes this the window that answers, among those open on one project. */
  async markUsed(): Promise<void> {
    if (this.card.roots.length > 0) await utimes(this.cardPath, new Date(), new Date());
  }

  dispose(): void {
    this.closed = true;
    this.server.close();
    forget(this.cardPath, this.card);
  }
}

function secret(): string {
  return randomBytes(16).toString("hex");
}

async function newAddress(): Promise<string> {
  if (process.platform === "win32") return `\\\\.\\pipe\\${SOCKET_FOLDER_PREFIX}${secret()}`;
  const parent = Buffer.byteLength(tmpdir()) <= LONGEST_SOCKET_FOLDER ? tmpdir() : "/tmp";
  return join(await mkdtemp(join(parent, SOCKET_FOLDER_PREFIX)), "socket");
}

function answer(socket: Socket, card: WindowCard, capture: Capture): void {
  const hangUp = (): void => void socket.destroy();
  let text = "";
  socket.setEncoding("utf8").setTimeout(IDLE_CALLER_MS, hangUp).on("error", hangUp);
  socket.on("data", function read(chunk: string): void {
    text += chunk;
    if (!text.includes("\n") && text.length <= LONGEST_QUESTION) return;
    socket.off("data", read);
    const question = parseMessage<WindowQuestion>(text);
    if (typeof question?.root === "string" && isPassword(question.password, card)) {
      capture(question.root).then(
        (found) => socket.end(JSON.stringify({ proof: card.proof, capture: found } satisfies WindowAnswer)),
        hangUp,
      );
    } else {
      hangUp();
    }
  });
}

function isPassword(given: unknown, card: WindowCard): boolean {
  const [offered, wanted] = [Buffer.from(typeof given === "string" ? given : ""), Buffer.from(card.password)];
  return offered.length === wanted.length && timingSafeEqual(offered, wanted);
}

function forgetDeadWindows(): void {
  for (const { path, card } of listWindowCards()) {
    if (card.machine === hostname() && hasEnded(card.pid)) forget(path, card);
  }
}

function forget(cardPath: string, card: WindowCard): void {
  rmSync(cardPath, { force: true });
  const folder = dirname(card.address);
  if (basename(folder).startsWith(SOCKET_FOLDER_PREFIX)) rmSync(folder, { recursive: true, force: true });
}
