// The tables of a comparison: shared contexts, score adjustments and distinctive contexts.

import { findMaximum, formatFactor, formatPercent, formatScore } from "../format.js";
import { html } from "../ui.js";
import { ContextLink, groupByRelation, RelationLabel } from "./contexts.js";
import { collapseGroups } from "./controls.js";
import { CountLink, Meter } from "./numbers.js";

const VISIBLE_RELATION_COUNT = 7;
const NOTE_PREFIXES = { hint: "Weak sign of opposites: ", source: "Score from the " };
const SIDE_CLASSES = { word: "first", both: "both", neighbor: "second" };

/** The count of one word of `row` in its context. `side` is "word" or "neighbor". */
function ContextCount({ row, side }) {
  const [count, weight] =
    side === "word" ? [row.count, row.weight] : [row.neighbor_count, row.neighbor_weight];
  const title = `${row[side]}${weight ? `, weight ${weight.toFixed(2)}` : ""}: show the lines`;
  return html`
    <${CountLink} count=${count} of=${{ ...row, word: row[side] }} title=${title} isDense />`;
}

export function SharedContextTable({ pair, evidence }) {
  const rows = evidence.filter((row) => row.kind === "context");
  if (!rows.length) return html`<p class="caption">The words share no context.</p>`;
  const maxShare = findMaximum(rows, "share");
  return html`
    <table class="shared-contexts">
      <thead>
        <tr>
          <th>Context</th>
          <th class="wide-only">Relation</th>
          <th class="number first">${pair.word}</th>
          <th class="number second">${pair.neighbor}</th>
          <th class="number">Share</th>
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (row) => html`
            <tr>
              <td><${ContextLink} context=${row} /></td>
              <td class="wide-only"><code>${row.relation}</code></td>
              <td class="number"><${ContextCount} row=${row} side="word" /></td>
              <td class="number"><${ContextCount} row=${row} side="neighbor" /></td>
              <td>
                <${Meter} value=${row.share} maximum=${maxShare}
                  label=${formatPercent(row.share / (pair.score || 1))} />
              </td>
            </tr>`,
        )}
      </tbody>
    </table>`;
}

export function EvidenceNotes({ pair, evidence, kinds }) {
  const rows = evidence.filter((row) => kinds.includes(row.kind));
  function formatValue({ kind, factor, share, contribution }) {
    if (kind === "source")
      return `${contribution < 0 ? "−" : "+"} ${formatScore(Math.abs(contribution))}`;
    if (factor !== null) return `× ${formatFactor(factor)}`;
    return share !== 0 && formatPercent(share / pair.score);
  }
  return (
    rows.length > 0 &&
    html`
      <ul class="notes ${kinds[0]}-notes">
        ${rows.map(
          (row) => html`
            <li>
              <span>${NOTE_PREFIXES[row.kind]}${row.note}</span>
              <span class="number">${formatValue(row)}</span>
            </li>`,
        )}
      </ul>`
  );
}

function Collocate({ row }) {
  const sides = row.side === "both" ? ["word", "neighbor"] : [row.side];
  return html`
    <div class="collocate">
      <${ContextLink} context=${row}>${row.other}<//>
      <small>
        ${sides.map((side, index) => html`${index > 0 && " · "}<${ContextCount} row=${row} side=${side} />`)}
      </small>
    </div>`;
}

export function DifferenceTable({ pair, differences }) {
  const allGroups = groupByRelation(differences);
  const [groups, expandButton] = collapseGroups(allGroups, VISIBLE_RELATION_COUNT, "differences");
  const renderCell = (rows, side) => html`
    <td class=${SIDE_CLASSES[side]}>
      ${rows.filter((row) => row.side === side).map((row) => html`<${Collocate} row=${row} />`)}
    </td>`;
  return html`
    <table class="differences">
      <thead>
        <tr>
          <th class="first">Typical of ${pair.word}</th>
          <th>Both</th>
          <th class="second">Typical of ${pair.neighbor}</th>
        </tr>
      </thead>
      ${groups.map(
        (rows) => html`
          <tbody data-group>
            <tr>
              <th colspan="3" scope="rowgroup"><${RelationLabel} relation=${rows[0].relation} /></th>
            </tr>
            <tr>${Object.keys(SIDE_CLASSES).map((side) => renderCell(rows, side))}</tr>
          </tbody>`,
      )}
    </table>
    ${expandButton}`;
}
