import { expect, test } from "vitest";
import { KnownPaths, resolveMentions } from "../../../src/core/notes/mentions";
import { listedMentions } from "../../../src/core/notes/read/read";
import { renderNote } from "../../../src/core/notes/write/render";
import { draft, PATHS, WORDS } from "../writing/drafts";
import { filesIn, read, SHOP_FILES } from "./reading";

const KNOWN = [
  ...SHOP_FILES,
  "HANDOFF.md",
  "src/__init__.py",
  "lib/next.js",
  "docs/café.md",
  "api/x",
  "a,b (1).txt",
  ".env",
];
const VAT = "src/tax/vat.ts";

test.each([
  [`${VAT}:12`, `${VAT}:12`],
  [`\`${VAT}:12-30\``, `${VAT}:12`],
  [`${VAT}:12:5: error`, `${VAT}:12`],
  [`\`${VAT}\`:12`, `${VAT}:12`],
  [`${VAT} (line 12)`, `${VAT}:12`],
  [`\`vat.ts\` at lines 12-30`, `${VAT}:12`],
  [`${VAT}, Zeile 12`, `${VAT}:12`],
  [`${VAT} 第12行`, `${VAT}:12`],
  [`${VAT}の12行目`, `${VAT}:12`],
  [`${VAT} (120 lines)`, VAT],
  [`${VAT}#L12-L30`, `${VAT}:12`],
  [`[the rate](./${VAT}#L12)`, `${VAT}:12`],
  [`(see **${VAT}**).`, VAT],
  [`_${VAT}_ and ${VAT}'s tests`, VAT],
  [`${VAT}::rateFor`, VAT],
  [`run \`npx vitest ${VAT} --watch\``, VAT],
  [`@${VAT}`, VAT],
  [`/${VAT}`, VAT],
  [`shop/${VAT}`, VAT],
  ["tax/vat.ts", VAT],
  [".\\src\\tax\\vat.ts", VAT],
  [`/Users/kim/My Shop/${VAT}:12`, `${VAT}:12`],
  ["`C:\\work\\shop\\src\\tax\\vat.ts`", VAT],
  ["/home/kim/My Shop/package.json", "package.json"],
  [`[x](file:///home/kim/shop/${VAT})`, VAT],
  ["see docs/release notes.md for more", "docs/release notes.md"],
  ["[x](docs/release%20notes.md)", "docs/release notes.md"],
  ["[x](<docs/release notes.md>)", "docs/release notes.md"],
  ["(src/app/(shop)/cart/page.tsx)", "src/app/(shop)/cart/page.tsx"],
  ["src/app/blog/\\[...slug]/page.tsx", "src/app/blog/[...slug]/page.tsx"],
  ["src/**init**.py", "src/__init__.py"],
  ["`a,b (1).txt`", "a,b (1).txt"],
  ["docs/cafe\u0301.md", "docs/café.md"],
  ["see .env.", ".env"],
  ["详见支付流程.md。", "docs/支付流程.md"],
  [`改了${VAT}和src/lib/money.ts`, VAT, "src/lib/money.ts"],
  ["`src/lib/{money,retry}.ts`", "src/lib/money.ts", "src/lib/retry.ts"],
])("finds %s", (text, ...files) => expect(filesIn(`Look: ${text}`, KNOWN)).toEqual(files));

test.each([
  "index.ts and page.tsx, of which there are several",
  "Next.js and Node.js",
  "@scope/vat.ts",
  `https://example.com/${VAT}`,
  "GET /api/x",
  "src/tax/planned.ts, yet to be made",
  "src/other/vat.ts",
  "src/tax/ and src/*.ts",
  "HANDOFF.md, this file",
  "~/.config/tool/package.json",
  "node_modules/left-pad/package.json",
  "../../../etc/passwd",
  "the release",
])("finds no file in %s", (text) => expect(filesIn(`Look: ${text}`, KNOWN)).toEqual([]));

const resolved = (text: string, path = "HANDOFF.md") =>
  resolveMentions(read(text, path).mentions, new KnownPaths(KNOWN), path);

test("a name beside the note is found from its folder", () => {
  expect(resolved("See [it](architecture.md) and ../README.md", "docs/HANDOFF.md").map(({ path }) => path)).toEqual([
    "docs/architecture.md",
    "README.md",
  ]);
});

test("a mention's place covers the whole name and no more", () => {
  const lines = ["# T", "See docs/release notes.md:3, then", `- 入口在${VAT}。`];
  const places = resolved(lines.join("\n")).map(({ mention: { at } }) =>
    lines[at.line - 1].slice(at.column, at.column + at.length),
  );
  expect(places).toEqual(["docs/release notes.md:3", VAT]);
});

test.each([
  [`Touched ${VAT}.`, false, false],
  [`## Files changed\n- ${VAT} (modified)`, true, false],
  [`## Files changed\n- ${VAT} (not yet committed)`, true, true],
  [`## Files\n| File | Why |\n|--|--|\n| ${VAT} | rates |`, true, false],
  [`# T\n## Pending — not yet committed\n- ${VAT}`, true, true],
  [`Uncommitted: ${VAT}`, true, true],
  [`## Done (uncommitted)\n- Rates in ${VAT}`, false, true],
  [`## Git\n\`\`\`\n M ${VAT}\n\`\`\``, false, true],
  [`No uncommitted changes since ${VAT} landed.`, false, false],
  [`Working tree: clean, with ${VAT} pushed`, true, false],
])("%j is listed: %s, uncommitted: %s", (text, listed, uncommitted) => {
  expect(resolved(text)).toMatchObject([{ path: VAT, listed, uncommitted }]);
});

test.each(Object.keys(PATHS))("the list of files in the %s format is found without the rest", (format) => {
  const { text } = renderNote(format, draft({ words: { ...WORDS, goal: "Mend src/prose.ts" } }));
  const note = read(text.replace("## Verification", "- src/by hand.ts (uncommitted)\n\n$&"), PATHS[format]);
  expect(listedMentions(note, new Set())).toEqual(note.mentions.filter(({ listed }) => listed));
  expect(listedMentions(note, new Set())).toContainEqual(expect.objectContaining({ text: "src/router.ts", line: 42 }));
});

test("of a list of known files, only what was added by hand is left", () => {
  const written = draft();
  const known = new Set(written.observed.files.map(({ path }) => path));
  const { text } = renderNote("agent-handoff", written);
  const left = (added: string) =>
    listedMentions(read(text.replace("## Verification", `${added}$&`), PATHS["agent-handoff"]), known).map(
      ({ text }) => text,
    );
  expect(left("")).toEqual([]);
  expect(left("- `src/added.ts:3`\n\n")).toEqual(["src/added.ts"]);
  expect(left("  - src/nested.ts\n\n")).toEqual(["src/nested.ts"]);
});
