// Errors, empty results and the status message.

import { buildUrl, getRoute } from "../router.js";
import { clearStatus, getStatus } from "../status.js";
import { html } from "../ui.js";

/** The Python API's messages put commands in `backticks`. */
export function renderMessage(message) {
  return message.split("`").map((text, index) => (index % 2 ? html`<code>${text}</code>` : text));
}

export function Notice({ message, role, children }) {
  return html`<div class="notice" role=${role}><p>${renderMessage(message)}</p>${children}</div>`;
}

/** Explain a pending request. A CSS delay hides the notice if the response is quick. */
export function SlowRequestNotice({ message }) {
  return html`<div class="delayed"><${Notice} message=${message} /></div>`;
}

export function WordChip({ word, pos, showPos }) {
  const url = buildUrl("neighbors", { word, pos, measure: getRoute().params.measure });
  return html`
    <a class="chip" href=${url}>
      <span class="word">${word}</span>${showPos && html`<span class="pos">${pos}</span>`}
    </a>`;
}

export function ErrorNotice({ error: { message, suggestions = [] } }) {
  const chips = suggestions.map((word) => html`<${WordChip} ...${word} showPos />`);
  return html`
    <${Notice} message=${message} role="alert">
      ${chips.length > 0 && html`<p class="chips">${chips}</p>`}
    <//>`;
}

/** Render a `useApi` result: its error, or `renderData(data, params)` once it has arrived. */
export function renderResult({ data, error, params }, renderData) {
  return error ? html`<${ErrorNotice} error=${error} />` : data && renderData(data, params);
}

export function StatusMessage() {
  const { message, isError, onUndo } = getStatus() ?? {};
  const handleUndo = (event) => event.detail <= 1 && onUndo();
  return html`
    <div id="status" role="status">
      ${
        message &&
        html`
          <p class=${isError && "error"}>
            <span>${renderMessage(message)}</span>
            ${onUndo && html`<button onClick=${handleUndo}>Undo</button>`}
            ${(isError || onUndo) && html`<button class="close" aria-label="Dismiss" onClick=${clearStatus}>×</button>`}
          </p>`
      }
    </div>`;
}
