// The lines of any word or phrase, with a chart of its frequency by a metadata field.

import { useApi } from "../api.js";
import { ConcordanceTable } from "../components/concordance-table.js";
import { renderPhrase } from "../components/contexts.js";
import {
  DownloadButtons,
  PageHeading,
  Pagination,
  ParamInput,
  ParamSelect,
} from "../components/controls.js";
import { Notice, renderResult } from "../components/notices.js";
import { findMaximum, formatQuantity, formatRate } from "../format.js";
import { buildUpdatedUrl, getRoute, updateParams } from "../router.js";
import { html } from "../ui.js";

const SORT_ORDERS = { "": "corpus order", left: "left context", right: "right context" };
const MATCH_MODES = { "": "any inflection", true: "exact form" };
const NO_RESTRICTION = { pos: null, relation: null, other: null, other_pos: null };
const OPERATORS = ["=", "!=", "<", "<=", ">", ">="];
const MAX_BAR_COUNT = 300;
const MAX_LABEL_COUNT = 8;

function FrequencyChart({ filters, field }) {
  const result = useApi("frequencies", { ...filters, by: field, top: MAX_BAR_COUNT });
  return renderResult(result, ({ rows }, { by }) => {
    const maxRate = findMaximum(rows, "per_million");
    const labelInterval = Math.ceil(rows.length / MAX_LABEL_COUNT);
    function renderBar({ value, count, per_million }, index) {
      const label = `${value}: ${formatQuantity(count, "line")}, ${formatRate(per_million)} per million`;
      const axisLabel = by === "source" ? value.split(/[\\/]/).at(-1) : value;
      const where = [filters.where, `${by}=${value}`].filter(Boolean).join("\n");
      return html`
        <a href=${buildUpdatedUrl({ where, offset: null })} title=${label} aria-label=${label}
          tabindex=${rows.length > 20 ? -1 : null}>
          <span class="bar" style=${{ "--share": per_million / (maxRate || 1) }} />
          ${index % labelInterval === 0 && html`<span class="axis-label">${axisLabel}</span>`}
        </a>`;
    }
    const caption =
      `Frequency by ${by}, up to ${formatRate(maxRate)} per million words` +
      (rows.length === MAX_BAR_COUNT ? `, for ${MAX_BAR_COUNT} of its values` : "");
    return html`
      <figure class="chart card">
        <figcaption class="heading caption">
          ${caption}. Choose a bar for its lines.<${DownloadButtons} result=${result} />
        </figcaption>
        <div class="bars" style=${{ "--label-span": labelInterval }}>${rows.map(renderBar)}</div>
      </figure>`;
  });
}

/** The restrictions in the URL, each as a link that removes it. */
function ActiveFilters() {
  const { params } = getRoute();
  const conditions = params.where?.split("\n") ?? [];
  const renderChip = (label, changes) => html`
    <a class="chip" href=${buildUpdatedUrl({ ...changes, offset: null })} title="Remove this filter">
      <span>${label}</span><span aria-label="remove" role="img">×</span>
    </a>`;
  const context = params.relation && params.other ? renderPhrase(params) : params.relation;
  return html`
    ${params.corpus && renderChip("the other corpus", { corpus: null })}
    ${params.pos && renderChip(params.pos, NO_RESTRICTION)}
    ${context && renderChip(context, { ...NO_RESTRICTION, pos: params.pos })}
    ${conditions.map((condition, index) =>
      renderChip(condition, { where: conditions.toSpliced(index, 1).join("\n") }),
    )}`;
}

function ConcordanceResults({ params, info }) {
  const { query, pos, exact, relation, other, other_pos, where, sort, offset, top = 50 } = params;
  const filters = { query, pos, exact, relation, other, other_pos, where, corpus: params.corpus };
  const result = useApi("concordance", { ...filters, sort, offset, top });
  const field = params.by ?? (params.corpus ? null : info.chart_field);
  const total = result.data?.total;
  return html`
    <div class="chips summary">
      ${result.data && html`<b>${formatQuantity(total, "line")}</b>`}<${ActiveFilters} />
    </div>
    ${total > 0 && field && field !== "none" && html`<${FrequencyChart} filters=${filters} field=${field} />`}
    ${renderResult(result, ({ rows }) =>
      total
        ? html`
            <${ConcordanceTable} rows=${rows} />
            <div class="list-footer">
              <${Pagination} offset=${offset} limit=${top} total=${total} />
              <${DownloadButtons} result=${result} />
            </div>`
        : html`<${Notice} message="No line matches. Try fewer words, or remove a filter." />`,
    )}`;
}

export function ConcordanceView({ params, info }) {
  const fieldOptions = Object.fromEntries(["none", ...info.fields].map((name) => [name, name]));
  return html`
    <${PageHeading} title="Concordance" description="Choose a line for its wider context.">
      <${ParamInput} label="Word or phrase" name="query" type="search" class="wide"
        resets=${NO_RESTRICTION} />
      <${ParamSelect} label="Match" name="exact" options=${MATCH_MODES} />
      <${ParamSelect} label="Sort by" name="sort" options=${SORT_ORDERS} />
      ${
        info.fields.length > 0 &&
        html`
          <${ParamSelect} label="Chart by" name="by" options=${fieldOptions}
            defaultValue=${info.chart_field} />
          <${ConditionForm} fields=${info.fields} />`
      }
    <//>
    ${
      params.query
        ? html`<${ConcordanceResults} params=${params} info=${info} />`
        : html`<${Notice} message="Type any word or phrase to see every line that has it." />`
    }`;
}

function ConditionForm({ fields }) {
  function addCondition(event) {
    event.preventDefault();
    const condition = [...new FormData(event.target).values()].join("");
    const where = [getRoute().params.where, condition].filter(Boolean).join("\n");
    event.target.elements.value.value = "";
    updateParams({ where, offset: null });
  }
  const renderOptions = (values) => values.map((value) => html`<option>${value}</option>`);
  return html`
    <form class="field" aria-label="Filter by metadata" onSubmit=${addCondition}>
      <span>Where</span>
      <select name="field" aria-label="Field">${renderOptions(fields)}</select>
      <select name="operator" aria-label="Operator">${renderOptions(OPERATORS)}</select>
      <input name="value" aria-label="Value" class="narrow" autocomplete="off" required />
      <button>Add</button>
    </form>`;
}
