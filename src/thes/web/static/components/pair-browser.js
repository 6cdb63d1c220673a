// A list of pairs beside the comparison of the pair that the URL selects.

import { getPairId, pickPair, recordSkip, useRowDecisions } from "../decisions.js";
import { buildUpdatedUrl, getRoute, navigate, updateParams } from "../router.js";
import { showStatus } from "../status.js";
import { html, joinClasses, moveFocus, useLayoutEffect, useRef } from "../ui.js";
import { Comparison } from "./comparison.js";
import { DownloadButtons, LoadMoreButton, NO_PAIR } from "./controls.js";
import { ErrorNotice, Notice } from "./notices.js";
import { buildPairUrl, focusEvidence, isCurrentPair, NO_PANEL_STATE } from "./pair-rows.js";
import { SelectionBar, useSelection } from "./selection.js";

export function Placeholder({ title = "Choose a pair", children }) {
  return html`
    <div class="placeholder">
      <h2>${title}</h2>
      <p>${children}</p>
      <p><kbd>j</kbd> and <kbd>k</kbd> step through the list.</p>
    </div>`;
}

/** Return a function that selects the row at an offset, fetching more rows if necessary. */
function useRowStepper(rows, result, canLoadMore) {
  const pendingStep = useRef(null);
  function stepRow(offset) {
    const index = rows.findIndex(isCurrentPair);
    const row = rows[index + offset];
    if (row) {
      navigate(buildPairUrl(row), { replace: index >= 0 });
    } else if (offset > 0 && canLoadMore) {
      pendingStep.current = getPairId(getRoute().params);
      updateParams({ top: result.params.top * 2 }, { replace: true });
    } else if (offset > 0) {
      showStatus("This is the last row.");
    }
  }
  useLayoutEffect(() => {
    const shouldStep = pendingStep.current === getPairId(getRoute().params);
    pendingStep.current = null;
    if (shouldStep) stepRow(1);
  }, [result.data]);
  return stepRow;
}

/** Scroll to and focus the current row when it changes, or the last one when the panel closes. */
function useRowFocus(listRef, pairId) {
  const lastRow = useRef();
  useLayoutEffect(() => {
    const row = listRef.current.querySelector(".row[aria-current]") ?? lastRow.current;
    lastRow.current = row;
    if (getRoute().action !== "restore") row?.scrollIntoView({ block: "nearest" });
    if (!document.activeElement.closest(".comparison, dialog, [type=checkbox]")) moveFocus(row);
  }, [pairId]);
}

/**
 * result: the `useApi` result that has the rows. renderList(selection): the list.
 * placeholder: the content while no pair is selected. closeParams: the URL changes that select
 * none. isQueue: whether a decision selects the next row. pagination: replaces "Show more".
 */
export function PairBrowser({
  result,
  rows = result.data?.rows ?? [],
  renderList,
  emptyMessage,
  placeholder,
  closeParams = NO_PAIR,
  measure = getRoute().params.measure,
  isQueue,
  pagination,
}) {
  useRowDecisions(result);
  const { params } = getRoute();
  const { data, error } = result;
  const pair = params.word && params.neighbor ? pickPair(params) : null;
  const selection = useSelection(rows);
  const canLoadMore = !pagination && data?.rows.length >= result.params?.top;
  const stepRow = useRowStepper(rows, result, canLoadMore);
  const listRef = useRef();
  useRowFocus(listRef, pair && getPairId(pair));

  const currentRow = rows.find(isCurrentPair);
  const returnUrl = buildUpdatedUrl({});
  const advanceQueue = () => isCurrentPair(pair) && stepRow(1);
  function skipRow() {
    if (rows.at(-1) !== currentRow || canLoadMore) recordSkip(returnUrl);
    stepRow(1);
  }
  const controls = html`
    <div class="panel-controls">
      <button aria-label="Previous pair" title="Previous pair (k)" aria-keyshortcuts="k"
        onClick=${() => stepRow(-1)}>↑</button>
      <button aria-label="Next pair" title="Next pair (j)" aria-keyshortcuts="j"
        onClick=${() => stepRow(1)}>↓</button>
      <button class="close" aria-label="Close" aria-keyshortcuts="Escape"
        onClick=${() => updateParams({ ...closeParams, ...NO_PANEL_STATE })}>×</button>
      <button hidden aria-keyshortcuts="s" onClick=${skipRow} />
      <button hidden aria-keyshortcuts="e" onClick=${focusEvidence} />
      <button hidden aria-keyshortcuts="x"
        onClick=${() => currentRow && selection.toggleRow(currentRow)} />
    </div>`;
  const list = html`
    <${SelectionBar} selection=${selection} />
    ${rows.length > 0 && renderList(selection)}
    <div class="list-footer">
      ${pagination ?? html`<${LoadMoreButton} rowCount=${data?.rows.length} limit=${result.params?.top} />`}
      <${DownloadButtons} result=${result} />
    </div>`;
  const panel = pair
    ? html`
        <${Comparison} pair=${pair} measure=${measure} controls=${controls}
          saveOptions=${isQueue ? { returnUrl, onSaved: advanceQueue } : {}} />`
    : rows.length > 0 &&
      html`
        <div class="side-panel">
          ${placeholder}<button hidden aria-keyshortcuts="j" onClick=${() => stepRow(1)} />
        </div>`;
  return html`
    ${data?.warning && html`<${Notice} message=${data.warning} role="alert" />`}
    <div class=${joinClasses("browser", pair && "open", !panel && "single")}>
      <section class="list-panel" ref=${listRef}>
        ${error && html`<${ErrorNotice} error=${error} />`}
        ${data && (rows.length ? list : html`<${Notice} message=${emptyMessage} />`)}
      </section>
      ${panel}
    </div>`;
}
