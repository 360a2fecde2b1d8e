import type { Region } from "../code/region";
import type { Source } from "../code/source";

/** Shorter lines, such as a closing brace, are in every function. */
const TELLING_LINE = 4;
const LEAST_SHARE = 0.6;

export type Move = { readonly path: string; readonly source: Source; readonly region: Region };

/** The file that now has a region of this name with most of its lines, whatever their indentation. */
export function findMove(
  from: Source,
  region: Region,
  candidates: Iterable<string>,
  read: (path: string) => Source | null,
): Move | null {
  if (region.kind === "import") return null;
  const wanted = tellingLines(from, region);
  let best: Move | null = null;
  let bestShare = LEAST_SHARE;
  for (const path of candidates) {
    const source = read(path);
    if (!source?.text.includes(region.name.replace(/…$/, ""))) continue;
    for (const each of source.named(region.name)) {
      const share = shareIn(source, each, wanted);
      if (share > bestShare) [best, bestShare] = [{ path, source, region: each }, share];
    }
    if (bestShare === 1) break;
  }
  return best;
}

/** A region of `text` with most of this one's lines, and a name that neither `from` nor `other` has. */
export function findRenamed(from: Source, region: Region, text: Source, other: Source): Region | undefined {
  const wanted = tellingLines(from, region);
  const isNew = ({ name }: Region): boolean => from.named(name).length + other.named(name).length === 0;
  return text.regions?.find((each) => each.kind === region.kind && isNew(each) && shareIn(text, each, wanted) >= 0.5);
}

function shareIn(source: Source, region: Region, wanted: readonly string[]): number {
  const lines = new Set(tellingLines(source, region));
  return wanted.filter((line) => lines.has(line)).length / wanted.length;
}

/** Code that moves out often has to be exported, which makes it no other code. */
function tellingLines(source: Source, region: Region): string[] {
  return source
    .linesOf(region)
    .map((line) => line.trim().replace(/^(?:(?:export|pub(?:\(\w+\))?|public|private|protected|static)\s+)+/, ""))
    .filter((line) => line.length >= TELLING_LINE);
}
