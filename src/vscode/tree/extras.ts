import { basename } from "node:path";
import type * as vscode from "vscode";
import { type Document, listArchive, listMemory } from "../../core/actions/finish";
import { describeOtherWorktrees } from "../../core/actions/forks";
import { describeAge } from "../../core/base/text/time";
import { isRetired, listRecoverable, type Recoverable } from "../../core/checkpoints/recoverable";
import type { OpenProject, ProjectState } from "../host";
import { hasLinkedWorktrees } from "../shell/folders";
import { logFailure } from "../shell/messages";
import { textTooltip } from "../shell/tooltip";
import { uriOfFile } from "../shell/uris";
import { joinFacts } from "../shell/verdicts";
import { folder, itemOf, type Look, type Row } from "./row";

type OtherWorktree = Awaited<ReturnType<typeof describeOtherWorktrees>>[number];
/** Rows are made at each redraw, so that their ages move. */
type Section = () => Row[];

/** The rows below the checkpoints. They cost git processes, so they load after a refresh and only while on show. */
export class Extras {
  private readonly loadedFor = new WeakMap<OpenProject, ProjectState>();
  private readonly sections = new WeakMap<OpenProject, readonly Section[]>();

  constructor(
    private readonly log: vscode.LogOutputChannel,
    private readonly onLoad: () => void,
  ) {}

  rowsOf(open: OpenProject): Row[] {
    return (this.sections.get(open) ?? []).flatMap((section) => section());
  }

  async load(open: OpenProject): Promise<void> {
    const { state } = open;
    if (!state || this.loadedFor.get(open) === state) return;
    this.loadedFor.set(open, state);
    const loading = [worktreeSection, memorySection, archiveSection, recoverableSection].map((load) =>
      load(open, state).catch((error: unknown): Section => {
        logFailure(this.log, error);
        return () => [];
      }),
    );
    const sections = await Promise.all(loading);
    if (this.loadedFor.get(open) !== state) return;
    this.sections.set(open, sections);
    this.onLoad();
  }
}

async function worktreeSection(open: OpenProject, { status }: ProjectState): Promise<Section> {
  const { root } = open.project;
  const others = status && hasLinkedWorktrees(open.project) ? await describeOtherWorktrees(open.project) : [];
  const look: Look = { id: `${root}/worktrees`, label: "Other worktrees", icon: "multiple-windows", folded: false };
  return () => folder(root, look, others, (worktree) => worktreeRow(open, worktree));
}

function worktreeRow({ project }: OpenProject, { root, branch, isFork, latest }: OtherWorktree): Row {
  const argument = { root: project.root, worktree: root };
  const age = latest && describeAge(latest.instant, project.now());
  const author = latest?.note.author;
  const next = latest?.note.words.next[0];
  const item = itemOf({
    id: `${project.root}/worktrees/${root}`,
    label: branch ?? basename(root),
    description: latest ? joinFacts(author, age, next ? `Next: ${next}` : latest.title) : "no checkpoints",
    icon: isFork ? "repo-forked" : "window",
    traits: ["worktree", isFork && "fork"],
    click: ["checkpoints.openWorktree", argument],
  });
  const saved = latest && `${latest.title}, saved ${age}${author ? ` by ${author}` : ""}`;
  return {
    ...argument,
    item,
    tooltip: () => textTooltip(root, saved, next && `Next: ${next}`, "Click to open its window."),
  };
}

async function memorySection({ project }: OpenProject): Promise<Section> {
  const look: Look = { id: `${project.root}/memory`, label: "Memory", icon: "lightbulb" };
  const memories = listMemory(project);
  return () => folder(project.root, look, memories, (one) => documentRow(project.root, look, one, one.description));
}

async function archiveSection({ project }: OpenProject): Promise<Section> {
  const look: Look = { id: `${project.root}/archive`, label: "Archive", icon: "archive" };
  const tasks = listArchive(project);
  return () =>
    folder(project.root, look, tasks, (task) =>
      documentRow(project.root, look, task, `finished ${describeAge(task.finishedAt, project.now())}`),
    );
}

function documentRow(root: string, parent: Look, document: Document & { title: string }, description: string): Row {
  const item = itemOf({
    id: `${parent.id}/${document.absolutePath}`,
    label: document.title,
    description,
    icon: "note",
    click: ["vscode.open", uriOfFile(document.absolutePath)],
  });
  return { root, item, tooltip: () => textTooltip(document.title, description, document.path) };
}

async function recoverableSection(open: OpenProject, { status, checkpoints }: ProjectState): Promise<Section> {
  const { root } = open.project;
  const found = status ? await listRecoverable(open.project, checkpoints) : [];
  const look: Look = { id: `${root}/recoverable`, label: "Recoverable", icon: "trash" };
  const rowOf = (recoverable: Recoverable): Row => recoverableRow(open, recoverable);
  const older: Look = { id: `${root}/retired`, label: "Older automatic", icon: "history" };
  const [retired, rest] = [found.filter(isRetired), found.filter((one) => !isRetired(one))];
  return () => [...folder(root, older, retired, rowOf), ...folder(root, look, rest, rowOf)];
}

const WHY_RECOVERABLE: Readonly<Record<Recoverable["why"], readonly [brief: string, sentence: string]>> = {
  lost: ["note missing", "Its note is not here: it was cleaned away, or is tracked on another branch."],
  deleted: ["deleted", "It was deleted, and can be put back for a while."],
  replaced: ["replaced", "A later save or an update took its place."],
};

function recoverableRow({ project }: OpenProject, recoverable: Recoverable): Row {
  const { ref, why, checkpoint } = recoverable;
  const [brief, sentence] = WHY_RECOVERABLE[why];
  const argument = { root: project.root, recoverable };
  const next = checkpoint.note.words.next[0];
  const item = itemOf({
    id: `${project.root}/recoverable/${ref.name}`,
    label: checkpoint.title,
    description: joinFacts(brief, `saved ${describeAge(checkpoint.instant, project.now())}`),
    icon: "circle-small",
    traits: ["recoverable", ref.edits !== null && "stored"],
    click: ["checkpoints.preview", argument],
  });
  return { ...argument, item, tooltip: () => textTooltip(checkpoint.title, sentence, next && `Next: ${next}`) };
}
