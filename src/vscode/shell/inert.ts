import { oneLine, shorten, withoutControls } from "../../core/base/text/words";

const ZERO_WIDTH_SPACE = "\u200b";

/** For a row, a title or a button, which take no markup: one line of limited length. */
export function asLine(text: string, most = 200): string {
  return shorten(oneLine(withoutControls(text)), most);
}

/** For a notification, a progress title or an input box's prompt, where `[text](command:…)` would become a link. */
export function asMessage(text: string): string {
  return asLine(text, 1000).replaceAll("](", `]${ZERO_WIDTH_SPACE}(`);
}

/** For a quick pick's item or the status bar, where `$(name)` would become an icon. */
export function asLabel(text: string, most?: number): string {
  return asLine(text, most).replaceAll("$(", `$${ZERO_WIDTH_SPACE}(`);
}

/** For a tooltip. `MarkdownString.appendText` would leave addresses as links, and stop long lines from wrapping. */
export function asMarkdown(text: string, most = 400): string {
  return asLabel(text, most).replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

const INLINE_MARKUP = /(`+)(.+?)\1(?!`)|\\([!-/:-@[-`{-~])|\[([^[\]]+)\]\([^()\s]*\)|\*\*(?=\S)(.+?)(?<=\S)\*\*/g;

/** A note's words without their Markdown, for a place that cannot render it. Underscores stay, as names have them. */
export function asPlain(markdown: string): string {
  return asLine(markdown, 1000).replace(
    INLINE_MARKUP,
    (_, _ticks, code?: string, escaped?: string, linked?: string, bold?: string) =>
      code?.trim() ?? escaped ?? asPlain(linked ?? bold ?? ""),
  );
}
