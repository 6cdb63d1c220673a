// The URL holds the state of the page: its path names a view, and its query the parameters.
// Scroll positions are stored per history entry.

import { readTabValue, writeTabValue } from "./storage.js";
import { requestRender } from "./ui.js";

let route;
let pendingScrollPositions = null;

export function buildUrl(view, params = {}) {
  const entries = Object.entries(params).filter(([, value]) => (value ?? "") !== "");
  return entries.length ? `/${view}?${new URLSearchParams(entries)}` : `/${view}`;
}

/** Return {view, params, action}, where `action` is "push", "replace" or "restore". */
export function getRoute() {
  return route;
}

/** Return the current URL with `changes` applied. A null value removes a parameter. */
export function buildUpdatedUrl(changes) {
  return buildUrl(route.view, { ...route.params, ...changes });
}

export function navigate(url, { replace = false } = {}) {
  if (replace || url === location.pathname + location.search) {
    history.replaceState(history.state, "", url);
    readLocation("replace");
  } else {
    saveScrollPositions();
    history.pushState(null, "", url);
    readLocation("push");
  }
}

export function updateParams(changes, options) {
  navigate(buildUpdatedUrl(changes), options);
}

function readLocation(action) {
  if (!history.state?.entryId) history.replaceState({ entryId: crypto.randomUUID() }, "");
  const { entryId } = history.state;
  const params = Object.fromEntries(new URLSearchParams(location.search));
  route = { view: location.pathname.slice(1), params, action, entryId };
  if (action !== "replace") pendingScrollPositions = readTabValue(`scroll-${entryId}`);
  requestRender();
}

function listScrollContainers() {
  return [...document.querySelectorAll("[data-scroll-id]")];
}

function saveScrollPositions() {
  if (pendingScrollPositions) return; // the entry was left before its content arrived
  const entries = listScrollContainers().map((node) => [node.dataset.scrollId, node.scrollTop]);
  writeTabValue(`scroll-${route.entryId}`, Object.fromEntries(entries));
}

/** Apply the stored positions of a revisited entry. Call this once its content is rendered. */
export function restoreScrollPositions() {
  if (!pendingScrollPositions) return;
  for (const node of listScrollContainers()) {
    node.scrollTop = pendingScrollPositions[node.dataset.scrollId] ?? 0;
  }
  pendingScrollPositions = null;
}

export function startRouter() {
  history.scrollRestoration = "manual"; // the content arrives after the browser would scroll
  addEventListener("pagehide", saveScrollPositions);
  addEventListener("popstate", () => {
    saveScrollPositions();
    readLocation("restore");
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']");
    const hasModifier = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link || hasModifier || event.button || event.defaultPrevented) return;
    event.preventDefault();
    navigate(link.getAttribute("href"));
  });
  readLocation("restore");
}
