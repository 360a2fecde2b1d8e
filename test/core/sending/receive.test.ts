import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { updateCheckpoint } from "../../../src/core/actions/save";
import { receiveCheckpoints } from "../../../src/core/actions/send";
import { listCheckpoints } from "../../../src/core/checkpoints/catalog";
import { isMine } from "../../../src/core/checkpoints/owner";
import { openProject } from "../../../src/core/project/project";
import type { TestRepo } from "../../support/repo";
import { allObjects, gitWithInput, lines, restore, save, stateOf, undo } from "../snapshots/support";
import { receive, send, switchTo, twoClones } from "./support";

const listed = async (repo: TestRepo) => listCheckpoints(await openProject(repo.root));

async function sentFromTopic() {
  const clones = twoClones();
  clones.here.git("switch", "-qc", "topic");
  clones.here.commit("Unpushed", { "b.txt": lines(9, { 1: "committed" }) });
  const saved = await save(clones.here.write({ "a.txt": lines(9, { 1: "sent" }) }));
  return { ...clones, saved, plan: await send(clones.here, saved) };
}

test("receiving twice adds nothing, nor does receiving what was sent from here", async () => {
  const { here, there } = await sentFromTopic();
  const [received] = await receive(there);
  expect(received.note.state.received.sender).toEqual({ name: "Ada", email: "ada@example.invalid" });
  expect([await receive(there), await receive(here)]).toEqual([[], []]);
  expect(there.git("status", "--short")).toBe("");
});

test("a newer sending replaces an untouched copy, and never one that was changed here", async () => {
  const { here, there, saved } = await sentFromTopic();
  const sendWords = async (next: string) =>
    send(here, (await updateCheckpoint(await openProject(here.root), saved, { words: { next: [next] } })).checkpoint);
  await receive(there);
  await sendWords("Second");
  const [second] = await receive(there);
  expect((await listed(there)).map(({ note }) => note.words.next[0])).toEqual(["Second"]);

  const typed = there.read(second.path).replace("Second", "Typed here");
  there.write({ [second.path]: typed });
  expect(await receive(there)).toEqual([]);
  await sendWords("Third");
  const [third] = await receive(there);
  expect([third.note.words.next[0], third.note.state.continues, there.read(second.path)]).toEqual([
    "Third",
    second.id,
    typed,
  ]);
});

test("another person's is listed, and taken only when asked for", async () => {
  const { clone } = await sentFromTopic();
  const kim = clone("Kim");
  expect(await receive(kim)).toEqual([]);
  const before = allObjects(kim);
  const { offers } = await receiveCheckpoints(await openProject(kim.root), { choose: async () => [] });
  expect(offers.map(({ sender, checkpoint }) => [sender.name, checkpoint.title])).toEqual([["Ada", "Work"]]);
  expect(allObjects(kim)).toBe(before);
  await expect(receive(kim, { sender: "Bo" })).rejects.toMatchObject({ code: "no-sender" });
  expect((await receive(kim, { sender: "ada" })).map(isMine)).toEqual([false]);
});

test.each([
  ["a path outside the tree", (text: string) => text.replace('"a.txt"', '"../a.txt"')],
  ["a path in .git", (text: string) => text.replace('"a.txt"', '".git/config"')],
  ["an option for a branch", (text: string) => text.replace('"topic"', '"--force"')],
  ["a file that is not there", (text: string) => text.replace(/"id": "\w{4}/, '"id": "0000')],
])("what arrives with %s is refused, and leaves nothing behind", async (_, spoil) => {
  const { there, remote, plan } = await sentFromTopic();
  const store = (type: string, text: string) => gitWithInput(remote, text, "hash-object", "-w", "-t", type, "--stdin");
  const [contents, manifest] = remote.git("rev-parse", `${plan.ref}^2`, `${plan.ref}^2:manifest.json`).split("\n");
  const entries = remote.git("ls-tree", contents).replace(manifest, store("blob", spoil(remote.git("show", manifest))));
  const spoilt = remote.git("commit-tree", "-m", "Contents", gitWithInput(remote, `${entries}\n`, "mktree"));
  remote.git(
    "update-ref",
    plan.ref,
    store("commit", remote.git("cat-file", "commit", plan.ref).replace(contents, spoilt)),
  );
  const before = allObjects(there);
  await expect(receive(there)).rejects.toMatchObject({ code: expect.stringMatching(/bad-parcel|snapshot-damaged/) });
  expect([allObjects(there), there.exists(".agents")]).toEqual([before, false]);
});

test("one that poses as another sender's is passed over, and the rest arrive", async () => {
  const { remote, clone, plan } = await sentFromTopic();
  remote.git("update-ref", plan.ref.replace("ada@", "kim@"), plan.ref);
  const { added, notices } = await receiveCheckpoints(await openProject(clone("Bo").root), { sender: "Ada" });
  expect([added.length, notices.map(({ code }) => code)]).toEqual([1, ["bad-parcel"]]);
});

test("a switch runs no hook, keeps my edits if asked, and is undone and redone with HEAD", async () => {
  const { here, there } = await sentFromTopic();
  const [received] = await receive(there);
  there.write({ "a.txt": lines(9, { 9: "mine" }) });
  for (const name of ["post-checkout", "reference-transaction", "post-index-change"]) {
    const hook = `.git/hooks/${name}`;
    chmodSync(there.write({ [hook]: `#!/bin/sh\necho ${name} >> ${there.path(".git/ran")}\n` }).path(hook), 0o755);
  }
  const before = stateOf(there);
  await switchTo(there, received, "keep-edits");
  const after = stateOf(there);
  expect([there.head(), there.git("branch", "--show-current")]).toEqual([here.head(), "topic"]);
  expect(there.read("a.txt")).toBe(lines(9, { 1: "sent", 9: "mine" }));
  await undo(there);
  expect([stateOf(there), there.git("branch", "--list")]).toEqual([before, "* main"]);
  await undo(there);
  expect([stateOf(there), there.exists(".git/ran")]).toEqual([after, false]);
});

test("a branch is never forced, my changes are never switched over, and without the flag HEAD stays", async () => {
  const { there, saved, here } = await sentFromTopic();
  const [received] = await receive(there);
  const before = stateOf(there.write({ "b.txt": "mine\n" }));
  await expect(switchTo(there, received)).rejects.toMatchObject({ code: "switch-blocked" });
  expect(stateOf(there)).toEqual(before);
  there.git("switch", "-qc", "topic");
  const tip = there.commit("Diverged");
  await expect(switchTo(there, received)).rejects.toMatchObject({
    code: "diverged",
    hint: expect.stringContaining("checkpoint fork"),
  });
  await restore(there, received);
  expect(there.head()).toBe(tip);
  await expect(switchTo(here, saved)).rejects.toMatchObject({ code: "not-received" });
});

test("an undo after a later commit leaves HEAD and that commit alone", async () => {
  const { there } = await sentFromTopic();
  await switchTo(there, (await receive(there))[0]);
  const later = there.commit("Later");
  await undo(there);
  expect([there.head(), there.git("branch", "--show-current")]).toEqual([later, "topic"]);
});

test("line ends follow the receiving clone's settings, in both directions", async () => {
  const { here, clone } = twoClones({ ".gitattributes": "*.sh eol=lf\n", "dos.txt": "1\r\n" });
  const windows = clone("Ada", "--config=core.autocrlf=true");
  const work = { "a.txt": "1\n2\n", "new.txt": "1\n", "run.sh": "1\n", "data.bin": "\0\n", "dos.txt": "2\r\n" };
  await send(here, await save(here.write(work)));
  await switchTo(windows, (await receive(windows))[0]);
  const read = (repo: TestRepo) => Object.fromEntries(Object.keys(work).map((path) => [path, repo.read(path)]));
  expect(read(windows)).toEqual({ ...work, "a.txt": "1\r\n2\r\n", "new.txt": "1\r\n" });

  await send(windows, await save(windows, { title: "Back" }));
  const linux = clone();
  await switchTo(
    linux,
    (await receive(linux)).find(({ title }) => title === "Back"),
  );
  expect(read(linux)).toEqual(work);
});

async function sentFromPushedTopic() {
  const clones = twoClones();
  const { here } = clones;
  here.git("switch", "-qc", "topic");
  here.commit("Pushed", { "pushed.txt": "pushed\n" });
  here.git("push", "-qu", "origin", "topic");
  here.commit("Unpushed", { "b.txt": "committed\n" });
  const saved = await save(here.write({ "a.txt": "sent\n" }));
  await send(here, saved);
  return { ...clones, saved };
}

const tracking = (repo: TestRepo) => repo.git("status", "-sb").split("\n")[0];

test("a branch that is created tracks the remote's, fetched or not, by either route and after a redo", async () => {
  const { here, there, clone, saved } = await sentFromPushedTopic();
  const { remarks } = await switchTo(there, (await receive(there))[0]);
  expect([remarks[0], tracking(there)]).toEqual([
    expect.stringContaining("tracking origin/topic"),
    "## topic...origin/topic [ahead 1]",
  ]);
  await undo(there);
  expect(there.git("config", "--local", "--list")).not.toContain("topic");
  await undo(there);
  expect(tracking(there)).toBe("## topic...origin/topic [ahead 1]");

  const [fetched, file] = [clone(), here.path(".git/work.bundle")];
  await send(here, saved, { file });
  await switchTo(fetched, (await receive(fetched, { file }))[0]);
  expect(tracking(fetched)).toBe("## topic...origin/topic [ahead 1]");
});

test("a branch that the remote lacks gets no upstream", async () => {
  const { there } = await sentFromTopic();
  await switchTo(there, (await receive(there))[0]);
  expect(tracking(there)).toBe("## topic");
});

test("a partial clone receives, and then switches with no remote", async () => {
  const { here, remote, clone } = await sentFromPushedTopic();
  remote.git("config", "uploadpack.allowFilter", "true");
  const partial = clone("Ada", "--filter=blob:none");
  const [received] = await receive(partial);
  partial.git("remote", "set-url", "origin", partial.path("nowhere"));
  await switchTo(partial, received);
  expect([partial.head(), partial.read("pushed.txt"), partial.read("a.txt")]).toEqual([
    here.head(),
    "pushed\n",
    "sent\n",
  ]);
});

test("a note that is also in an unpushed commit does not stand in the switch's way", async () => {
  const { here, there } = twoClones();
  const saved = await save(here.write({ "a.txt": "sent\n" }));
  const committed = here.read(saved.path);
  here.git("add", "--force", saved.path);
  here.git("commit", "-qm", "Share");
  await send(here, (await updateCheckpoint(await openProject(here.root), saved, {})).checkpoint);
  await switchTo(there, (await receive(there))[0]);
  expect([there.head(), there.read(saved.path)]).toEqual([here.head(), committed]);
});

test("an unpushed commit that git finds harmful is refused, and leaves nothing behind", async () => {
  const { here, there } = twoClones();
  const entries = `${here.git("ls-tree", "HEAD")}\n040000 tree ${here.git("rev-parse", "HEAD^{tree}")}\t.git\n`;
  const bad = here.git("commit-tree", "-p", "HEAD", "-m", "Bad", gitWithInput(here, entries, "mktree"));
  here.git("reset", "-q", "--soft", here.git("commit-tree", "-p", bad, "-m", "Good", "HEAD^{tree}"));
  await send(here, await save(here));
  const before = allObjects(there);
  await expect(receive(there)).rejects.toMatchObject({ message: expect.stringContaining("git refuses") });
  expect(allObjects(there)).toBe(before);
});
