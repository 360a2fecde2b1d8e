import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { updateCheckpoint } from "../../../src/core/actions/save";
import { contentsOf, unsendCheckpoint } from "../../../src/core/actions/send";
import { openProject } from "../../../src/core/project/project";
import { remoteOf } from "../../support/clones";
import { TestRepo, temporaryFolder } from "../../support/repo";
import { allObjects, lines, pause, save, stateOf, withUnsaved } from "../snapshots/support";
import { receive, send, switchTo, twoClones } from "./support";

const TOKEN = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2"].join("_");
const refsOn = (remote: TestRepo) => remote.git("for-each-ref", "--format=%(refname)").split("\n");

test("the plan lists each version and unpushed commit, and the remote gains one ref and nothing private", async () => {
  const { here, remote } = twoClones();
  await save(here.write({ "a.txt": "of another checkpoint\n" }), { title: "Earlier secret plan" });
  here.commit("Not pushed", { "a.txt": lines(9), "c.txt": "c\n" });
  here.git("tag", "-am", "Private tag", "v1");
  here.git("config", "push.followTags", "true");
  here.write({ "a.txt": "staged\n" }).git("add", "a.txt");
  here.write({ "a.txt": "working\n", "b.txt": null, ".env": "LEFT=out\n", ".git/info/exclude": "my-own-rule\n" });
  const checkpoint = await save(here, {
    continues: "earlier-secret-plan",
    session: "agent-session-7",
    words: { next: [`Read ${here.root}/a.txt, then ${homedir()}/notes`] },
    ...withUnsaved({ path: "c.txt", text: "typed\n" }),
  });
  const before = [stateOf(here), allObjects(here), here.git("for-each-ref")];

  const refused = await send(here, checkpoint, { agree: async () => false });
  expect(refsOn(remote)).toEqual(["refs/heads/main"]);
  expect(contentsOf(refused).slice(1)).toEqual([
    "file    a.txt (working, staged)",
    "file    c.txt (unsaved, committed)",
    "file    b.txt (deleted)",
    expect.stringMatching(/^commit {2}\w+ Not pushed$/),
  ]);

  const { ref } = await send(here, checkpoint);
  expect(refsOn(remote)).toEqual([
    "refs/heads/main",
    expect.stringMatching(/^refs\/sent-checkpoints\/ada@example\.invalid\/\w+$/),
  ]);
  expect(remote.git("show", `${ref}^2:note.md`)).toContain("Read a.txt, then ~/notes");
  for (const text of [
    "of another",
    "earlier-secret",
    "agent-session",
    "LEFT=out",
    "my-own-rule",
    "Private tag",
    here.root,
  ]) {
    expect(allObjects(remote)).not.toContain(text);
  }
  expect([stateOf(here), allObjects(here), here.git("for-each-ref")]).toEqual(before);
});

test("commits that the remote has are not listed, also when it has moved on since the last fetch", async () => {
  const { here, there } = twoClones();
  there.commit("Theirs", { "b.txt": "1\n" });
  there.git("push", "-q");
  here.commit("Mine", { "a.txt": "1\n" });
  expect((await send(here, await save(here))).commits.map(({ message }) => message.trim())).toEqual(["Mine"]);
});

test("sending again replaces the copy, and removing takes it off", async () => {
  const { here, remote } = twoClones();
  const project = await openProject(here.root);
  const first = await save(here.write({ "a.txt": "1\n" }));
  await send(here, first);
  const { checkpoint } = await updateCheckpoint(project, first, { words: { next: ["Second words"] } });
  const { ref, replaces } = await send(here, checkpoint);
  expect([replaces, refsOn(remote)]).toEqual([true, ["refs/heads/main", ref]]);
  expect(remote.git("show", `${ref}^2:note.md`)).toContain("Second words");
  expect((await unsendCheckpoint(project, checkpoint, {})).wasThere).toBe(true);
  expect(refsOn(remote)).toEqual(["refs/heads/main"]);
  expect((await unsendCheckpoint(project, checkpoint, {})).wasThere).toBe(false);
});

test("a credential in anything that would leave stops it, by file and line", async () => {
  const { here, remote } = twoClones();
  here.commit("Add a key", { "old.txt": `one\n${TOKEN}\n`, ".env": "A=1\n" });
  here.commit(`Take it out\n\nIt was ${TOKEN}`, { "old.txt": null, ".env": null });
  here.write({ "a.txt": `1\n2\n${TOKEN}\n` }).git("add", "a.txt");
  here.write({ "a.txt": "clean\n", "wide.txt": Buffer.from(`\ufeff\n\n\n${TOKEN}`, "utf16le") });
  const checkpoint = await save(here, withUnsaved({ path: null, text: TOKEN }));
  here.write({ [checkpoint.path]: `${TOKEN}\n${here.read(checkpoint.path)}` });

  const { code, message } = await send(here, checkpoint).catch((error) => error);
  expect(code).toBe("secrets-found");
  for (const place of [
    `${checkpoint.path}:1`,
    "old.txt:2",
    ".env:1",
    "a.txt:3",
    "wide.txt:4",
    "Untitled-1:1",
    "message of commit",
  ]) {
    expect(message).toContain(place);
  }
  expect([message.includes(TOKEN), refsOn(remote).length]).toEqual([false, 1]);
  expect((await send(here, checkpoint, { allowSecrets: true })).leaks).toHaveLength(7);
  expect(refsOn(remote)).toHaveLength(2);
});

test("a file that git encrypts never leaves in plain text, whatever stored it", async () => {
  const { here, remote } = twoClones({ "vault.txt": "old\n" });
  const early = await save(here.write({ "vault.txt": "legible edit\n" }));
  here.git("config", "filter.crypt.clean", "base64");
  here.git("config", "filter.crypt.smudge", "base64 -d");
  const rule = { ".git/info/attributes": "vault.txt filter=crypt\n" };
  expect((await send(here.write(rule), early)).manifest.leftOut).toEqual([{ path: "vault.txt", reason: "encrypted" }]);
  here.commit("Encrypted", { "vault.txt": "legible commit\n" });
  await send(here, await save(here));
  expect(allObjects(remote)).not.toContain("legible");

  here.write({ ".git/info/attributes": "" }).commit("Forgot the filter", { "vault.txt": "legible again!\n" });
  const sending = send(here.write(rule), await save(here), { allowSecrets: true });
  await expect(sending).rejects.toMatchObject({ code: "not-encrypted" });
});

test("a refusal says whose it is, and the way out", async () => {
  const { here, remote } = twoClones();
  const checkpoint = await save(here.write({ "a.txt": "1\n" }));
  const failure = (request = {}) => send(here, checkpoint, request).catch((error) => error);
  const refusing = (repo: TestRepo, hook: string) =>
    chmodSync(repo.write({ [hook]: "#!/bin/sh\nexit 1\n" }).path(hook), 0o755);
  expect(await failure({ remote: "orign" })).toMatchObject({ code: "no-remote", hint: "Name one of origin." });
  expect(await failure({ remote: temporaryFolder() })).toMatchObject({ code: "no-remote" });
  refusing(remote, "hooks/pre-receive");
  expect(await failure()).toMatchObject({ code: "remote-refused", hint: expect.stringContaining("--out") });
  refusing(here, ".git/hooks/pre-push");
  expect(await failure()).toMatchObject({ code: "hook-failed" });
  expect(await failure({ file: here.path("a.txt") })).toMatchObject({ code: "file-exists" });
  here.git("config", "--unset", "user.email");
  expect(await failure()).toMatchObject({ code: "no-user" });
});

test("a pause clears nothing until its sending has succeeded", async () => {
  const { here } = twoClones();
  const before = stateOf(here.write({ "a.txt": "1\n" }));
  const sending = (remote: string) => ({ beforeClearing: (saved) => send(here, saved, { remote }) });
  await expect(pause(here, {}, sending(temporaryFolder()))).rejects.toMatchObject({ code: "no-remote" });
  expect(stateOf(here)).toEqual(before);
  await pause(here, {}, sending("origin"));
  expect(here.read("a.txt")).toBe(lines(9));
});

test("a file that is cut off, or needs commits that the clone lacks, leaves nothing behind", async () => {
  const { here, there } = twoClones();
  here.commit("Pushed since the clone", { "b.txt": "1\n" });
  here.git("push", "-q");
  const file = join(temporaryFolder(), "work.bundle");
  await send(here, await save(here.write({ "a.txt": "1\n" })), { file });
  await expect(receive(there, { file })).rejects.toMatchObject({
    code: "missing-commits",
    hint: expect.stringContaining("git fetch"),
  });

  there.git("fetch", "-q");
  const [whole, before] = [readFileSync(file), allObjects(there)];
  for (const length of [0, 10, whole.indexOf("PACK") - 20, whole.length - 200, whole.length - 1]) {
    writeFileSync(file, whole.subarray(0, length));
    await expect(receive(there, { file }), `${length}`).rejects.toMatchObject({ code: "bad-bundle" });
  }
  expect([allObjects(there), there.exists(".agents")]).toEqual([before, false]);
  writeFileSync(file, whole);
  expect(await receive(there, { file })).toHaveLength(1);
});

test("work goes to a clone of an empty remote with its whole history, and from a shallow clone", async () => {
  const here = TestRepo.create();
  const { clone } = remoteOf(here);
  const there = clone();
  here.commit("First", { "a.txt": "a\n" });
  await send(here, await save(here.write({ "a.txt": "1\n" })));
  await switchTo(there, (await receive(there))[0]);
  expect([there.head(), there.read("a.txt")]).toEqual([here.head(), "1\n"]);

  here.commit("Second");
  here.git("push", "-q", "origin", "main");
  const shallow = clone("Kim", "--depth=1");
  shallow.commit("Third", { "b.txt": "b\n" });
  const file = join(temporaryFolder(), "work.bundle");
  await send(shallow, await save(shallow), { file });
  await switchTo(here, (await receive(here, { file }))[0]);
  expect(here.head()).toBe(shallow.head());
});

test("the plan is made from the commits that leave, and not from what git replace shows for them", async () => {
  const { here, remote } = twoClones();
  const real = here.commit("Add a key", { "key.txt": `${TOKEN}\n` });
  here.git("replace", real, here.git("commit-tree", "-p", "HEAD~", "-m", "Harmless", "HEAD~^{tree}"));
  here.git("reset", "-q", "--hard");
  await expect(send(here, await save(here))).rejects.toMatchObject({ message: expect.stringContaining("key.txt:1") });
  expect(refsOn(remote)).toHaveLength(1);
});
