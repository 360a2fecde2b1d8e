import type { Landmark } from "./model";

const HASH_LENGTH = 4;
const HASH_RANGE = 36 ** HASH_LENGTH;
/** A minified file is one huge line, and a landmark is taken at every move of the cursor. */
const LONGEST_LINE = 1000;
const BLANK = hashLine("");

/**
 * What a match is worth: the line itself, the two lines of code above it, and the two below, nearest first. Only all
 * four neighbours together outweigh the line, as when it was edited and a copy of it stands elsewhere.
 */
const WEIGHTS = [11, 4, 2, 4, 2];
const LEAST_EVIDENCE = 4;
/** The line and both of its neighbours. */
const CERTAIN = 19;

export function splitLines(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

/** `index` counts from 0. Indentation and blank lines make no difference to a landmark. */
export function landmarkAt(lines: readonly string[], index: number): Landmark {
  return [hashLine(lines[index] ?? ""), ...neighbours(lines, index, -1), ...neighbours(lines, index, 1)]
    .map((hash) => hash.toString(36).padStart(HASH_LENGTH, "0"))
    .join("");
}

/** Where the line that stood at `index` is now. With no trace of it, the same index, kept inside the text. */
export function findLine(lines: readonly string[], index: number, landmark: Landmark | undefined): number {
  const same = Math.max(0, Math.min(index, lines.length - 1));
  if (landmark === undefined || landmarkAt(lines, same) === landmark) return same;
  const best = bestMatch(lines, index, landmark);
  return best.score >= LEAST_EVIDENCE ? best.index : same;
}

/** Whether this text surely holds the marked place, which tells a renamed file from an unrelated one. */
export function holdsLandmark(lines: readonly string[], landmark: Landmark): boolean {
  return bestMatch(lines, 0, landmark).score >= CERTAIN;
}

function bestMatch(lines: readonly string[], near: number, landmark: Landmark): { index: number; score: number } {
  const hashes = lines.map(hashLine);
  const code = hashes.filter((hash) => hash !== BLANK);
  const clues = WEIGHTS.map((weight, part) => {
    const hash = Number.parseInt(landmark.slice(part * HASH_LENGTH, (part + 1) * HASH_LENGTH), 36);
    // A closing brace, a blank line or the edge of the file says less than a line that stands only once.
    const isUnique = hash !== BLANK && code.indexOf(hash) === code.lastIndexOf(hash);
    return { hash, worth: isUnique ? weight : weight / 2 };
  });
  let best = { index: near, score: 0 };
  let above = 0;
  hashes.forEach((hash, index) => {
    const below = hash === BLANK ? above : above + 1;
    const found = [hash, code[above - 1], code[above - 2], code[below], code[below + 1]];
    const score = clues.reduce((sum, clue, part) => sum + ((found[part] ?? BLANK) === clue.hash ? clue.worth : 0), 0);
    const isNearer = Math.abs(index - near) <= Math.abs(best.index - near);
    if (score > best.score || (score === best.score && isNearer)) best = { index, score };
    above = below;
  });
  return best;
}

function neighbours(lines: readonly string[], index: number, step: 1 | -1): number[] {
  const found: number[] = [];
  for (let at = index + step; at >= 0 && at < lines.length && found.length < 2; at += step) {
    const hash = hashLine(lines[at] ?? "");
    if (hash !== BLANK) found.push(hash);
  }
  return [found[0] ?? BLANK, found[1] ?? BLANK];
}

/** FNV-1a, cut to about 20 bits: enough to tell lines apart, and too little to recover one from. */
function hashLine(line: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < Math.min(line.length, LONGEST_LINE); at++) {
    const unit = line.charCodeAt(at);
    if (unit > 0x20 && unit !== 0xfeff) hash = Math.imul(hash ^ unit, 0x01000193);
  }
  return (hash >>> 0) % HASH_RANGE;
}
