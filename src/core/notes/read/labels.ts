import { EARLIER_LABEL, FILLER, LABELS, OBSERVED_LABEL, SCAFFOLD_LABEL } from "../conventions";
import { indentOf } from "./blocks";
import { isFact, type Meaning } from "./meanings";
import { deniesCheck } from "./signs";
import { exactTerm, saysNothing } from "./vocabulary";

/** `Name: value`, `**Name:** value` or `**Name**`. */
export type Label = {
  readonly name: string;
  /** Where its value starts in the line. */
  readonly column: number;
  readonly value: string;
  readonly bold: boolean;
};

const LONGEST_LABEL = 80;
const WITH_COLON = new RegExp(`([^:：\`]{1,${LONGEST_LABEL}})([:：])`, "y");
const WITH_DASH =
  /([^:：`=→–—|.-]{2,24}?)(?: (?:[=→–—-]|->|\.{3,40})\s+(?=\S)|=(?=[^\s=])| \| (?=[^|]{0,80}(?:[\d/`]|main|master)))/y;
const EMPHASISED = new RegExp(
  `[^\\p{L}\\d*\`【]{0,8}(?:\\*\\*([^*]{1,${LONGEST_LABEL}})\\*\\*|【([^】]{1,30})】)\\s*(?:[-–—→=]+\\s)?`,
  "uy",
);

export function parseLabel(line: string, from: number): Label | null {
  WITH_COLON.lastIndex = from;
  const match = line.includes(":", from) || line.includes("：", from) ? WITH_COLON.exec(line) : null;
  const name = match?.[1] ?? "";
  const marks = name.includes("**") || name.includes("__") ? name.split(/\*\*|__/) : [name];
  // In "**Done** at 12:30" the colon is not the label's.
  const endsEarlier = marks.length > 2 && /^\s*[^\s(（]/.test(marks[2] ?? "");
  if (match && !endsEarlier) {
    const label = labelAt(line, WITH_COLON.lastIndex, marks);
    const isTight = match[2] === ":" && label.column === WITH_COLON.lastIndex && label.value !== "";
    if (!isTight || (!/^[/\\:]/.test(label.value) && exactTerm(name))) return label;
  }
  return line.includes("**", from) || line.includes("【", from) ? emphasisedLabel(line, from) : dashedLabel(line, from);
}

/** "Branch = main" or "Next step — ship it". Only a fact or a step, since a dash follows all sorts of words. */
function dashedLabel(line: string, from: number): Label | null {
  WITH_DASH.lastIndex = from;
  const name = WITH_DASH.exec(line)?.[1];
  const meaning = name ? (exactTerm(name)?.meaning ?? null) : null;
  if (!name || !(isFact(meaning) || meaning === "next" || meaning === "first")) return null;
  return { name, column: WITH_DASH.lastIndex, value: line.slice(WITH_DASH.lastIndex).trimEnd(), bold: false };
}

function emphasisedLabel(line: string, from: number): Label | null {
  EMPHASISED.lastIndex = from;
  const emphasised = EMPHASISED.exec(line);
  if (!emphasised) return null;
  const column = EMPHASISED.lastIndex + indentOf(line.slice(EMPHASISED.lastIndex));
  return { name: emphasised[1] ?? emphasised[2] ?? "", column, value: line.slice(column).trimEnd(), bold: true };
}

function labelAt(line: string, afterColon: number, marks: readonly string[]): Label {
  const name = (marks.length === 1 ? (marks[0] as string) : marks.join("")).trim();
  const opening = marks.length === 2 ? 2 : /^[*_]/.test(name) && !/[*_]$/.test(name) ? 1 : 0;
  const closesHere = opening > 0 && /^[*_]+$/.test(line.slice(afterColon, afterColon + opening));
  const rest = line.slice(afterColon + (closesHere ? opening : 0));
  let value = rest.trim();
  if (opening > 0 && !closesHere && /^[*_]+$/.test(value.slice(-opening))) value = value.slice(0, -opening);
  return { name, column: line.length - rest.length + indentOf(rest), value, bold: marks.length > 1 };
}

const OWN_LABELS = new Map<string, Meaning>([
  ...Object.entries(LABELS).map(([field, label]) => [label.toLowerCase(), field as Meaning] as const),
  [OBSERVED_LABEL.toLowerCase(), "generated"],
]);

/** The meaning of a label that Checkpoint itself writes on a bullet. Elsewhere than in a dialect, TODO is a task. */
export function ownMeaning(name: string, inDialect: boolean): Meaning | null {
  if (name === SCAFFOLD_LABEL) return inDialect ? "scaffold" : null;
  if (name === EARLIER_LABEL || name.startsWith(`${EARLIER_LABEL} `)) return "earlier";
  return OWN_LABELS.get(name.toLowerCase()) ?? null;
}

/** Whether a bullet of this text would be read as something else, unless its field's label stands in front. */
export function needsLabel(text: string): boolean {
  if (text === FILLER) return true;
  const first = text.split("\n", 1)[0] ?? "";
  if (/^(?:[-*+_~[<{(>|#=$✅✔☑✓❌⏳⬜☐.…]|\d+[.)]|```|x{3}|y{4}|$)/i.test(first) || saysNothing(text)) return true;
  const label = parseLabel(first, 0);
  if (!label) return false;
  return (ownMeaning(label.name, true) ?? exactTerm(label.name)) !== null || deniesCheck(label.name);
}

const BETWEEN_LABELS = /\s[|·•/—–]\s|[｜，；。]|[,;.]\s|\s\s|\t|\u3000|\s(?=\*\*|\w{1,12}=)|<br\s?\/?>/g;
const LONGEST_SHARED_LINE = 400;

/** The label and those that share its line, as in `Date: … | Branch: …`, each with only its own value. */
export function labelsSharing(line: string, first: Label): Label[] {
  const labels = [first];
  if (line.length > LONGEST_SHARED_LINE || !/[:：]\D|\w=/.test(first.value)) return labels;
  BETWEEN_LABELS.lastIndex = first.column;
  while (BETWEEN_LABELS.test(line)) {
    const cut = BETWEEN_LABELS.lastIndex;
    const label = parseLabel(line, cut);
    const meaning = label?.value ? (exactTerm(label.name)?.meaning ?? null) : null;
    const isStepAfterFact = meaning === "next" && isFact(exactTerm(first.name)?.meaning ?? null);
    if (!label || !meaning || !(isFact(meaning) || meaning === "git" || isStepAfterFact || label.bold)) continue;
    const previous = labels.pop() as Label;
    labels.push({ ...previous, value: line.slice(previous.column, cut).replace(/[\s|·•/—–｜，；,;]+$/, "") }, label);
    BETWEEN_LABELS.lastIndex = label.column;
  }
  return labels;
}
