import assert from "node:assert/strict";
import { symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { changeUnsaved } from "../../src/vscode/editors/unsaved";
import { extension } from "../support/inside-host";
import { temporaryFolder } from "../support/repo";
import { eventually, resetEditors, until, workspaceRepo } from "./support/window";

const run = vscode.commands.executeCommand;
const numbered = (name: string, length = 200) =>
  Array.from({ length }, (_, index) => `const ${name}${index} = compute(${index});\n`).join("");

describe("editors", () => {
  const repo = workspaceRepo();
  const uri = (path: string) => vscode.Uri.file(repo.path(path));
  const host = () => extension.exports.host;
  const open = () => host().projects()[0];
  const capture = () => host().captureEditors(open().project);

  /** Each group's tabs: `!` is pinned, `*` unsaved, and `>` the active one. */
  const grid = () =>
    vscode.window.tabGroups.all
      .toSorted((a, b) => a.viewColumn - b.viewColumn)
      .map(({ tabs }) =>
        tabs
          .map((tab) => `${tab.isActive ? ">" : ""}${tab.isPinned ? "!" : ""}${tab.label}${tab.isDirty ? "*" : ""}`)
          .join(" "),
      );
  const expectGrid = (...groups: string[]) => eventually(() => assert.deepEqual(grid(), groups));
  const cursorText = () => {
    const editor = vscode.window.activeTextEditor;
    return editor?.document.lineAt(editor.selection.active.line).text;
  };

  async function show(path: string, viewColumn = 1, line?: number) {
    const selection = line === undefined ? undefined : new vscode.Range(line, 6, line, 6);
    return vscode.window.showTextDocument(uri(path), { viewColumn, preview: false, selection });
  }

  async function type(editor: vscode.TextEditor, text: string) {
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), text));
  }

  async function save() {
    await run("checkpoints.quickSave");
    const { latest } = await open().refresh();
    return { root: open().project.root, path: latest.path };
  }

  before(async () => {
    await until(() => open()?.state);
    repo.commit("files", Object.fromEntries([..."abcdefg"].map((name) => [`${name}.txt`, numbered(name)])));
  });

  afterEach(async () => {
    await resetEditors();
    vscode.debug.removeBreakpoints(vscode.debug.breakpoints);
  });

  async function checkRoundTrip() {
    const layout = { orientation: 0, groups: [{ size: 0.6 }, { size: 0.4, groups: [{}, {}] }] };
    await run("vscode.setEditorLayout", layout);
    for (const name of "cabd") await show(`${name}.txt`);
    await show("c.txt");
    await run("workbench.action.pinEditor");
    await show("b.txt");
    await show("f.txt", 3);
    await show("e.txt", 2);
    await show("a.txt", 2);
    await run("workbench.action.pinEditor");
    await show("e.txt", 2);
    const saved = ["!c.txt a.txt >b.txt d.txt", "!a.txt >e.txt", ">f.txt"];
    await expectGrid(...saved);
    const checkpoint = await save();

    await resetEditors();
    for (const name of "dgb") await show(`${name}.txt`);
    await show("d.txt");
    await run("workbench.action.pinEditor");
    await run("checkpoints.resume", checkpoint);
    await expectGrid(...saved);
    assert.equal(vscode.window.tabGroups.activeTabGroup.viewColumn, 2);
    const { groups } = await run("vscode.getEditorLayout");
    assert.equal(groups[1].groups.length, 2);
    assert.ok(Math.abs(groups[0].size / (groups[0].size + groups[1].size) - 0.6) < 0.02);

    await run("checkpoints.back");
    await expectGrid(">!d.txt g.txt b.txt");
  }

  it("come back in their groups and order, pinned and active as saved, and Back undoes it", checkRoundTrip);

  it("come back the same where the editor's internal command for opening tabs fails", async () => {
    let calls = 0;
    const broken = vscode.commands.registerCommand("_workbench.openWith", () => {
      calls++;
      throw new Error("command '_workbench.openWith' not found");
    });
    await checkRoundTrip().finally(() => broken.dispose());
    assert.ok(calls > 0);
  });

  it("count a diff as its file, with its cursor, and Back adds no tab for it", async () => {
    await show("a.txt");
    await run("vscode.diff", uri("b.txt"), uri("a.txt"), "twin", { preview: false });
    await run("vscode.diff", uri("b.txt"), uri("c.txt"), "diff", { preview: false });
    const editor = await until(() =>
      vscode.window.visibleTextEditors.find(({ document }) => /c0/.test(document.getText())),
    );
    editor.selection = new vscode.Selection(70, 0, 70, 0);
    const checkpoint = await save();
    assert.ok(open().state.latest.freshness.files.some(({ path }) => path === "c.txt"));

    await run("checkpoints.resume", checkpoint);
    await expectGrid("a.txt >c.txt twin diff");
    await eventually(() => assert.equal(cursorText(), "const c70 = compute(70);"));
    await run("checkpoints.back");
    await expectGrid(">a.txt twin diff");
  });

  it("keep many tabs in order wherever new tabs are set to open", async () => {
    const names = Array.from({ length: 30 }, (_, index) => `many/${(index * 7) % 30}.txt`);
    repo.commit("many", Object.fromEntries(names.map((name) => [name, name])));
    const editors = { layout: null, groups: [{ tabs: names.map((path) => ({ path })), activeTab: 11 }] };
    const state = { version: 1, editors: { ...editors, activeGroup: 0, breakpoints: [], terminals: [] } };
    repo.write({ "CHECKPOINT.md": `# Many\nNext step: read\n\n<!-- checkpoint-state ${JSON.stringify(state)} -->\n` });
    const settings = vscode.workspace.getConfiguration("workbench.editor");
    for (const position of ["left", "first", undefined]) {
      await settings.update("openPositioning", position, true);
      await run("checkpoints.resume", uri("CHECKPOINT.md"));
      await expectGrid(names.map((name, index) => `${index === 11 ? ">" : ""}${basename(name)}`).join(" "));
      await resetEditors();
    }
    repo.write({ "CHECKPOINT.md": null });
  });

  it("put every cursor on its line of code, after renames and lines added above", async () => {
    repo.commit("two more", { "front.txt": numbered("front"), "behind.txt": numbered("behind") });
    const behind = await show("behind.txt");
    behind.selections = [new vscode.Selection(122, 9, 120, 6), new vscode.Selection(130, 0, 130, 5)];
    await until(async () => (await capture()).state.groups[0].tabs[0].selections.length === 2);
    const front = await show("front.txt", 1, 80);
    const top = await eventually(() => {
      assert.ok(front.visibleRanges[0].contains(front.selection));
      return front.visibleRanges[0].start.line;
    });
    const checkpoint = await save();
    await resetEditors();
    repo.commit("move", {
      "front.txt": null,
      "behind.txt": null,
      "moved/ahead.txt": numbered("new", 15) + numbered("front"),
      "moved/after.txt": numbered("more", 7) + numbered("behind"),
    });

    await run("checkpoints.resume", checkpoint);
    await expectGrid("after.txt >ahead.txt");
    assert.equal(cursorText(), "const front80 = compute(80);");
    assert.equal(vscode.window.activeTextEditor.selection.active.character, 6);
    await eventually(() => assert.equal(vscode.window.activeTextEditor.visibleRanges[0].start.line, top + 15));
    // A save before that tab has shown must not lose its cursor.
    assert.equal((await capture()).state.groups[0].tabs[0].selections[0].active.line, 120);
    await run("workbench.action.previousEditor");
    await eventually(() =>
      assert.deepEqual(
        vscode.window.activeTextEditor.selections.map(({ anchor, active }) => [anchor.line, active.line]),
        [
          [129, 127],
          [137, 137],
        ],
      ),
    );
  });

  it("let a jump into a restored background tab win over its saved cursor", async () => {
    await show("a.txt", 1, 50);
    await show("b.txt");
    const checkpoint = await save();
    await resetEditors();
    await run("checkpoints.resume", checkpoint);
    await show("a.txt", 1, 150);
    await until(async () => (await capture()).state.groups[0].tabs[0].selections[0].active.line === 150);
    assert.equal(cursorText(), "const a150 = compute(150);");
  });

  it("never close an unsaved editor or another folder's file, and change no file", async () => {
    await show("a.txt", 1, 40);
    const checkpoint = await save();
    await resetEditors();
    const outside = join(temporaryFolder(), "outside.txt");
    writeFileSync(outside, "outside");
    await type(await show("a.txt"), "typed\ntwice\n");
    await type(await show("b.txt"), "typed");
    await show("c.txt");
    await vscode.window.showTextDocument(vscode.Uri.file(outside), { preview: false });
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: "draft" }));

    await run("checkpoints.resume", checkpoint);
    await expectGrid(">a.txt* b.txt* outside.txt draft*");
    assert.equal(cursorText(), "const a40 = compute(40);");
    const unsaved = (await capture()).unsaved.map(({ text }) => text.slice(0, 5));
    assert.deepEqual(unsaved.sort(), ["draft", "typed", "typed"]);
    assert.equal(repo.git("status", "--short"), "");
  });

  it("move an unsaved editor to the group that it was saved in", async () => {
    await show("a.txt");
    await show("b.txt", 2);
    const checkpoint = await save();
    await resetEditors();
    await type(await show("b.txt"), "typed");
    await run("checkpoints.resume", checkpoint);
    await expectGrid(">a.txt", ">b.txt*");
    assert.match(vscode.window.activeTextEditor.document.getText(), /^typed/);
  });

  it("place the cursor again when the editor was still showing the text from before a checkout", async () => {
    repo.commit("open file", { "stale.txt": numbered("stale") });
    await show("stale.txt", 1, 100);
    await run("checkpoints.resume", await save());
    repo.write({ "stale.txt": `${numbered("above", 12)}${numbered("stale")}// below\n` });
    await until(() => vscode.window.activeTextEditor.document.lineCount > 210);
    await eventually(() => assert.equal(cursorText(), "const stale100 = compute(100);"));
    repo.commit("checked out");
  });

  it("keep an image in its own editor, in its place", async () => {
    repo.commit("image", { "dot.gif": Buffer.from("R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=", "base64") });
    await show("a.txt");
    await run("vscode.open", uri("dot.gif"), { preview: false });
    await show("b.txt");
    const checkpoint = await save();
    await resetEditors();
    await run("checkpoints.resume", checkpoint);
    await expectGrid("a.txt dot.gif >b.txt");
    assert.ok(vscode.window.tabGroups.activeTabGroup.tabs[1].input instanceof vscode.TabInputCustom);
  });

  it("are the latest checkpoint's when none is named, but a row that got lost on the way is asked for", async () => {
    await show("e.txt");
    await save();
    await resetEditors();
    let hasEnded = false;
    void run("checkpoints.resume", undefined).then(() => {
      hasEnded = true;
    });
    await until(() => run("workbench.action.closeQuickOpen").then(() => hasEnded));
    await expectGrid("");
    await run("checkpoints.resume");
    await expectGrid(">e.txt");
  });

  it("open without a file that is gone, and drop the group that held only that", async () => {
    repo.commit("soon gone", { "gone.txt": numbered("gone") });
    await show("gone.txt");
    await show("a.txt", 2);
    await show("b.txt", 2);
    const checkpoint = await save();
    await resetEditors();
    repo.commit("gone", { "gone.txt": null });
    await run("checkpoints.resume", checkpoint);
    await expectGrid("a.txt >b.txt");
  });

  it("are added for another tool's note, at the lines that it meant", async () => {
    const base = repo.commit("old", { "lib/old.txt": numbered("old") });
    repo.write({ "HANDOFF.md": `# Handoff\nCommit: ${base}\n\n## Files\n- c.txt\n- lib/old.txt:31\n` });
    repo.commit("rename", { "lib/old.txt": null, "lib/new.txt": numbered("top", 9) + numbered("old") });
    await show("g.txt");
    await run("checkpoints.resume", uri("HANDOFF.md"));
    await expectGrid("g.txt c.txt >new.txt");
    assert.equal(cursorText(), "const old30 = compute(30);");
    repo.commit("no note", { "HANDOFF.md": null });
  });

  it("bring back breakpoints on their lines, and leave a stranger's condition disabled", async () => {
    repo.commit("debugged", { "debugged.txt": numbered("debugged") });
    await show("a.txt");
    const at = (line: number) => new vscode.Location(uri("debugged.txt"), new vscode.Position(line, 0));
    vscode.debug.addBreakpoints([
      new vscode.SourceBreakpoint(at(10)),
      new vscode.SourceBreakpoint(at(20), true, "mine > 1"),
      new vscode.SourceBreakpoint(at(30), true, "edited > 1"),
    ]);
    const checkpoint = await save();
    vscode.debug.removeBreakpoints(vscode.debug.breakpoints);
    repo.write({ [checkpoint.path]: repo.read(checkpoint.path).replace("edited", "launch()") });
    repo.commit("longer", { "debugged.txt": `// one\n// two\n${numbered("debugged")}` });

    await run("checkpoints.resume", checkpoint);
    const breakpoints = () =>
      vscode.debug.breakpoints.map(({ location, enabled, condition }) => [
        location.range.start.line,
        enabled,
        condition,
      ]);
    assert.deepEqual(breakpoints(), [
      [12, true, undefined],
      [22, true, "mine > 1"],
      [32, false, "launch() > 1"],
    ]);
    await run("checkpoints.back");
    assert.deepEqual(breakpoints(), []);
  });

  it("never open a path that leaves the repository through a link", async () => {
    const outside = temporaryFolder();
    writeFileSync(join(outside, "private.txt"), "private");
    symlinkSync(outside, repo.path("link"), "junction");
    const groups = [
      { tabs: [{ path: "link/private.txt" }, { path: "a.txt", viewType: "no.such.editor" }], activeTab: 0 },
    ];
    const editors = { layout: null, groups, activeGroup: 7, breakpoints: [], terminals: [] };
    const comment = `<!-- checkpoint-state ${JSON.stringify({ version: 1, editors })} -->`;
    repo.write({ "CHECKPOINT.md": `# Links\nNext step: read\n\n${comment}\n` });
    await run("checkpoints.resume", uri("CHECKPOINT.md"));
    await expectGrid(">a.txt");
    repo.write({ "CHECKPOINT.md": null, link: null });
  });

  it("are captured without notes, selected text or anything of a secret's lines", async () => {
    repo.write({ ".env": "NAME=value\n", "HANDOFF.md": "# Handoff\nNext step: read\n" });
    const problems = vscode.languages.createDiagnosticCollection();
    const problem = (message: string, severity = vscode.DiagnosticSeverity.Error) =>
      new vscode.Diagnostic(new vscode.Range(4, 0, 4, 1), message, severity);
    problems.set(uri("a.txt"), [problem("Broken"), problem("Untidy", vscode.DiagnosticSeverity.Warning)]);
    problems.set(uri(".env"), [problem("NAME=value is wrong")]);
    const terminal = vscode.window.createTerminal({ name: "server", cwd: uri("many") });
    await show(".env");
    (await show("a.txt")).selection = new vscode.Selection(3, 0, 4, 0);
    await show("HANDOFF.md");

    const { state, errors } = await capture();
    assert.deepEqual(
      state.groups[0].tabs.map(({ path, landmark }) => [path, typeof landmark]),
      [
        [".env", "undefined"],
        ["a.txt", "string"],
      ],
    );
    assert.equal(state.groups[0].activeTab, 1);
    assert.doesNotMatch(JSON.stringify(state), /compute|value/);
    assert.deepEqual(errors, [{ path: "a.txt", line: 5, message: "Broken" }]);
    assert.deepEqual(state.terminals, [{ name: "server", folder: "many" }]);
    problems.dispose();
    terminal.dispose();
    repo.write({ ".env": null, "HANDOFF.md": null });
  });

  it("lose only the text that a plan has stored, which then comes back unsaved", async () => {
    await type(await show("a.txt"), "stored ");
    await type(await show("b.txt"), "stored ");
    await show("c.txt");
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: "draft" }));
    const { unsaved } = await capture();
    await type(await show("b.txt"), "later ");

    const clearing = unsaved.map(({ text, ...editor }) => ({ ...editor, before: text, after: null }));
    assert.deepEqual(await changeUnsaved(open(), clearing), ["b.txt"]);
    assert.deepEqual(
      (await capture()).unsaved.map(({ path }) => path),
      ["b.txt"],
    );
    const returning = unsaved.map(({ text, ...editor }) => ({ ...editor, before: null, after: text }));
    assert.deepEqual(await changeUnsaved(open(), returning), ["b.txt"]);
    const texts = (await capture()).unsaved.map(({ path, text }) => `${path}: ${text.slice(0, 15)}`);
    assert.deepEqual(texts.sort(), ["a.txt: stored const a0", "b.txt: later stored co", "null: draft"]);
    assert.equal(repo.git("status", "--short"), "");
  });
});
