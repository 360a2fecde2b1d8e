import type { MarkdownIt, Token } from "markdown-it";
import { withoutControls } from "../../core/base/text/words";
import type { FileRef } from "../../core/notes/model";
import type { Actions } from "./actions";
import type { FileNames } from "./file-names";
import { type Content, Html, html } from "./html";
import { createParser } from "./parser";

const WEB_ADDRESS = /^(?:https?:\/\/|mailto:)/i;
const LINE_SUFFIX = String.raw`(?:(?::|#L)(\d{1,9})(?:[-:]L?\d+)?)?`;
/** The page's title is its only h1, and its sections are h2. */
const HEADING_SHIFT = 2;

/** Renders a note's Markdown. Only web addresses and the given files become links, and nothing is ever loaded. */
export class NoteRenderer {
  private readonly parser: MarkdownIt = createParser();
  private readonly namePattern: RegExp | null;
  /** What ends the link that is being rendered. */
  private linkEnd: Html | null = null;

  constructor(
    private readonly files: FileNames,
    private readonly actions: Actions,
    private readonly kind: "file" | "place" = "file",
  ) {
    const names = [...files.keys()]
      .sort((a, b) => b.length - a.length)
      .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    const pattern = String.raw`(?<![\w./\\-])(${names.join("|")})(?![\w/\\-]|\.\w)${LINE_SUFFIX}`;
    this.namePattern = names.length > 0 ? new RegExp(pattern, "g") : null;
    this.rule("text", ({ content }) => this.text(content));
    this.rule("code_inline", ({ content }) => html`<code>${this.text(content)}</code>`);
    this.rule("code_block", (token) => this.codeBlock(token));
    this.rule("fence", (token) => this.codeBlock(token));
    this.rule("tag_line", ({ content }) => html`<p class="tag ${content[1] === "/" && "closing"}">${content}</p>`);
    this.rule("link_open", (token) => this.openLink(token, "href"));
    this.rule("link_close", () => this.closeLink());
    this.rule("image", (token) => this.image(token));
    this.rule("heading_open", ({ tag }) => html`<h${levelOf(tag)} class="${tag}">`);
    this.rule("heading_close", ({ tag }) => html`</h${levelOf(tag)}>`);
    this.rule("table_open", () => html`<div class="scrolls" tabindex="0"><table>`);
    this.rule("table_close", () => html`</table></div>`);
    // The content security policy refuses the style attribute that would align a cell.
    for (const cell of ["th", "td"])
      this.rule(`${cell}_open`, (token) => html`<${cell} class="${alignmentOf(token)}">`);
  }

  /** Leaves out a first heading that only repeats `title`. */
  blocks(markdown: string, title?: string): Html {
    const tokens = this.parser.parse(withoutControls(markdown), {});
    if (tokens[0]?.tag === "h1" && tokens[1]?.content === title) tokens.splice(0, 3);
    markTasks(tokens);
    return new Html(this.parser.renderer.render(tokens, this.parser.options, {}));
  }

  /** Plain text, in which the names of files are links. */
  text(text: string): Html {
    if (this.linkEnd || !this.namePattern) return html`${text}`;
    const parts: Content[] = [];
    let done = 0;
    for (const match of text.matchAll(this.namePattern)) {
      const file = this.fileFor(match);
      if (!file) continue;
      parts.push(
        text.slice(done, match.index),
        this.actions.link({ kind: this.kind, file }, match[0], `Open ${file.path}`),
      );
      done = match.index + match[0].length;
    }
    return html`${parts}${text.slice(done)}`;
  }

  private rule(type: string, render: (token: Token) => Html): void {
    this.parser.renderer.rules[type] = (tokens, index) => {
      const token = tokens[index];
      return token ? render(token).markup : "";
    };
  }

  private fileFor([, name = "", line]: RegExpMatchArray): FileRef | undefined {
    const file = this.files.get(name);
    return file && Number(line) > 0 ? { path: file.path, line: Number(line) } : file;
  }

  private codeBlock({ content, info }: Token): Html {
    const language = !/^\s*(?:text|txt)?\s*$/.test(info) && html` data-language="${info.trim()}"`;
    const code = html`<pre class="scrolls" tabindex="0"><code>${this.text(content)}</code></pre>`;
    return html`<div class="block"${language}>${code}</div>`;
  }

  private openLink(token: Token, attribute: "href" | "src"): Html {
    const address = String(token.attrGet(attribute) ?? "");
    const shown = this.parser.normalizeLinkText(address);
    const title = token.attrGet("title");
    const after = html`${title && html` <span class="muted">${title}</span>`}`;
    if (WEB_ADDRESS.test(address)) {
      this.linkEnd = html`</a>${after}`;
      return html`<a href="${address}" title="${address}">`;
    }
    const pattern = this.namePattern;
    const whole =
      pattern && [shown, address].flatMap((name) => [...name.matchAll(pattern)]).find(({ index }) => index === 0);
    const file = whole && this.fileFor(whole);
    if (file) {
      this.linkEnd = html`</a>${after}`;
      return this.actions.linkStart({ kind: this.kind, file }, `Open ${file.path}`);
    }
    const repeatsLabel = token.info === "auto" || shown === "";
    this.linkEnd = html`${!repeatsLabel && html` <span class="muted">(${shown})</span>`}${after}`;
    return html``;
  }

  private closeLink(): Html {
    const end = this.linkEnd ?? html``;
    this.linkEnd = null;
    return end;
  }

  private image(token: Token): Html {
    const label = html`<span class="image">${token.content ? `Image: ${token.content}` : "Image"}</span>`;
    return this.linkEnd ? label : html`${this.openLink(token, "src")}${label}${this.closeLink()}`;
  }
}

function levelOf(tag: string): number {
  return Math.min(6, Number(tag.slice(1)) + HEADING_SHIFT);
}

function alignmentOf(cell: Token): string {
  return /right|center/.exec(String(cell.attrGet("style")))?.[0] ?? "left";
}

/** Shows `- [ ]` and `- [x]` as boxes. */
function markTasks(tokens: readonly Token[]): void {
  tokens.forEach((item, index) => {
    const first = item.type === "list_item_open" ? tokens[index + 2]?.children?.[0] : undefined;
    const box = first?.type === "text" ? /^\[([ xX])\] /.exec(first.content) : null;
    if (!first || !box) return;
    first.content = `${box[1] === " " ? "☐" : "☑"} ${first.content.slice(box[0].length)}`;
    if (item.markup !== "." && item.markup !== ")") item.attrSet("class", "task");
  });
}
