import { KnownPaths, resolveMentions } from "../../notes/mentions";
import { mentionsInLine } from "../../notes/read/file-mentions";
import { spansNamedBy } from "../../notes/read/line-numbers";
import type { Project } from "../../project/project";
import type { JudgedCheckpoint } from "../model";
import { locateFiles } from "./locate";

/** Texts of the checkpoint's, with each `path:line` of a file in play given at its present place. */
export async function atPresentPlaces(
  project: Project,
  checkpoint: JudgedCheckpoint,
  texts: readonly string[] = checkpoint.note.words.next,
): Promise<string[]> {
  const { verdict, files } = checkpoint.freshness;
  const changed = new Set(files.filter(({ change }) => change !== "unchanged").map(({ path }) => path));
  if (verdict === "elsewhere" || changed.size === 0) return [...texts];
  const known = new KnownPaths(files.map(({ path }) => path));
  const lines = texts.map((text) =>
    text.split("\n").map((line) => ({
      line,
      places: resolveMentions(mentionsInLine(line), known, checkpoint.path)
        .filter(({ path }) => changed.has(path))
        .map((place) => ({ ...place, lastLine: spansNamedBy(place.mention, line)[0]?.[1] })),
    })),
  );
  const places = lines.flat().flatMap((line) => line.places);
  const located = await locateFiles(project, checkpoint, places);
  const rewrite = (line: string, place: (typeof places)[number]): string => {
    const first = located[places.indexOf(place)]?.now;
    if (!first) return line;
    const { text, at } = place.mention;
    const end = first.lastLine ?? first.line;
    const numbers = line
      .slice(at.column + text.length, at.column + at.length)
      .replace(/\d+/, String(first.line))
      .replace(/(?<=[-–~]L?)\d+/, String(end));
    const name = first.path === place.path ? text : first.path;
    return line.slice(0, at.column) + name + numbers + line.slice(at.column + at.length);
  };
  return lines.map((text) => text.map(({ line, places }) => places.reduceRight(rewrite, line)).join("\n"));
}
