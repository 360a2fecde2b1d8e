import { holdsSecret, isRandomLooking, isStandIn } from "./assigned";

export const REDACTED = "[REDACTED]";

/** The part of a text to replace. `kind` fits in a sentence: "a private key". */
type Credential = { readonly kind: string; readonly start: number; readonly end: number };

/** Tokens that their issuers mark with a prefix. */
const ISSUED: readonly (readonly [kind: string, pattern: RegExp])[] = [
  ["a GitHub token", /(?<![A-Za-z0-9])(?:gh[pousr]_|github_pat_)\w{20,}/g],
  ["a GitLab token", /\bglpat-[\w-]{20,}/g],
  ["an AWS access key", /(?<![A-Za-z0-9])A[KS]IA[0-9A-Z]{16,}/g],
  ["a Google API key", /\bAIza[\w-]{35,}/g],
  ["a Slack token", /\b(?:xox[abeprs]|xapp)-\d[\w-]{10,}/g],
  ["a Slack webhook", /(?<=hooks\.slack\.com\/services\/)[\w/]{20,}/g],
  ["a Stripe key", /\b(?:[rs]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}/g],
  ["a registry token", /\b(?:(?:npm|hf)_[A-Za-z0-9]{34,}|pypi-AgE[\w-]{40,})/g],
  ["a SendGrid key", /\bSG\.[\w-]{22}\.[\w-]{40,}/g],
  ["a JSON web token", /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g],
];

const PREFIXED_KEY = /\bsk-[\w-]{20,}/g;
const PRIVATE_KEY = /-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----/g;
const PRIVATE_KEY_END = /-----END [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_LINE = /(?:\s|\\n){0,80}[A-Za-z0-9+/=]{16,}/y;
const URL_USER = /(?<=[a-z0-9]:\/\/)([^\s/@:]*)(?::([^\s/]+))?(?=@)/gi;
const AUTHORIZATION =
  /(authorization["']?[ \t]{0,8}[:=])?[ \t]{0,8}["']?\b(bearer|basic|token)[ \t]{1,8}(?!(?:bearer|basic|token|authorization)\b)([^\s"'`,;]+)/gi;
const SECRET_NAME =
  /(pass(?:word|wd|phrase)|_pass|pwd|token|secret|(?:api|access|account|secret|private|signing|encryption)[ _-]?key)(?:["']|\*\*)?([ \t]{0,8}(?:={1,3}>?|!==?|:=|[:：](?:\*\*(?= ))?)[ \t]{0,8}|(?<=--[a-z-]{3,20}) )/gi;
/** A password given in a sentence, or in another language. Only a mix of letters and digits is taken for one. */
const SPOKEN_PASSWORD =
  /(?:password (?:is |was |\| )|curl [^\n]{0,80}?(?:-u|--user) [\w.@-]{1,40}:|(?:_pw|passwort|contraseña|senha|mot de passe|пароль|密码|パスワード|비밀번호) ?[:：=] ?)["'`]?([!#-&*-+\--9?-Z^_a-z~]{6,128})/giu;
/** A key given in a sentence, a table or another language, or under a vaguer name. Only a long, random one counts. */
const SPOKEN_KEY =
  /(?:(?:api key|token|secret|password) (?:is |was |\| )?|(?:_key(?:_base)?|\bpass|токен|ключ|密钥|令牌|トークン|토큰|jeton|clave|chave|schlüssel) ?[:：=] ?)["'`]?([\w+=-]{16,128})(?![\w./-]\w)/giu;
/** A value is judged by this many characters, which keeps the work linear. */
const LONGEST_JUDGED = 128;
const VALUE = new RegExp(
  `(["'\`])((?:(?!\\1).){1,${LONGEST_JUDGED}})\\1|["'\`]?([^\\s"'\`]{1,${LONGEST_JUDGED}})`,
  "y",
);
const REST_OF_VALUE = /[^\s"'`]+/y;

/** The real-looking credentials in a text, in order and apart from each other. Linear in the text's length. */
export function findCredentials(text: string): Credential[] {
  const found = [
    ...privateKeys(text),
    ...issuedTokens(text),
    ...urlUsers(text),
    ...authorizations(text),
    ...assignments(text),
    ...spokenPasswords(text),
    ...spokenKeys(text),
  ].sort((a, b) => a.start - b.start);
  const merged: Credential[] = [];
  for (const credential of found) {
    const last = merged.at(-1);
    if (!last || credential.start >= last.end) merged.push(credential);
    else merged[merged.length - 1] = { ...last, end: Math.max(last.end, credential.end) };
  }
  return merged;
}

export function maskCredentials(text: string): string {
  let masked = "";
  let position = 0;
  for (const { start, end } of findCredentials(text)) {
    masked += text.slice(position, start) + REDACTED;
    position = end;
  }
  return masked + text.slice(position);
}

function whole(kind: string, match: RegExpExecArray): Credential {
  return { kind, start: match.index, end: match.index + match[0].length };
}

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** Unlike `matchAll` it does not copy the pattern, which costs more than searching a file's name does. */
function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  let match = matchAt(pattern, text, 0);
  while (match) {
    matches.push(match);
    // An empty match must not be found again.
    match = matchAt(pattern, text, match.index + (match[0].length || 1));
  }
  return matches;
}

function* privateKeys(text: string): Iterable<Credential> {
  let footersLeft = true;
  let header = matchAt(PRIVATE_KEY, text, 0);
  while (header) {
    const body = header.index + header[0].length;
    const footer: RegExpExecArray | null = footersLeft ? matchAt(PRIVATE_KEY_END, text, body) : null;
    footersLeft = footer !== null;
    let end = footer ? footer.index + footer[0].length : body;
    // A key that was cut short ends with its last line of base64.
    while (!footer && matchAt(KEY_LINE, text, end)) end = KEY_LINE.lastIndex;
    if (end > body) yield { kind: "a private key", start: header.index, end };
    header = matchAt(PRIVATE_KEY, text, end);
  }
}

function* issuedTokens(text: string): Iterable<Credential> {
  for (const [kind, pattern] of ISSUED) for (const match of matchesOf(pattern, text)) yield whole(kind, match);
  for (const match of matchesOf(PREFIXED_KEY, text)) {
    // A branch such as sk-142-fix-the-login-page is made of short words and numbers.
    const isName = match[0].split(/[_-]/).every((part) => /^(?:[a-z]{0,14}|\d{1,6})$/.test(part));
    if (!isName || /^sk-(?:ant|proj|live|test)-/.test(match[0])) yield whole("an API key", match);
  }
}

function* urlUsers(text: string): Iterable<Credential> {
  for (const match of matchesOf(URL_USER, text)) {
    const [, user = "", password] = match;
    const isSecret = password === undefined ? user.length >= 20 && /\d/.test(user) : !isStandIn(password);
    if (isSecret) yield whole("a password in a URL", match);
  }
}

function* authorizations(text: string): Iterable<Credential> {
  for (const match of matchesOf(AUTHORIZATION, text)) {
    const [all, header, scheme = "", value = ""] = match;
    const isWord = /^\p{L}\p{Ll}{0,13}[.:)]?$/u.test(value);
    const isRandom = /^bearer$/i.test(scheme) && value.length >= 16 && /\d/.test(value);
    if (isWord || isStandIn(value) || !(header || isRandom)) continue;
    const start = match.index + (header ? header.length : all.length - value.length);
    yield { kind: "an authorization header", start, end: match.index + all.length };
  }
}

function* assignments(text: string): Iterable<Credential> {
  let longValueEnd = 0;
  for (const named of matchesOf(SECRET_NAME, text)) {
    const [all, name = "", sign = ""] = named;
    const valueAt = named.index + all.length;
    const match = valueAt < longValueEnd ? null : matchAt(VALUE, text, valueAt);
    if (!match) continue;
    const [, quote, quoted, bare = ""] = match;
    const value = quoted ?? withoutClosingPunctuation(bare);
    let end = valueAt + match[0].length - (quoted ? 0 : bare.length - value.length);
    const following = text.slice(end, end + 8).split("\n")[0] ?? "";
    if (!holdsSecret({ name, sign, value, quote, following })) continue;
    if (bare.length === LONGEST_JUDGED) {
      end += matchAt(REST_OF_VALUE, text, end)?.[0].length ?? 0;
      longValueEnd = end;
    }
    // agent-handoff/v1 accepts the marker only with no space before it.
    const start = sign.trim() === "" ? valueAt : valueAt - (sign.length - sign.trimEnd().length);
    yield { kind: /pass|pwd/i.test(name) ? "a password" : "a secret value", start, end };
  }
}

function* spokenPasswords(text: string): Iterable<Credential> {
  for (const match of matchesOf(SPOKEN_PASSWORD, text)) {
    const [all, raw = ""] = match;
    const value = withoutClosingPunctuation(raw);
    const start = match.index + all.length - raw.length;
    if (isRandomLooking(value)) yield { kind: "a password", start, end: start + value.length };
  }
}

function* spokenKeys(text: string): Iterable<Credential> {
  for (const match of matchesOf(SPOKEN_KEY, text)) {
    const [all, value = ""] = match;
    // A name or a version has a number or two; a key has them all through.
    const isRandom = /[a-z]/.test(value) && /[A-Z]/.test(value) && (value.match(/\d+/g)?.length ?? 0) >= 3;
    const end = match.index + all.length;
    if (isRandom) yield { kind: "a secret value", start: end - value.length, end };
  }
}

function withoutClosingPunctuation(value: string): string {
  let end = value.length;
  while (end > 0 && ".,;:)".includes(value.charAt(end - 1))) end--;
  return value.slice(0, end);
}

/** A copy of JSON data with every string masked. */
export function maskCredentialsIn<T>(data: T): T {
  return JSON.parse(
    JSON.stringify(data, (_, value: unknown) => (typeof value === "string" ? maskCredentials(value) : value)),
  );
}
