import { createScanner, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { badConfig } from "./model";

type Location = readonly (string | number)[];

/**
 * A JSON file with comments, edited so that every byte of the user's stays. jsonc-parser's own `modify` lays out the
 * neighbouring lines again, and drops the comments beside what it removes.
 */
export class JsonFile {
  private text: string;
  private readonly mark: string;

  constructor(
    private readonly path: string,
    original: string | null,
  ) {
    this.mark = original?.startsWith("\ufeff") ? "\ufeff" : "";
    this.text = original?.slice(this.mark.length) ?? "";
    if (!this.parse()) this.text = this.text.trim() === "" ? "{}\n" : `${this.text.trimEnd()}\n{}\n`;
    this.container([], "object");
  }

  get(location: Location): unknown {
    const node = this.find(location);
    return node && getNodeValue(node);
  }

  /** Adds a property that is not there yet, with the objects on the way to it. */
  set(location: readonly string[], value: unknown): void {
    const [parent, key = ""] = [location.slice(0, -1), location.at(-1)];
    const object = this.container(parent, "object");
    if (object) this.insert(object, `${JSON.stringify(key)}: `, value);
    else this.set(parent, { [key]: value });
  }

  append(location: readonly string[], value: unknown): void {
    const list = this.container(location, "array");
    if (list) this.insert(list, "", value);
    else this.set(location, [value]);
  }

  /** Removes a value, and each object or list that held nothing else. */
  delete(location: Location): void {
    for (let rest = location; rest.length > 0; rest = rest.slice(0, -1)) {
      const node = this.find(rest);
      if (!node || (rest !== location && !this.isBlank(node))) return;
      this.cut(node.parent?.type === "property" ? node.parent : node);
    }
  }

  /** Null when nothing is left in it. */
  content(): string | null {
    return /^\s*\{\s*\}\s*$/.test(this.text) ? null : this.mark + this.text;
  }

  private parse(): Node | undefined {
    const errors: ParseError[] = [];
    const root = parseTree(this.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (!errors[0]) return root;
    throw badConfig(this.path, `line ${this.text.slice(0, errors[0].offset).split("\n").length} is not valid JSON`);
  }

  private find(location: Location): Node | undefined {
    return location.reduce(childOf, this.parse());
  }

  private container(location: readonly string[], type: "object" | "array"): Node | undefined {
    const node = this.find(location);
    const name = location.length > 0 ? `"${location.join(".")}"` : "its content";
    if (node && node.type !== type) throw badConfig(this.path, `${name} is not an ${type}`);
    return node;
  }

  private insert(container: Node, label: string, value: unknown): void {
    const last = container.children?.at(-1);
    const closer = endOf(container) - 1;
    const isOneLine = !this.text.slice(container.offset, closer).includes("\n");
    if (last && isOneLine) {
      this.splice(endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);
      return;
    }
    const lineEnd = this.text.includes("\r\n") ? "\r\n" : "\n";
    const step = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? "  ";
    const outer = lineEnd + this.indentAt(container.offset);
    const inner = outer + step;
    const member = inner + label + JSON.stringify(value, null, step).replaceAll("\n", inner);
    const hasTrailingComma = last !== undefined && this.commaAfter(last) !== null;
    const at = this.text.slice(0, closer).trimEnd().length;
    this.splice(at, at, member + (hasTrailingComma ? "," : "") + (isOneLine ? outer : ""));
    if (last && !hasTrailingComma) this.splice(endOf(last), endOf(last), ",");
  }

  private cut(member: Node): void {
    const siblings = member.parent?.children ?? [];
    const previous = siblings[siblings.indexOf(member) - 1];
    const ownComma = this.commaAfter(member);
    const earlierComma = ownComma === null && previous ? this.commaAfter(previous) : null;
    if (ownComma !== null) this.splice(ownComma, ownComma + 1, "");
    // The line break before it may be what ends a comment, so it goes only if another follows.
    const before = this.text.slice(0, member.offset).trimEnd().length;
    const keepsBreak =
      this.text.slice(before, member.offset).includes("\n") && !/^[ \t]*\r?\n/.test(this.text.slice(endOf(member)));
    this.splice(keepsBreak ? member.offset : before, endOf(member), "");
    if (earlierComma !== null) this.splice(earlierComma, earlierComma + 1, "");
  }

  private commaAfter(node: Node): number | null {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    return this.text.charAt(scanner.getTokenOffset()) === "," ? scanner.getTokenOffset() : null;
  }

  private isBlank(container: Node): boolean {
    return this.text.slice(container.offset + 1, endOf(container) - 1).trim() === "";
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
  }

  private splice(from: number, to: number, replacement: string): void {
    this.text = this.text.slice(0, from) + replacement + this.text.slice(to);
  }
}

/** Of two properties with one name, the last is the one that an agent reads. */
function childOf(parent: Node | undefined, step: string | number): Node | undefined {
  if (typeof step === "number") return parent?.type === "array" ? parent.children?.[step] : undefined;
  const properties = parent?.type === "object" ? parent.children : undefined;
  return properties?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1];
}

function endOf(node: Node): number {
  return node.offset + node.length;
}
