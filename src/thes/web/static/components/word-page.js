// The frame of the views of one word: the headword, its alternative matches and the tabs.

import { useApi } from "../api.js";
import { formatCount, formatRate } from "../format.js";
import { buildUrl, updateParams } from "../router.js";
import { html, useLayoutEffect, useRef } from "../ui.js";
import { WORD_VIEWS } from "../view-registry.js";
import { ConcordancePreview } from "./concordance-table.js";
import { useDocumentTitle } from "./controls.js";
import { ErrorNotice } from "./notices.js";
import { CountLink } from "./numbers.js";

/** Resolve the URL's word, and rewrite the URL to the spelling of the index. */
function useEntry({ word, pos }) {
  // The rewritten URL reuses the request, whose response has the note about the resolution.
  const previous = useRef({});
  const { data, params } = previous.current;
  const isResolved = data && data.word === word && data.pos === pos;
  const result = useApi("entry", isResolved ? params : { word, pos });
  previous.current = result;
  const entry = result.isLoading ? null : result.data;
  useLayoutEffect(() => {
    if (entry && (entry.word !== word || entry.pos !== pos)) {
      updateParams({ word: entry.word, pos: entry.pos }, { replace: true });
    }
  }, [entry, word, pos]);
  return result;
}

function EntryHeader({ view, entry, measure, info }) {
  const renderMatch = ({ word, pos, frequency }) => html`
    <a class="chip" href=${buildUrl(view, { word, pos, measure })}
      aria-current=${(word === entry.word && pos === entry.pos) || null}>
      ${word !== entry.word && html`<span class="word">${word}</span>`}
      <span class="pos">${pos}</span>
      <span class="number">${formatCount(frequency)}</span>
    </a>`;
  return html`
    <header class="entry">
      <h1 class="word" lang=${info.lang}>${entry.word}</h1>
      <nav class="matches" aria-label="Readings">${entry.readings.map(renderMatch)}</nav>
      <span class="caption">
        <${CountLink} count=${entry.frequency} of=${entry}>${entry.frequency === 1 ? " occurrence" : " occurrences"}<//>
        ${`, ${formatRate((1e6 * entry.frequency) / info.words)} per million words`}
      </span>
      ${entry.note && html`<span class="caption">${entry.note}</span>`}
    </header>`;
}

function Tabs({ view, query }) {
  return html`
    <nav class="tabs" aria-label="Views of the word">
      ${Object.entries(WORD_VIEWS).map(
        ([name, { label }], index) => html`
          <a href=${buildUrl(name, query)} aria-current=${name === view ? "page" : null}
            aria-keyshortcuts=${index + 1}>${label}</a>`,
      )}
    </nav>`;
}

export function WordPage({ view, params, info }) {
  const { data: entry, error, params: entryParams } = useEntry(params);
  const { label, View, Controls } = WORD_VIEWS[view];
  useDocumentTitle(entry ? `${entry.word} (${entry.pos}) · ${label}` : params.word);
  if (error) {
    return html`
      <header class="entry"><h1 class="word">${entryParams.word ?? "No word"}</h1></header>
      <${ErrorNotice} error=${error} />
      ${entryParams.word && html`<${ConcordancePreview} query=${entryParams.word} />`}`;
  }
  if (!entry) return null;
  const { word, pos } = entry;
  const { measure } = params;
  const needsPreview = !entry.headword && !["sketch", "examples"].includes(view);
  return html`
    <${EntryHeader} view=${view} entry=${entry} measure=${measure} info=${info} />
    <div class="toolbar">
      <${Tabs} view=${view} query=${{ word, pos, measure }} />
      <div class="fields">${Controls && html`<${Controls} info=${info} />`}</div>
    </div>
    <${View} params=${{ ...params, word, pos }} info=${info} />
    ${needsPreview && html`<${ConcordancePreview} query=${word} />`}`;
}
