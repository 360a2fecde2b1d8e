import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { contributes } from "../../package.json";
import { extension } from "../support/inside-host";
import { removeTemporaryFolders, TestRepo, temporaryFolder } from "../support/repo";
import {
  click,
  countDuring,
  host,
  labelsAt,
  NO_AUTOMATIC_SAVES,
  openFolders,
  projectAt,
  rowAt,
  settled,
  stateAt,
  statusItem,
  view,
  workspace,
} from "./support/sidebar";
import { eventually, resetEditors, runCli, until } from "./support/window";

const ROUTER = Array.from({ length: 30 }, (_, line) => `export const route${line} = ${line};\n`).join("");
const run = (name, ...args) => vscode.commands.executeCommand(`checkpoints.${name}`, ...args);
const newRepo = () => TestRepo.create({ "src/router.ts": ROUTER, "docs/guide.md": "guide\n", ...NO_AUTOMATIC_SAVES });
const save = (repo, title, ...options) => runCli(repo.root, ["save", title, "--file", "src/router.ts", ...options]);
const describes = (repo, title, pattern) => eventually(() => assert.match(stateAt(repo.root, "main", title), pattern));

async function opened(repo = newRepo(), folder = repo.root) {
  await openFolders(folder);
  return { repo, open: await projectAt(repo.root) };
}

describe("the sidebar", () => {
  before(() => vscode.commands.executeCommand("checkpoints.list.focus"));
  afterEach(resetEditors);
  after(async () => {
    await openFolders();
    removeTemporaryFolders();
  });

  describe("manifest", () => {
    it("declares every command that is registered", async () => {
      const declared = contributes.commands.map(({ command }) => command);
      const registered = (await vscode.commands.getCommands()).filter((id) =>
        /^checkpoints\.(?!list\.|turns\.)/.test(id),
      );
      assert.deepEqual(registered.sort(), declared.sort());
    });

    it("binds no key that the editor binds", async () => {
      const defaults = await vscode.workspace.openTextDocument(
        vscode.Uri.parse("vscode://defaultsettings/keybindings.json"),
      );
      const bound = [...defaults.getText().matchAll(/"key": "(.+?)",\s+"command": "(.+?)"/g)];
      assert.ok(bound.length > 500, "the default keybindings were read");
      for (const { key, mac, command } of contributes.keybindings) {
        const owners = bound.filter(([, keys]) => keys === (process.platform === "darwin" ? mac : key));
        assert.deepEqual(
          owners.map(([, , owner]) => owner),
          [command],
        );
      }
    });

    it("links only to commands that exist", async () => {
      const known = new Set([...(await vscode.commands.getCommands()), "git.init"]);
      const links = [...JSON.stringify(extension.packageJSON.contributes).matchAll(/\(command:([\w.]+)/g)];
      assert.ok(links.length > 0);
      assert.deepEqual(
        links.map(([, id]) => id).filter((id) => !known.has(id)),
        [],
      );
    });
  });

  describe("following changes", () => {
    it("shows a note from a terminal, also when its folder is new or was removed in between", async () => {
      const { repo } = await opened(TestRepo.create({ "a.txt": "a" }));
      for (const title of ["First", "Second"]) {
        repo.write({ [`.agents/checkpoints/${title}.md`]: `# ${title}\n\n## Next step\nGo on\n` });
        await eventually(() => assert.deepEqual(labelsAt(repo.root, "main"), [title]));
        repo.write({ ".agents": null });
        await eventually(() => assert.deepEqual(labelsAt(repo.root), ["Save a checkpoint…"]));
      }
    });

    it("goes from fresh to drifted to stale, with a badge and a status item for the last only", async () => {
      const { repo } = await opened();
      await save(repo, "Routing", "--next", "Fix the route", "--agent", "codex");
      await describes(repo, "Routing", /^Fresh, now$/);
      repo.write({ "src/router.ts": `${ROUTER}// more\n` });
      await describes(repo, "Routing", /^drifted · now$/);
      assert.deepEqual([view.badge?.value, statusItem.text], [undefined, "$(arrow-circle-right) Routing"]);
      repo.commit("Extend the router");
      await describes(repo, "Routing", /^stale · now$/);
      assert.deepEqual([view.badge?.value, statusItem.text], [1, "$(warning) Routing · stale"]);
      assert.equal(statusItem.command.command, "checkpoints.update");
      assert.deepEqual(labelsAt(repo.root, "main", "Routing"), [
        "Fix the route",
        "router.ts",
        "1 commit touches this work",
      ]);
      assert.match(rowAt(repo.root, "main", "Routing", "router.ts").item.description, /^changed$/);
      assert.equal(rowAt(repo.root, "main", "Routing").item.collapsibleState, vscode.TreeItemCollapsibleState.Expanded);
    });

    it("puts the branch that is checked out first, and warns of no other", async () => {
      const { repo } = await opened();
      repo.git("checkout", "-q", "-b", "side");
      repo.commit("Side work", { "src/router.ts": "side\n" });
      await save(repo, "On the side");
      await eventually(() => assert.deepEqual(labelsAt(repo.root), ["side"]));
      repo.git("checkout", "-q", "main");
      await eventually(() => assert.deepEqual(labelsAt(repo.root), ["main", "Other branches"]));
      const { item } = rowAt(repo.root, "Other branches", "side", "On the side");
      assert.deepEqual([item.iconPath.id, item.description], ["bookmark", "now"]);
      assert.equal(view.badge, undefined);
    });

    it("holds verdicts and head changes still during a rebase", async () => {
      const { repo, open } = await opened();
      repo.git("checkout", "-q", "-b", "upstream");
      repo.commit("Theirs", { "src/router.ts": "theirs\n" });
      repo.git("checkout", "-q", "main");
      const before = repo.commit("Ours", { "src/router.ts": "ours\n" });
      await save(repo, "Routing");
      await open.refresh();
      const changes = [];
      const listener = host.onDidChangeHead(({ from, to }) => changes.push([from.head, to.head]));
      assert.throws(() => repo.git("rebase", "upstream"));
      await until(() => open.state.rebasing);
      assert.deepEqual([open.state.latest.freshness.verdict, changes], ["fresh", []]);
      repo.write({ "src/router.ts": "both\n" }).git("add", "-A");
      repo.gitWith({ GIT_EDITOR: "true" }, "rebase", "--continue");
      await describes(repo, "Routing", /^stale/);
      listener.dispose();
      assert.deepEqual(changes, [[before, repo.head()]]);
    });

    it("turns a checkpoint stale when it expires, and otherwise lets time pass without git", async () => {
      const { repo, open } = await opened();
      await save(repo, "Routing", "--expires-in", "2");
      await describes(repo, "Routing", /^Fresh/);
      await settled();
      const afterDays = (days) => {
        open.project = { ...open.project, now: () => new Date(Date.now() + days * 86_400_000) };
        open.noticeTime();
      };
      assert.equal(await countDuring(workspace.onDidRunGit, () => afterDays(1)), 0);
      await describes(repo, "Routing", /^Fresh, 1d/);
      afterDays(3);
      await describes(repo, "Routing", /^stale · 3d/);
      assert.match(labelsAt(repo.root, "main", "Routing").join(), /It expired/);
    });

    it("runs no git for files that are not in play", async () => {
      const { repo } = await opened();
      await save(repo, "Routing");
      await describes(repo, "Routing", /^Fresh/);
      await settled();
      const output = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`out/${index}.js`, "built"]));
      assert.equal(await countDuring(workspace.onDidRunGit, () => repo.write(output)), 0);
    });

    it("follows the repository's settings, and names a bad one", async () => {
      const { repo } = await opened();
      repo.write({ "notes/mine.md": "# Mine\n\n## Next step\nGo on\n" });
      repo.write({ ".agents/checkpoints.json": '{ "extraLocations": ["notes"], "format": 7, "autoSave": "off" }' });
      await eventually(() => assert.deepEqual(labelsAt(repo.root, "main"), ["Mine"]));
      assert.match(rowAt(repo.root, "Check the settings").item.description, /"format" must be/);
    });
  });

  describe("finding projects", () => {
    it("sees the whole repository from a symlink to one of its subfolders", async () => {
      const repo = newRepo();
      const link = join(temporaryFolder(), "link");
      symlinkSync(repo.path("docs"), link, "junction");
      const { open } = await opened(repo, link);
      assert.equal(open.uriOf("docs/guide.md").fsPath, join(link, "guide.md"));
      assert.equal(host.projectOf(vscode.Uri.file(join(link, "guide.md"))), open);
      await save(repo, "Routing", "--file", "docs/guide.md");
      await describes(repo, "Routing", /^Fresh/);
      await settled();
      repo.write({ "src/router.ts": "outside the workspace\n" });
      await eventually(() => assert.equal(stateAt(repo.root, "main", "Routing", "router.ts"), "edited"));
      await settled();
      repo.write({ "docs/guide.md": "inside it\n" });
      await eventually(() => assert.equal(stateAt(repo.root, "main", "Routing", "guide.md"), "edited"));
    });

    it("notices git init, and then each repository in a plain folder", async () => {
      const [plain, container] = [new TestRepo(), temporaryFolder()];
      plain.write({ "HANDOFF.md": "# Handoff\n\n## Next step\nGo on\n" });
      await openFolders(plain.root, container);
      await eventually(() => assert.match(rowAt(plain.root, "Handoff").item.description, /^unknown/));
      plain.git("init", "-q", "-b", "main");
      await eventually(() => assert.deepEqual(labelsAt(plain.root, "main"), ["Handoff"]));

      const inside = ["api", "web"].map((name) => new TestRepo(join(container, name)));
      for (const repo of inside) {
        mkdirSync(repo.root);
        repo.git("init", "-q", "-b", "main");
      }
      await Promise.all(inside.map(({ root }) => projectAt(root)));
      await run("quickSave", { root: inside[1].root });
      const counts = host
        .projects()
        .slice(2)
        .map(({ project, state }) => [project.root, state.checkpoints.length]);
      assert.deepEqual(counts, [
        [inside[0].root, 0],
        [inside[1].root, 1],
      ]);
    });

    it("lists the other worktrees with their next steps, and the main checkout's private notes", async () => {
      const main = newRepo();
      const linked = main.addWorktree("side");
      await opened(linked);
      await save(main, "In main", "--next", "Ship it", "--agent", "codex");
      await eventually(() => assert.equal(stateAt(linked.root, "Other branches", "main"), "worktree · now"));
      assert.match(rowAt(linked.root, "Other branches", "main").tooltip().value, /by codex[\s\S]*Ship it/);
      await save(linked, "Private topic", "--format", "private");
      await eventually(() => assert.deepEqual(labelsAt(linked.root, "side"), ["Private topic"]));
    });

    it("still lists the notes when the repository breaks", async () => {
      const { repo } = await opened();
      await save(repo, "Routing");
      repo.write({ ".git/index": "not an index, but long enough to be read as one" });
      await eventually(() => assert.match(rowAt(repo.root, "Routing").item.description, /^unknown/));
      repo.write({ ".git/index": null }).git("reset", "-q");
      await describes(repo, "Routing", /^Fresh/);
    });
  });

  describe("where git is out of the ordinary", () => {
    const saveQuickly = async ({ root }) => {
      await run("quickSave", { root });
      return rowAt(root).children()[0];
    };

    it("saves on a detached HEAD, and in the middle of a merge", async () => {
      const { repo } = await opened();
      repo.git("checkout", "-q", "--detach");
      const theirs = repo.commit("Theirs", { "src/router.ts": "theirs\n" });
      const detached = await saveQuickly(repo);
      assert.equal(detached.item.label, "Detached HEAD");
      assert.equal(detached.children()[0].item.iconPath.id, "pass");
      repo.git("checkout", "-q", "main");
      repo.commit("Ours", { "src/router.ts": "ours\n" });
      assert.throws(() => repo.git("merge", theirs));
      assert.equal((await saveQuickly(repo)).children()[0].item.iconPath.id, "pass");
    });

    it("keeps notes without git, and checks them once it is installed", async () => {
      const [repo, path] = [newRepo(), process.env.PATH];
      process.env.PATH = temporaryFolder();
      try {
        const { open } = await opened(repo);
        assert.equal(open.state.whyUnchecked.code, "no-git");
        assert.match((await saveQuickly(repo)).item.description, /^unknown/);
      } finally {
        process.env.PATH = path;
      }
      await run("refresh");
      assert.equal(labelsAt(repo.root, "main").length, 1);
    });
  });

  describe("rows", () => {
    it("names a damaged state comment, and keeps the rest of the note", async () => {
      const { repo } = await opened();
      await save(repo, "Routing", "--next", "Fix the route");
      const { path } = await eventually(() => rowAt(repo.root, "main", "Routing"));
      repo.write({ [path]: repo.read(path).replace('"fingerprints":', "") });
      await eventually(() => assert.equal(rowAt(repo.root, "main", "Routing", /damaged/).item.iconPath.id, "info"));
      assert.ok(labelsAt(repo.root, "main", "Routing").includes("Fix the route"));
    });

    it("links to the plan, and keeps memories and finished tasks under one row", async () => {
      const { repo } = await opened(newRepo().write({ "docs/plans/2026-01-01-routing.md": "# Route by room\n" }));
      await save(repo, "Routing");
      const row = await eventually(() => rowAt(repo.root, "main", "Routing", "Route by room"));
      await click(row);
      await eventually(() => assert.match(vscode.window.activeTextEditor.document.getText(), /Route by room/));
      repo.write({ ".memory/rooms.md": "Rooms", ".memory/MEMORY.md": "- [Rooms](rooms.md) - one per customer\n" });
      await eventually(() => assert.deepEqual(labelsAt(repo.root, "Finished"), ["Rooms"]));
      await runCli(repo.root, ["finish", "--yes"]);
      await eventually(() => assert.match(labelsAt(repo.root, "Finished").join(), /Routing.*,Rooms/));
      assert.equal(rowAt(repo.root, "Trash").item.description, undefined);
    });

    it("lists bad notes with their problems beside the good ones", async () => {
      const { repo } = await opened();
      await save(repo, "Good");
      repo.write({
        ".agents/checkpoints/empty.md": "",
        ".agents/checkpoints/binary.md": Buffer.from([0, 1, 2, 0, 255, 0, 0, 7]),
        ".agents/checkpoints/huge.md": "x".repeat(2 * 1024 * 1024),
      });
      await eventually(() => assert.deepEqual(labelsAt(repo.root, "main").sort(), ["Good", "binary", "empty", "huge"]));
      for (const [title, problem] of [
        ["empty", /empty/],
        ["binary", /binary|not text/],
        ["huge", /limit/],
      ]) {
        await describes(repo, title, /^unreadable/);
        assert.match(labelsAt(repo.root, "main", title).join(), problem);
        assert.equal(rowAt(repo.root, "main", title).item.contextValue, "checkpoint foreign");
      }
      assert.equal(statusItem.text, "$(pass) Good");
    });

    it("folds a task's earlier checkpoints and the automatic ones, without warnings", async () => {
      const { repo } = await opened();
      await save(repo, "Routing", "--next", "Fix the route");
      repo.commit("Rewrite", { "src/router.ts": "new\n" });
      await run("quickSave", { root: repo.root });
      await runCli(repo.write({ "src/router.ts": "newer\n" }).root, ["save", "--auto"]);
      await eventually(() => assert.equal(stateAt(repo.root, "main", "Routing", "History"), "2"));
      assert.deepEqual([labelsAt(repo.root), labelsAt(repo.root, "main")], [["main"], ["Routing"]]);
      assert.equal(stateAt(repo.root, "main", "Routing", "Fix the route"), "Next step, earlier");
      const { item } = rowAt(repo.root, "main", "Routing", "History", "Fix the route");
      assert.deepEqual([item.iconPath.id, item.description], ["bookmark", "now"]);
    });

    it("pages a long branch, and reaches every note", async () => {
      const notes = Array.from({ length: 300 }, (_, n) => [
        `.agents/checkpoints/${n}.md`,
        `# Note ${n}\n\n## Next step\nGo\n`,
      ]);
      const { repo } = await opened(newRepo().write(Object.fromEntries(notes)));
      const pages = [["main"], ["main", "250 more"], ["main", "250 more", "50 more"]].map((path) =>
        labelsAt(repo.root, ...path),
      );
      assert.equal(pages[0].length, 51);
      assert.equal(new Set(pages.flat().filter((label) => label.startsWith("Note"))).size, 300);
    });

    it("shows a step without its Markdown, and paused work as paused", async () => {
      const { repo } = await opened();
      repo.write({ "src/router.ts": `${ROUTER}// mine\n` });
      await runCli(repo.root, ["pause", "Routing", "--next", "Make `route1` **lazy**", "--yes"]);
      repo.commit("Rewrite", { "src/router.ts": "new\n" });
      await eventually(() =>
        assert.match(labelsAt(repo.root, "main", "Routing").join(), /^Make route1 lazy,.*1 commit/),
      );
      assert.equal(stateAt(repo.root, "main", "Routing"), "paused · now");
      assert.deepEqual([view.badge, statusItem.text], [undefined, "$(debug-pause) Routing · paused"]);
    });

    it("names the function that changed, and gives the next step at its present line", async () => {
      const code = (first, second) => `function first() {\n${first}}\n\nfunction second() {\n  return ${second};\n}\n`;
      const repo = newRepo();
      repo.commit("Start", { "src/router.ts": code("", 1) });
      await opened(repo);
      await runCli(repo.root, ["save", "Routing", "--next", "Fix src/router.ts:5"]);
      repo.commit("Elsewhere", { "src/router.ts": code("  one();\n  two();\n", 1) });
      const below = () => labelsAt(repo.root, "main", "Routing");
      await eventually(() => assert.deepEqual(below(), ["Fix src/router.ts:7", "router.ts", "1 commit since"]));
      assert.equal(stateAt(repo.root, "main", "Routing", "router.ts"), "changed elsewhere");
      repo.commit("Here", { "src/router.ts": code("  one();\n  two();\n", 2) });
      await eventually(() => assert.equal(stateAt(repo.root, "main", "Routing", "router.ts"), "second changed"));
      assert.ok(labelsAt(repo.root, "main", "Routing", /this work$/).includes("Here"));
    });

    it("shows a check, which an edit to any file outdates until it is undone", async () => {
      const { repo } = await opened();
      await save(repo, "Routing", "--run", "git --version");
      const says = (state) => eventually(() => assert.equal(stateAt(repo.root, "main", "Routing", /^git/), state));
      await says("passed · now");
      assert.match(rowAt(repo.root, "main", "Routing").item.contextValue, /verifiable/);
      await settled();
      repo.write({ "docs/guide.md": "not in play\n" });
      await says("outdated");
      await settled();
      repo.write({ "docs/guide.md": "guide\n" });
      await says("passed · now");
    });

    it("says whose it is, that it is blocked, and that a scaffold is unfilled", async () => {
      const { repo } = await opened();
      const identity = ["user.name", "user.email"].map((key) => repo.git("config", "--default", "me", key).trim());
      const become = (...values) => ["user.name", "user.email"].map((key, at) => repo.git("config", key, values[at]));
      become("Kim", "kim@example.invalid");
      await save(repo, "Routing", "--blocked", "the review");
      become(...identity);
      await run("new", { root: repo.root });
      await describes(repo, "Routing", /^Fresh, blocked · Kim · now$/);
      assert.equal(stateAt(repo.root, "main", "Routing", "the review"), "Waits for");
      const [scaffold] = rowAt(repo.root, "main").children();
      assert.match(scaffold.item.description, /^unfilled/);
      assert.match(scaffold.children()[0].item.label, /^Fill in goal/);
    });

    it("offers to finish a task whose branch has landed", async () => {
      const { repo } = await opened();
      repo.git("checkout", "-q", "-b", "side");
      repo.commit("Side work", { "src/router.ts": "side\n" });
      await save(repo, "Routing");
      repo.git("checkout", "-q", "main");
      repo.git("merge", "-q", "--squash", "side");
      repo.commit("Squashed");
      const row = () => rowAt(repo.root, "Other branches", "side", "Routing");
      await eventually(() => assert.equal(row().item.description, "landed · now"));
      assert.match(row().item.contextValue, /landed/);
      assert.equal(row().children()[0].item.command.command, "checkpoints.finish");
    });

    it("tells apart two repositories with one name", async () => {
      const repos = ["acme", "globex"].map((owner) => new TestRepo(join(temporaryFolder(), owner, "api")));
      for (const repo of repos) repo.write({ "a.txt": "a" }).git("init", "-q");
      await openFolders(...repos.map(({ root }) => root));
      await eventually(() =>
        assert.deepEqual(
          repos.map(({ root }) => rowAt(root).item.label),
          ["acme/api", "globex/api"],
        ),
      );
    });

    it("opens a commit in the multi-file diff editor", async () => {
      const { repo } = await opened();
      await save(repo, "Routing");
      repo.commit("Rewrite", { "src/router.ts": "new\n", "docs/guide.md": null, "docs/new.md": "added\n" });
      await click(await eventually(() => rowAt(repo.root, "main", "Routing", /^1 commit/, "Rewrite")));
      await eventually(() =>
        assert.match(vscode.window.tabGroups.activeTabGroup.activeTab.label, /Rewrite \(3 files\)/),
      );
    });

    it("opens the diff of a renamed file with one click", async () => {
      const { repo } = await opened();
      await save(repo, "Routing");
      repo.commit("Move the router", { "src/router.ts": null, "src/chat/routes.ts": `// moved\n${ROUTER}` });
      await describes(repo, "Routing", /^stale/);
      await click(await eventually(() => rowAt(repo.root, "main", "Routing", "routes.ts")));
      const { original, modified } = await until(() => vscode.window.tabGroups.activeTabGroup.activeTab?.input);
      assert.equal((await vscode.workspace.openTextDocument(original)).getText(), ROUTER);
      assert.equal(modified.fsPath, repo.path("src/chat/routes.ts"));
    });
  });

  describe("commands", () => {
    it("pin, unpin, copy a briefing, delete and put back", async () => {
      const { repo } = await opened();
      await save(repo, "Routing", "--next", "Fix the route");
      const row = await eventually(() => rowAt(repo.root, "main", "Routing"));
      await run("pin", row);
      assert.match(repo.read(row.path), /^expires_at: never$/m);
      assert.equal(rowAt(repo.root, "main", "Routing").item.iconPath.id, "pinned");
      await run("unpin", row);
      assert.equal(rowAt(repo.root, "main", "Routing").item.iconPath.id, "pass");
      await run("copyBriefing", row);
      assert.match(await vscode.env.clipboard.readText(), /Fix the route/);
      const text = repo.read(row.path);
      await run("delete", row);
      assert.equal(repo.exists(row.path), false);
      await run("putBack", await eventually(() => rowAt(repo.root, "Trash", "Routing")));
      assert.equal(repo.read(row.path), text);
    });

    it("take the latest when given no row, but ask when their row was lost", async () => {
      const { repo } = await opened();
      await save(repo, "Routing");
      await describes(repo, "Routing", /^Fresh/);
      await vscode.window.showTextDocument(vscode.Uri.file(repo.path("src/router.ts")));
      await vscode.env.clipboard.writeText("untouched");
      let answered = false;
      void run("copyBriefing", undefined).then(() => {
        answered = true;
      });
      await until(async () => (await vscode.commands.executeCommand("workbench.action.closeQuickOpen")) ?? answered);
      assert.equal(await vscode.env.clipboard.readText(), "untouched");
      await run("copyBriefing");
      assert.match(await vscode.env.clipboard.readText(), /Routing/);
    });

    it("keep what is typed in a note's editor when they change the note", async () => {
      const { repo } = await opened();
      await save(repo, "Routing", "--goal", "Route chats");
      const row = await eventually(() => rowAt(repo.root, "main", "Routing"));
      await run("openAsText", row);
      const editor = await until(() => vscode.window.activeTextEditor);
      const at = editor.document.positionAt(editor.document.getText().indexOf("Route chats"));
      await editor.edit((edit) => edit.insert(at, "Quickly "));
      await run("pin", row);
      assert.match(repo.read(row.path), /expires_at: never[\s\S]*Quickly Route chats/);
    });

    it("open a scaffold at its first tab stop", async () => {
      const { repo, open } = await opened();
      await run("new", { root: repo.root });
      const { document } = vscode.window.activeTextEditor;
      const selected = () => document.getText(vscode.window.activeTextEditor.selection);
      assert.equal(document.getText(), repo.read(open.state.latest.path));
      await eventually(() => assert.match(selected(), /^TODO: what this work is for/));
      await vscode.commands.executeCommand("jumpToNextSnippetPlaceholder");
      await eventually(() => assert.match(selected(), /^TODO: what works/));
    });

    it("share notes in git, and make them private again", async () => {
      const { repo } = await opened();
      await run("quickSave", { root: repo.root });
      const visible = () => /\.md$/m.test(repo.git("status", "--short", "-uall"));
      assert.equal(visible(), false);
      await run("share", { root: repo.root });
      assert.equal(visible(), true);
      await run("makePrivate", { root: repo.root });
      assert.equal(visible(), false);
    });
  });
});
