// A word's collocates, by relation.

import { useApi } from "../api.js";
import { ContextLink, groupByRelation, RelationLabel } from "../components/contexts.js";
import {
  collapseGroups,
  DownloadButtons,
  LoadMoreButton,
  ParamSelect,
} from "../components/controls.js";
import { Notice, renderResult } from "../components/notices.js";
import { CountLink, Meter } from "../components/numbers.js";
import { buildUpdatedUrl } from "../router.js";
import { html } from "../ui.js";

const SORT_ORDERS = { typical: "typicality", count: "count", score: "mutual information" };
const MAX_LOG_DICE = 14;
const VISIBLE_RELATION_COUNT = 16;

const buildRelationUrl = (only) => buildUpdatedUrl({ only, top: null, relations: null });

function RelationCard({ rows, children }) {
  const [{ word, pos, relation, relation_count }] = rows;
  return html`
    <section class="card" data-group>
      <h2>
        <a href=${buildRelationUrl(relation)} title="Show more in this relation">
          <${RelationLabel} relation=${relation} />
        </a>
        <${CountLink} count=${relation_count} of=${{ word, pos, relation }} />
      </h2>
      <table>
        <thead>
          <tr><th>Partner</th><th class="number">Count</th><th class="number">logDice</th></tr>
        </thead>
        <tbody>
          ${rows.map(
            (row) => html`
              <tr>
                <td><${ContextLink} context=${row}>${row.other}<//></td>
                <td class="number"><${CountLink} count=${row.count} of=${row} isDense /></td>
                <td>
                  <${Meter} value=${row.log_dice} maximum=${MAX_LOG_DICE}
                    label=${row.log_dice.toFixed(1)} />
                </td>
              </tr>`,
          )}
        </tbody>
      </table>
      ${children}
    </section>`;
}

export function SketchView({ params: { word, pos, only, sort, top = only ? 60 : 10 } }) {
  const result = useApi("sketch", { word, pos, only, sort, top });
  return renderResult(result, ({ rows }, query) => {
    if (!rows.length) {
      return html`<${Notice} message="The corpus has this word in no such relation." />`;
    }
    const allGroups = groupByRelation(rows);
    const [groups, expandButton] = collapseGroups(allGroups, VISIBLE_RELATION_COUNT, "relations");
    const renderCard = (group) => html`
      <${RelationCard} rows=${group}>
        ${query.only && html`<${LoadMoreButton} rowCount=${group.length} limit=${query.top} />`}
      <//>`;
    return html`
      ${query.only && html`<a class="link back-link" href=${buildRelationUrl(null)}>← All relations</a>`}
      <div class="sketch">${groups.map(renderCard)}</div>
      ${expandButton}
      <${DownloadButtons} result=${result} />`;
  });
}

export function SketchControls() {
  return html`<${ParamSelect} label="Sort by" name="sort" options=${SORT_ORDERS} />`;
}
