// How the exported search rules expand a query, with a decision for each rule.

import { useApi } from "../api.js";
import { DownloadButtons, PageHeading, ParamInput, ParamSelect } from "../components/controls.js";
import { BINARY_DECISIONS, DecisionButtons } from "../components/decision-buttons.js";
import { Notice, renderResult, SlowRequestNotice } from "../components/notices.js";
import { Meter } from "../components/numbers.js";
import { getDecision, useRowDecisions } from "../decisions.js";
import { buildUrl } from "../router.js";
import { html } from "../ui.js";

const RULE_SETS = { weighted: "weighted", plain: "plain" };

function RuleRow({ row }) {
  const { word, pos, neighbor, expansion, weight, reason } = row;
  const hasPair = Boolean(neighbor) && word !== neighbor;
  const url = hasPair
    ? buildUrl("decisions", { word, pos, neighbor })
    : buildUrl("concordance", { query: expansion });
  const buttons = html`
    <${DecisionButtons} pair=${row} values=${BINARY_DECISIONS} label="Decision on ${expansion}" />`;
  return html`
    <tr data-decision=${getDecision(row)}>
      <td><a class="word" href=${url} title="Show the evidence">${expansion}</a></td>
      <td class="caption">${reason}</td>
      <td><${Meter} value=${weight} maximum=${1} label=${weight.toFixed(2)} /></td>
      <td>${hasPair && buttons}</td>
    </tr>`;
}

function TermRules({ term, rows: [termRow, ...rows] }) {
  const sortedRows = [termRow, ...rows.toSorted((a, b) => b.weight - a.weight)];
  return html`
    <section class="card">
      <h2><span class="word">${term}</span></h2>
      <table class="data-table rules">
        <thead>
          <tr>
            <th>Finds</th><th>Why</th><th class="number">Weight</th><th class="number">Decision</th>
          </tr>
        </thead>
        <tbody>${sortedRows.map((row) => html`<${RuleRow} row=${row} />`)}</tbody>
      </table>
    </section>`;
}

/** Group `rows` by query term. A term that the query repeats is listed once. */
function groupByTerm(rows) {
  return [...Map.groupBy(rows, (row) => row.term)].map(([term, group]) => [
    term,
    [...new Map(group.map((row) => [row.expansion, row])).values()],
  ]);
}

function Expansions({ query, rules }) {
  // Without a query, the request lets the server prepare the rules while the user types.
  const result = useApi("rules", { query, rules }, { isBackground: !query });
  useRowDecisions(result);
  if (!query) {
    return html`<${Notice} message="Type a query to see how a search engine would widen it, and why." />`;
  }
  if (!result.params?.query) {
    return html`<${SlowRequestNotice} message="Preparing the rules. This is needed once after each build." />`;
  }
  return renderResult(result, ({ rows, warning }) => {
    const groups = groupByTerm(rows.filter((row) => row.weight > 0));
    const stopWords = new Set(rows.filter((row) => !row.weight).map((row) => row.term));
    return html`
      ${warning && html`<${Notice} message=${warning} />`}
      <div class="card-stack">
        ${stopWords.size > 0 && html`<p class="caption">Ignored as stop words: ${[...stopWords].join(", ")}</p>`}
        ${groups.map(([term, group]) => html`<${TermRules} term=${term} rows=${group} />`)}
      </div>
      <${DownloadButtons} result=${result} />`;
  });
}

export function RulesView({ params: { query, rules } }) {
  return html`
    <${PageHeading} title="Search rules" description="A rejected rule is dropped from every export.">
      <${ParamInput} label="Query" name="query" type="search" class="wide" />
      <${ParamSelect} label="Rules" name="rules" options=${RULE_SETS} />
    <//>
    <div class="text-column"><${Expansions} query=${query} rules=${rules} /></div>`;
}
