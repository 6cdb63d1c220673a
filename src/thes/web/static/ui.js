// The rendering library, and the signal that state outside the component tree has changed.

import htm from "./vendor/htm.js";
import { h } from "./vendor/preact.js";

export * from "./vendor/hooks.js";
export { render } from "./vendor/preact.js";

/** The template tag for elements. An interpolated string is always text, never markup. */
export const html = htm.bind(h);

export const stateChanges = new EventTarget();

/** Re-render the page after a change of the route, the decisions or the status message. */
export function requestRender() {
  stateChanges.dispatchEvent(new Event("change"));
}

export function joinClasses(...names) {
  return names.filter(Boolean).join(" ");
}

export function isTextEntry(element) {
  return element.matches("input:not([type=checkbox]), select, textarea");
}

/** Focus `element` unless the user is typing, whose next letters would become shortcuts. */
export function moveFocus(element) {
  if (!isTextEntry(document.activeElement)) element?.focus({ preventScroll: true });
}
