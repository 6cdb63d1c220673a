// Numbers as bars and as links to the concordance.

import { formatCount, formatScore } from "../format.js";
import { buildUrl } from "../router.js";
import { html } from "../ui.js";

export function Meter({ value, maximum, label = formatScore(value) }) {
  const share = maximum > 0 ? Math.min(1, Math.max(0, value / maximum)) : 0;
  return html`
    <span class="meter">
      <span class="track" style=${{ "--share": share }} />
      <span class="number">${label}</span>
    </span>`;
}

export function buildConcordanceUrl({ word, pos, relation, other, other_pos, corpus }) {
  return buildUrl("concordance", { query: word, pos, relation, other, other_pos, corpus });
}

/**
 * A count that links to its lines. `of` names a word and, optionally, a context. An `isDense`
 * link is not a tab stop, because its row leads to the same lines.
 */
export function CountLink({ count, of, isDense, title = "Show the lines", children }) {
  if (!count) return html`<span class="number">0</span>`;
  return html`
    <a class="number count" href=${buildConcordanceUrl(of)} title=${title}
      tabindex=${isDense ? -1 : null}>${formatCount(count)}${children}</a>`;
}
