// Corpus sentences, and the dialog that shows those of one context over any view.

import { useApi } from "../api.js";
import { getRoute, updateParams } from "../router.js";
import { html } from "../ui.js";
import { renderPhrase } from "./contexts.js";
import { DownloadButtons, LoadMoreButton } from "./controls.js";
import { Dialog } from "./dialog.js";
import { renderResult } from "./notices.js";
import { buildConcordanceUrl } from "./numbers.js";

export const NO_CONTEXT = { relation: null, other: null, other_pos: null, sentences: null };

function highlightSpans({ sentence, spans = [] }) {
  const characters = [...sentence]; // spans count code points, whereas strings count UTF-16 units
  const parts = [];
  let offset = 0;
  for (const [start, stop] of spans.toSorted(([a], [b]) => a - b)) {
    if (stop <= offset) continue;
    const markStart = Math.max(start, offset);
    parts.push(characters.slice(offset, markStart).join(""));
    parts.push(html`<mark>${characters.slice(markStart, stop).join("")}</mark>`);
    offset = stop;
  }
  return [...parts, characters.slice(offset).join("")];
}

export function Citation({ row: { source, unit, place } }) {
  const fileName = source.split(/[\\/]/).slice(-2).join("/");
  return html`<cite title=${source}>${fileName}${unit && `, ${unit} ${place}`}</cite>`;
}

export function SentenceList({ rows }) {
  if (!rows.length) return html`<p class="caption">No sentence in the corpus has this.</p>`;
  return html`
    <ol class="sentences">
      ${rows.map(
        (row) => html`
          <li><p class="word" dir="auto">${highlightSpans(row)}</p><${Citation} row=${row} /></li>`,
      )}
    </ol>`;
}

/** The sentences that match `query`. The URL parameter `limitName` holds their number. */
export function Examples({ query, limitName }) {
  const result = useApi("examples", { ...query, top: getRoute().params[limitName] ?? 10 });
  return renderResult(
    result,
    ({ rows }, { top }) => html`
      <${SentenceList} rows=${rows} />
      <div class="list-footer">
        <${LoadMoreButton} rowCount=${rows.length} limit=${top} name=${limitName} />
        <a class="link" href=${buildConcordanceUrl(query)}>All lines</a>
        <${DownloadButtons} result=${result} overrides=${{}} />
      </div>`,
  );
}

export function SentenceDialog({ params: { word, neighbor, pos, relation, other, other_pos } }) {
  const context = { relation, other, other_pos };
  const words = [word, neighbor].filter(Boolean);
  const title = html`Sentences<code>${relation} ${other}</code>`;
  return html`
    <${Dialog} id="sentences" title=${title} data-words=${words.length}
      onClose=${() => updateParams(NO_CONTEXT)}>
      <div class="columns">
        ${words.map(
          (text) => html`
            <section key=${text}>
              <h3 class="word">${relation ? renderPhrase(context, text) : `${text}, ${other}`}</h3>
              <${Examples} query=${{ word: text, pos, ...context }} limitName="sentences" />
            </section>`,
        )}
      </div>
    <//>`;
}
