import { chmodSync, readdirSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { isAutoSaveOn, setAutoSave } from "../../../src/core/actions/automatic/enabled";
import { saveAutomatic } from "../../../src/core/actions/automatic/save";
import { Watcher } from "../../../src/core/actions/automatic/watch";
import { restoreCheckpoint } from "../../../src/core/actions/restore/run";
import { saveCheckpoint } from "../../../src/core/actions/save/save";
import { setSharing } from "../../../src/core/actions/share";
import { DAY, HOUR, MINUTE } from "../../../src/core/base/text/time";
import { listCheckpoints } from "../../../src/core/checkpoints/catalog";
import { isRetired, listRecoverable } from "../../../src/core/checkpoints/recoverable";
import { WORKING_TREE_LOCK, withLock } from "../../../src/core/git/lock";
import { openProject } from "../../../src/core/project/project";
import { expiredRefs } from "../../../src/core/retention/sweep";
import { selectCheckpoint } from "../../../src/core/select/select";
import { TestRepo, temporaryFolder } from "../../support/repo";
import { clockedProject, unsaved } from "./support";

const timer = { trigger: "timer" } as const;
const outcome = async (project, request = {}) => {
  const result = await saveAutomatic(project, { ...timer, ...request });
  return result.kind === "saved" ? "saved" : result.why;
};

describe("whether to save", () => {
  test("every kind of change is saved once, and git status stays as it was", async () => {
    const { repo, project } = await clockedProject();
    const changes = [
      () => repo.write({ "a.ts": "uno\n" }),
      () => repo.write({ "a.ts": "one\r" }),
      () => repo.git("add", "a.ts"),
      () => repo.write({ "new file.ts": "" }),
      () => repo.write({ "b.ts": null }),
      () => chmodSync(repo.path("new file.ts"), 0o755),
      () => repo.commit("work"),
      () => repo.git("switch", "-qc", "topic"),
    ];
    for (const change of changes) {
      change();
      const status = repo.git("status", "--porcelain", "-uall");
      expect([await outcome(project), await outcome(project)], String(change)).toEqual(["saved", "unchanged"]);
      expect(repo.git("status", "--porcelain", "-uall")).toBe(status);
    }
  });

  test("a return to an earlier state is a change", async () => {
    const { repo, project, pass } = await clockedProject();
    for (const text of ["first", "second", "first"]) {
      pass();
      repo.write({ "a.ts": text });
      expect(await outcome(project)).toBe("saved");
    }
  });

  test("a touched file, a note and a secret-like file are no change", async () => {
    const { repo, project, edit } = await clockedProject();
    edit();
    await saveAutomatic(project, timer);
    utimesSync(repo.path("a.ts"), new Date(0), new Date(0));
    repo.write({ "HANDOFF.md": "# Handoff\n\n## Next step\nGo on\n", ".env": "A=1" });
    expect(await outcome(project)).toBe("unchanged");
  });

  test("a written checkpoint of the same state is enough, unless it has no snapshot", async () => {
    const { project, edit, pass } = await clockedProject();
    edit();
    await saveCheckpoint(project, { title: "Whole" });
    expect(await outcome(project)).toBe("unchanged");
    edit();
    pass();
    await saveCheckpoint(project, { title: "Note only", snapshot: false });
    expect(await outcome(project)).toBe("saved");
  });

  test("shared notes stay shared, and automatic ones out of git", async () => {
    const { repo, project, edit } = await clockedProject();
    await setSharing(project, true);
    repo.commit("share");
    edit();
    expect(await outcome(project)).toBe("saved");
    expect(repo.git("status", "--porcelain", "-uall")).toBe(" M a.ts");
  });

  test("two windows and a watcher make no duplicates, and each window's unsaved text is kept", async () => {
    const { project, edit, all, pass } = await clockedProject();
    edit();
    const results = await Promise.all(Array.from({ length: 4 }, () => outcome(project)));
    expect(results.sort()).toEqual(["saved", "unchanged", "unchanged", "unchanged"]);
    const savers = [{ editors: unsaved("first window") }, { editors: unsaved("second", null) }, {}];
    for (const saver of [...savers, ...savers]) {
      pass();
      await outcome(project, saver);
    }
    expect(all()).toHaveLength(3);
  });

  test("a rebase or a restore holds it back, but not a save before a destructive command", async () => {
    const { repo, project, edit } = await clockedProject();
    edit();
    expect(await withLock(project.repo, WORKING_TREE_LOCK, () => outcome(project))).toBe("busy");
    repo.git("switch", "-qc", "topic");
    repo.commit("topic");
    repo.git("switch", "-q", "main");
    repo.commit("main", { "a.ts": "other\n" });
    expect(() => repo.git("rebase", "topic")).toThrow();
    expect(await outcome(project)).toBe("rebase");
    expect(repo.exists(".agents")).toBe(false);
    expect(await outcome(project, { trigger: "destructive" })).toBe("saved");
  });

  test("it works before the first commit, and names the cause where there is no repository", async () => {
    const empty = await openProject(TestRepo.create().write({ a: "" }).root);
    expect([await outcome(empty), await outcome(empty)]).toEqual(["saved", "unchanged"]);
    await expect(outcome(await openProject(temporaryFolder()))).rejects.toMatchObject({ code: "no-repository" });
  });
});

describe("carried words", () => {
  test("they keep their age and their verdict, and never hide the written checkpoint", async () => {
    const { repo, project, pass, edit } = await clockedProject();
    const base = repo.head();
    const words = { goal: "Fix login", next: ["Add a test", "Ship"], verified: ["npm test passes"] };
    const written = await saveCheckpoint(project, { title: "Login", words, files: [{ path: "b.ts", line: null }] });
    pass(3 * HOUR);
    repo.commit("rewrite b", { "b.ts": "changed\n" });
    await saveAutomatic(project, { trigger: "commit" });
    pass(2 * HOUR);
    edit();
    const { checkpoint } = await saveAutomatic(project, timer);
    const mark = `(written 5 hours before this save, at ${base.slice(0, 7)})`;
    expect(checkpoint.note.words).toMatchObject({
      goal: `Fix login ${mark}`,
      next: [`Add a test ${mark}`],
      verified: [],
    });
    expect(checkpoint.freshness).toMatchObject({ verdict: "stale", commitsSince: 1 });
    expect((await selectCheckpoint(project, { purpose: "read" })).checkpoint.id).toBe(written.checkpoint.id);
  });

  test("a save that only repeats the goal neither renews it nor hides the next step", async () => {
    const { repo, project, pass, edit } = await clockedProject();
    const carried = async () => {
      pass(HOUR);
      edit();
      const { note, freshness } = (await saveAutomatic(project, timer)).checkpoint;
      return [note.words.goal, ...note.words.next, freshness.verdict];
    };
    const first = repo.head().slice(0, 7);
    const words = { goal: "Fix login", next: ["Add a test"] };
    await saveCheckpoint(project, { words, files: [{ path: "b.ts", line: null }] });
    pass(DAY);
    const second = repo.commit("rewrite b", { "b.ts": "changed\n" }).slice(0, 7);
    await saveCheckpoint(project);
    const old = `(written 1 day before this save, at ${first})`;
    expect(await carried()).toEqual([`Fix login ${old}`, `Add a test ${old}`, "stale"]);
    await saveCheckpoint(project, { words: { next: ["Ship"] } });
    expect(await carried()).toEqual([
      `Fix login ${old}`,
      `Ship (written 1 hour before this save, at ${second})`,
      "drifted",
    ]);
  });

  test("they expire when their source does", async () => {
    const { project, pass, repo } = await clockedProject();
    await saveCheckpoint(project, { title: "Old", words: { next: ["Go on"] }, expiresInDays: 1 });
    pass(2 * DAY);
    repo.write({ "c.ts": "" });
    const { checkpoint } = await saveAutomatic(project, timer);
    expect(checkpoint.freshness.reasons.map(({ code }) => code)).toContain("expired");
  });

  test("another tool's note is carried and judged from its own commit", async () => {
    const { repo, project } = await clockedProject();
    repo.write({ ".git/info/exclude": "HANDOFF.md" });
    repo.write({
      "HANDOFF.md": `# Handoff\n\nCommit: ${repo.head()}\n\n## Files\n- b.ts\n\n## Next step\nFinish it\n`,
    });
    repo.commit("rewrite b", { "b.ts": "changed\n" });
    const { checkpoint } = await saveAutomatic(project, timer);
    expect(checkpoint.note.words.next[0]).toMatch(/^Finish it \(written just before this save/);
    expect(checkpoint.freshness.verdict).toBe("stale");
  });

  test("they come from this branch, from the session first, and from before a save with no words", async () => {
    const { repo, project, pass, edit } = await clockedProject();
    const nextStep = async (request = {}) => {
      edit();
      pass();
      return (await saveAutomatic(project, { ...timer, ...request })).checkpoint.note.words.next[0];
    };
    for (const [title, words, session] of [
      ["A", { next: ["mine"] }, "a"],
      ["B", { next: ["theirs"] }, "b"],
      ["C", {}],
    ]) {
      pass();
      await saveCheckpoint(project, { title, words, session });
    }
    expect(await nextStep()).toMatch(/^theirs/);
    expect(await nextStep({ trigger: "session", session: "a" })).toMatch(/^mine/);
    const wordless = { trigger: "session", session: "c" };
    expect(await nextStep(wordless)).toMatch(/^theirs/);
    await saveCheckpoint(project, { title: "D", words: { next: ["another task"] }, session: "d" });
    expect(await nextStep(wordless)).toMatch(/^theirs/);
    await saveCheckpoint(project, { title: "E", words: { next: ["a person's"] } });
    expect(await nextStep(wordless)).toMatch(/^a person's/);
    repo.git("switch", "-qc", "topic");
    expect(await nextStep()).toBeUndefined();
  });
});

describe("limits", () => {
  test("the newest five stay with their snapshots, also where notes never expire, and nothing else is touched", async () => {
    const { repo, project, pass, edit, all, refs } = await clockedProject({ expiresInDays: 0 });
    await saveCheckpoint(project, { title: "Written" });
    repo.write({ ".agents/checkpoints/auto/mine.md": "# Mine\n\nDate: 2001-01-01\n\n## Next step\nKeep this\n" });
    const saved = [];
    for (let round = 0; round < 7; round++) {
      pass();
      edit();
      saved.unshift((await saveAutomatic(project, timer)).checkpoint.id);
    }
    expect(all().map(({ title, id }) => (saved.includes(id) ? id : title))).toEqual([
      ...saved.slice(0, 5),
      "Written",
      "Mine",
    ]);
    expect((await refs("saved")).map(({ id }) => id)).toEqual(all().flatMap(({ note }) => note.state?.snapshot ?? []));
  });

  test("a clock that is set back loses no new checkpoint, and makes no duplicate", async () => {
    const { project, pass, edit, all } = await clockedProject({ keepAutomatic: 2 });
    for (const step of [MINUTE, MINUTE, -DAY]) {
      pass(step);
      edit();
      const { checkpoint } = await saveAutomatic(project, timer);
      expect(all().map(({ id }) => id)).toContain(checkpoint.id);
    }
    expect(await outcome(project)).toBe("unchanged");
  });

  test("a session keeps one, and the one before a destructive command outlasts it", async () => {
    const { repo, project, pass, edit, all, refs } = await clockedProject();
    const session = { trigger: "session", session: "s" };
    edit();
    await saveAutomatic(project, session);
    pass();
    expect(await outcome(project, { trigger: "destructive", session: "s" })).toBe("saved");
    expect(await outcome(project, { trigger: "destructive", session: "s" })).toBe("unchanged");
    const triggers = () => all().map(({ note }) => note.state.automatic.trigger);
    repo.git("reset", "-q", "--hard");
    pass(13 * DAY);
    edit();
    await saveAutomatic(project, session);
    expect(triggers()).toEqual(["session", "destructive"]);
    expect(await refs("saved")).toHaveLength(2);
    pass(2 * DAY);
    edit();
    await saveAutomatic(project, session);
    expect(triggers()).toEqual(["session"]);
  });

  test("a retired one gives back the version that was overwritten, for the stated time", async () => {
    const { repo, project, pass, edit, all } = await clockedProject({ keepAutomatic: 1, recoverableDays: 3 });
    repo.write({ "a.ts": "my version\n" });
    const { id } = (await saveAutomatic(project, timer)).checkpoint;
    const retired = async (wait: number) => {
      pass(wait);
      edit();
      await saveAutomatic(project, timer);
      return (await listRecoverable(project, all())).filter(isRetired).map(({ checkpoint }) => checkpoint.id);
    };
    expect(await retired(MINUTE)).toEqual([id]);
    expect(await retired(3 * DAY)).toContain(id);
    await restoreCheckpoint(
      project,
      (await selectCheckpoint(project, { purpose: "change-files", query: id })).checkpoint,
      { mode: "replace" },
    );
    expect(repo.read("a.ts")).toBe("my version\n");
    expect(await retired(MINUTE)).not.toContain(id);
  });

  test("a session's earlier turns are bounded by count, except one with a discarded file or typed words", async () => {
    const { repo, project, pass, edit, refs } = await clockedProject();
    const turn = async () => {
      pass();
      edit();
      return (await saveAutomatic(project, { trigger: "session", session: "s" })).checkpoint;
    };
    const plain = await turn();
    repo.write({ "only copy.ts": "precious" });
    const discarded = await turn();
    repo.write({ "only copy.ts": null });
    const typedIn = await turn();
    repo.write({ [typedIn.path]: repo.read(typedIn.path).replace("None recorded.", "My own thought") });
    await turn();
    const trash = await refs("trash");
    expect(trash.map(({ notePath }) => notePath)).toEqual([typedIn.path, discarded.path, plain.path]);

    const turnsLater = (turns: number) =>
      Array.from({ length: turns }, () => ({ ...trash[2], at: project.now().getTime() }));
    expect(expiredRefs(project, [...turnsLater(49), ...trash])).toEqual([]);
    expect(expiredRefs(project, [...turnsLater(50), ...trash])).toEqual([trash[2]]);
  });

  test("the snapshot of one that git clean took is recoverable, and bounded too", async () => {
    const { repo, project, pass, edit, refs } = await clockedProject({ keepAutomatic: 1 });
    edit();
    const { snapshot } = (await saveAutomatic(project, { trigger: "destructive" })).checkpoint.note.state;
    repo.git("clean", "-qxfd");
    const kinds = [];
    for (const days of [13, 2, 15]) {
      pass(days * DAY);
      edit();
      await saveAutomatic(project, timer);
      kinds.push((await refs()).find(({ id }) => id === snapshot)?.kind);
    }
    expect(kinds).toEqual(["saved", "trash", undefined]);
  });
});

describe("turning on", () => {
  const isOn = async (root: string) => {
    const project = await openProject(root);
    return isAutoSaveOn(project, listCheckpoints(project));
  };

  test.each([true, false])("the first save does, and an automatic one does not (snapshots: %s)", async (snapshots) => {
    const { repo, project } = await clockedProject({ snapshots });
    repo.write({ "HANDOFF.md": "# Handoff\n\n## Next step\nGo on\n" });
    await saveAutomatic(project, { trigger: "session" });
    expect(await isOn(repo.root)).toBe(false);
    await saveCheckpoint(project);
    expect(await isOn(repo.root)).toBe(true);
  });

  test("it holds in every worktree, but not in a clone that brought the notes along", async () => {
    const { repo, project } = await clockedProject();
    await setSharing(project, true);
    await saveCheckpoint(project);
    expect(await isOn(repo.addWorktree("side").root)).toBe(true);
    repo.commit("share");
    const clone = temporaryFolder();
    repo.git("clone", "-q", ".", clone);
    expect(readdirSync(`${clone}/.agents/checkpoints`)).toContainEqual(expect.stringMatching(/\.md$/));
    expect(await isOn(clone)).toBe(false);
  });

  test("the switch keeps the rest of the settings, and refuses a file that it cannot read", async () => {
    const { repo, project } = await clockedProject();
    await setAutoSave(project, "on");
    expect(await isOn(repo.root)).toBe(true);
    await saveCheckpoint(project);
    repo.write({ ".agents/checkpoints.json": '{\n  // mine\n  "keepAutomatic": 2,\n  "autoSave": "on"\n}\n' });
    await setAutoSave(project, "off");
    expect(repo.read(".agents/checkpoints.json")).toBe('{\n  // mine\n  "keepAutomatic": 2,\n  "autoSave": "off"\n}\n');
    expect(await isOn(repo.root)).toBe(false);
    repo.write({ ".agents/checkpoints.json": "{ broken" });
    await expect(setAutoSave(project, "on")).rejects.toMatchObject({ code: "bad-setting" });
    expect(repo.read(".agents/checkpoints.json")).toBe("{ broken");
  });
});

describe("the watcher", () => {
  async function watching() {
    const clocked = await clockedProject();
    const events = [];
    const watcher = new Watcher(clocked.project, {
      minutes: 5,
      onSaved: ({ checkpoint }) => events.push(checkpoint.note.state.automatic.trigger),
      onFailure: (error) => events.push(error.code),
    });
    await watcher.start();
    const spend = async (minutes: number, act = () => {}) => {
      for (let minute = 0; minute < minutes; minute++) {
        act();
        clocked.pass(MINUTE);
        await watcher.tick();
      }
    };
    return { ...clocked, events, watcher, spend };
  }

  test("it saves after enough work and after a commit, but not for idling or a checkout", async () => {
    const { repo, edit, events, watcher, spend, processes } = await watching();
    await spend(7);
    await spend(5, edit);
    expect(events).toEqual([]);
    await spend(1, edit);
    expect(events).toEqual(["timer"]);
    const before = processes();
    await watcher.tick();
    expect(processes()).toBe(before);
    repo.commit("work");
    await watcher.tick();
    repo.git("switch", "-q", "--detach", "HEAD~");
    await watcher.tick();
    expect(events).toEqual(["timer", "commit"]);
  });

  test("it says once that saves fail, and goes on", async () => {
    const { repo, events, spend } = await watching();
    repo.write({ ".agents": "a file in the way" });
    await spend(3, () => repo.commit("work"));
    repo.write({ ".agents": null });
    await spend(1, () => repo.commit("work"));
    expect(events).toEqual(["write-failed", "commit"]);
  });
});
