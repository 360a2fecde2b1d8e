import { describeAge } from "../../core/base/text/time";
import { count } from "../../core/base/text/words";
import { isLoss, type Recoverable, TRASH_REASONS } from "../../core/checkpoints/recoverable";
import type { OpenProject } from "../host";
import { asPlain } from "../shell/inert";
import { textTooltip } from "../shell/tooltip";
import { joinFacts } from "../shell/verdicts";
import { briefAge, folder, itemOf, type Look, paged, type Row } from "./row";

const LOST = "Its note is not here: it was cleaned away, or is tracked on another branch.";

/** What was deleted or lost comes first, and alone is counted. What the work merely left behind is folded below it. */
export function trashRows(open: OpenProject, trash: readonly Recoverable[]): Row[] {
  if (trash.length === 0) return [];
  const { root, settings } = open.project;
  const id = `${root}/trash`;
  const [gone, routine] = [trash.filter(isLoss), trash.filter((entry) => !isLoss(entry))];
  const rowOf = (entry: Recoverable): Row => entryRow(open, entry);
  const earlier: Look = { id: `${id}/earlier`, label: "Earlier versions", icon: "history" };
  const description = gone.length > 0 ? String(gone.length) : undefined;
  return [
    {
      root,
      item: itemOf({ id, label: "Trash", description, icon: "trash", folded: true }),
      children: () => [...paged(root, id, gone, rowOf), ...folder(root, earlier, routine, rowOf)],
      tooltip: () => textTooltip(`What is here can be put back for ${count(settings.recoverableDays, "day")}.`),
    },
  ];
}

function entryRow({ project }: OpenProject, recoverable: Recoverable): Row {
  const { ref, reason, keptUntil, checkpoint } = recoverable;
  const isKept = keptUntil !== null && keptUntil > project.now().getTime();
  const kept = isKept ? `It leaves Trash ${describeAge(keptUntil, project.now())} at the earliest.` : null;
  const sentence = reason === "lost" ? LOST : kept;
  const argument = { root: project.root, recoverable };
  const [next] = checkpoint.note.words.next;
  const item = itemOf({
    id: `${project.root}/trash/${ref.name}`,
    label: checkpoint.title,
    description: joinFacts(TRASH_REASONS[reason], briefAge(ref.at, project.now())),
    icon: "bookmark",
    color: "disabledForeground",
    traits: ["recoverable", ref.edits !== null && "stored"],
    click: ["checkpoints.preview", argument],
  });
  return {
    ...argument,
    item,
    tooltip: () => textTooltip(checkpoint.title, sentence, next && `Next: ${asPlain(next)}`),
  };
}
