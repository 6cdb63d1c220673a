// A word's neighbours, as a ranked list and as a graph.

import { useApi } from "../api.js";
import { MeasureSelect } from "../components/controls.js";
import { Graph, MAX_NODE_COUNT } from "../components/graph.js";
import { CountLink, Meter } from "../components/numbers.js";
import { PairBrowser } from "../components/pair-browser.js";
import { buildPairUrl, ColumnHeaders, PairRow } from "../components/pair-rows.js";
import { getSenseClass, SenseBadge, SenseContexts } from "../components/senses.js";
import { findMaximum } from "../format.js";
import { getRoute, navigate } from "../router.js";
import { html } from "../ui.js";

const CAPTION =
  "Nearer is more similar, larger is commoner, a colour is a sense. Choose a word to see why.";
const LINKS_PER_WORD = 2;

/** Return the word pairs of the `links` that are among the best of either word. */
function selectStrongestLinks(links) {
  const ranks = new Map();
  const incrementRank = (word) => ranks.set(word, (ranks.get(word) ?? 0) + 1).get(word);
  return links
    .map((link) => [link.word, link.neighbor])
    .filter((words) => Math.min(...words.map(incrementRank)) <= LINKS_PER_WORD);
}

function SenseGraph({ word, data: { rows, links, senses }, senseByWord }) {
  const words = new Set(rows.slice(0, MAX_NODE_COUNT).map((row) => row.neighbor));
  const visibleSenses = senses.filter(({ members }) =>
    members.some((row) => words.has(row.neighbor)),
  );
  const rootLinks = senses.map(({ members }) => [word, members[0].neighbor]);
  return html`
    <${Graph} word=${word} rows=${rows} groups=${senseByWord} caption=${CAPTION}
      links=${[...rootLinks, ...selectStrongestLinks(links)]}>
      <ul class="legend">
        ${visibleSenses.map(
          ({ members: [{ sense }], contexts }) => html`
            <li class=${getSenseClass(sense)}>
              <${SenseBadge} sense=${sense} /><${SenseContexts} contexts=${contexts} />
            </li>`,
        )}
      </ul>
    <//>`;
}

export function NeighborsView({ params: { word, pos, measure, top = 40 } }) {
  const result = useApi("neighbors", { word, pos, measure, top });
  const { rows = [], senses = [] } = result.data ?? {};
  const senseByWord = new Map(
    senses.flatMap(({ members }) => members.map((row) => [row.neighbor, row.sense])),
  );
  const maxScore = findMaximum(rows);
  function renderRow(row, selection) {
    const sense = senseByWord.get(row.neighbor);
    const label = html`
      ${senses.length > 1 && html`<${SenseBadge} sense=${sense} />`}
      <span class="word">${row.neighbor}</span>`;
    const frequency = html`
      <${CountLink} count=${row.frequency} of=${{ word: row.neighbor, pos: row.pos }} isDense />`;
    return html`
      <li class=${getSenseClass(sense)}>
        <${PairRow} row=${row} selection=${selection} label=${label} trailing=${frequency}>
          <${Meter} value=${row.score} maximum=${maxScore} />
        <//>
      </li>`;
  }
  const renderList = (selection) => html`
    <div class="neighbors">
      <${ColumnHeaders} labels=${["Neighbour", "Similarity", "Frequency"]} />
      <ol>${rows.map((row) => renderRow(row, selection))}</ol>
    </div>`;
  const graph = html`
    <${SenseGraph} word=${result.params?.word} data=${result.data} senseByWord=${senseByWord} />`;
  return html`
    <${PairBrowser} result=${result} renderList=${renderList} placeholder=${graph}
      closeParams=${{ neighbor: null }}
      emptyMessage="No other headword shares a context with this one." />`;
}

export function NeighborsControls({ info }) {
  // The field keeps the focus, so that the next word is not typed as shortcuts.
  function compareWord(event) {
    event.preventDefault();
    const neighbor = event.target.elements.neighbor.value.trim();
    event.target.reset();
    if (neighbor) navigate(buildPairUrl({ ...getRoute().params, neighbor }));
  }
  return html`
    <form class="compare-form" onSubmit=${compareWord}>
      <input name="neighbor" aria-label="Compare with any word" placeholder="Compare with…"
        autocapitalize="none" autocomplete="off" />
    </form>
    <${MeasureSelect} info=${info} />`;
}
