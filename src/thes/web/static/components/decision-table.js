// A table whose rows can each be accepted or rejected, singly or several at once.

import { getDecision } from "../decisions.js";
import { html } from "../ui.js";
import { BINARY_DECISIONS, DecisionButtons } from "./decision-buttons.js";
import { RowCheckbox, SelectionBar, useSelection } from "./selection.js";

/** `renderLabel(row)` fills the first cell and `renderCells(row)` the others, under `headers`. */
export function DecisionTable({ rows, headers, renderLabel, renderCells }) {
  const selection = useSelection(rows);
  const renderRow = (row) => html`
    <tr data-decision=${getDecision(row)}>
      <td>
        <span class="name">
          <${RowCheckbox} selection=${selection} row=${row} />${renderLabel(row)}
        </span>
      </td>
      ${renderCells?.(row)}
      <td>
        <${DecisionButtons} pair=${row} values=${BINARY_DECISIONS}
          label="Decision on ${row.word} ${row.neighbor ?? ""}" />
      </td>
    </tr>`;
  return html`
    ${rows.length > 1 && html`<${SelectionBar} selection=${selection} values=${BINARY_DECISIONS} />`}
    <table class="data-table">
      <thead><tr>${headers}<th class="number">Decision</th></tr></thead>
      <tbody>${rows.map(renderRow)}</tbody>
    </table>`;
}
