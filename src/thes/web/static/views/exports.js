// Every export format, with the size of its export and a download button.

import { downloadFile, getJson, useApi } from "../api.js";
import { PageHeading, ParamSelect, PosSelect } from "../components/controls.js";
import { renderMessage, renderResult } from "../components/notices.js";
import { formatQuantity } from "../format.js";
import { showStatus } from "../status.js";
import { html, useEffect, useState } from "../ui.js";

const SCOPES = { "": "all but rejected", true: "accepted only" };

const getExportParams = ({ format, weighted }, filters) => ({ format, weighted, ...filters });
const getExportName = ({ format, weighted }) => (weighted ? `${format}, weighted` : format);

function describeSize({ words, pairs }) {
  return formatQuantity(words, "word") + (pairs ? `, ${formatQuantity(pairs, "pair")}` : "");
}

/** Count the exports one at a time, since each count can take seconds of the server's CPU. */
function useExportSizes(rows, filters) {
  const [sizes, setSizes] = useState([]);
  useEffect(() => {
    let isCurrent = true;
    setSizes([]);
    (async () => {
      for (const row of rows) {
        const size = await getJson("export-size", getExportParams(row, filters)).then(
          describeSize,
          (error) => error.message,
        );
        if (!isCurrent) return;
        setSizes((previous) => [...previous, size]);
      }
    })();
    return () => {
      isCurrent = false;
    };
  }, [JSON.stringify(filters)]);
  return sizes;
}

async function downloadExport(row, filters) {
  const name = getExportName(row);
  showStatus(`Exporting ${name}…`);
  try {
    const headers = await downloadFile("export", getExportParams(row, filters), { method: "POST" });
    const [leftOut, removed] = ["X-Left-Out", "X-Removed"].map((key) => Number(headers.get(key)));
    const warnings = [
      leftOut && `Left out ${formatQuantity(leftOut, "term")} that the format cannot represent.`,
      removed &&
        `The decisions file has lost ${formatQuantity(removed, "row")} since the last export.`,
    ].filter(Boolean);
    showStatus([`Exported ${name}.`, ...warnings].join(" "), { isError: warnings.length > 0 });
  } catch (error) {
    showStatus(error.message, { isError: true });
  }
}

function ExportTable({ rows, filters }) {
  const sizes = useExportSizes(rows, filters);
  const renderRow = (row, index) => html`
    <tr>
      <td><b>${getExportName(row)}</b><p class="caption">${renderMessage(row.summary)}</p></td>
      <td class="number">${renderMessage(sizes[index] ?? "counting…")}</td>
      <td class="number">
        <button aria-label="Download ${getExportName(row)}"
          onClick=${(event) => event.detail <= 1 && downloadExport(row, filters)}>Download</button>
      </td>
    </tr>`;
  return html`
    <table class="data-table text-column">
      <thead><tr><th>Format</th><th class="number">Holds</th><th class="number">File</th></tr></thead>
      <tbody>${rows.map(renderRow)}</tbody>
    </table>`;
}

export function ExportsView({ info, params: { only, accepted_only } }) {
  const description = html`Every export applies your decisions. <code>thes export</code> has more filters.`;
  return html`
    <${PageHeading} title="Export" description=${description}>
      <${ParamSelect} label="Pairs" name="accepted_only" options=${SCOPES} />
      <${PosSelect} info=${info} label="Among" />
    <//>
    ${renderResult(
      useApi("formats"),
      ({ rows }) => html`<${ExportTable} rows=${rows} filters=${{ only, accepted_only }} />`,
    )}`;
}
