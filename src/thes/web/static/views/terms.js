// The table of terms, with search, sorting, filters and paging.

import { useApi } from "../api.js";
import {
  DownloadButtons,
  PageHeading,
  Pagination,
  ParamInput,
  ParamSelect,
} from "../components/controls.js";
import { DecisionTable } from "../components/decision-table.js";
import { Notice, renderResult } from "../components/notices.js";
import { CountLink } from "../components/numbers.js";
import { useRowDecisions } from "../decisions.js";
import { formatCount, formatQuantity } from "../format.js";
import { buildUpdatedUrl, buildUrl } from "../router.js";
import { html } from "../ui.js";

const POS_OPTIONS = { "": "all", noun: "nouns", name: "names", adj: "adjectives" };
const LENGTH_OPTIONS = { "": "any length", single: "one word", multiple: "several words" };

function SortHeader({ label, sort, currentSort, ...attributes }) {
  const direction = sort === "spelling" ? "ascending" : "descending";
  return html`
    <th aria-sort=${sort === currentSort ? direction : null} ...${attributes}>
      <a href=${buildUpdatedUrl({ sort, offset: null })} title="Sort by ${sort}">${label}</a>
    </th>`;
}

const renderLabel = ({ word, pos, abbreviations }) => html`
  <a class="word" href=${buildUrl("term", { term: word })}>${word}</a>
  <span class="pos">${pos}</span>
  ${abbreviations.slice(0, 2).map((form) => html`<span class="tag plain">${form}</span>`)}`;

const renderCells = ({ word, termhood, strength, frequency, document_frequency }) => html`
  <td class="number">${termhood?.toFixed(2)}</td>
  <td class="number"><${CountLink} count=${frequency} of=${{ word }} isDense /></td>
  <td class="number wide-only">${document_frequency && formatCount(document_frequency)}</td>
  <td class="number wide-only">${strength ? strength.toFixed(1) : ""}</td>`;

export function TermsView({ params }) {
  const { search, only, length, min_frequency, sort = "termhood", offset, top = 100 } = params;
  const result = useApi("terms", { search, only, length, min_frequency, sort, offset, top });
  useRowDecisions(result);
  const renderHeader = (label, key, className) =>
    html`<${SortHeader} label=${label} sort=${key} currentSort=${sort} class=${className} />`;
  const headers = html`
    ${renderHeader("Term", "spelling")}
    ${renderHeader("Termhood", "termhood", "number")}
    ${renderHeader("Frequency", "frequency", "number")}
    <th class="number wide-only">Documents</th>
    ${renderHeader("Strength", "strength", "number wide-only")}`;
  const renderTable = ({ rows, total }) =>
    total
      ? html`
          <${DecisionTable} rows=${rows} headers=${headers} renderLabel=${renderLabel}
            renderCells=${renderCells} />
          <div class="list-footer">
            <${Pagination} offset=${offset} limit=${top} total=${total} />
            <${DownloadButtons} result=${result} />
          </div>`
      : html`<${Notice} message="No term passes these filters. Widen them to see some." />`;
  const description = result.data && `${formatQuantity(result.data.total, "term")} of this corpus`;
  return html`
    <${PageHeading} title="Terms" description=${description}>
      <${ParamInput} label="Search" name="search" type="search" isLive />
      <${ParamSelect} label="Show" name="only" options=${POS_OPTIONS} />
      <${ParamSelect} label="Length" name="length" options=${LENGTH_OPTIONS} />
      <${ParamInput} label="Frequency from" name="min_frequency" inputmode="numeric" class="narrow" />
    <//>
    ${result.data?.warning && html`<${Notice} message=${result.data.warning} role="alert" />`}
    ${renderResult(result, renderTable)}`;
}
