/** A name that says its value is secret, the sign after it, and the value. */
type Assignment = {
  readonly name: string;
  /** With the space around it. */
  readonly sign: string;
  readonly value: string;
  readonly quoted: boolean;
  /** The next few characters of the line. */
  readonly following: string;
};

const VARIABLE = /^(?:[$%](?:[A-Z_][A-Z\d_]*|[a-z_]+)%?$|\$?\{\{|\$[({]|[A-Z]+(?:_[A-Z]+)+$)/;
const STAND_IN = /^(?:(?:\**|.{0,40}[:=/])\[REDACTED\]|[<[{(]\D{0,80}$|[*x•.…_-]+$|your[_-][a-z_-]+$)/i;
const NO_VALUE = /^(?:null|nil|none|undefined|true|false|yes|no|n\/a|todo|tbd|str|string|number|bool(?:ean)?|any)$/i;
const EXPRESSION =
  /^[A-Za-z_$][A-Za-z_$]*(?:(?:\??\.|::|->)[A-Za-z_$]+)+[!?]?$|^[A-Za-z_$][\w$.]{0,60}[([](?:[a-z_.]*\]?$)/;
const LOCATION =
  /^(?:[a-z][a-z+]*:\/\/|~?\.{0,2}\/[\w.-]+(?:\/[\w.-]{0,24})*$|[A-Z]:\\|[\w./-]+\.[a-z]{1,5}(?::\d+)?$)/;
const MEASURE =
  /^(?:\d{1,5}-?[a-z]{1,7}|v?\d+(?:\.\d+)+|\d{4}-\d\d-\d\d.*|#\d+|(?:sha|base|utf|oauth|[hre]s|aes)-?\d+)$/i;
const WORDS = /^\p{L}[\p{Ll}\p{Lo}\p{Lm}\p{M}]*(?:['’/-]\p{Ll}+)*$|^\p{Lu}{2,8}$/u;
const NAMES_A_SECRET = /^[a-z_]*(?:token|secret|key|password)s?$/i;
const DESCRIPTION =
  /(?:ed|ing|ion|ly|able|ive|al)$|^(?:same|wrong|empty|blank|unset|unknown|invalid|valid|done|fine|reset|works|fails|gone|sent|set|weak|strong|broken|hidden|later|see|ask|ok)$/i;
const END_OF_VALUE = /^(?:\s*$|[.,;)`]|\s+(?:and|for|on|in|at|to|\(|--?\w)(?:\s|$|\b))/;

export function isPlaceholder(value: string): boolean {
  return VARIABLE.test(value) || STAND_IN.test(value) || NO_VALUE.test(value);
}

/** Tells a secret from prose ("the token: it expires"), from code (`token = readToken()`) and from a stand-in. */
export function holdsSecret({ name, sign, value, quoted, following }: Assignment): boolean {
  const isPassword = /(?:pass(?:word|wd|phrase)?|pwd)$/i.test(name);
  if (value.length < (isPassword ? 3 : 6) || isPlaceholder(value)) return false;
  if (quoted && isPassword) return true;
  if (/\s/.test(value) || LOCATION.test(value) || MEASURE.test(value)) return false;
  if (quoted) return true;
  if (EXPRESSION.test(value) && value.split(".").every((part) => part.length < 32)) return false;
  if (/\p{Lo}/u.test(value)) return false;
  if (sign === "=") return true;
  if (NAMES_A_SECRET.test(value) && /[A-Z_]/.test(value.slice(1))) return false;
  if (!WORDS.test(value)) return true;
  if (value.length >= 20 && !value.includes("-")) return true;
  return END_OF_VALUE.test(following) && !DESCRIPTION.test(value) && (isPassword || value.length >= 11);
}
