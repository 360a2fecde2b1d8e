import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { saveCheckpoint } from "../../../src/core/actions/save/save";
import { judgeCheckpoints } from "../../../src/core/freshness/check";
import { openProject } from "../../../src/core/project/project";
import { selectCheckpoint } from "../../../src/core/select/select";
import { Actions } from "../../../src/vscode/preview/actions";
import { messageFor, renderDocument } from "../../../src/vscode/preview/document";
import { gatherFacts } from "../../../src/vscode/preview/gather";
import { NoteRenderer } from "../../../src/vscode/preview/markdown";
import { renderCheckpoint } from "../../../src/vscode/preview/page";
import { checkpoint as cli } from "../../support/cli";
import { TestRepo } from "../../support/repo";

const textOf = (markup: string) =>
  markup.replace(/<[^>]*>/g, "").replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
const offered = (markup: string, actions: Actions) =>
  [...markup.matchAll(/data-action="([^"]*)"/g)].map(([, key]) => actions.find(key));

function render(markdown: string, ...paths: string[]) {
  const actions = new Actions();
  const { markup } = new NoteRenderer(new Map(paths.map((path) => [path, { path, line: null }])), actions).blocks(
    markdown,
  );
  return { markup, text: textOf(markup).trim(), files: offered(markup, actions).map((action) => action.file) };
}

async function pageOf(repo: TestRepo) {
  const project = await openProject(repo.root);
  const { checkpoint, all } = await selectCheckpoint(project, { purpose: "read" });
  const page = renderCheckpoint(await gatherFacts(project, checkpoint, await judgeCheckpoints(project, all)));
  const parts = Object.fromEntries(messageFor("", page).parts.map(({ name, markup }) => [name, markup]));
  return { parts, actionsIn: (part: string) => offered(parts[part], page.actions) };
}

test.each([
  ["<script>alert(1)</script>", "<script>alert(1)</script>"],
  ["<next_action>\nGo on\n</next_action>", "<next_action>Go on\n</next_action>"],
  ["<!-- an aside -->", "<!-- an aside -->"],
  ["[run](command:workbench.action.quit)", "run (command:workbench.action.quit)"],
  ["<command:workbench.action.quit>", "command:workbench.action.quit"],
  ["[up](../../etc/passwd) [top](file:///etc/passwd)", "up (../../etc/passwd) top (file:///etc/passwd)"],
  ["![plot](data:image/png;base64,AAAA)", "Image: plot (data:image/png;base64,AAAA)"],
  ["[^1]: footnote", "[^1]: footnote"],
  ["src/__init__.py and setup.py", "src/__init__.py and setup.py"],
  ["bell\u0007 and \u202eturn", "bell\ufffd and \ufffdturn"],
])("%j is text", (markdown, text) => {
  const page = render(markdown);
  expect(page.text).toBe(text);
  expect(page.markup).not.toMatch(/<(?:a|img|script)\b/);
});

test("a remote image is a link, and is not loaded", () => {
  const { markup } = render("![plot](https://example.com/a.png)");
  expect(markup).toContain('href="https://example.com/a.png"');
  expect(markup).not.toContain("src=");
});

test("a table row keeps the cells that its header lacks", () => {
  expect(render("| Step | Command |\n|---|---|\n| count | `ls | wc -l` |").text).toContain("ls | wc -l");
});

test("a label after a list is not a part of its last item", () => {
  expect(render("files:\n  - a\ndone:\n  - b").markup).toContain("<p>done:</p>");
});

test("paths are links in prose, code and links, but not inside a longer path", () => {
  const markdown =
    "See src/a.ts:12, `src/a.ts`, [it](src/a.ts#L3) and `app/[id]/b (1).ts`. Not ../src/a.ts or src/a.tsx.";
  expect(render(markdown, "src/a.ts", "app/[id]/b (1).ts").files).toEqual([
    { path: "src/a.ts", line: 12 },
    { path: "src/a.ts", line: null },
    { path: "src/a.ts", line: 3 },
    { path: "app/[id]/b (1).ts", line: null },
  ]);
});

test("no Markdown yields an element, attribute or address of its own choosing", () => {
  const pieces = [
    "<",
    ">",
    '"',
    "'",
    "[",
    "](",
    ")",
    "![",
    "`",
    "```",
    "\n",
    "\n\n",
    " ",
    "|",
    "|-|",
    "# ",
    "- ",
    "&lt;",
  ];
  const words = [
    "<img src=x onerror=y>",
    "javascript:x",
    "command:x",
    "https://example.com/",
    "a.ts",
    '" style="x',
    "<b>",
  ];
  const attribute = / (?:class|title|tabindex|start|data-action|data-language)="[^"<>]*"| href="(?:#|https?:[^"<>]*)"/g;
  const element =
    /<\/?(?:p|a|br|hr|ul|ol|li|em|strong|s|code|pre|span|div|blockquote|h[3-6]|table|t[rhd]|thead|tbody)>/g;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces, ...words), { maxLength: 30, size: "max" }), (parts) => {
      expect(render(parts.join(""), "a.ts").markup.replace(attribute, "").replace(element, "")).not.toMatch(/[<>]/);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("the frame allows its own style and script, and nothing else", () => {
  const policy = textOf(/Policy" content="([^"]*)"/.exec(renderDocument("style.css", "script.js"))[1]);
  expect(policy).toMatch(/^default-src 'none'; style-src 'nonce-\w{32}'; script-src 'nonce-\w{32}';/);
  expect(policy).not.toMatch(/unsafe|https|img-src|connect-src/);
});

test("a stale checkpoint's page gives the reasons, the next step, the files, the commits and what applies", async () => {
  const repo = TestRepo.create({ "src/a.ts": "1", "src/b.ts": "1" }).write({ "src/b.ts": "2" });
  await saveCheckpoint(await openProject(repo.root), { title: "<b>Bold</b>", words: { next: ["Test src/a.ts"] } });
  repo.commit("<i>change</i> a", { "src/a.ts": "2" });
  const { parts, actionsIn } = await pageOf(repo);

  expect(textOf(parts.heading)).toContain("<b>Bold</b>");
  expect(textOf(parts.verdict)).toMatch(/^Stale .*src\/a\.ts/);
  expect(actionsIn("next")).toEqual([
    { kind: "command", command: "closeItem", with: { kind: "next", text: "Test src/a.ts" } },
    { kind: "place", file: { path: "src/a.ts", line: null } },
  ]);
  expect(actionsIn("files").filter(({ kind }) => kind === "changes")).toEqual([{ kind: "changes", path: "src/a.ts" }]);
  expect(textOf(parts.commits)).toContain("<i>change</i> a");
  expect(actionsIn("actions").flatMap(({ command }) => command ?? [])).toEqual([
    "resume",
    "update",
    "compare",
    "restore",
    "fork",
    "copyBriefing",
    "openAsText",
    "rename",
    "pin",
    "delete",
  ]);
  expect(textOf(parts.note)).toContain("agent-handoff/v1");
  expect(Object.values(parts).join("")).not.toMatch(/checkpoint-state|fingerprints/);
});

test("a quick save's page shows its task's last next step as an earlier one, and no empty section", async () => {
  const repo = TestRepo.create({ "a.ts": "1" });
  const project = await openProject(repo.root);
  await saveCheckpoint(project, { title: "Task", words: { next: ["Test the parser"] } });
  await saveCheckpoint(project, {});
  const { parts } = await pageOf(repo);

  expect(textOf(parts.next)).toMatch(/in an earlier checkpoint.*Test the parser/s);
  expect(parts.note).toMatch(/^<details id="boilerplate">/);
  expect(textOf(parts.note)).not.toMatch(/Key Chat Context|None recorded/);
});

test("another tool's note shows every word, in a folder with no git too", async () => {
  const note = [
    "\n# Gift cards\n\n---\ntopic: partial redemption\ntags:\n  - checkout\n  - ledger\n---",
    "<next_action>\nRefund the balance in pay.ts, never in /etc/hosts or ../outside.ts\n</next_action>",
    '```sh\nmake release\n```\n\n[guide](https://example.com "Reading list")',
    '<!-- checkpoint-state {"version":1,"fingerprints":[{"path -->',
  ];
  const { parts, actionsIn } = await pageOf(new TestRepo().write({ "HANDOFF.md": note.join("\n\n"), "pay.ts": "" }));

  const shown = textOf(parts.heading + parts.note);
  const unseen = ["sh", "https", "example", "com"];
  const words = note.slice(0, -1).join(" ").match(/\w+/g);
  expect(words.filter((word) => !shown.includes(word) && !unseen.includes(word))).toEqual([]);
  expect(shown).not.toContain("checkpoint-state");
  expect(textOf(parts.problems)).toContain("state comment is damaged");
  expect(actionsIn("note").map(({ file }) => file.path)).toEqual(["pay.ts"]);
  expect(actionsIn("actions").flatMap(({ command }) => command ?? [])).toEqual([
    "resume",
    "copyBriefing",
    "openAsText",
    "rename",
    "pin",
    "delete",
  ]);
});

const ROUTER = "function first() {\n  return 1;\n}\n\nfunction second() {\n  return 2;\n}\n";
const unfolded = (markup: string) => textOf(markup.replace(/<details[\s\S]*?<\/details>/g, ""));

test("the page shows a changed region's code, the step at its present line, and what Resume opens", async () => {
  const repo = TestRepo.create({ "src/router.js": ROUTER, "other.txt": "1" });
  cli(repo.root, ["save", "Routing", "--next", "Fix src/router.js:6"]);
  repo.commit("Unrelated", { "other.txt": "2" });
  repo.commit("Rework", { "src/router.js": `// one\n// two\n${ROUTER.replace("1", "10").replace("2", "a < b")}` });
  const { parts, actionsIn } = await pageOf(repo);

  expect(textOf(parts.files)).toMatch(/second changed.*- {3}return 2;\n\+ {3}return a < b;/s);
  expect(textOf(parts.files)).not.toContain("return 10");
  expect(textOf(parts.next)).toContain("Fix src/router.js:8");
  expect(actionsIn("next")).toContainEqual({ kind: "place", file: { path: "src/router.js", line: 8 } });
  expect(textOf(parts.actions)).toContain("Resume opens router.js:8.");
  expect(unfolded(parts.commits)).toMatch(/^1 commit touches this workRework[^U]*$/);
  expect(textOf(parts.commits)).toContain("1 other commitUnrelated");
});

test.each(["agent-handoff", "memory", "private", "claude"])(
  "in the %s format, each typed word is shown once, and the format's own are folded away",
  async (format) => {
    const repo = TestRepo.create({ "a.ts": "1" }).write({ "a.ts": "2" });
    const fields = [
      "goal",
      "state",
      "context",
      "next",
      "verified",
      "not-verified",
      "decision",
      "open",
      "avoid",
      "blocked",
    ];
    const typed = fields.map((field) => [`--${field}`, `typed ${field}!`]);
    cli(repo.root, ["save", "Task", "--format", format, ...typed.flat(), "--run", "git --version"]);
    const { parts } = await pageOf(repo);

    const shown = unfolded(Object.values(parts).join("\n"));
    expect(shown.match(/typed [a-z-]+!/g).sort()).toEqual(typed.map(([, text]) => text).sort());
    expect(shown.match(/git --version/g)).toHaveLength(1);
    expect(textOf(parts.checks)).toMatch(/git --version.*passed/);
    expect(unfolded(parts.note)).not.toMatch(
      /Task\b(?<!Current Task)|a\.ts|main|Observed|Expires|resume|None recorded|\d{4}-/i,
    );
  },
);

test("another tool's agent-handoff note keeps its own list of files in sight", async () => {
  const note = readFileSync("test/fixtures/notes/03-agent-handoff-v1.md", "utf8");
  const { parts } = await pageOf(TestRepo.create({ "a.ts": "1" }).write({ ".agents/checkpoints/refunds.md": note }));

  expect(unfolded(parts.note)).toMatch(/only once.*src\/lib\/retry\.ts.*sandbox/s);
  expect(unfolded(parts.note)).not.toMatch(/Resume Recipe|Recent Commits|created_at|double-click/);
  expect(textOf(parts.note)).toMatch(/created_at.*resume_snapshot\.py.*split refund/s);
});

test("every path that exists is a link, also a folder's and one in pasted output", async () => {
  const repo = TestRepo.create({ "src/a.ts": "1", "lib/b.ts": "1", "docs/c.md": "1" });
  const note = `# Handoff\n\nSee docs/ and ./src/a.ts.\n\n~~~\nat run (${repo.path("lib/b.ts")}:3:9)\n~~~\n\nNot lib/d.ts, .git/config or a.ts/../..`;
  const { actionsIn } = await pageOf(repo.write({ "HANDOFF.md": note }));

  expect(actionsIn("note").map(({ file }) => file)).toEqual([
    { path: "docs", line: null },
    { path: "src/a.ts", line: null },
    { path: "lib/b.ts", line: 3 },
  ]);
});

test("a problem is listed once, and not at all when the verdict names it", async () => {
  const repo = TestRepo.create({ "src/a.ts": "1" });
  const { path } = cli(repo.root, [
    "save",
    "Task",
    "--next",
    "Test src/a.ts",
    "--goal",
    "Mend src/a.ts",
    "--json",
  ]).json;
  repo.commit("Remove it", { "src/a.ts": null });
  repo.write({ [path]: repo.read(path).replace("## Files", "- TODO\n- TODO\n\n## Files") });
  const { parts } = await pageOf(repo);

  expect(textOf(parts.verdict)).toContain("src/a.ts was deleted");
  expect(textOf(parts.problems)).toMatch(/^1 problem in the noteA TODO is left here.*lines \d+ and \d+$/);
});
