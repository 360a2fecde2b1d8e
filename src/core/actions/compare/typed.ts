import type { UnsavedText } from "../../editors/model";
import { blobId } from "../../git/objects";
import type { Repository } from "../../git/repository";
import type { Content } from "../../snapshots/content";
import { FILE_MODE } from "../../snapshots/disk";
import type { SavedText } from "../../snapshots/manifest";

/** Unsaved text as the content that its file would get. */
export type Typed = { readonly path: string | null; readonly name: string; readonly content: Content };

/** Null where that side has no such editor. */
export type UntitledDifference = {
  readonly name: string;
  readonly before: Content | null;
  readonly after: Content | null;
};

export function typedThen(texts: readonly SavedText[]): Typed[] {
  return texts.map(({ path, name, id }) => ({ path, name, content: { form: "raw", mode: FILE_MODE, id } }));
}

export function typedNow(repo: Repository, texts: readonly UnsavedText[]): Typed[] {
  return texts.map(({ path, name, text }) => {
    const bytes = Buffer.from(text);
    return { path, name, content: { form: "merged", mode: FILE_MODE, id: blobId(repo, bytes), bytes } };
  });
}

/** Lets the text stand for its file, as it does for the user who looks at the editor. */
export function layOver(files: Map<string, Content | null>, typed: readonly Typed[]): Map<string, Content | null> {
  for (const { path, content } of typed) {
    if (path !== null && files.has(path)) files.set(path, { ...content, mode: files.get(path)?.mode ?? content.mode });
  }
  return files;
}

/** Editors with the same text are one, whatever the window calls them now. The others are paired by name. */
export function compareUntitled(before: readonly Typed[], after: readonly Typed[]): UntitledDifference[] {
  const onlyIn = (side: readonly Typed[], other: readonly Typed[]): Map<string, Content> => {
    const ids = new Set(other.filter(({ path }) => path === null).map(({ content }) => content.id));
    const own = side.filter(({ path, content }) => path === null && !ids.has(content.id));
    return new Map(own.map(({ name, content }) => [name, content]));
  };
  const [old, fresh] = [onlyIn(before, after), onlyIn(after, before)];
  const names = [...new Set([...old.keys(), ...fresh.keys()])];
  return names.map((name) => ({ name, before: old.get(name) ?? null, after: fresh.get(name) ?? null }));
}
