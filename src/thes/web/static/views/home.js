// The size of the index, and its most frequent headwords.

import { useApi } from "../api.js";
import { POS_PLURALS, useDocumentTitle } from "../components/controls.js";
import { renderResult, WordChip } from "../components/notices.js";
import { formatCount, formatQuantity } from "../format.js";
import { html } from "../ui.js";

function FrequentWords({ pos, plural, total }) {
  const renderChips = ({ rows }) =>
    html`<p class="chips">${rows.map((word) => html`<${WordChip} ...${word} />`)}</p>`;
  return html`
    <section class="frequent-words">
      <h2>${plural}<span class="caption">${formatCount(total)}</span></h2>
      ${renderResult(useApi("complete", { pos, top: 14 }), renderChips)}
    </section>`;
}

export function getCorpusName({ paths }) {
  const names = paths.map((path) => (path === "-" ? "piped text" : path.split(/[\\/]/).at(-1)));
  return names.length > 3 ? `${names[0]} and ${names.length - 1} more` : names.join(", ");
}

export function HomeView({ info }) {
  useDocumentTitle("");
  const summary =
    `${formatQuantity(info.headwords, "headword")}, each seen at least ` +
    `${formatQuantity(info.min_count, "time")} in ${formatQuantity(info.words, "word")} of text.`;
  return html`
    <div class="home text-column">
      <h1 class="word">A thesaurus of <i>${getCorpusName(info)}</i></h1>
      <p class="caption">${summary} Look one up above, or start from the commonest.</p>
      ${Object.entries(POS_PLURALS).map(
        ([pos, plural]) =>
          info[plural] > 0 &&
          html`<${FrequentWords} pos=${pos} plural=${plural} total=${info[plural]} />`,
      )}
    </div>`;
}
