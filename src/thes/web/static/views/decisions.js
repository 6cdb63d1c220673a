// Every decision in the file, newest first, and the form that adds any pair.

import { useApi } from "../api.js";
import {
  DownloadButtons,
  NO_PAIR,
  PageHeading,
  Pagination,
  ParamInput,
  ParamSelect,
  POS_PLURALS,
  PosSelect,
} from "../components/controls.js";
import { DecisionTable } from "../components/decision-table.js";
import { Notice, renderResult } from "../components/notices.js";
import { PairBrowser, Placeholder } from "../components/pair-browser.js";
import { buildPairUrl, PairList } from "../components/pair-rows.js";
import { getDecision, getPairId, getSaveCount, useRowDecisions } from "../decisions.js";
import { formatQuantity } from "../format.js";
import { buildUrl, navigate } from "../router.js";
import { html } from "../ui.js";

const KIND_LABELS = { "": "pairs", term: "terms", broader: "broader terms" };
const STATE_LABELS = { accept: "accepted", reject: "rejected", opposite: "opposite" };

/** The form opens the pair's comparison, which shows any existing decision before it changes. */
function AddPairForm() {
  function openPair(event) {
    event.preventDefault();
    navigate(buildPairUrl(Object.fromEntries(new FormData(event.target))));
  }
  const textField = { required: true, autocapitalize: "none", autocomplete: "off" };
  return html`
    <form class="add-pair fields" aria-label="Add a pair" onSubmit=${openPair}>
      <input name="word" aria-label="First word" placeholder="Any word" ...${textField} />
      <input name="neighbor" aria-label="Second word" placeholder="Another word" ...${textField} />
      <select name="pos" aria-label="Part of speech">
        ${Object.keys(POS_PLURALS).map((pos) => html`<option>${pos}</option>`)}
      </select>
      <button>Add a pair…</button>
    </form>`;
}

function PairDecisions({ result, rows, pagination, emptyMessage }) {
  const renderValue = (row) =>
    html`<span class="number">${STATE_LABELS[getDecision(row)] ?? "withdrawn"}</span>`;
  const renderList = (selection) =>
    html`<${PairList} selection=${selection} valueLabel="Decision" renderValue=${renderValue} />`;
  const placeholder = html`
    <${Placeholder}>Change its decision, or withdraw it with a click on the pressed button.<//>`;
  return html`
    <${AddPairForm} />
    <${PairBrowser} result=${result} rows=${rows} renderList=${renderList}
      placeholder=${placeholder} pagination=${pagination} emptyMessage=${emptyMessage} />`;
}

/** The decisions on terms, or on the links from a term to a broader one. */
function TermDecisions({ result, rows, pagination, emptyMessage }) {
  useRowDecisions(result);
  const renderLink = (term) => html`<a class="word" href=${buildUrl("term", { term })}>${term}</a>`;
  const renderLabel = ({ word, pos, neighbor }) => html`
    ${renderLink(word)}
    ${neighbor && html`<span class="muted">is a kind of</span>${renderLink(neighbor)}`}
    <span class="pos">${pos}</span>`;
  return renderResult(result, () =>
    rows.length
      ? html`
          <div class="text-column">
            <${DecisionTable} rows=${rows} headers=${html`<th>Term</th>`} renderLabel=${renderLabel} />
            <div class="list-footer">${pagination}<${DownloadButtons} result=${result} /></div>
          </div>`
      : html`<${Notice} message=${emptyMessage} />`,
  );
}

export function DecisionsView({ params, info }) {
  const { search, only, decision, kind, offset, top = 100 } = params;
  const query = { search, only, decision, kind, offset, top };
  const result = useApi("decisions", query, { version: getSaveCount() });
  const { rows = [], total = 0 } = result.data ?? {};
  const distinctRows = [...Map.groupBy(rows, getPairId).values()].map(([row]) => row);
  const isFiltered = Boolean(search || only || decision);
  const description = html`
    ${formatQuantity(total, isFiltered ? "matching decision" : "decision")}
    ${" in "}<code>${info.decisions}</code>`;
  const emptyMessage = isFiltered
    ? "No decision passes these filters."
    : "There are no such decisions yet. Start under Review or Terms.";
  const List = (result.params?.kind ?? "pair") === "pair" ? PairDecisions : TermDecisions;
  return html`
    <${PageHeading} title="Decisions" description=${description}>
      <${ParamInput} label="Search" name="search" type="search" isLive />
      <${ParamSelect} label="Kind" name="kind" options=${KIND_LABELS} resets=${NO_PAIR} />
      <${ParamSelect} label="Show" name="decision" options=${{ "": "all", ...STATE_LABELS }} />
      <${PosSelect} label="Among" />
    <//>
    <${List} result=${result} rows=${distinctRows} emptyMessage=${emptyMessage}
      pagination=${html`<${Pagination} offset=${offset} limit=${top} total=${total} />`} />`;
}
