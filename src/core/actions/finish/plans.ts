import { stemOf } from "../../checkpoints/catalog";
import type { Checkpoint } from "../../checkpoints/model";
import type { Project } from "../../project/project";
import { type Document, documentAt, documentsIn, textOf, titleOf } from "./documents";

const PLANS_FOLDER = "docs/plans";
const PLAN_PATH = /(?:^|\/)(?:\.?plans\/[^/]+|(?:[^/]*[-_.])?plan)\.md$/i;
const STATUS_HEADING = /^[^\p{L}]*(?:\p{L}+ )?(?:status|progress)(?: block)?[*_ ]*(?:$|[:(—–-])/iu;
const LEADING_DATE = /^\d{4}-?\d\d-?\d\d[-_]?/;

export type Plan = Document & { readonly title: string };

/** The plan that the note names, else the newest whose topic is the note's title or its branch. */
export function planOf(project: Project, checkpoint: Checkpoint): Plan | null {
  for (const { text } of checkpoint.note.mentions) {
    const path = text.replaceAll("\\", "/").replace(/^(?:\.{0,2}\/)+/, "");
    const named = PLAN_PATH.test(path) && path !== checkpoint.path ? documentAt(project.root, path) : null;
    if (named) return asPlan(named);
  }
  const topics = [checkpoint.title, checkpoint.note.branch?.split("/").at(-1) ?? ""].map(topicKey).filter(Boolean);
  const matching = plansNewestFirst(project).find(({ path }) =>
    topics.includes(topicKey(stemOf(path).replace(LEADING_DATE, ""))),
  );
  return matching ? asPlan(matching) : null;
}

export function newestPlan(project: Project): Plan | null {
  const [newest] = plansNewestFirst(project);
  return newest ? asPlan(newest) : null;
}

/** The lines under a plan's "Status" heading, or from its "Status:" label to the end of that paragraph. */
export function statusBlockOf(text: string): string[] {
  const lines = text.split("\n");
  let inFence = false;
  const levels = lines.map((line) => {
    if (/^ {0,3}(?:```|~~~)/.test(line)) inFence = !inFence;
    return inFence ? null : (/^(#{1,6}) /.exec(line)?.[1]?.length ?? 0);
  });
  const heading = lines.findIndex((line, index) => levels[index] && STATUS_HEADING.test(line));
  if (heading >= 0) {
    const end = levels.findIndex((level, index) => index > heading && level && level <= (levels[heading] ?? 0));
    const block = lines.slice(heading + 1, end < 0 ? undefined : end).filter((line) => line.trim() !== "");
    const headingSaysIt = /:\s*\S/.test(lines[heading] ?? "");
    return headingSaysIt ? [lines[heading]?.replace(/^#+ /, "") ?? "", ...block] : block;
  }
  const label = lines.findIndex((line, index) => levels[index] === 0 && /^[>*_\- ]*status[*_ ]*:/i.test(line));
  if (label < 0) return [];
  const end = lines.findIndex((line, index) => index > label && /^(?:\s*|---|#+ .*)$/.test(line));
  return lines.slice(label, end < 0 ? undefined : end);
}

/** By the date in the name, since a checkout gives every file the same time. */
function plansNewestFirst(project: Project): Document[] {
  const dateOf = ({ path }: Document): number => Number(LEADING_DATE.exec(stemOf(path))?.[0].replace(/\D/g, "") ?? 0);
  return documentsIn(project.root, PLANS_FOLDER).sort((a, b) => dateOf(b) - dateOf(a) || b.modifiedAt - a.modifiedAt);
}

function topicKey(text: string): string {
  return text
    .normalize("NFC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

function asPlan(document: Document): Plan {
  return { ...document, title: titleOf(document, textOf(document)) };
}
