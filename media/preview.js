// Runs inside the preview. The extension sends a page as a list of parts, and gets back the key of what was clicked.

const vscode = acquireVsCodeApi();
const main = document.querySelector("main");
const shownParts = new Map();
let shownId = null;
let shownRoot = null;

window.addEventListener("message", ({ data, origin }) => {
  if (origin === window.origin && Array.isArray(data?.parts)) show(data);
});

main.addEventListener("click", (event) => {
  const control = event.target.closest("[data-action]");
  if (!control) return;
  // VS Code's own listener would take the link's empty address for the top of the page.
  event.preventDefault();
  event.stopPropagation();
  vscode.postMessage({ type: "act", page: shownId, key: control.dataset.action });
});

// VS Code discards a hidden page, and hands this state to the next one, also after a reload of the window.
window.addEventListener("scroll", remember, { passive: true });
main.addEventListener("toggle", remember, true);

vscode.postMessage({ type: "ready" });

function show({ id, root, parts }) {
  const view = id === shownId ? currentView() : vscode.getState();
  const focus = id === shownId ? findFocus() : null;
  // The browser holds the text still when a part above it grows, but not when the part being read is replaced.
  const anchor = id === shownId && window.scrollY > 0 ? findAnchor() : null;
  for (const { name, markup } of parts) {
    if (shownParts.get(name) === markup) continue;
    shownParts.set(name, markup);
    document.getElementById(name).innerHTML = markup;
  }
  shownId = id;
  shownRoot = root;
  const isSamePage = view?.id === id;
  for (const details of isSamePage ? main.querySelectorAll("details") : []) {
    details.open = view.open[details.id] ?? details.open;
  }
  if (anchor) window.scrollBy(0, anchor.part.getBoundingClientRect().top - anchor.top);
  else window.scrollTo(0, isSamePage ? view.scroll : 0);
  if (focus && document.activeElement !== focus.element) restoreFocus(focus);
  remember();
}

function currentView() {
  const open = [...main.querySelectorAll("details")].map((details) => [details.id, details.open]);
  return { id: shownId, root: shownRoot, scroll: window.scrollY, open: Object.fromEntries(open) };
}

function remember() {
  if (shownId !== null) vscode.setState(currentView());
}

/** The first part in sight, and how far from the top it starts. */
function findAnchor() {
  const part = [...main.querySelectorAll(".part")].find((each) => each.getBoundingClientRect().bottom > 0);
  return part && { part, top: part.getBoundingClientRect().top };
}

function controlsIn(part) {
  return [...part.querySelectorAll("a, button, summary, [tabindex]")];
}

function findFocus() {
  const element = document.activeElement;
  const part = element?.closest(".part");
  return part && document.hasFocus() ? { element, part, index: controlsIn(part).indexOf(element) } : null;
}

/** The same control in the new markup, the nearest if there are several. Never another button, which Enter would press. */
function restoreFocus({ element, part, index }) {
  const identity = (control) => `${control.tagName} ${control.dataset.action ?? control.href ?? control.id}`;
  const [nearest] = controlsIn(part)
    .map((control, at) => ({ control, distance: Math.abs(at - index) }))
    .filter(({ control }) => identity(control) === identity(element))
    .sort((a, b) => a.distance - b.distance);
  (nearest?.control ?? part).focus({ preventScroll: true });
}
