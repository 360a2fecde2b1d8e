import { isBlank } from "./blocks";

const OPENING = /^(`{3,}|~{3,})\s*(markdown|md|ya?ml|text|txt|plaintext)?$/i;
const MOST_LINES_AROUND = 2;

/** The two fence lines around a note that was pasted whole from a chat, perhaps with a remark above or below. */
export function findWrapper(lines: readonly string[]): readonly [opening: number, closing: number] | null {
  const opening = fenceWithin(lines, 0, 1);
  const [, fence, info] = OPENING.exec(lines[opening]?.trim() ?? "") ?? [];
  if (!fence) return null;
  const closing = fenceWithin(lines, lines.length - 1, -1);
  const isClosed =
    closing > opening && lines[closing]?.trim().startsWith(fence) && /^[`~]+$/.test(lines[closing].trim());
  if (!isClosed) return null;
  const inner = lines.slice(opening + 1, closing);
  const isAlone = lines.slice(0, opening).every(isBlank);
  if (/^m/i.test(info ?? "")) return [opening, closing];
  // Otherwise two code blocks, one at each end, would pass for one.
  const first = inner.find((line) => !isBlank(line)) ?? "";
  const isOneBlock = !inner.some((line) => line.trimStart().startsWith(fence));
  return (isAlone && /^(?:# |---)/.test(first)) || (isOneBlock && (isAlone || /^y/i.test(info ?? "")))
    ? [opening, closing]
    : null;
}

function fenceWithin(lines: readonly string[], from: number, step: 1 | -1): number {
  for (let index = from, passed = 0; index in lines && passed <= MOST_LINES_AROUND; index += step) {
    const line = lines[index] as string;
    if (/^\s{0,3}(?:```|~~~)/.test(line)) return index;
    if (/^(?:##|---)/.test(line)) break;
    if (!isBlank(line)) passed++;
  }
  return -1;
}
