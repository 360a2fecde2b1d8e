import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { EditorCapture } from "../../../src/core/editors/model";
import { askOpenWindow, listWindowCards, type WindowCard } from "../../../src/core/editors/window-client";
import { WindowServer } from "../../../src/core/editors/window-server";
import { openProject, type Project } from "../../../src/core/project/project";
import { throwawayHome } from "../../support/agents";
import { TestRepo } from "../../support/repo";

const captureOf = (text: string): EditorCapture => ({
  state: { layout: null, groups: [], activeGroup: 0, breakpoints: [], terminals: [] },
  unsaved: [{ path: null, name: "Untitled-1", language: "plaintext", text }],
  errors: [],
});

let project: Project;
const windows: WindowServer[] = [];

beforeEach(async () => {
  for (const [name, value] of Object.entries(throwawayHome().env)) vi.stubEnv(name, value);
  project = await openProject(TestRepo.create().root);
});

afterEach(() => {
  for (const window of windows.splice(0)) window.dispose();
  vi.unstubAllEnvs();
});

async function openWindow(capture: () => Promise<EditorCapture>, root = project.root) {
  const window = await WindowServer.start(capture);
  windows.push(window);
  await window.announce([root]);
  return window;
}

function changeCard(change: Partial<WindowCard>) {
  const { path } = listWindowCards()[0] ?? expect.fail("no card");
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), ...change }));
}

test("the window on this project answers, whole, until it closes", async () => {
  const capture = captureOf("é😀".repeat(200_000));
  await openWindow(async () => captureOf("another project"), "/elsewhere");
  expect(await askOpenWindow(project)).toBeNull();
  const window = await openWindow(async () => capture);
  expect(await askOpenWindow(project)).toEqual(capture);
  window.dispose();
  expect(await askOpenWindow(project)).toBeNull();
});

test("of two windows, the last used answers", async () => {
  const first = await openWindow(async () => captureOf("first"));
  await openWindow(async () => captureOf("second"));
  await vi.waitFor(async () => {
    await first.markUsed();
    expect(await askOpenWindow(project)).toEqual(captureOf("first"));
  });
});

test("a hung or failing window costs only its own editors", async () => {
  await openWindow(() => Promise.reject(new Error("broken")));
  await openWindow(() => new Promise(() => {}));
  expect(await askOpenWindow(project)).toBeNull();
  await openWindow(async () => captureOf("well"));
  expect(await askOpenWindow(project)).toEqual(captureOf("well"));
});

test("a dead window is passed over, and the next one clears its card", async () => {
  const ended = spawn(process.execPath, ["-e", ""]);
  await once(ended, "exit");
  await openWindow(async () => captureOf("dead"));
  const { address } = listWindowCards()[0]?.card ?? expect.fail("no card");
  changeCard({ pid: ended.pid, address: `${address}-gone` });
  expect(await askOpenWindow(project)).toBeNull();
  await openWindow(async () => captureOf("new"));
  expect(listWindowCards()).toHaveLength(1);
  expect(existsSync(dirname(address))).toBe(false);
});

test("the card and the socket are private, and a card that is not is ignored", async () => {
  await openWindow(async () => captureOf("text"));
  const { path, card } = listWindowCards()[0] ?? expect.fail("no card");
  expect([path, dirname(path), dirname(card.address)].map((one) => statSync(one).mode & 0o077)).toEqual([0, 0, 0]);
  chmodSync(path, 0o666);
  expect(await askOpenWindow(project)).toBeNull();
});

test("a caller without the password gets nothing", async () => {
  const capture = vi.fn(async () => captureOf("text"));
  await openWindow(capture);
  changeCard({ password: "0".repeat(32) });
  expect(await askOpenWindow(project)).toBeNull();
  expect(capture).not.toHaveBeenCalled();
});

test("an answer without the proof is dropped", async () => {
  await openWindow(async () => captureOf("text"));
  changeCard({ proof: "another" });
  expect(await askOpenWindow(project)).toBeNull();
});
