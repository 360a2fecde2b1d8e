import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { describe, expect, test, vi } from "vitest";
import { DRIVERS, type Driver } from "./drivers";
import { type Step, startModel } from "./model";
import { setUp } from "./support";

const LINES = "top\n1\n2\n3\nmiddle\n4\n5\n6\nbottom\n";
const BRIEFED = "for the checkpoint tools, is";
const PATIENCE = { timeout: 30_000, interval: 500 };

type Turn = { id: string; prompt: string; agent: string; session: string; files: { path: string }[] };
type Listed = { id: string; path: string };

async function session(driver: Driver) {
  const scene = setUp(driver.agent, "project");
  const { repo, ours } = scene;
  const model = await startModel();
  const env = { ...scene.env, ...(await driver.prepare(scene, model.url)) };
  repo.commit("Set up the agent", { "a.txt": LINES, "b.txt": LINES });
  repo.write({ "draft.txt": "never committed\n" });
  ours("save", "Routing", "--next", "Try staging");
  let isResumed = false;

  /** Runs the program once, and gives what it printed. A model that hangs gets Ctrl+C. */
  const prompt = async (words: string) => {
    const [program, ...args] = driver.command(words, isResumed);
    isResumed = true;
    const child = spawn(program, args, { cwd: repo.root, env, stdio: ["ignore", "pipe", "pipe"], timeout: 240_000 });
    model.hung.addEventListener("hang", () => child.kill("SIGINT"), { once: true });
    const [out, err] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    return out + err;
  };
  const heard = (script: string | null) =>
    model.requests.filter((each) => each.script === script).map((each) => each.text);
  const play = async (name: string, steps: Step[]) => {
    model.scripts.set(name, steps);
    const printed = await prompt(`Please follow SCRIPT-${name}`);
    expect(heard(name), printed).not.toEqual([]);
    expect(printed).not.toMatch(/hook.*(?:failed|error)|plugin failed/i);
    return heard(name);
  };
  // opencode 1 exits before its last hook has.
  const turns = (count: number): Promise<Turn[]> =>
    vi.waitFor(() => {
      const { json } = ours("turns", "--json");
      expect(json.filter(({ endedAt }: { endedAt: unknown }) => endedAt !== null)).toHaveLength(count);
      return json;
    }, PATIENCE);
  const rolling = (): Promise<Listed[]> =>
    vi.waitFor(() => {
      const found = ours("list", "--json").json.filter(({ id }: Listed) => id.includes("agent-session"));
      expect(found).toHaveLength(1);
      return found;
    }, PATIENCE);
  return { ...scene, model, prompt, play, heard, turns, rolling };
}

const times = (part: string, whole = "") => whole.split(part).length - 1;
const pathsOf = ({ files }: Turn) => files.map(({ path }) => path).sort();

describe.each(Object.entries(DRIVERS))("%s", (name, driver) => {
  test("is briefed, has two turns recorded, and is told that the first was taken back", async () => {
    const { repo, ours, play, heard, turns, rolling, remove } = await session(driver);
    const edit = (from: string, to: string) => driver.edit(repo.path("a.txt"), from, to);

    const one = await play("one", [...edit("top", "TOP"), driver.shell("rm draft.txt")]);
    expect(one[0]).toMatch(/Verdict: fresh.*Try staging/);
    expect(one[0]).not.toContain("&gt; Try");
    expect(heard(null).join()).not.toContain(BRIEFED);
    await turns(1);
    expect(await rolling()).toMatchObject([
      { author: driver.agent, freshness: { verdict: expect.stringMatching(/fresh|drifted/) } },
    ]);

    repo.write({ "a.txt": repo.read("a.txt").replace("middle", "mine") });
    const two = await play("two", [...edit("bottom", "BOTTOM"), ...driver.resume]);
    expect(two[0]).toContain("SCRIPT-one");
    expect(two[0]).toContain("Try staging");
    expect(times("Try staging", two.at(-1))).toBeGreaterThan(times("Try staging", two[0]));
    expect([...one, ...two].join()).toMatch(/checkpoint restore \S+ --keep-edits --yes -- draft\.txt/);

    const [second, first] = await turns(2);
    expect([first, second]).toMatchObject([
      { agent: driver.agent, prompt: "Please follow SCRIPT-one", session: expect.any(String) },
      { agent: driver.agent, prompt: "Please follow SCRIPT-two", session: first.session },
    ]);
    expect([pathsOf(first), pathsOf(second)]).toEqual([["a.txt", "draft.txt"], ["a.txt"]]);

    expect(ours("revert", first.id, "--yes").status).toBe(0);
    expect(repo.read("a.txt")).toBe(LINES.replace("middle", "mine").replace("bottom", "BOTTOM"));
    expect(repo.read("draft.txt")).toBe("never committed\n");
    const [three] = await play("three", []);
    expect(three).toMatch(/a\.txt.{0,40} taken back/);

    expect(repo.git("status", "--porcelain", "--untracked-files=no")).toBe(" M a.txt");
    remove();
    expect(repo.exists("opencode.json")).toBe(false);
  });

  test("a subagent's work is its parent's turn, and a save from the shell has the session", async () => {
    const { repo, ours, model, play, heard, turns, rolling } = await session(driver);
    model.scripts.set("child", driver.edit(repo.path("b.txt"), "top", "TOP"));
    // Codex's sandbox lets no command save.
    const save = name === "Codex" ? [] : [driver.shell('~/.repo-checkpoints/bin/checkpoint save "From the shell"')];
    await play("parent", [...driver.delegate("SCRIPT-child"), ...save, driver.shell("echo more >>a.txt")]);
    const [turn] = await turns(1);
    expect([turn.prompt, pathsOf(turn)]).toEqual(["Please follow SCRIPT-parent", ["a.txt", "b.txt"]]);
    await rolling();
    // Gemini CLI has no event for a subagent, and does not tell its shell the session.
    if (name === "Gemini CLI") return;
    expect(heard("child")[0]).toMatch(new RegExp(`Try staging.*${BRIEFED} ${turn.session}`));
    if (save.length > 0) expect(repo.read(ours("show", "from-the-shell", "--json").json.path)).toContain(turn.session);
  });

  test.each(["fail", "hang"] as const)("a turn that is cut short (%s) is recorded by the next prompt", async (end) => {
    const { repo, play, turns, rolling } = await session(driver);
    await play("cut", [...driver.edit(repo.path("a.txt"), "top", "TOP"), end]);
    if (name === "Claude Code" || name === "Codex") await rolling();
    await play("next", []);
    const [turn] = await turns(1);
    expect([turn.prompt, pathsOf(turn)]).toEqual(["Please follow SCRIPT-cut", ["a.txt"]]);
    await rolling();
  });
});

test.each(["Claude Code", "Codex"])("%s, resumed with nothing changed, holds one briefing", async (name) => {
  const { play } = await session(DRIVERS[name]);
  await play("one", []);
  await play("two", []);
  expect(times("Verdict: ", (await play("three", []))[0])).toBe(1);
});

test("Claude Code's /compact shows no command line, and is followed by a checkpoint and a briefing", async () => {
  const { repo, play, prompt, rolling } = await session(DRIVERS["Claude Code"]);
  await play("one", []);
  repo.write({ "a.txt": "edited\n" });
  const printed = await prompt("/compact");
  await rolling();
  const [after] = await play("two", []);
  expect(after).toContain("Try staging");
  expect(printed + after).not.toContain("checkpoint hook claude-code");
});
