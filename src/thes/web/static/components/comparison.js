// The comparison panel: a pair's score, its decision and the evidence.

import { useApi } from "../api.js";
import { getPairId, useRowDecisions } from "../decisions.js";
import { formatQuantity, formatScore } from "../format.js";
import { buildUrl, getRoute } from "../router.js";
import { html, useLayoutEffect, useRef } from "../ui.js";
import { ConcordancePreview } from "./concordance-table.js";
import { DownloadButtons, LoadMoreButton, ParamSelect } from "./controls.js";
import { DecisionButtons } from "./decision-buttons.js";
import { DifferenceTable, EvidenceNotes, SharedContextTable } from "./evidence.js";
import { ErrorNotice, Notice } from "./notices.js";

const DEFAULT_CONTEXT_COUNT = 6;
const EVIDENCE_ORDERS = { attested: "well attested", share: "share" };

function ComparisonHeader({ pair, data, measure, controls, saveOptions }) {
  const renderLink = (word, side, key) => html`
    <a class=${side} href=${buildUrl("neighbors", { word, pos: pair.pos, measure })}
      title="Go to the entry for ${word}" aria-keyshortcuts=${key}>${word}</a>`;
  const summary =
    pair.score === null
      ? "No score"
      : html`<b>${formatScore(pair.score)}</b> by ${data.measure},
          ${` ${formatQuantity(pair.shared, "shared context")} `}
          ${pair.opposite && html`<span class="tag">likely opposites</span>`}`;
  return html`
    <header>
      <div class="heading">
        <h2 class="word">
          ${renderLink(pair.word, "first")}
          <span class="muted">${" and "}</span>
          ${renderLink(pair.neighbor, "second", "g")}
        </h2>
        ${controls}
      </div>
      <div class="heading">
        <p class="caption">${summary}</p>
        <${DecisionButtons} pair=${pair} saveOptions=${saveOptions} hasShortcuts />
      </div>
    </header>`;
}

function Evidence({ pair, result }) {
  const { evidence, differences } = result.data;
  const renderNotes = (...kinds) =>
    html`<${EvidenceNotes} pair=${pair} evidence=${evidence} kinds=${kinds} />`;
  return html`
    ${renderNotes("opposite")}
    <div class="heading section-heading">
      <h3>Why they are similar</h3>
      <${ParamSelect} label="Order" name="evidence_sort" options=${EVIDENCE_ORDERS} />
    </div>
    <${SharedContextTable} pair=${pair} evidence=${evidence} />
    ${renderNotes("rest")}
    <div class="list-footer">
      <${LoadMoreButton} rowCount=${pair.shared - 1} limit=${result.params.top} name="evidence" />
      <${DownloadButtons} result=${result} table="evidence" />
    </div>
    ${renderNotes("source")}
    ${renderNotes("adjustment", "hint")}
    <h3 class="section-heading">How they differ</h3>
    <${DifferenceTable} pair=${pair} differences=${differences} />
    <${DownloadButtons} result=${result} table="differences" />`;
}

export function Comparison({ pair: requestedPair, measure, controls, saveOptions }) {
  const { evidence: top = DEFAULT_CONTEXT_COUNT, evidence_sort: sort } = getRoute().params;
  const result = useApi("compare", { ...requestedPair, measure, top, sort });
  useRowDecisions(result);
  const { data, error } = result;
  const pair = data?.rows[0];
  const ref = useRef();
  useLayoutEffect(() => {
    ref.current.scrollTop = 0;
    // On a narrow screen the panel replaces the list.
    const isListHidden = !ref.current.previousElementSibling.checkVisibility();
    if (isListHidden && getRoute().action !== "restore") ref.current.scrollIntoView();
  }, [pair && getPairId(pair)]);

  const renderBody = () =>
    data.note
      ? html`
          <${Notice} message=${data.note} />
          <${ConcordancePreview} query=${pair.neighbor} />`
      : html`<${Evidence} pair=${pair} result=${result} />`;
  return html`
    <section class="comparison card" aria-label="Comparison" tabindex="-1" ref=${ref}
      data-scroll-id="comparison">
      ${
        pair
          ? html`
            <${ComparisonHeader} pair=${pair} data=${data} measure=${measure} controls=${controls}
              saveOptions=${saveOptions} />`
          : html`<header>${controls}</header>`
      }
      ${error && html`<${ErrorNotice} error=${error} />`}
      ${pair && renderBody()}
    </section>`;
}
