import { join } from "node:path";
import * as vscode from "vscode";
import { workIn } from "../../core/actions/automatic";
import { lstatOrNull } from "../../core/base/files/read";
import type { Status } from "../../core/git/status";
import type { Project } from "../../core/project/project";
import type { Host, OpenProject } from "../host";
import { AutoSaver } from "./auto-save";

const MOST_FILES_TIMED = 100;

type Followed = { readonly saver: AutoSaver; changes: string };

/** Turns the window's events into automatic saves. Returns what to await as the window closes. */
export function followWork(host: Host): () => Promise<void> {
  const followed = new Map<OpenProject, Followed>();
  // Finding a file's project resolves symlinks, which is too much for every keystroke.
  const projects = new WeakMap<vscode.TextDocument, OpenProject>();

  const noticeWorkIn = (document: vscode.TextDocument): void => {
    // Every project's snapshot holds the untitled editors, so one project is enough.
    const open = document.isUntitled ? host.projects()[0] : (projects.get(document) ?? host.projectOf(document.uri));
    if (!open) return;
    projects.set(document, open);
    followed.get(open)?.saver.noticeWork();
  };

  const noticeRefresh = (open: OpenProject): void => {
    for (const [each, { saver }] of followed) {
      if (host.projects().includes(each)) continue;
      saver.stopTimer();
      followed.delete(each);
    }
    if (!open.state?.status) return;
    const changes = stampOfWork(open.project, open.state.status);
    const known = followed.get(open);
    if (!known) {
      const saver = new AutoSaver(host, open);
      followed.set(open, { saver, changes });
      saver.catchUp();
    } else if (known.changes !== changes) {
      known.changes = changes;
      known.saver.noticeWork();
    }
  };

  host.context.subscriptions.push(
    host.onDidRefresh(noticeRefresh),
    host.onDidChangeHead(({ open, from, to }) => {
      if (from.head !== to.head) followed.get(open)?.saver.noticeHeadMove(from.head);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) noticeWorkIn(document);
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      if (kind !== undefined) noticeWorkIn(textEditor.document);
    }),
  );

  return async () => {
    await Promise.all(Array.from(followed.values(), ({ saver }) => saver.close()));
  };
}

/** With the files' times, since the status stays the same while an agent keeps rewriting a file that it has changed. */
function stampOfWork(project: Project, status: Status): string {
  const work = workIn(project, status);
  const times = work.slice(0, MOST_FILES_TIMED).map(({ path }) => lstatOrNull(join(project.root, path))?.mtimeMs);
  return JSON.stringify([work, times]);
}
