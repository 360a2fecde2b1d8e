import * as vscode from "vscode";
import { writeBriefing } from "../../core/actions/resume";
import { pinCheckpoint, type Revised, renameCheckpoint } from "../../core/actions/save";
import { oneLine } from "../../core/base/text/words";
import type { Host, PickOptions, Target } from "../host";
import { requireTrust, saveOpenNote } from "../shell/editing";
import { asLine } from "../shell/inert";
import { flash, showNotices } from "../shell/messages";
import { refreshed } from "../shell/pick";
import { uriOfFile } from "../shell/uris";
import type { Sidebar } from "../tree/view";
import { showCommit } from "./commit";
import { deleteCheckpoint } from "./delete";
import { openFileInPlay, showChangesSince } from "./files";
import { search } from "./search";
import { changeSharing, openSettings } from "./settings";

export function registerBrowsing(host: Host, sidebar: Sidebar): void {
  const reading = (name: string, options: PickOptions, run: (target: Target) => PromiseLike<unknown>): void =>
    host.command(name, async (argument) => {
      const target = await host.pickCheckpoint(argument, options);
      if (target) await run(target);
    });
  const changing: typeof reading = (name, options, run) =>
    reading(name, options, (target) => {
      requireTrust();
      return run(target);
    });

  reading("openAsText", { title: "Open as Text" }, ({ checkpoint }) =>
    vscode.commands.executeCommand("vscode.open", uriOfFile(checkpoint.absolutePath)),
  );
  reading("copyBriefing", { title: "Copy Briefing", takesDefault: true }, copyBriefing);
  changing("rename", { title: "Rename Checkpoint", only: ({ automatic }) => !automatic }, rename);
  changing("pin", { title: "Pin Checkpoint", only: ({ pinned }) => !pinned }, (target) => pin(target, true));
  changing("unpin", { title: "Unpin Checkpoint", only: ({ pinned }) => pinned }, (target) => pin(target, false));
  changing("delete", { title: "Delete Checkpoint" }, (target) => deleteCheckpoint(target, host.log));
  changing("shareOne", { title: "Share Checkpoint", only: ({ automatic }) => !automatic }, ({ open, checkpoint }) =>
    changeSharing(open, true, checkpoint),
  );
  host.projectCommand("share", (open) => changeSharing(open, true));
  host.projectCommand("makePrivate", (open) => changeSharing(open, false));
  host.projectCommand("openSettings", openSettings);
  host.command("search", () => search(host, (ref) => sidebar.reveal(ref)));
  host.command("showCommit", (argument) => showCommit(host, argument));
  host.command("showFileChanges", (argument) => showChangesSince(host, argument));
  host.command("openFile", (argument) => openFileInPlay(host, argument));
}

async function copyBriefing(target: Target): Promise<void> {
  const { open, checkpoint } = await refreshed(target);
  const context = { status: open.state?.status ?? null, all: open.state?.checkpoints ?? [] };
  await vscode.env.clipboard.writeText(await writeBriefing(open.project, checkpoint, context));
  flash(`Copied the briefing of "${asLine(checkpoint.title, 60)}"`);
}

async function rename(target: Target): Promise<void> {
  const value = oneLine(target.checkpoint.title);
  const title = await vscode.window.showInputBox({
    title: "Rename Checkpoint",
    prompt: "New title.",
    value,
    validateInput: (text) => (text.trim() ? undefined : "A title cannot be empty."),
  });
  if (title === undefined || title.trim() === value) return;
  await revise(target, () => renameCheckpoint(target.open.project, target.checkpoint, title));
}

async function pin(target: Target, pinned: boolean): Promise<void> {
  await revise(target, () => pinCheckpoint(target.open.project, target.checkpoint, pinned));
  const name = `"${asLine(target.checkpoint.title, 60)}"`;
  flash(pinned ? `Pinned ${name}: it never expires` : `Unpinned ${name}`);
}

async function revise({ open, checkpoint }: Target, change: () => Promise<Revised>): Promise<void> {
  await saveOpenNote(checkpoint);
  showNotices((await change()).notices);
  await open.refresh();
}
