// A word's neighbours grouped by sense, with the typical contexts of each sense.

import { useApi } from "../api.js";
import { DownloadButtons } from "../components/controls.js";
import { Notice, renderResult } from "../components/notices.js";
import { getSenseClass, SenseBadge, SenseContexts } from "../components/senses.js";
import { formatQuantity, formatScore } from "../format.js";
import { buildUrl } from "../router.js";
import { html, joinClasses } from "../ui.js";

export { MeasureSelect as SensesControls } from "../components/controls.js";

function SenseCard({ members, contexts, broader, query }) {
  const [{ sense }] = members;
  const title = members.slice(0, 3).map((row) => row.neighbor);
  const renderMember = ({ neighbor, opposite, score }) => html`
    <a class=${joinClasses("chip word", opposite && "opposite")}
      href=${buildUrl("neighbors", { ...query, neighbor })}
      title="${formatScore(score)}${opposite ? ", likely an opposite" : ""}">${neighbor}</a>`;
  return html`
    <section class="sense card ${getSenseClass(sense)}">
      <h2>
        <${SenseBadge} sense=${sense} />
        <span class="word">${title.join(", ")}</span>
        ${broader && html`<span class="tag plain" title="Broader term">${broader}</span>`}
        <span class="caption">${formatQuantity(members.length, "neighbour")}</span>
      </h2>
      <p><${SenseContexts} contexts=${contexts} /></p>
      <p class="chips">${members.map(renderMember)}</p>
    </section>`;
}

export function SensesView({ params: { word, pos, measure } }) {
  const result = useApi("senses", { word, pos, measure });
  return renderResult(result, ({ senses }, query) =>
    senses.length
      ? html`
          <div class="senses">
            ${senses.map((sense) => html`<${SenseCard} ...${sense} query=${query} />`)}
          </div>
          <${DownloadButtons} result=${result} />`
      : html`<${Notice} message="This word has no neighbours to group." />`,
  );
}
