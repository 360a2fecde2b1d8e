/** `powershell` also stands for cmd: in both, a backslash is part of a path and escapes nothing. */
export type Dialect = "posix" | "powershell";

/** One program with its arguments, unquoted. */
export type Command = {
  readonly words: string[];
  /** Its here-document, or the words that are piped into it. */
  input: string;
  /** The file that `>` makes it overwrite. */
  output?: string;
};

/** A nested list is a subshell or a substitution: a `cd` inside it does not outlast it. */
export type Script = (Command | Script)[];

type HereDocument = { readonly delimiter: string; command: Command };

const DEEPEST = 64;
// Each costs a search to the end of the text.
const MOST_UNENDED_DOCUMENTS = 16;
const PLAIN = /[^\s;&|(){}<>'"`\\$]+/y;
const REDIRECTION = /<<<|<<-?|&>>?|[<>][>&|]?/y;

/** Splits a command line into what it would run. It expands nothing, and reads broken input as far as it goes. */
export function parseScript(text: string, dialect: Dialect): Script {
  return new Parser(text, dialect).script(null, 0);
}

class Parser {
  private at = 0;
  private unendedDocuments = 0;
  private readonly hereDocuments: HereDocument[] = [];
  private readonly escape: string;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
  ) {
    this.escape = dialect === "posix" ? "\\" : "`";
  }

  script(closer: string | null, depth: number): Script {
    const script: Script = [];
    let command: Command = { words: [], input: "" };
    const endCommand = (piped = false): void => {
      if (command.words.length === 0) return;
      script.push(command);
      const next = { words: [], input: piped ? command.words.slice(1).join("\n") : "" };
      const document = this.hereDocuments.at(-1);
      if (piped && document?.command === command && command.words[0] === "cat") document.command = next;
      command = next;
    };
    while (this.at < this.text.length && depth < DEEPEST) {
      const character = this.text.charAt(this.at);
      if (character === closer) {
        this.at++;
        break;
      }
      const redirection = this.take(REDIRECTION);
      if (redirection) {
        this.redirect(redirection, command, script, closer, depth);
      } else if (character === "#") {
        this.skipPast("\n", 0);
      } else if (character === "(") {
        this.at++;
        script.push(this.script(")", depth + 1));
      } else if (/[\n;&|)]/.test(character) || this.isBlockBrace()) {
        this.at++;
        endCommand(character === "|" && this.text.charAt(this.at) !== "|");
        if (character === "\n") this.readHereDocuments();
      } else if (/\s/.test(character)) {
        this.at++;
      } else {
        const word = this.word(script, closer, depth);
        const namesDescriptor = /^\d$/.test(word) && /[<>]/.test(this.text.charAt(this.at));
        if (word !== "" && !namesDescriptor) command.words.push(word);
      }
    }
    endCommand();
    return script;
  }

  private redirect(operator: string, command: Command, script: Script, closer: string | null, depth: number): void {
    this.take(/[ \t]+/y);
    const target = this.word(script, closer, depth);
    if (operator === "<<<") command.input = target;
    else if (/^>\|?$/.test(operator) && !/^(?:\/dev\/|\$null$|nul$)/i.test(target)) command.output = target;
    else if (operator.startsWith("<<") && target !== "") this.hereDocuments.push({ delimiter: target, command });
  }

  private readHereDocuments(): void {
    for (const { delimiter, command } of this.hereDocuments.splice(0)) {
      const start = this.at;
      const body = this.linesUpTo(delimiter);
      if (body !== null) {
        command.input += body;
      } else {
        // Most likely a shift, as in `$((1 << 2))`, which must not hide the lines after it.
        this.at = start;
        this.unendedDocuments++;
      }
    }
  }

  private linesUpTo(delimiter: string): string | null {
    let lines = "";
    while (this.at < this.text.length && this.unendedDocuments < MOST_UNENDED_DOCUMENTS) {
      const line = this.skipPast("\n", 1);
      if (line.trim() === delimiter) return lines;
      lines += `${line}\n`;
    }
    return null;
  }

  /** A brace that opens or closes a block, unlike those of `{}`, `{a,b}` and `stash@{1}`. */
  private isBlockBrace(): boolean {
    const pair = this.text.slice(this.at, this.at + 2);
    return this.dialect === "posix" ? /^(?:\{\s|\})/.test(pair) : /^(?:\{[^}]|\})/.test(pair);
  }

  private word(script: Script, closer: string | null, depth: number): string {
    let word = "";
    let quoted = false;
    let openBraces = 0;
    while (this.at < this.text.length) {
      word += this.take(PLAIN);
      const character = this.text.charAt(this.at);
      const endsWord = /[\s;&|()<>]/.test(character) || character === closer || (character === "}" && !openBraces);
      if (endsWord && !quoted) break;
      this.at++;
      if (character === '"') {
        quoted = !quoted;
      } else if (character === "'" && !quoted) {
        word += this.skipPast("'", 1);
      } else if (character === this.escape) {
        word += this.escaped(quoted);
      } else if (character === "`" || (character === "$" && this.take(/\(/y))) {
        script.push(this.script(character === "`" ? "`" : ")", depth + 1));
        word += "$()";
      } else if (character === "$" && !quoted && this.text.charAt(this.at) === "'") {
        word += this.take(/'(?:[^'\\]|\\.){0,4096}'/sy).slice(1, -1);
      } else {
        if (!quoted) openBraces += Number(character === "{") - Number(character === "}");
        word += character;
      }
    }
    return word;
  }

  private escaped(quoted: boolean): string {
    if (this.take(/\r?\n/y)) return "";
    const character = this.text.charAt(this.at++);
    return quoted && this.dialect === "posix" && !/["\\$`]/.test(character) ? `\\${character}` : character;
  }

  /** The text up to `end`. The position moves to it, and `beyond` characters further. */
  private skipPast(end: string, beyond: number): string {
    const found = this.text.indexOf(end, this.at);
    const stop = found < 0 ? this.text.length : found;
    const skipped = this.text.slice(this.at, stop);
    this.at = stop + beyond;
    return skipped;
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const taken = pattern.exec(this.text)?.[0] ?? "";
    this.at += taken.length;
    return taken;
  }
}
