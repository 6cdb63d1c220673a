// The undecided pairs, by descending confidence. A decision selects the next pair.

import { useApi } from "../api.js";
import { MeasureSelect, PageHeading, PosSelect } from "../components/controls.js";
import { Meter } from "../components/numbers.js";
import { PairBrowser, Placeholder } from "../components/pair-browser.js";
import { buildPairUrl, PairList } from "../components/pair-rows.js";
import { getPairId } from "../decisions.js";
import { getRoute, navigate } from "../router.js";
import { html, useLayoutEffect, useMemo } from "../ui.js";

/** A response omits decided pairs, so rows accumulate until the filters change. */
function useQueueRows({ data, params }) {
  const rowsById = useMemo(() => new Map(), [params?.only, params?.measure]);
  for (const row of data?.rows ?? []) rowsById.set(getPairId(row), row);
  const rows = [...rowsById.values()];
  useLayoutEffect(() => {
    if (rows.length && !getRoute().params.neighbor) {
      navigate(buildPairUrl(rows[0]), { replace: true });
    }
  }, [rowsById]);
  return rows;
}

export function ReviewView({ info, params: { only, measure = info.review_measure, top = 50 } }) {
  const result = useApi("review", { only, measure, top });
  const rows = useQueueRows(result);
  const renderValue = ({ confidence }) =>
    html`<${Meter} value=${confidence} maximum=${1} label=${confidence.toFixed(2)} />`;
  const renderList = (selection) =>
    html`<${PairList} selection=${selection} valueLabel="Confidence" renderValue=${renderValue} />`;
  const placeholder = html`
    <${Placeholder}>
      Accept it as synonyms (a), reject it (r), mark it as opposites (o) or skip it (s).
      ${" "}Undo (u) takes back this tab’s last action.
    <//>`;
  const description = html`
    Decisions govern every export. They are saved in <code>${info.decisions}</code>.`;
  return html`
    <${PageHeading} title="Review" description=${description}>
      <${PosSelect} info=${info} />
      <${MeasureSelect} info=${info} defaultValue=${info.review_measure} />
    <//>
    <${PairBrowser} result=${result} rows=${rows} renderList=${renderList} measure=${measure}
      placeholder=${placeholder} emptyMessage="No pair is left to review here." isQueue />`;
}
