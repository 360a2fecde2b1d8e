import { posix } from "node:path";

export type Language = {
  /** Finds each comment and string. Group 1 is a comment; group 2 is the start of something that never ends. */
  readonly tokens: RegExp;
  readonly hasBraces: boolean;
  readonly hasDirectives?: boolean;
  /** The headers of blocks that hold other regions. */
  readonly container: RegExp;
};

const SLASH_COMMENT = String.raw`\/\/[^\n]*|\/\*[^]*?\*\/`;
const onOneLine = (quote: string): string => String.raw`${quote}[^${quote}\\\n]*(?:\\[^][^${quote}\\\n]*)*${quote}`;
const onManyLines = (quote: string): string => String.raw`${quote}[^${quote}\\]*(?:\\[^][^${quote}\\]*)*${quote}`;
const tripled = (quote: string): string => String.raw`${quote}{3}(?:\\[^]|[^\\])*?${quote}{3}`;
const PLAIN_STRINGS = [onOneLine('"'), onOneLine("'")];
const PATTERN_LITERAL = String.raw`\/(?<=(?:[(,=:[!&|?;]|=>|return)\s{0,20}\/)(?!\*)(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\[\n]){1,400}\/`;

function tokens(comment: string, long: readonly string[], unclosed: string, short = PLAIN_STRINGS): RegExp {
  return new RegExp(`(${comment})|${[...long, `(${unclosed})`, ...short].join("|")}`, "g");
}

const MODIFIERS = String.raw`(?:(?:export|default|declare|abstract|public|protected|private|static|final|sealed|non-sealed|strictfp|unsafe|const|pub(?:\([^)]*\))?|@\w+(?:\([^)]*\))?)\s+)*`;

const SCRIPT: Language = {
  tokens: tokens(SLASH_COMMENT, [onManyLines("`")], "`|\\/\\*", [...PLAIN_STRINGS, PATTERN_LITERAL]),
  hasBraces: true,
  container: new RegExp(
    [
      String.raw`^${MODIFIERS}(?:class|interface|enum|module|namespace)\s`,
      String.raw`^(?:\w+\.)?(?:describe|context|suite)[.(]`,
      // What a whole module is wrapped in.
      String.raw`^(?:module\.exports =|export default|[\w.]+\.prototype =) \{$|^[;!]?\((?:function ?\(.*\)|\(\) =>) ?\{$`,
    ].join("|"),
  ),
};

const PYTHON: Language = {
  tokens: tokens("#[^\\n]*", [tripled('"'), tripled("'")], `"""|'''`),
  hasBraces: false,
  container: /^class\s/,
};

const GO: Language = { tokens: tokens(SLASH_COMMENT, ["`[^`]*`"], "`|\\/\\*"), hasBraces: true, container: /(?!)/ };

const RUST: Language = {
  // A lone ' starts a lifetime.
  tokens: tokens(SLASH_COMMENT, [String.raw`\bb?r(?:"[^"]*"|#"[^]*?"#|##"[^]*?"##)`, onManyLines('"')], '"|\\/\\*', [
    String.raw`'(?:\\.|[^\\\n])'`,
  ]),
  hasBraces: true,
  container: new RegExp(String.raw`^${MODIFIERS}(?:impl|trait|mod)\b`),
};

const JAVA: Language = {
  tokens: tokens(SLASH_COMMENT, [tripled('"')], '"""|\\/\\*'),
  hasBraces: true,
  container: new RegExp(String.raw`^${MODIFIERS}(?:class|@?interface|enum|record)\s`),
};

const C: Language = {
  tokens: tokens(SLASH_COMMENT, [], "\\/\\*"),
  hasBraces: true,
  hasDirectives: true,
  container: /^(?:class|namespace)\s/,
};

// Only languages that `npm run measure:regions` covers. A file of any other is judged whole.
const BY_EXTENSION = new Map<string, Language | "markdown">([
  ...["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"].map((extension) => [extension, SCRIPT] as const),
  ["py", PYTHON],
  ["pyi", PYTHON],
  ["go", GO],
  ["rs", RUST],
  ["java", JAVA],
  ["c", C],
  ["h", C],
  ["md", "markdown"],
  ["markdown", "markdown"],
]);

export function languageOf(path: string): Language | "markdown" | null {
  return BY_EXTENSION.get(posix.extname(path).slice(1).toLowerCase()) ?? null;
}
