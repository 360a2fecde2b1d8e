import { join } from "node:path";
import { createFile } from "../../base/files/write";
import { maskCredentials } from "../../base/secrets/credentials";
import { momentOf } from "../../base/text/time";
import { oneLine, shortCommit, shorten, withoutControls } from "../../base/text/words";
import { holdersOf } from "../../checkpoints/items";
import type { Checkpoint } from "../../checkpoints/model";
import { slugOf } from "../../notes/write/names";
import { WRITTEN_BY_FINISH } from "./archive";
import { documentsIn, textOf } from "./documents";
import { addToIndex, MEMORY_INDEX } from "./memory";

/** Something that a task recorded and that may outlive it. */
export type Lesson = {
  readonly kind: "decision" | "avoid";
  readonly text: string;
  /** The checkpoint that first recorded it. */
  readonly source: Checkpoint;
};

const MOST_FILES = 12;

const KINDS = {
  decision: {
    label: "Decision",
    type: "project",
    howToApply: "Follow this in related work, after checking that its reason still holds.",
  },
  avoid: {
    label: "Do not redo",
    type: "feedback",
    howToApply: "Do not try this again unless the code has changed in a way that bears on it.",
  },
} as const;

/** Each once, in the order in which they were first recorded. The task comes oldest first. */
export function lessonsOf(task: readonly Checkpoint[]): Lesson[] {
  const lessons = new Map<string, Lesson>();
  const holders = {
    decisions: holdersOf(task.toReversed(), "decisions"),
    avoid: holdersOf(task.toReversed(), "avoid"),
  };
  for (const source of task) {
    const textsOf = (list: keyof typeof holders): readonly string[] =>
      holders[list].includes(source) ? source.note.words[list] : [];
    for (const [kind, texts] of [
      ["decision", textsOf("decisions")],
      ["avoid", textsOf("avoid")],
    ] as const) {
      for (const text of texts.map(asQuotedLine)) {
        const key = `${kind} ${text.toLowerCase()}`;
        if (!lessons.has(key)) lessons.set(key, { kind, text, source });
      }
    }
  }
  return [...lessons.values()];
}

/** A note's words, fit to stand on one line of another file. */
export function asQuotedLine(text: string): string {
  return oneLine(withoutControls(maskCredentials(text))).replaceAll("<!--", "<\\!--");
}

export function describeLesson({ kind, text }: Pick<Lesson, "kind" | "text">): string {
  return `${KINDS[kind].label}: ${text}`;
}

/** Writes a memory file for each lesson that has none, gives each its one line in the index, and returns their paths. */
export async function remember(root: string, folder: string, lessons: readonly Lesson[]): Promise<string[]> {
  const lines = new Map<string, string>();
  for (const lesson of lessons) {
    const name = await writeMemory(root, folder, lesson);
    const title = shorten(lesson.text.split(/ [—–-] |[.;:] /)[0] ?? lesson.text, 60).replace(/[[\]\\]/g, "\\$&");
    lines.set(`${folder}/${name}`, `- [${title}](${name}) — ${shorten(describeLesson(lesson), 150)}`);
  }
  await addToIndex(root, folder, lines);
  return [...lines.keys()];
}

async function writeMemory(root: string, folder: string, lesson: Lesson): Promise<string> {
  const observation = describeLesson(lesson);
  const twin = documentsIn(root, folder).find((memory) => textOf(memory).split("\n").includes(observation));
  if (twin) return twin.path.slice(folder.length + 1);
  for (let attempt = 1; ; attempt++) {
    const name = slugOf(lesson.text) + (attempt === 1 ? "" : `-${attempt}`);
    // Where letter case does not count, memory.md is the index.
    if (`${name}.md` === MEMORY_INDEX.toLowerCase()) continue;
    if (await createFile(join(root, folder, `${name}.md`), renderMemory(name, lesson))) return `${name}.md`;
  }
}

function renderMemory(name: string, lesson: Lesson): string {
  const { title, instant, note } = lesson.source;
  const [commit] = note.commits;
  const where = [note.branch && `on ${asQuotedLine(note.branch)}`, commit && `at ${shortCommit(commit)}`];
  const files = (note.state?.fingerprints ?? []).slice(0, MOST_FILES).map(({ path }) => `\`${asQuotedLine(path)}\``);
  const evidence = [`Recorded ${momentOf(new Date(instant)).iso.slice(0, 10)}`, ...where].filter(Boolean).join(" ");
  return [
    "---",
    `name: ${/^[a-z]+(?:-[a-z\d]+)+$/.test(name) ? name : JSON.stringify(name)}`,
    `description: ${JSON.stringify(shorten(describeLesson(lesson), 150))}`,
    "metadata:",
    "  node_type: memory",
    `  type: ${KINDS[lesson.kind].type}`,
    "---",
    "",
    describeLesson(lesson),
    "",
    `**Evidence:** ${evidence}, in the checkpoint "${asQuotedLine(title)}".`,
    "",
    // These bring it into the briefing of later work on the same files.
    ...(files.length > 0 ? [`**Files:** ${files.join(", ")}`, ""] : []),
    `**How to apply:** ${KINDS[lesson.kind].howToApply}`,
    "",
    WRITTEN_BY_FINISH,
    "",
  ].join("\n");
}
