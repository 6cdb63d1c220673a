// One term: its variants, abbreviations, definitions, related terms and sentences.

import { useApi } from "../api.js";
import { DownloadButtons, useDocumentTitle } from "../components/controls.js";
import { BINARY_DECISIONS, DecisionButtons } from "../components/decision-buttons.js";
import { DecisionTable } from "../components/decision-table.js";
import { renderResult } from "../components/notices.js";
import { CountLink } from "../components/numbers.js";
import { Examples, SentenceList } from "../components/sentences.js";
import { useRowDecisions } from "../decisions.js";
import { formatCount, formatQuantity } from "../format.js";
import { buildUrl } from "../router.js";
import { html } from "../ui.js";

function ChipSection({ title, chips }) {
  return (
    chips.length > 0 && html`<section><h2>${title}</h2><p class="chips">${chips}</p></section>`
  );
}

function TermHeader({ term }) {
  const { word, pos, frequency, document_frequency, headword } = term;
  return html`
    <header class="entry term-header">
      <h1 class="word">${word}</h1>
      <span class="pos">${pos}</span>
      <span class="caption">
        <${CountLink} count=${frequency} of=${{ word }}>${frequency === 1 ? " occurrence" : " occurrences"}<//>
        ${document_frequency && ` in ${formatQuantity(document_frequency, "document")}`}
      </span>
      ${headword && html`<a class="link" href=${buildUrl("neighbors", { word, pos })}>Neighbours ›</a>`}
      <${DecisionButtons} pair=${term} values=${BINARY_DECISIONS} hasShortcuts />
    </header>`;
}

const renderVariant = ({ form, frequency }) => html`
  <a class="chip" href=${buildUrl("concordance", { query: form, exact: true })}>
    <span class="word">${form}</span><span class="number">${formatCount(frequency)}</span>
  </a>`;

const renderTermChip = (term) =>
  html`<a class="chip word" href=${buildUrl("term", { term })}>${term}</a>`;

/** `field` is the end of each link that is shown: "neighbor" is broader, and "word" narrower. */
function LinkSection({ title, links, field }) {
  const renderLabel = (link) =>
    html`<a class="word" href=${buildUrl("term", { term: link[field] })}>${link[field]}</a>`;
  const renderCells = (link) =>
    html`<td class="caption" title=${link.sentence}>${link.evidence.join(", ")}</td>`;
  return (
    links.length > 0 &&
    html`
      <section>
        <h2>${title}</h2>
        <${DecisionTable} rows=${links} headers=${html`<th>Term</th><th>Evidence</th>`}
          renderLabel=${renderLabel} renderCells=${renderCells} />
      </section>`
  );
}

function Hierarchy({ term }) {
  const result = useApi("hierarchy", { term });
  useRowDecisions(result);
  return renderResult(result, ({ rows, broader_count, definitions }) => {
    const sentences = definitions.map((row) => ({ ...row, spans: [[row.start, row.end]] }));
    return html`
      ${sentences.length > 0 && html`<section><h2>Definitions</h2><${SentenceList} rows=${sentences} /></section>`}
      <${LinkSection} title="Broader terms" links=${rows.slice(0, broader_count)} field="neighbor" />
      <${LinkSection} title="Narrower terms" links=${rows.slice(broader_count)} field="word" />
      ${rows.length > 0 && html`<${DownloadButtons} result=${result} />`}`;
  });
}

export function TermView({ params }) {
  const result = useApi("term", { term: params.term });
  useRowDecisions(result);
  useDocumentTitle(result.data?.term.word ?? params.term);
  return renderResult(
    result,
    ({ rows: [term], variants, long_forms }) => html`
      <${TermHeader} term=${term} />
      <div class="term-page columns">
        <div>
          <${ChipSection} title="Variants" chips=${variants.map(renderVariant)} />
          <${ChipSection} title="Abbreviations" chips=${term.abbreviations.map(renderTermChip)} />
          <${ChipSection} title="Short for" chips=${long_forms.map(renderTermChip)} />
          <${Hierarchy} term=${term.word} />
        </div>
        <section>
          <h2>Sentences</h2>
          <${Examples} query=${{ word: term.word }} limitName="sentences" />
        </section>
      </div>`,
  );
}
