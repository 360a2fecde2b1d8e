import { randomBytes } from "node:crypto";
import type { Actions } from "./actions";
import { type Content, html } from "./html";

/** From top to bottom. An update replaces only the parts that differ. */
const PARTS = [
  "heading",
  "verdict",
  "checks",
  "problems",
  "next",
  "actions",
  "files",
  "commits",
  "note",
  "plan",
  "earlier",
] as const;

export type Page = {
  readonly title: string;
  readonly parts: Partial<Record<(typeof PARTS)[number], Content>>;
  readonly actions: Actions;
};

/** What `media/preview.js` is sent. `id` names the subject, so that an update can be told from another page. */
type PageMessage = { readonly id: string; readonly parts: readonly { name: string; markup: string }[] };

export function messageFor(id: string, { parts }: Page): PageMessage {
  return { id, parts: PARTS.map((name) => ({ name, markup: html`${parts[name]}`.markup })) };
}

/** The empty frame. Its policy allows one style sheet and one script, and nothing else: no image, font or request. */
export function renderDocument(style: string, script: string): string {
  const nonce = randomBytes(16).toString("hex");
  const policy = `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'`;
  const parts = PARTS.map((name) => {
    const live = name === "verdict" && html` aria-live="polite"`;
    return html`<section id="${name}" class="part" tabindex="-1"${live}></section>`;
  });
  return html`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Checkpoint</title>
<link rel="stylesheet" nonce="${nonce}" href="${style}">
</head>
<body><main>${parts}</main><script nonce="${nonce}" src="${script}"></script></body>
</html>`.markup;
}
