import type { Checkpoint } from "../../checkpoints/model";

/** Tells whether a text holds every word of the query. Letter case and accents do not matter. */
export function matcherFor(query: string): (text: string) => boolean {
  const terms = fold(query).split(/\s+/).filter(Boolean);
  return (text) => {
    const folded = fold(text);
    return terms.every((term) => folded.includes(term));
  };
}

/** What a search looks through: the checkpoint's own words and files, without the format's headings. */
export function searchableText({ id, title, branch, note }: Checkpoint): string {
  const files = [...note.mentions.map(({ text }) => text), ...(note.state?.fingerprints ?? []).map(({ path }) => path)];
  return [id, title, branch, note.author, ...Object.values(note.words).flat(), ...files].join("\n");
}

function fold(text: string): string {
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}
