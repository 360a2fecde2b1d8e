import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { mkdir, mkdtemp, utimes } from "node:fs/promises";
import { createServer, type Server, type Socket } from "node:net";
import { hostname, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { hasEnded } from "../base/processes";
import {
  LONGEST_MESSAGE,
  listWindowCards,
  parseMessage,
  type TextChange,
  type WindowAnswer,
  type WindowCard,
  type WindowQuestion,
  windowCardsFolder,
} from "./window-client";
import type { EditorWindow } from "./window-editors";

type Handlers = Pick<EditorWindow, "capture"> & Partial<EditorWindow>;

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

  static async start(capture: EditorWindow["capture"], change?: EditorWindow["change"]): Promise<WindowServer> {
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
      takesChanges: change !== undefined,
    };
    const server = createServer((socket) => answer(socket, card, { capture, change }));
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

function answer(socket: Socket, card: WindowCard, { capture, change }: Handlers): void {
  const hangUp = (): void => void socket.destroy();
  const reply = (found: Omit<WindowAnswer, "proof">): void =>
    void socket.end(JSON.stringify({ ...found, proof: card.proof }));
  socket.setEncoding("utf8").setTimeout(IDLE_CALLER_MS, hangUp).on("error", hangUp);
  readLine(socket, "", LONGEST_QUESTION, (line, rest) => {
    const { password, root, hasChanges } = parseMessage<WindowQuestion>(line) ?? {};
    if (typeof root !== "string" || !isPassword(password, card)) return hangUp();
    if (!hasChanges) return void capture(root).then((found) => reply({ capture: found }), hangUp);
    readLine(socket, rest, LONGEST_MESSAGE, (text) => {
      const changes: unknown = parseMessage(text);
      if (!change || !Array.isArray(changes)) return hangUp();
      // Many editors take a while to change.
      socket.setTimeout(0);
      change(root, changes as TextChange[]).then((missed) => reply({ missed }), hangUp);
    });
  });
}

/** Hands on the line that begins with `start`, and what came after it. A longer one than `most` ends the call. */
function readLine(socket: Socket, start: string, most: number, then: (line: string, rest: string) => void): void {
  let line = "";
  const read = (chunk: string): void => {
    const end = chunk.indexOf("\n");
    line += end === -1 ? chunk : chunk.slice(0, end);
    if (end === -1 && line.length <= most) return;
    socket.off("data", read);
    if (end === -1) socket.destroy();
    else then(line, chunk.slice(end + 1));
  };
  socket.on("data", read);
  read(start);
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
