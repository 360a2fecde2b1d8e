import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, it } from "vitest";
import { asLabel, asLine, asMarkdown, asMessage, asPlain } from "../../../src/vscode/shell/inert";

const pieces = [
  "[",
  "]",
  "(",
  ")",
  "!",
  "`",
  "*",
  "_",
  "#",
  "<b>",
  "&amp;",
  "\\",
  "$(zap)",
  "$",
  "\n",
  " ",
  "- ",
  "1. ",
];
const markup = fc
  .array(fc.constantFrom(...pieces, "command:x", "[run](command:x)", "word", "\u001b", "\u202e"), { maxLength: 20 })
  .map((parts) => parts.join(""));
const holds = (check) => fc.assert(fc.property(markup, check), { seed: 1, numRuns: 500 });
const visible = (text) => text.replaceAll("\u200b", "");

describe("a note's text in the editor", () => {
  it("is one line with no control character", () => {
    holds((text) => void expect(asLine(text)).not.toMatch(/[\p{Cc}\u202e]/u));
  });

  it("makes no link in a notification, and reads the same", () => {
    holds((text) => {
      expect(asMessage(text)).not.toContain("](");
      expect(visible(asMessage(text))).toBe(asLine(text, 1000));
    });
  });

  it("makes no icon in a label", () => {
    holds((text) => void expect(asLabel(text)).not.toContain("$("));
  });

  it("is nothing but text in a tooltip", () => {
    const markdown = new MarkdownIt({ html: true });
    holds((text) => {
      const inline = markdown.parse(asMarkdown(text), {}).filter(({ type }) => !type.startsWith("paragraph"));
      const tokens = inline.flatMap((token) => token.children ?? [token]);
      expect(tokens.filter(({ type }) => type !== "text")).toEqual([]);
      expect(visible(tokens.map(({ content }) => content).join(""))).toBe(asLine(text, 400));
    });
  });
});

it.each([
  ["Return `null` from **carrierFor**", "Return null from carrierFor"],
  ["Run ``a `b` c`` in [the guide](docs/guide.md)", "Run a `b` c in the guide"],
  ["Keep `**kwargs**`, __init__.py and src/**/*.ts", "Keep **kwargs**, __init__.py and src/**/*.ts"],
  ["Drop the T\\_DO\n  and a lone ` tick", "Drop the T_DO and a lone ` tick"],
])("%j reads as plain text", (markdown, plain) => {
  expect(asPlain(markdown)).toBe(plain);
});
