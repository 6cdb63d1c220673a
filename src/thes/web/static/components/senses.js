// The colours and labels of a word's senses.

import { html } from "../ui.js";
import { ContextLink } from "./contexts.js";

const COLOR_COUNT = 6;

export function getSenseClass(sense) {
  return sense ? `sense-${((sense - 1) % COLOR_COUNT) + 1}` : "sense-none";
}

export function SenseBadge({ sense }) {
  return html`<span class="badge" title=${sense && `Sense ${sense}`}>${sense ?? "·"}</span>`;
}

export function SenseContexts({ contexts }) {
  return html`
    <span class="contexts">
      ${contexts.map((context) => html`<${ContextLink} context=${context} />`)}
    </span>`;
}
