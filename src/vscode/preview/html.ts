import { withoutControls } from "../../core/base/text/words";

/** Markup that is safe to put in the page. A plain string never is: `html` escapes it. */
export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

export function html(literals: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(literals.reduce((markup, literal, index) => markup + markupOf(values[index - 1]) + literal));
}

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (content === false || content === null || content === undefined) return "";
  if (typeof content === "object") return content.map(markupOf).join("");
  return withoutControls(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
