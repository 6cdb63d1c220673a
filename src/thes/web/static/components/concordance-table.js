// Concordance lines, aligned on the match.

import { useApi } from "../api.js";
import { formatQuantity } from "../format.js";
import { getRoute, updateParams } from "../router.js";
import { html } from "../ui.js";
import { renderResult } from "./notices.js";
import { buildConcordanceUrl } from "./numbers.js";
import { Citation } from "./sentences.js";

const PREVIEW_LINE_COUNT = 10;

function WideContext({ row: { position, length } }) {
  return renderResult(
    useApi("context", { position, length, corpus: getRoute().params.corpus }),
    (line) => html`
      <p class="word" dir="auto">${line.left}<mark>${line.match}</mark>${line.right}</p>
      <${Citation} row=${line} />`,
  );
}

function ConcordanceLine({ row }) {
  const isExpanded = getRoute().params.line === String(row.position);
  const toggleContext = () =>
    updateParams({ line: isExpanded ? null : row.position }, { replace: true });
  return html`
    <li>
      <button class="concordance-line" aria-expanded=${isExpanded} onClick=${toggleContext}>
        <span class="left word"><span>${row.left}</span></span>
        <span class="right word"><mark>${row.match}</mark>${row.right}</span>
        <span class="source caption" title=${row.document_id}>
          ${row.document_id.split(/[\\/]/).at(-1)}
        </span>
      </button>
      ${isExpanded && html`<div class="wide-context card"><${WideContext} row=${row} /></div>`}
    </li>`;
}

export function ConcordanceTable({ rows }) {
  return html`
    <ol class="concordance">
      ${rows.map((row) => html`<${ConcordanceLine} key=${row.position} row=${row} />`)}
    </ol>`;
}

/** The first lines of a word or phrase that has no entry. Renders nothing if there are none. */
export function ConcordancePreview({ query }) {
  const { data } = useApi("concordance", { query, top: PREVIEW_LINE_COUNT });
  return (
    data?.total > 0 &&
    html`
      <section class="preview">
        <p class="section-heading">
          <a class="link" href=${buildConcordanceUrl({ word: query })}>
            ${formatQuantity(data.total, "line")} with “${query}”
          </a>
        </p>
        <${ConcordanceTable} rows=${data.rows} />
      </section>`
  );
}
