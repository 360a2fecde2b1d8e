import { type Html, html } from "./html";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5Z";

const OUTLINES = {
  fresh: `${RING}M5.2 8.2l2 2l3.7-4.2`,
  drifted: `${RING}M5 8h6M8.7 5.7L11 8l-2.3 2.3`,
  stale: "M8 1.9l6.5 11.8h-13ZM8 6.2v3.6M8 11.7v.1",
  elsewhere:
    "M4.5 5v6M11.5 7c0 3-7 1.5-7 4M3 3.5a1.5 1.5 0 1 0 0-.01M3 12.5a1.5 1.5 0 1 0 0-.01M10 5.5a1.5 1.5 0 1 0 0-.01",
  unknown: `${RING}M6.2 6.4a1.8 1.8 0 1 1 2.7 1.5c-.6.4-.9.7-.9 1.4M8 11.4v.1`,
  paused: "M5.5 3v10M10.5 3v10",
  trash: "M2.5 4h11M6 4V2.2h4V4M4 4l.6 9.8h6.8L12 4M6.7 6.5v5M9.3 6.5v5",
  passed: "M3 8.5l3.3 3.3L13 4.5",
  failed: "M4 4l8 8M12 4l-8 8",
  outdated: `${RING}M8 4.5V8l2.3 1.6`,
  play: "M4.5 2.8v10.4l8.5-5.2Z",
};

export function icon(name: keyof typeof OUTLINES): Html {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="${OUTLINES[name]}"/></svg>`;
}
