import { type Html, html } from "./html";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5Z";

const OUTLINES = {
  fresh: `${RING}M5.2 8.2l2 2l3.7-4.2`,
  drifted: `${RING}M4.8 8.6c1-2 2.2-2 3.2-.6s2.2 1.4 3.2-.6`,
  stale: "M8 1.9l6.5 11.8h-13ZM8 6.2v3.6M8 11.7v.1",
  elsewhere:
    "M4.5 5v6M11.5 7c0 3-7 1.5-7 4M3 3.5a1.5 1.5 0 1 0 0-.01M3 12.5a1.5 1.5 0 1 0 0-.01M10 5.5a1.5 1.5 0 1 0 0-.01",
  unknown: `${RING}M6.2 6.4a1.8 1.8 0 1 1 2.7 1.5c-.6.4-.9.7-.9 1.4M8 11.4v.1`,
  play: "M4.5 2.8v10.4l8.5-5.2Z",
};

export function icon(name: keyof typeof OUTLINES): Html {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="${OUTLINES[name]}"/></svg>`;
}
