import { oneLine, shorten } from "../../base/text/words";

const LONGEST_NAME = 60;
const NAME = String.raw`[#\p{L}_$][\p{L}\p{N}_$]*`;

/** The first that matches a header gives its name. */
const NAMES = [
  /^(?:\w+\.)?(?:describe|context|suite|it|test)[.\w]*\(\s*["'`](.+?)["'`]\s*,/u,
  /^(?:unsafe )?(impl\b[^{]*?)\s*(?:\bwhere\b|\{|$)/u,
  /^((?:import|use|from|package|#\s*include|if|for|while|switch|try|with)\b.*?)[\s{:;]*$/u,
  new RegExp(String.raw`^func\s*\([^)]*\)\s*(${NAME})`, "u"),
  new RegExp(String.raw`^(?:pub\S* )?(?:const|let|var|static)(?: mut)? (${NAME})\s*[:=;]`, "u"),
  new RegExp(
    String.raw`^(?:pub\S* )?[\w" -]*?\b(?:function\*?|def|fn|func|class|interface|trait|mod|module|namespace|record|type|var|macro_rules!)\s+\*?(${NAME})`,
    "u",
  ),
  new RegExp(String.raw`^#\s*define\s+(${NAME})`, "u"),
  new RegExp(String.raw`^[^(={]*?(${NAME})\??\s*(?:<[^()=]*>)?\s*\(`, "u"),
  new RegExp(String.raw`\b(?:struct|union|enum)\s+(${NAME})\s*[{<(]`, "u"),
  new RegExp(String.raw`^[^(={]*?(${NAME})(?:\[\w*\])*[?!]?\s*[:=;]`, "u"),
];

const MOST_KEPT = 2000;

// The versions of a file share nearly all of their headers.
const known = new Map<string, string>();

/** What to call a region, from its first line or two after any decorators. */
export function nameOf(header: string): string {
  const name = known.get(header) ?? findName(header);
  if (known.size >= MOST_KEPT) known.clear();
  known.set(header, name);
  return name;
}

function findName(header: string): string {
  const start = oneLine(header.slice(0, 200)).replace(/^(?:@[\w.]+(?:\([^)]*\))? )+/, "");
  for (const pattern of NAMES) {
    const name = pattern.exec(start)?.[1];
    if (name) return shorten(name, LONGEST_NAME);
  }
  return shorten(start.replace(/\s*[{:].*/, "") || start, LONGEST_NAME);
}

/** A Go method stands outside its type, which only its receiver names. */
export function receiverOf(header: string): string {
  return /^func\s*\((?:\w+\s+)?\*?(\w+)/.exec(header)?.[1] ?? "";
}
