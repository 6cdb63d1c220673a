// Lin's similarity tree: each neighbour is a child of the most similar word ranked above it.

import { useApi } from "../api.js";
import { Graph } from "../components/graph.js";
import { PairBrowser } from "../components/pair-browser.js";
import { ColumnHeaders, PairRow } from "../components/pair-rows.js";
import { getSenseClass } from "../components/senses.js";
import { formatScore } from "../format.js";
import { html } from "../ui.js";

export { MeasureSelect as TreeControls } from "../components/controls.js";

const CAPTION =
  "Taken in order of similarity, each neighbour joins the word already in the tree " +
  "that it is most like. Each main branch has a colour, and tends to be a meaning.";

/** The rows are in depth-first order, so each child of the root starts a new branch. */
function numberBranches(rows) {
  let branch = 0;
  return new Map(rows.map((row) => [row.neighbor, row.depth === 1 ? ++branch : branch]));
}

export function TreeView({ params: { word, pos, measure, top = 40 } }) {
  const result = useApi("tree", { word, pos, measure, top });
  const rows = result.data?.rows ?? [];
  const root = result.params?.word;
  const branchByWord = numberBranches(rows);
  const rowsByParent = Map.groupBy(rows, (row) => row.parent);
  const renderChildren = (parent, selection) =>
    rowsByParent.has(parent) &&
    html`
      <ul>
        ${rowsByParent.get(parent).map(
          (row) => html`
            <li class=${getSenseClass(branchByWord.get(row.neighbor))}>
              <${PairRow} row=${row} selection=${selection}
                label=${html`<span class="word">${row.neighbor}</span>`}>
                <span class="number">${formatScore(row.parent_score)}</span>
                <span class="number">${formatScore(row.score)}</span>
              <//>
              ${renderChildren(row.neighbor, selection)}
            </li>`,
        )}
      </ul>`;
  const renderList = (selection) => html`
    <div class="tree">
      <${ColumnHeaders} labels=${[root, "To parent", "To root"]} />
      ${renderChildren(root, selection)}
    </div>`;
  const graph = html`
    <${Graph} word=${root} rows=${rows} groups=${branchByWord} caption=${CAPTION}
      links=${rows.map((row) => [row.parent, row.neighbor])} />`;
  return html`
    <${PairBrowser} result=${result} renderList=${renderList} placeholder=${graph}
      closeParams=${{ neighbor: null }}
      emptyMessage="This word has no neighbours to make a tree of." />`;
}
