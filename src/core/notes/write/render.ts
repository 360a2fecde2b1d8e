import type { Problem } from "../../base/errors";
import type { NoteFormat } from "../../project/settings";
import type { NoteDraft } from "../model";
import { renderStateComment } from "../state-comment";
import { Cleaner } from "./clean";
import { lineDigestOf } from "./digest";
import { fitState, lengthNotices } from "./fit";
import { layOut } from "./lay-out";
import { LAYOUTS } from "./layouts";
import { NoteText } from "./note-text";
import { reviseChecks } from "./revise-checks";

type RenderedNote = { readonly text: string; readonly notices: readonly Problem[] };

/** A scaffold has a placeholder for each of the main words that the draft lacks. */
export function renderNote(format: NoteFormat, draft: NoteDraft, options: { scaffold?: boolean } = {}): RenderedNote {
  const cleaner = new Cleaner();
  const title = cleaner.line(draft.title, "the title") || "Checkpoint";
  const clean: NoteDraft = {
    ...draft,
    title,
    author: cleaner.line(draft.author ?? "", "the author's name") || null,
    folder: cleaner.line(draft.folder, "the folder's name"),
    words: cleaner.words(draft.words),
    observed: cleaner.observations(draft.observed),
    state: cleaner.state(options.scaffold ? { ...draft.state, scaffold: { title } } : draft.state),
  };
  const body = withChecks(layOut(format, clean, options.scaffold ?? false), clean);
  const generated = LAYOUTS[format].flatMap((section) =>
    (section.observed?.(clean.observed) ?? []).map((line) => lineDigestOf(section, line)),
  );
  const { bytes, notices } = fitState(clean.state, (state) =>
    Buffer.from(`${body}\n${renderStateComment(state, { generated })}\n`),
  );
  return { text: bytes.toString(), notices: [...cleaner.notices, ...notices, ...lengthNotices(format, body)] };
}

function withChecks(body: string, { state }: NoteDraft): string {
  if (!state.checks?.length) return body;
  const note = new NoteText(Buffer.from(body), "");
  reviseChecks(note, state.checks);
  return note.text;
}
