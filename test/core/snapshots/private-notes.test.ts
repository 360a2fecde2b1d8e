import { chmodSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkpoint } from "../../support/cli";
import { TestRepo, temporaryFolder } from "../../support/repo";
import { allObjects } from "./support";

const run = (repo: TestRepo, ...args: string[]) => checkpoint(repo.root, args);
const save = (repo: TestRepo, ...args: string[]) => {
  const { stdout } = run(repo, "save", "Work", "--next", "hush-step", ...args);
  const path = /^\.agents\/\S+\.md$/m.exec(stdout)[0];
  return { path, id: path.replace(/^.*\/|\.md$/g, "") };
};
const beforeClean = (repo: TestRepo) => {
  const event = { hook_event_name: "PreToolUse", session_id: "s", cwd: repo.root, tool_name: "Bash" };
  const input = JSON.stringify({ ...event, tool_input: { command: "git clean -fdx" } });
  return checkpoint(repo.root, ["hook", "claude-code"], { input }).stdout;
};

describe("a note that git encrypts", () => {
  const unlock = (repo: TestRepo) => {
    repo.git("config", "filter.crypt.clean", "base64");
    repo.git("config", "filter.crypt.smudge", "base64 -d");
    return repo;
  };
  const lock = (repo: TestRepo) => repo.git("config", "--remove-section", "filter.crypt");
  const locked = () =>
    TestRepo.create({ ".gitattributes": ".agents/checkpoints/*.md filter=crypt\n", a: "1" }).write({ a: "2" });

  test("is in no object as plain text, and comes back from the Trash and after a clean", () => {
    const repo = unlock(locked());
    const { path, id } = save(repo);
    expect(run(repo, "update", id, "--decision", "hush-decision").status).toBe(0);
    const text = repo.read(path);
    expect(run(repo, "delete", id, "--yes").status).toBe(0);
    expect(run(repo, "recover", id).status).toBe(0);
    expect(repo.read(path)).toBe(text);

    const typed = text.replace("hush-step", "hush-typed");
    beforeClean(repo.write({ [path]: typed }));
    repo.git("clean", "-fdxq");
    repo.write({ ".gitattributes": null });
    expect(run(repo, "recover", id).status).toBe(0);
    expect(repo.read(path)).toBe(typed);
    expect(allObjects(repo)).not.toContain("hush-");
  });

  test("stays in its place while the filter cannot keep a copy, and everybody is told", () => {
    const repo = locked();
    const { path, id } = save(repo);
    expect(beforeClean(repo)).toContain(`cannot encrypt it here: ${path}`);
    expect(run(repo, "delete", id, "--yes").stderr).toContain("Nothing was deleted");
    expect(repo.exists(path)).toBe(true);
    save(repo, "--current");
    const { stdout, stderr } = run(repo, "save", "Work", "--current");
    expect(stdout + stderr).toMatch(/current\.md is now [\s\S]*Left out of the snapshot.*current\.md/);
    expect(allObjects(repo)).not.toContain("hush-");
  });

  test("waits in the Trash until the repository is unlocked", () => {
    const repo = unlock(locked());
    const { path, id } = save(repo);
    run(repo, "delete", id, "--yes");
    lock(repo);
    expect(run(repo, "recover", id).stderr).toContain("Unlock the repository");
    expect(run(unlock(repo), "recover", id).status).toBe(0);
    expect(repo.read(path)).toContain("hush-step");
  });

  test("is not sent, and its archive is not committed in plain text", () => {
    const repo = unlock(locked());
    repo.git("config", "user.email", "kim@example.invalid");
    const { path, id } = save(repo);
    const sent = run(repo, "send", id, "--out", "work.bundle", "--yes", "--allow-secrets");
    expect(sent.stderr).toContain(`Git encrypts ${path}`);
    expect(repo.exists("work.bundle")).toBe(false);

    expect(run(repo, "share").status).toBe(0);
    expect(run(repo, "finish", id, "--yes").status).toBe(0);
    repo.git("add", "-A");
    expect(allObjects(repo)).not.toContain("hush-");
  });
});

describe("a lost note comes back with its permissions", () => {
  const recovered = (repo: TestRepo, { id, path }) => {
    repo.git("clean", "-fdxq");
    run(repo, "recover", id);
    return statSync(repo.path(path)).mode & 0o777;
  };

  test.each([0o077, 0o027, 0o022])("of the save, under umask %d", (mask) => {
    const repo = TestRepo.create({ a: "1" });
    const usual = process.umask(mask);
    const note = save(repo);
    process.umask(0o022);
    expect(recovered(repo, note)).toBe(0o666 & ~mask);
    process.umask(usual);
  });

  test("and so does its copy in a fork", () => {
    const repo = TestRepo.create({ a: "1" });
    const { id, path } = save(repo);
    chmodSync(repo.path(path), 0o600);
    const into = temporaryFolder();
    expect(run(repo, "fork", id, "--into", into, "--yes").stderr).not.toContain("Error");
    expect(statSync(join(into, readdirSync(into)[0], path)).mode & 0o777).toBe(0o600);
  });

  test("of the moment before an agent's clean, also the second time", () => {
    const repo = TestRepo.create({ a: "1" });
    const note = save(repo);
    chmodSync(repo.path(note.path), 0o600);
    beforeClean(repo);
    expect([recovered(repo, note), recovered(repo, note)]).toEqual([0o600, 0o600]);
  });
});
