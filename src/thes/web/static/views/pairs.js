// Reciprocal nearest neighbours.

import { useApi } from "../api.js";
import { MeasureSelect, PageHeading, ParamInput, PosSelect } from "../components/controls.js";
import { Meter } from "../components/numbers.js";
import { PairBrowser, Placeholder } from "../components/pair-browser.js";
import { PairList } from "../components/pair-rows.js";
import { findMaximum } from "../format.js";
import { html } from "../ui.js";

export function PairsView({ params, info }) {
  const { only, measure, min_frequency, max_frequency, top = 100 } = params;
  const result = useApi("pairs", { only, measure, min_frequency, max_frequency, top });
  const maxScore = findMaximum(result.data?.rows ?? []);
  const renderList = (selection) => html`
    <${PairList} selection=${selection} valueLabel="Similarity"
      renderValue=${(row) => html`<${Meter} value=${row.score} maximum=${maxScore} />`} />`;
  const placeholder = html`
    <${Placeholder}>See the contexts that the two words share, and those that set them apart.<//>`;
  const numberField = { inputmode: "numeric", placeholder: "any", class: "narrow" };
  return html`
    <${PageHeading} title="Reciprocal pairs" description="Each word is the other’s nearest neighbour.">
      <${PosSelect} info=${info} />
      <${ParamInput} label="Frequency from" name="min_frequency" ...${numberField} />
      <${ParamInput} label="to" name="max_frequency" ...${numberField} />
      <${MeasureSelect} info=${info} />
    <//>
    <${PairBrowser} result=${result} renderList=${renderList} placeholder=${placeholder}
      emptyMessage="No pair passes these filters. Widen them to see some." />`;
}
