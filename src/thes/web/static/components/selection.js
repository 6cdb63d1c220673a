// The selection of several rows, and the buttons that decide them at once.

import { getPairId, saveDecision } from "../decisions.js";
import { html, useRef, useState } from "../ui.js";
import { DECISION_LABELS, isDeliberateClick } from "./decision-buttons.js";

/** Return the selection among `rows`. A row that leaves `rows` is no longer selected. */
export function useSelection(rows) {
  const [ids, setIds] = useState(null); // null outside selection mode
  const anchorId = useRef();
  const isSelected = (row) => Boolean(ids?.has(getPairId(row)));

  /** Toggle `row` or, with `isRange`, every row from the one toggled last. */
  function toggleRow(row, isRange) {
    const rowIds = rows.map(getPairId);
    const index = rowIds.indexOf(getPairId(row));
    const anchorIndex = isRange ? rowIds.indexOf(anchorId.current) : -1;
    const bounds = [index, anchorIndex < 0 ? index : anchorIndex];
    const range = new Set(rowIds.slice(Math.min(...bounds), Math.max(...bounds) + 1));
    anchorId.current = rowIds[index];
    setIds(isSelected(row) ? ids.difference(range) : range.union(ids ?? new Set()));
  }
  return {
    rows,
    isActive: ids !== null,
    selectedRows: rows.filter(isSelected),
    isSelected,
    toggleRow,
    selectRows: (newRows) => setIds(newRows && new Set(newRows.map(getPairId))),
  };
}

export function RowCheckbox({ selection, row }) {
  return (
    selection.isActive &&
    html`
      <input type="checkbox" aria-label="Select ${row.word} ${row.neighbor ?? ""}"
        checked=${selection.isSelected(row)}
        onClick=${(event) => selection.toggleRow(row, event.shiftKey)} />`
  );
}

export function SelectionBar({ selection, values = Object.keys(DECISION_LABELS) }) {
  const { rows, isActive, selectedRows, selectRows } = selection;
  const isAllSelected = selectedRows.length === rows.length;
  const renderButton = (value) => html`
    <button aria-label="${DECISION_LABELS[value] ?? "Withdraw"} selected"
      aria-disabled=${!selectedRows.length}
      onClick=${(event) =>
        isDeliberateClick(event) &&
        saveDecision(selectedRows, value, { onSaved: () => selectRows([]) })}>
      ${DECISION_LABELS[value] ?? "Withdraw"}
    </button>`;
  return html`
    <div class="selection-bar" data-active=${isActive}>
      <button class="link" onClick=${() => selectRows(isActive ? null : [])}>
        ${isActive ? "Done" : "Select several"}
      </button>
      ${
        isActive &&
        html`
          <label class="field">
            <input type="checkbox" aria-label="Select all rows" checked=${isAllSelected}
              onClick=${() => selectRows(isAllSelected ? [] : rows)} />
            ${selectedRows.length} of ${rows.length}
          </label>
          <span class="selection-actions">${[...values, null].map(renderButton)}</span>`
      }
    </div>`;
}
