import { execFile } from "node:child_process";
import { chmodSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { WindowServer } from "../../src/core/editors/window-server";
import { lines } from "../core/snapshots/support";
import { throwawayHome } from "../support/agents";
import { CLI } from "../support/cli";
import { Editors } from "../support/editors";
import { TestRepo } from "../support/repo";

Object.assign(process.env, throwawayHome().env);

const COMMITTED = ["a", "vault/kept", "docs/checkpoint.md"];
const PATHS = [...COMMITTED, "b", "vault/new", "data/rows", "HANDOFF.md", ".claude/checkpoints/theirs.md"];
const RULES = ["", "data/\n", "b\n", "*.md\n", "vault/\ndata/\n"];
// Root reads a folder whatever its mode, unless it gives up these powers.
const AS_USER = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];

const place = { path: fc.constantFrom(...PATHS), line: fc.integer({ min: 1, max: 9 }) };
const act = (kind: string, fields = {}) => fc.record({ kind: fc.constant(kind), ...fields });
const byUser = fc.oneof(
  { weight: 4, arbitrary: act("write", place) },
  { weight: 3, arbitrary: act("type", place) },
  { weight: 2, arbitrary: act("ignore", { rules: fc.constantFrom(...RULES) }) },
  ...["delete", "stage"].map((kind) => act(kind, place)),
  ...["untitled", "saveAll", "commit", "lock"].map((kind) => act(kind)),
);
const byProduct = fc.oneof(
  {
    weight: 4,
    arbitrary: act("restore", { which: fc.nat(), way: fc.constantFrom([], [], ["--keep-edits"], ["--exact"]) }),
  },
  { weight: 2, arbitrary: act("save") },
  act("pause"),
  act("undo"),
);
const round = fc.record({ edits: fc.array(byUser, { minLength: 1, maxLength: 5 }), command: byProduct });

/** A user at work, with a window open. Every version that they write is unlike any other. */
class Walk {
  readonly repo = TestRepo.create(Object.fromEntries(COMMITTED.map((path) => [path, lines(9)])));
  readonly editors = new Editors(this.repo);
  /** Each checkpoint, with the untracked files that its save could not see. */
  readonly saves: { id: string; unseen: string[] }[] = [];
  /** What each command removed or overwrote, by its safety snapshot. */
  readonly losses: { id: string; contents: string[] }[] = [];
  private isLocked = false;
  private versions = 0;

  edit({ kind, path, line, rules }) {
    const { repo, editors } = this;
    const edited = (text: string) =>
      text
        .split("\n")
        .with(line - 1, `version ${++this.versions}`)
        .join("\n");
    const exists = path !== undefined && repo.exists(path);
    if (kind === "write") repo.write({ [path]: edited(exists ? repo.read(path) : lines(9)) });
    if (kind === "type" && exists) editors.type({ [path]: edited(editors.typed.get(path) ?? repo.read(path)) });
    if (kind === "delete" && exists && !editors.typed.has(path)) repo.write({ [path]: null });
    if (kind === "stage" && exists) repo.git("add", "--force", path);
    if (kind === "untitled") editors.type({}, `version ${++this.versions}`);
    if (kind === "saveAll") editors.saveAll();
    if (kind === "ignore") repo.write({ ".gitignore": rules });
    if (kind === "commit") repo.commit("later");
    if (kind === "lock") this.isLocked = !this.isLocked;
  }

  async command({ kind, which = 0, way = [] }) {
    const [before, unseen] = [this.contents(), this.unseen()];
    const restored = kind === "restore" ? this.saves[which % this.saves.length] : undefined;
    const spared = restored?.unseen.filter((path) => this.repo.exists(path) && !this.tracked().includes(path)) ?? [];
    const words = {
      save: ["Work"],
      pause: ["Aside", "--yes"],
      restore: [restored?.id, ...way, "--yes"],
      undo: ["--yes"],
    };
    const [last] = this.safetyIds();
    const result = await this.run(kind, ...words[kind]);
    if (kind === "save" || kind === "pause") this.saves.push({ id: result.id, unseen });
    expect(
      spared.filter((path) => !this.repo.exists(path)),
      "deleted, though the save could not see it",
    ).toEqual([]);

    const after = this.contents();
    const contents = before.filter((content) => !after.includes(content));
    const [id] = this.safetyIds();
    if (id === last) expect(after, "changed with no safety snapshot").toEqual(before);
    else this.losses.push({ id, contents });
  }

  async expectAllComesBack() {
    this.isLocked = false;
    for (const { id, contents } of this.losses.filter(({ contents }) => contents.length > 0)) {
      await this.run("undo", id, "--yes");
      // A staged version that a commit has overtaken is not staged again, so only its bytes are looked for.
      const staged = contents.filter((content) => content.startsWith("staged"));
      for (const content of staged) this.repo.git("cat-file", "-e", content.split(" ")[2]);
      const texts = this.contents().map(textOf);
      const missing = contents.filter((content) => !staged.includes(content) && !texts.includes(textOf(content)));
      expect(missing, `lost before ${id}`).toEqual([]);
    }
  }

  private contents() {
    const { repo, editors } = this;
    return [
      ...[...PATHS, ".gitignore"].filter((path) => repo.exists(path)).map((path) => `file ${path}\0${repo.read(path)}`),
      ...[...editors.typed].map(([path, text]) => `typed ${path}\0${text}`),
      ...editors.untitled.map((text) => `untitled\0${text}`),
      ...repo
        .git("ls-files", "--stage")
        .split("\n")
        .filter(Boolean)
        .map((entry) => `staged ${entry}`),
    ].sort();
  }

  private tracked() {
    return this.repo.git("ls-files").split("\n");
  }

  private unseen() {
    const ignored = this.repo.git("ls-files", "--others", "--ignored", "--exclude-standard").split("\n");
    const untracked = PATHS.filter((path) => this.repo.exists(path) && !this.tracked().includes(path));
    return untracked.filter((path) => ignored.includes(path) || (this.isLocked && path.startsWith("vault/")));
  }

  private safetyIds() {
    const refs = this.repo.git("for-each-ref", "--format=%(refname:lstrip=3)", "refs/checkpoints/safety").split("\n");
    const known = new Set(this.losses.map(({ id }) => id));
    return [...refs.filter((id) => id && !known.has(id)), ...[...known].reverse()];
  }

  /** Not by `checkpoint()`, which would keep this process from answering as the window. */
  private async run(...args: string[]) {
    const [program, ...rest] = [...AS_USER, process.execPath, CLI, ...args, "--json"];
    const locked = this.isLocked && this.repo.exists("vault") ? this.repo.path("vault") : null;
    if (locked) chmodSync(locked, 0);
    const stdout = await new Promise<string>((done) =>
      execFile(program, rest, { cwd: this.repo.root }, (_error, output) => done(output)),
    );
    if (locked) chmodSync(locked, 0o755);
    const result = JSON.parse(stdout);
    if (result.error) expect(["cannot-undo", "nothing-to-undo"], stdout).toContain(result.error.code);
    return result;
  }
}

const textOf = (content: string) => content.slice(content.indexOf("\0") + 1);

test("whatever a command removes or overwrites comes back by a command", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(byUser, { minLength: 4, maxLength: 8 }),
      fc.array(round, { minLength: 6, maxLength: 6 }),
      async (start, rounds) => {
        const walk = new Walk();
        const window = await WindowServer.start(walk.editors.capture, walk.editors.change);
        try {
          await window.announce([walk.repo.root]);
          for (const { edits, command } of [{ edits: start, command: { kind: "save" } }, ...rounds]) {
            for (const edit of edits) walk.edit(edit);
            await walk.command(command);
          }
          await walk.expectAllComesBack();
        } finally {
          window.dispose();
        }
      },
    ),
    { seed: Number(process.env.SEED ?? 20260513), numRuns: Number(process.env.RUNS ?? 6), endOnFailure: true },
  ));
