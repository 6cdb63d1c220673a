// The comparison with the index of `thes serve --compare`.

import { useApi } from "../api.js";
import { renderPhrase } from "../components/contexts.js";
import {
  DownloadButtons,
  LoadMoreButton,
  PageHeading,
  ParamInput,
  PosSelect,
} from "../components/controls.js";
import { Notice, renderResult, SlowRequestNotice } from "../components/notices.js";
import { buildConcordanceUrl, Meter } from "../components/numbers.js";
import { findMaximum, formatCount, formatScore } from "../format.js";
import { buildUpdatedUrl } from "../router.js";
import { html } from "../ui.js";

/** Return the concordance URL of a word and context, in the other corpus if `isOther`. */
function buildLinesUrl(query, isOther) {
  return buildConcordanceUrl({ ...query, corpus: isOther ? "other" : null });
}

function UsageCell({ row: { word, pos }, frequency, contexts, isOther }) {
  const renderContext = (context) => html`
    <a class="word" href=${buildLinesUrl({ word, pos, ...context }, isOther)}>${renderPhrase(context)}</a>`;
  return html`
    <td class="number">
      <a class="count" href=${buildLinesUrl({ word, pos }, isOther)}>${formatCount(frequency)}</a>
    </td>
    <td class="wide-only"><span class="contexts">${contexts.map(renderContext)}</span></td>`;
}

function ShiftTable({ params: { only, top = 50 }, names }) {
  const result = useApi("shifts", { only, top });
  if (!result.params) {
    return html`<${SlowRequestNotice} message="Comparing the corpora. This is needed once after each build." />`;
  }
  return renderResult(result, ({ rows }) => {
    if (!rows.length) return html`<${Notice} message="No word is frequent in both corpora." />`;
    const maxScore = findMaximum(rows);
    const renderRow = (row) => html`
      <tr>
        <td>
          <span class="name">
            <a class="word" href=${buildUpdatedUrl({ query: row.word, pos: row.pos })}>${row.word}</a>
            <span class="pos">${row.pos}</span>
          </span>
        </td>
        <td><${Meter} value=${row.score} maximum=${maxScore} /></td>
        <${UsageCell} row=${row} frequency=${row.frequency} contexts=${row.contexts} />
        <${UsageCell} row=${row} frequency=${row.other_frequency} contexts=${row.other_contexts} isOther />
      </tr>`;
    const renderHeaders = (name) =>
      html`<th class="number">${name}</th><th class="wide-only">Typical contexts</th>`;
    return html`
      <table class="data-table">
        <thead><tr><th>Word</th><th class="number">Difference</th>${names.map(renderHeaders)}</tr></thead>
        <tbody>${rows.map(renderRow)}</tbody>
      </table>
      <div class="list-footer">
        <${LoadMoreButton} rowCount=${rows.length} limit=${top} />
        <${DownloadButtons} result=${result} />
      </div>`;
  });
}

/** One corpus's neighbours and contexts of a word. `rows` describe both corpora. */
function CorpusColumn({ name, rows, isOther }) {
  const field = isOther ? "other_value" : "value";
  const selectRows = (kind) =>
    rows
      .filter((row) => row.kind === kind && row.side !== (isOther ? "this" : "other"))
      .toSorted((a, b) => (a.side === "both") - (b.side === "both") || b[field] - a[field]);
  const renderTag = (row) => row.side === "both" && html`<span class="tag plain">both</span>`;
  const renderNeighbor = (row) => html`
    <tr>
      <td>
        <span class="name">
          <a class="word" href=${buildUpdatedUrl({ query: row.item, pos: row.item_pos })}>${row.item}</a>
          ${renderTag(row)}
        </span>
      </td>
      <td class="number">${row[field] !== null && formatScore(row[field])}</td>
    </tr>`;
  function renderContext(row) {
    const context = { relation: row.relation, other: row.item, other_pos: row.item_pos };
    const url = buildLinesUrl({ word: row.word, pos: row.pos, ...context }, isOther);
    return html`
      <tr>
        <td><span class="name"><a class="word" href=${url}>${renderPhrase(context)}</a>${renderTag(row)}</span></td>
        <td class="number"><a class="count" href=${url} tabindex="-1">${formatCount(row[field])}</a></td>
      </tr>`;
  }
  const renderTable = (label, valueLabel, body) => html`
    <table class="data-table">
      <thead><tr><th>${label}</th><th class="number">${valueLabel}</th></tr></thead>
      <tbody>${body}</tbody>
    </table>`;
  return html`
    <section class="card">
      <h2>${name}</h2>
      <div class="split">
        ${renderTable("Neighbour", "Similarity", selectRows("neighbor").map(renderNeighbor))}
        ${renderTable("Context", "Count", selectRows("context").map(renderContext))}
      </div>
    </section>`;
}

function WordUsage({ params: { query, pos, measure }, names }) {
  const result = useApi("usage", { word: query, pos, measure });
  const renderWord = (rows) => html`
    <div class="entry section-heading">
      <h2 class="word">${rows[0].word}</h2><span class="pos">${rows[0].pos}</span>
    </div>
    <div class="columns">
      ${names.map((name, index) => html`<${CorpusColumn} name=${name} rows=${rows} isOther=${index > 0} />`)}
    </div>`;
  return html`
    <a class="link" href=${buildUpdatedUrl({ query: null, pos: null })}>← The words that differ most</a>
    ${renderResult(
      result,
      ({ rows }) => html`
        ${[...Map.groupBy(rows, (row) => row.pos).values()].map(renderWord)}
        <${DownloadButtons} result=${result} overrides=${{}} />`,
    )}`;
}

export function CorporaView({ params, info }) {
  if (!info.corpus_names) {
    return html`
      <${PageHeading} title="Two corpora" />
      <${Notice} message=${"To compare two corpora, run `thes serve --compare OTHER_INDEX`."} />`;
  }
  const names = info.corpus_names;
  const View = params.query ? WordUsage : ShiftTable;
  return html`
    <${PageHeading} title="Two corpora" description="How ${names.join(" and ")} use the same words.">
      <${ParamInput} label="Word" name="query" type="search" resets=${{ pos: null }} />
      ${!params.query && html`<${PosSelect} info=${info} />`}
    <//>
    <${View} params=${params} names=${names} />`;
}
