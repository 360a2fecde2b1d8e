/** The rules of agent-handoff/v1 as other tools apply them, written without any of the product's code. */

export const SECTIONS = [
  "Agent Handoff",
  "Session Goal",
  "Current State",
  "Key Chat Context",
  "Files In Play",
  "Verification",
  "Next Step",
  "Resume Recipe",
  "Git Snapshot",
];

const KEYS =
  "title created_at expires_at checkpoint_schema checkpoint_scope checkpoint_dir created_by compatible_agents branch base_commit checkpoint_kind git_state";
const TIME = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d [+-]\d{4}$/;

const CREDENTIAL_LIKE = [
  /-----BEGIN [^-]*PRIVATE KEY-----[\s\S]*-----END /,
  /authorization\s*:\s*bearer\s+\S/i,
  /https?:\/\/[^\s/@:]+:[^\s/@]+@/i,
  /\b(gh[pousr]_|github_pat_)\w{20}|\bsk-[\w-]{20}|\bAKIA[A-Z\d]{16}/,
  /\b(password|passwd|pwd|token|secret|(api|private)[_-]?key)\s*[:=](?!\[REDACTED\])\s*[^\s,;]/i,
];

export const looksLikeCredential = (text: string) => CREDENTIAL_LIKE.some((rule) => rule.test(text));

export function parseHandoff(text: string) {
  // Python ends a line at each of these.
  const lines = text.split(/\r\n|(?!\t)[\p{Cc}\u2028\u2029]/u);
  const close = lines.findIndex((line, index) => index > 0 && line.trim() === "---");
  const fields = lines.slice(1, close).map((line) => [line.split(":")[0], line.slice(line.indexOf(":") + 1).trim()]);
  const body = lines.slice(close + 1);
  const section = (name: string) => {
    const rest = body.slice(body.findIndex((line) => line.trim() === `## ${name}`) + 1);
    const end = rest.findIndex((line) => line.startsWith("## "));
    return (end === -1 ? rest : rest.slice(0, end)).join("\n").trim();
  };
  return { opens: lines[0] === "---", fields: Object.fromEntries(fields), body, section };
}

/** The names of the rules that the note breaks, strict ones included. */
export function brokenRules(text: string) {
  const { opens, fields, body, section } = parseHandoff(text);
  const headings = body.map((line) => line.trim()).filter((line) => line.startsWith("## "));
  const rules = {
    "front matter on line 1": opens,
    "keys in order": Object.keys(fields).join(" ") === KEYS,
    "no empty value": Object.values(fields).every(Boolean),
    schema: fields.checkpoint_schema === "agent-handoff/v1",
    times: TIME.test(fields.created_at) && (TIME.test(fields.expires_at) || fields.expires_at === "never"),
    commit: /^([0-9a-f]{40}|\[unknown\])$/.test(fields.base_commit),
    "kind and state": /^(snapshot|current) (clean|dirty)$/.test(`${fields.checkpoint_kind} ${fields.git_state}`),
    "title first": body.find(Boolean)?.startsWith("# "),
    "nine sections and no other": headings.join() === SECTIONS.map((name) => `## ${name}`).join(),
    "no empty section": SECTIONS.every(section),
    "git snapshot": /^### Working Tree\n```text\n.+?\n```\n+### Recent Commits\n```text\n.+?\n```/s.test(
      section("Git Snapshot"),
    ),
    "no placeholder": !body.join("\n").includes("TODO"),
    "no credential": !looksLikeCredential(text),
  };
  return Object.entries(rules).flatMap(([name, holds]) => (holds ? [] : [name]));
}
