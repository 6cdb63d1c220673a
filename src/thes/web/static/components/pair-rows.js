// List rows that each stand for a pair of words, and link to its comparison.

import { getDecision, getPairId, pickPair } from "../decisions.js";
import { buildUpdatedUrl, getRoute } from "../router.js";
import { html } from "../ui.js";
import { RowCheckbox } from "./selection.js";
import { NO_CONTEXT } from "./sentences.js";

export const NO_PANEL_STATE = { evidence: null, differences: null, ...NO_CONTEXT };

export function buildPairUrl(pair) {
  return buildUpdatedUrl({ ...pickPair(pair), ...NO_PANEL_STATE });
}

export function isCurrentPair(pair) {
  return getPairId(pair) === getPairId(getRoute().params);
}

export function focusEvidence() {
  const panel = document.querySelector(".comparison");
  (panel?.querySelector(".context") ?? panel)?.focus();
}

/** `label` and `children` are the link's columns; `trailing` follows the link. */
export function PairRow({ row, selection, label, trailing, children }) {
  const decision = getDecision(row);
  const isCurrent = isCurrentPair(row);
  // Enter on the row that is already open moves into its comparison.
  const handleClick = (event) => isCurrent && !event.detail && focusEvidence();
  return html`
    <div class="row-container">
      <${RowCheckbox} selection=${selection} row=${row} />
      <a class="row" href=${buildPairUrl(row)} aria-current=${isCurrent || null}
        data-decision=${decision} onClick=${handleClick}>
        <span class="name">
          ${label}
          ${row.opposite && !decision && html`<span class="tag" title="Likely opposites">opposite</span>`}
          ${row.abbreviation && html`<span class="tag plain" title="Abbreviation">abbr.</span>`}
          <span class="decision-mark" />
        </span>
        ${children}
      </a>
      ${trailing}
    </div>`;
}

export function ColumnHeaders({ labels: [first, ...others] }) {
  return html`
    <div class="row column-headers" aria-hidden="true">
      <span>${first}</span>
      ${others.map((label) => html`<span class="number">${label}</span>`)}
    </div>`;
}

/** Rows that name both words. `renderValue(row)` fills the column `valueLabel`. */
export function PairList({ selection, valueLabel, renderValue }) {
  const renderLabel = ({ word, pos, neighbor }) => html`
    <span class="word">${word}<span class="muted">${" · "}</span>${neighbor}</span>
    <span class="pos">${pos}</span>`;
  return html`
    <div class="pairs">
      <${ColumnHeaders} labels=${["Pair", valueLabel]} />
      <ol>
        ${selection.rows.map(
          (row) => html`
            <li>
              <${PairRow} row=${row} selection=${selection} label=${renderLabel(row)}>
                ${renderValue(row)}
              <//>
            </li>`,
        )}
      </ol>
    </div>`;
}
