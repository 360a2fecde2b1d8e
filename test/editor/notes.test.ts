import assert from "node:assert/strict";
import * as vscode from "vscode";
import { RANDOM } from "../core/writing/secrets";
import { extension } from "../support/inside-host";
import { eventually, resetEditors, runCli, until, workspaceRepo } from "./support/window";

const run = <T>(command: string, ...args: unknown[]) => vscode.commands.executeCommand<T>(command, ...args);

describe("editing a note", () => {
  const repo = workspaceRepo();
  const uri = vscode.Uri.file(repo.path("HANDOFF.md"));
  let base: string;
  let editor: vscode.TextEditor;

  const diagnostics = () => vscode.languages.getDiagnostics(uri).filter(({ source }) => source === "Checkpoint");
  const problems = () => diagnostics().map(({ code, range }) => `${code}:${range.start.line + 1}`);
  const lenses = async (of = uri) =>
    (await run<vscode.CodeLens[]>("vscode.executeCodeLensProvider", of)).map(({ command }) => command);
  const linkOn = async (text: string) =>
    (await run<vscode.DocumentLink[]>("vscode.executeLinkProvider", uri)).find(
      ({ range }) => editor.document.getText(range) === text,
    )?.target;

  async function type(from: string, to: string) {
    const at = editor.document.getText().indexOf(from);
    assert.notEqual(at, -1);
    const range = new vscode.Range(editor.document.positionAt(at), editor.document.positionAt(at + from.length));
    assert.ok(await editor.edit((builder) => builder.replace(range, to)));
  }

  async function applyFix(code: string, title: string) {
    const { range } = await until(() => diagnostics().find((each) => each.code === code));
    const actions = await run<vscode.CodeAction[]>("vscode.executeCodeActionProvider", uri, range);
    assert.ok(await vscode.workspace.applyEdit(actions.find((action) => action.title === title).edit));
  }

  before(() => {
    base = repo.commit("Add the router", { "src/router.ts": "one\ntwo\nthree\n", ".gitignore": "HANDOFF.md\n" });
    const lines = ["# Routing", "", `Commit: ${base.slice(0, 7)}`, "", "## Next step", "- Fix `src/router.ts:2`", ""];
    repo.write({ "HANDOFF.md": lines.join("\r\n") });
  });

  beforeEach(async () => {
    editor = await vscode.window.showTextDocument(uri);
    await until(async () => (await lenses()).length > 0);
  });

  afterEach(resetEditors);

  it("shows the verdict, with Resume and Update, and only on a note", async () => {
    const [verdict, resume, update] = await lenses();
    assert.deepEqual([verdict.title, resume.title, update.title], ["$(pass)\u00a0Fresh", "Resume", "Update"]);
    await run(resume.command, ...resume.arguments);
    await until(() => vscode.window.activeTextEditor?.document.fileName.endsWith("router.ts"));
    const readme = await vscode.workspace.openTextDocument(repo.path("README.md"));
    assert.deepEqual(await lenses(readme.uri), []);
  });

  it("keeps typed words in the snapshot's copy of the note", async () => {
    repo.write({ "src/router.ts": "edited\n" });
    await runCli(repo.root, ["save", "Typed", "--next", "First words"]);
    const [path] = await vscode.workspace.findFiles(".agents/checkpoints/*typed*.md", null);
    editor = await vscode.window.showTextDocument(path);
    await until(async () => (await lenses(path)).length > 0);
    await type("First words", "Words that were typed");
    await editor.document.save();
    const copies = () => repo.git("for-each-ref", "--format=%(refname)^2", "refs/checkpoints").split("\n");
    await eventually(() => assert.match(repo.git("grep", "-h", "were typed", ...copies()), /Words that were typed/));
    await vscode.workspace.fs.delete(path);
    repo.git("checkout", "--", "src/router.ts");
  });

  it("links a path to its line, and a commit to its changes", async () => {
    const file = await linkOn("src/router.ts:2");
    assert.deepEqual([file.fsPath, file.fragment], [repo.path("src/router.ts"), "L2"]);
    const commit = await linkOn(base.slice(0, 7));
    await run(commit.path, ...JSON.parse(decodeURIComponent(commit.query)));
    await until(() => vscode.window.tabGroups.activeTabGroup.activeTab?.label.includes("Add the router"));
  });

  it("links nothing that leads out of the repository or that git does not know", async () => {
    await type("Fix", "See `../outside.ts`, `/etc/hosts`, abc1234 and README.md, then fix");
    assert.ok(await linkOn("README.md"));
    for (const text of ["../outside.ts", "/etc/hosts", "abc1234"]) assert.equal(await linkOn(text), undefined);
  });

  it("checks and judges the unsaved text", async () => {
    await type(base.slice(0, 7), "abc1234");
    await type("Fix", `With ${["ghp", RANDOM].join("_")}, fix`);
    await eventually(() => assert.deepEqual(problems(), ["unknown-commit:3", "credential:6"]));
    assert.doesNotMatch((await lenses())[0].title, /Fresh/);
    await applyFix("credential", "Replace it with [REDACTED]");
    assert.equal(editor.document.lineAt(5).text, "- With [REDACTED], fix `src/router.ts:2`");
    await run("workbench.action.files.revert");
    await eventually(() => assert.deepEqual(problems(), []));
  });

  it("starts no process while only prose is typed", async () => {
    await extension.exports.host.projects()[0].refresh();
    await linkOn("src/router.ts:2");
    const runs: unknown[] = [];
    const listening = extension.exports.workspace.onDidRunGit((gitRun) => runs.push(gitRun.args));
    await type("Fix", "TODO\n- Now carefully fix");
    await eventually(() => assert.deepEqual(problems(), ["todo:6"]));
    await Promise.all([lenses(), linkOn("src/router.ts:2")]);
    listening.dispose();
    assert.deepEqual(runs, []);
  });

  it("offers a place for the next step, selected for typing over", async () => {
    await type("- Fix `src/router.ts:2`", "");
    await applyFix("no-next-step", "Write the next step");
    await eventually(() => assert.match(editor.document.getText(editor.selection), /^TODO: /));
    await eventually(() => assert.deepEqual(problems(), ["todo:6"]));
  });

  it("follows the repository, and reports what the command line does", async () => {
    repo.commit("Move the router", { "src/router.ts": null, "lib/router.ts": "one\ntwo\nthree\n" });
    await eventually(() => assert.deepEqual(problems(), ["missing-file:6"]));
    assert.match((await lenses())[0].title, /Drifted · 1 commit/);
    assert.equal((await linkOn("src/router.ts:2")).fsPath, repo.path("lib/router.ts"));
    const printed = await runCli(repo.root, ["validate", "--json"]).catch((error) => error.stdout);
    const shown = diagnostics().map(({ code, message, range }) => ({ code, message, line: range.start.line + 1 }));
    assert.deepEqual(JSON.parse(printed).problems, shown);
    await applyFix("missing-file", "Change it to lib/router.ts");
    await eventually(() => assert.deepEqual(problems(), []));
  });

  it("drops its problems when its tab is closed", async () => {
    await eventually(() => assert.deepEqual(problems(), ["missing-file:6"]));
    await resetEditors();
    await eventually(() => assert.deepEqual(problems(), []));
  });

  it("drops its problems when the note is deleted", async () => {
    await eventually(() => assert.deepEqual(problems(), ["missing-file:6"]));
    repo.write({ "HANDOFF.md": null });
    await eventually(() => assert.deepEqual(problems(), []));
  });
});
