/** A name that says its value is secret, the sign after it, and the value. */
type Assignment = {
  readonly name: string;
  /** With the space around it. */
  readonly sign: string;
  readonly value: string;
  readonly quote: string | undefined;
  /** The next few characters of the line. */
  readonly following: string;
};

const VARIABLE = /^(?:[$%](?:[A-Z_][A-Z\d_]*|[a-z_]+)%?$|\$?\{\{|\$[({]|[A-Z]+(?:_[A-Z]+)+$)/;
const STAND_IN = /^(?:(?:\**|.{0,40}[:=/])\[REDACTED\]|[<[{(]\D{0,80}$|[*x•.…_-]+$|your[_-][a-z_-]+$)/i;
const NO_VALUE = /^(?:null|nil|none|undefined|true|false|yes|no|n\/a|todo|tbd|str|string|number|bool(?:ean)?|any)$/i;
const EXPRESSION =
  /^[A-Za-z_$][A-Za-z_$]*(?:(?:\??\.|::|->)[A-Za-z_$]+)+[!?]?$|^[A-Za-z_$][\w$.]{0,60}[([][a-z_.{]*\]?$/;
const LOCATION =
  /^(?:[a-z][a-z+]*:\/\/|~?\.{0,2}\/[\w.-]+(?:\/[\w.-]{0,24})*$|[A-Z]:\\|[\w./-]+\.[a-z]{1,5}(?::\d+)?$)/;
const MEASURE =
  /^(?:\d{1,5}(?:-[a-z]+|[smhdk]|ms|(?:sec|min|hour|day|bit|byte|char)[a-z]*)|v?\d+(?:[.,]\d+)+|\d{1,3}-\d{1,3}|\d{4}-\d\d-\d\d.*|#\d+|(?:sha|base|utf|oauth|[hre]s|aes)-?\d+)$/i;
const TECHNIQUES = /^(?:(?:bcrypt|scrypt|argon2(?:id|i|d)?|pbkdf2|jwt|oauth2?|oidc|saml|input|output)(?:\/|$))+$/i;
const WORDS = /^\p{L}[\p{Ll}\p{Lo}\p{Lm}\p{M}]*(?:['’/-]\p{Ll}+)*$|^\p{Lu}{2,8}$/u;
const NAMES_A_SECRET = /^[a-z_]*(?:token|secret|key|password)s?$/i;
const DESCRIPTION =
  /(?:ed|ing|ion|ly|able|ive|al)$|^(?:same|wrong|empty|blank|unset|unknown|invalid|valid|done|fine|reset|works|fails|gone|sent|set|weak|strong|broken|hidden|later|see|ask|ok)$/i;
const END_OF_VALUE = /^(?:\s*$|[.,;)`]|\s+(?:and|for|on|in|at|to|\(|--?\w)(?:\s|$|\b))/;

export function isStandIn(value: string): boolean {
  return VARIABLE.test(value) || STAND_IN.test(value) || NO_VALUE.test(value);
}

/** Letters and digits mixed, and no path, version or measure. */
export function isRandomLooking(value: string): boolean {
  const isMixed = /[a-z]/i.test(value) && /\d/.test(value) && !/[/\s\p{Lo}]|:\d+$/u.test(value);
  return isMixed && !MEASURE.test(value) && !isStandIn(value) && !/^\w+-[a-z-]+$|\.[a-z]{2}$/.test(value);
}

/** An identifier such as `refreshToken` names a secret, and is none. */
function isCode(value: string): boolean {
  return NAMES_A_SECRET.test(value) && /[A-Z_]/.test(value.slice(1));
}

/** Tells a secret from prose ("the token: it expires"), from code (`token = readToken()`) and from a stand-in. */
export function holdsSecret({ name, sign, value, quote, following }: Assignment): boolean {
  const isPassword = /(?:pass(?:word|wd|phrase)?|pwd)$/i.test(name);
  if (value.length < (isPassword ? 3 : 6) || isStandIn(value)) return false;
  if (!quote && sign !== "=" && TECHNIQUES.test(value)) return false;
  if (quote && isPassword && (quote !== "`" || !isCode(value))) return true;
  if (isPassword && isRandomLooking(value)) return true;
  if (/\s/.test(value) || LOCATION.test(value) || MEASURE.test(value)) return false;
  if (quote === '"' || quote === "'") return true;
  if (EXPRESSION.test(value) && value.split(".").every((part) => part.length < 32)) return false;
  if (/\p{Lo}/u.test(value)) return false;
  if (sign === "=") return true;
  if (isCode(value)) return false;
  if (!WORDS.test(value)) return true;
  if (value.length >= 20 && !value.includes("-")) return true;
  return END_OF_VALUE.test(following) && !DESCRIPTION.test(value) && (isPassword || value.length >= 11);
}
