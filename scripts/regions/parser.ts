import { dirname, extname, join } from "node:path";
import { Language, type Node, Parser } from "@vscode/tree-sitter-wasm";
import MarkdownIt from "markdown-it";

/** A function, statement or section as a parser sees it. `key` is its containers' names and its text. Lines count from 0. */
export type Unit = { key: string; first: number; last: number; kind: "function" | "import" | "other" };

const LANGUAGES = {
  ".ts": ["TypeScript", "typescript"],
  ".tsx": ["TypeScript", "tsx"],
  ".js": ["JavaScript", "javascript"],
  ".jsx": ["JavaScript", "javascript"],
  ".mjs": ["JavaScript", "javascript"],
  ".cjs": ["JavaScript", "javascript"],
  ".py": ["Python", "python"],
  ".go": ["Go", "go"],
  ".rs": ["Rust", "rust"],
  ".java": ["Java", "java"],
  ".c": ["C", "cpp"],
  ".h": ["C", "cpp"],
  ".md": ["Markdown"],
};

const NAMED_FUNCTIONS = [
  ...["function_declaration", "generator_function_declaration", "method_definition", "function_definition"],
  ...["method_declaration", "constructor_declaration", "function_item"],
];
const ANONYMOUS_FUNCTIONS = ["arrow_function", "function_expression"];
const BINDINGS = /^(?:variable_declarator|assignment_expression|pair|(?:public_)?field_definition)$/;
const CONTAINERS =
  /^(?:(?:abstract_)?class|interface|enum|record|impl|trait|mod|namespace)_(?:declaration|definition|item)$|^(?:internal_)?module$/;
const WRAPPERS = /^(?:export_statement|decorated_definition|ambient_declaration)$/;
const TRANSPARENT = /^(?:preproc_(?:if|ifdef|else|elif)|enum_body_declarations)$/;
const IMPORTS = /import|^use_declaration$|^package_|^preproc_include$/;
const DECORATORS = /^(?:decorator|attribute_item)$/;

export function languageNameOf(path: string): string | undefined {
  return LANGUAGES[extname(path)]?.[0];
}

const parsers = new Map<string, Parser>();

/** Null for a text that the parser cannot read without error. */
export async function unitsOf(path: string, text: string): Promise<Unit[] | null> {
  const grammar = LANGUAGES[extname(path)][1];
  if (!grammar) return sectionsOf(text);
  if (parsers.size === 0) await Parser.init();
  if (!parsers.has(grammar)) {
    const file = join(dirname(require.resolve("@vscode/tree-sitter-wasm")), `tree-sitter-${grammar}.wasm`);
    parsers.set(grammar, new Parser().setLanguage(await Language.load(file)));
  }
  const tree = parsers.get(grammar).parse(text);
  // Macros leave a small error in most C files.
  const isSound = tree.rootNode
    .descendantsOfType("ERROR")
    .every((node) => lastRowOf(node) - node.startPosition.row < 3);
  const units = isSound ? unitsIn(tree.rootNode, "", text.split("\n")) : null;
  tree.delete();
  return units;
}

function unitsIn(body: Node, scope: string, lines: string[]): Unit[] {
  const unit = (node: Node, kind: Unit["kind"], last = lastRowOf(node)): Unit => {
    const first = firstRowOf(node);
    return { key: scope + lines.slice(first, last + 1).join("\n"), first, last, kind };
  };
  return body.namedChildren.flatMap((statement) => {
    if (/comment/.test(statement.type) || DECORATORS.test(statement.type)) return [];
    if (TRANSPARENT.test(statement.type)) return unitsIn(statement, scope, lines);
    if (statement.type === "linkage_specification") return unitsIn(statement.lastNamedChild, scope, lines);
    const container = containerIn(statement);
    if (container) {
      const { name, members } = container;
      const opening = members.type === "block" ? members.previousSibling.endPosition.row : members.startPosition.row;
      return [unit(statement, "other", opening), ...unitsIn(members, `${scope}${name}\n`, lines)];
    }
    const functions = statement
      .descendantsOfType([...NAMED_FUNCTIONS, ...ANONYMOUS_FUNCTIONS])
      .filter((node) => NAMED_FUNCTIONS.includes(node.type) || BINDINGS.test(node.parent.type))
      .map((node) => unit(NAMED_FUNCTIONS.includes(node.type) ? node : node.parent, "function"));
    const isImport = IMPORTS.test(statement.type) || /^(?:const|var) .*= require\(/.test(lines[firstRowOf(statement)]);
    return [unit(statement, isImport ? "import" : "other"), ...functions];
  });
}

/** A class or the like, an object that is a module's exports, or a group of tests. */
function containerIn(statement: Node): { name: string; members: Node } | null {
  const node = WRAPPERS.test(statement.type) ? statement.lastNamedChild : statement;
  const members = node && CONTAINERS.test(node.type) && node.childForFieldName("body");
  if (members) return { name: (node.childForFieldName("name") ?? node.childForFieldName("type"))?.text, members };
  const call = statement.type === "expression_statement" && statement.firstNamedChild;
  const exported = call?.type === "assignment_expression" && call.firstChild.text === "module.exports";
  if (exported && call.lastChild.type === "object") return { name: "exports", members: call.lastChild };
  if (call?.type !== "call_expression" || !/^(?:describe|context|suite)\b/.test(call.firstChild.text)) return null;
  const { firstNamedChild: title, lastNamedChild: callback } = call.childForFieldName("arguments");
  const tests = callback?.childForFieldName("body");
  return tests ? { name: title.text, members: tests } : null;
}

/** With its decorators, and without the comments above it. */
function firstRowOf(node: Node): number {
  let first = node;
  while (DECORATORS.test(first.previousNamedSibling?.type ?? "")) first = first.previousNamedSibling;
  return first.startPosition.row;
}

function lastRowOf({ endPosition: { row, column } }: Node): number {
  return column === 0 ? row - 1 : row;
}

function sectionsOf(text: string): Unit[] {
  const lines = text.split("\n");
  const headings = new MarkdownIt({ html: true }).parse(text, {}).filter(({ type }) => type === "heading_open");
  const starts = [...new Set([0, ...headings.map(({ map }) => map[0])])];
  return starts.map((first, index) => {
    const key = lines
      .slice(first, starts[index + 1])
      .join("\n")
      .trimEnd();
    return { key, first, last: first + key.split("\n").length - 1, kind: "function" };
  });
}
