import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { CheckpointRef, OpenProject, Target } from "../host";
import { textTooltip } from "../shell/tooltip";
import { itemOf, type Look, type Row } from "./row";

/** A checkpoint as the tree shows it. A quiet one raises no warning, since another stands for its task. */
export type Shown = Target & { readonly id: string; readonly ref: CheckpointRef; readonly quiet: boolean };

export function show(open: OpenProject, checkpoint: JudgedCheckpoint, quiet: boolean): Shown {
  const { root } = open.project;
  return {
    open,
    checkpoint,
    quiet,
    id: `${root}/note/${checkpoint.absolutePath}`,
    ref: { root, path: checkpoint.path },
  };
}

export function hasSnapshot({ open, checkpoint }: Target): boolean {
  return open.project.repo !== null && checkpoint.note.state?.snapshot !== undefined;
}

export function rowBelow({ id, ref }: Shown, look: Look, ...tooltip: (string | null | undefined)[]): Row {
  return { ...ref, item: itemOf({ ...look, id: `${id}/${look.id}` }), tooltip: () => textTooltip(...tooltip) };
}
