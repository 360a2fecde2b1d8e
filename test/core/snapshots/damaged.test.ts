import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { listCheckpoints } from "../../../src/core/checkpoints/catalog";
import { putBack } from "../../../src/core/checkpoints/put-back";
import { listRecoverable } from "../../../src/core/checkpoints/recoverable";
import { openProject } from "../../../src/core/project/project";
import { listSnapshotRefs } from "../../../src/core/snapshots/refs";
import { TestRepo, temporaryFolder } from "../../support/repo";
import { discardEdits, filesOf, gitWithInput, pause, refsOf, restore, save, stateOf } from "./support";

/** A checkpoint whose snapshot has been replaced by one made by hand. */
async function forge(change: (manifest, blob: (text: string) => string) => unknown, labelChanges = {}) {
  const repo = TestRepo.create({ a: "0" });
  const checkpoint = await save(repo.write({ a: "1" }));
  discardEdits(repo);
  const [ref] = refsOf(repo);
  const blob = (text: string) => gitWithInput(repo, text, "hash-object", "-w", "--stdin");
  const manifest = change(JSON.parse(repo.git("show", `${ref}^2:manifest.json`)), blob);
  const id = blob(typeof manifest === "string" ? manifest : JSON.stringify(manifest));
  const tree = gitWithInput(
    repo,
    `100644 blob ${id}\tmanifest.json\n100644 blob ${blob("# Note\n")}\tnote.md\n`,
    "mktree",
  );
  const label = JSON.stringify({ ...JSON.parse(repo.git("log", "-1", "--format=%b", ref)), ...labelChanges });
  const contents = repo.git("commit-tree", "-m", "contents", tree);
  repo.git(
    "update-ref",
    ref,
    repo.git("commit-tree", "-m", "forged", "-m", label, "-p", "HEAD", "-p", contents, "HEAD^{tree}"),
  );
  return { repo, checkpoint };
}

const file = (path: string, id: string, mode = "100644") => ({ path, work: { mode, id }, staged: null });
const withFiles = (files: (blob) => unknown[]) => (manifest, blob) => ({
  ...manifest,
  files: [...manifest.files, ...files(blob)],
});
const outside = temporaryFolder();

test.each([
  ...[
    "../escape",
    `${outside}/escape`,
    ".git/hooks/escape",
    "sub/.GIT/config",
    "git~1/config",
    "a/../../escape",
    "",
  ].map((path) => [`names ${path.replace(outside, "/elsewhere")}`, withFiles((blob) => [file(path, blob("x"))])]),
  [
    "writes below its own link",
    withFiles((blob) => [file("link", blob(outside), "120000"), file("link/escape", blob("x"))]),
  ],
  ["names a file twice", withFiles((blob) => [file("a", blob("x"))])],
  ["has a link with no target", withFiles((blob) => [file("link", blob(""), "120000")])],
  ["has a submodule's mode", withFiles((blob) => [file("module", blob("x"), "160000")])],
  ["has an option for an id", withFiles(() => [file("b", "--output=escape")])],
  ["names a missing blob", withFiles(() => [file("b", "1".repeat(40))])],
  ["names a missing staged blob", withFiles(() => [{ path: "b", staged: { mode: "100644", id: "1".repeat(40) } }])],
  ["names another base", (manifest) => ({ ...manifest, base: "1".repeat(40) })],
  [
    "puts unsaved text outside",
    (manifest, blob) => ({ ...manifest, unsaved: [{ path: "../x", name: "x", language: "", id: blob("x") }] }),
  ],
  ["is not JSON", () => "{"],
  ["lacks its fields", () => ({ version: 1 })],
])("a snapshot that %s is refused, and nothing is written", async (_, change) => {
  const { repo, checkpoint } = await forge(change);
  const before = stateOf(repo);
  await expect(restore(repo, checkpoint)).rejects.toMatchObject({ code: "snapshot-damaged" });
  expect([stateOf(repo), readdirSync(outside), refsOf(repo, "safety")]).toEqual([before, [], []]);
});

test("a hand-made base commit writes nothing outside the tree or into .git", async () => {
  const { repo, checkpoint } = await forge((manifest) => manifest);
  const treeOf = (entries: string) => gitWithInput(repo, entries, "mktree");
  const inner = treeOf(`100644 blob ${repo.git("rev-parse", "HEAD:a")}\tescape\n`);
  const base = repo.git("commit-tree", "-m", "base", treeOf(`040000 tree ${inner}\t..\n040000 tree ${inner}\t.git\n`));
  const [ref] = refsOf(repo);
  const manifest = JSON.stringify({ ...JSON.parse(repo.git("show", `${ref}^2:manifest.json`)), base });
  const contents = treeOf(
    `100644 blob ${gitWithInput(repo, manifest, "hash-object", "-w", "--stdin")}\tmanifest.json\n`,
  );
  const parents = ["-p", base, "-p", repo.git("commit-tree", "-m", "contents", contents)];
  repo.git(
    "update-ref",
    ref,
    repo.git("commit-tree", "-m", repo.git("log", "-1", "--format=%B", ref), ...parents, "HEAD^{tree}"),
  );
  await restore(repo, checkpoint, "exact");
  expect([filesOf(repo), repo.exists("../escape"), repo.exists(".git/escape")]).toEqual([{ a: "1" }, false, false]);
});

test("a snapshot of a later format says so", async () => {
  const { repo, checkpoint } = await forge((manifest) => ({ ...manifest, version: 2 }));
  await expect(restore(repo, checkpoint)).rejects.toMatchObject({ code: "snapshot-too-new" });
});

test("a hand-made ref cannot put its note back over work, or as a script", async () => {
  const { repo, checkpoint } = await forge((manifest) => manifest, { notePath: "run.sh" });
  rmSync(checkpoint.absolutePath);
  const project = await openProject(repo.root);
  const [item] = await listRecoverable(project, listCheckpoints(project));
  expect(await putBack(project, item)).toMatch(/^\.agents\/checkpoints\/.*\.md$/);
  expect(filesOf(repo)).toEqual({ a: "0" });
});

test("refs that are no snapshots cost only themselves", async () => {
  const repo = TestRepo.create({ a: "0" });
  const [good, bad] = [await save(repo.write({ a: "1" })), await save(repo.write({ a: "2" }))];
  repo.git("update-ref", `refs/checkpoints/saved/${bad.note.state.snapshot}`, "HEAD");
  repo.git("update-ref", "refs/checkpoints/other", "HEAD:a");
  repo.write({ ".git/refs/checkpoints/saved/dangling": `${"1".repeat(40)}\n` });
  const kinds = (await listSnapshotRefs((await openProject(repo.root)).repo)).map(({ kind }) => kind);
  expect(kinds).toEqual(["saved", "damaged", "damaged"]);
  await expect(restore(repo, bad)).rejects.toMatchObject({ code: "snapshot-damaged" });
  await restore(repo, good);
  expect(repo.read("a")).toBe("1");
});

test("a pause whose snapshot does not read back clears nothing", async () => {
  const repo = TestRepo.create({ a: "0" }).write({ a: "precious" });
  const id = repo.git("hash-object", "a");
  const onProgress = (step: string) => {
    const object = repo.path(`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`);
    if (!step.startsWith("Verifying")) return;
    rmSync(object);
    writeFileSync(object, deflateSync("blob 8\0corrupt!"));
  };
  await expect(pause(repo, {}, { onProgress })).rejects.toMatchObject({ code: "snapshot-damaged" });
  expect([repo.read("a"), listCheckpoints(await openProject(repo.root)).map(({ paused }) => paused)]).toEqual([
    "precious",
    [false],
  ]);
});
