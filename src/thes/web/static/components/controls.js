// Controls that read and write the parameters of the URL.

import { downloadFile } from "../api.js";
import { formatCount } from "../format.js";
import { buildUpdatedUrl, getRoute, updateParams } from "../router.js";
import { showStatus } from "../status.js";
import { html, moveFocus, useLayoutEffect, useRef } from "../ui.js";

export const POS_PLURALS = {
  noun: "nouns",
  verb: "verbs",
  adj: "adjectives",
  adv: "adverbs",
  name: "names",
};
export const NO_PAIR = { word: null, pos: null, neighbor: null };
export const NO_LIMIT = 10 ** 14; // a `top` that the server treats as unlimited
const DEBOUNCE_MS = 200;

/** `options` maps values to labels. A selection also applies `resets` to the URL. */
export function ParamSelect({ label, name, options, defaultValue, resets }) {
  const value = getRoute().params[name] ?? defaultValue ?? Object.keys(options)[0];
  const handleChange = ({ target }) =>
    updateParams({ offset: null, ...resets, [name]: target.value });
  return html`
    <label class="field">
      <span>${label}</span>
      <select value=${value} onChange=${handleChange}>
        ${Object.entries(options).map(([key, text]) => html`<option value=${key}>${text}</option>`)}
      </select>
    </label>`;
}

/** A text field that is committed on Enter or blur or, if `isLive`, after a pause in typing. */
export function ParamInput({ label, name, isLive, resets, ...attributes }) {
  const ref = useRef();
  const timer = useRef();
  const committedValue = useRef(null);
  const { params, view } = getRoute();
  const value = params[name] ?? "";
  // Only a change from outside, such as Back, may overwrite what the user is typing.
  useLayoutEffect(() => {
    if (value !== committedValue.current) ref.current.value = committedValue.current = value;
  }, [value]);
  useLayoutEffect(() => () => clearTimeout(timer.current), []);

  function commitValue() {
    clearTimeout(timer.current);
    const text = ref.current?.value.trim();
    if (text === undefined || text === committedValue.current || view !== getRoute().view) return;
    committedValue.current = text;
    updateParams({ offset: null, ...resets, [name]: text }, { replace: isLive });
  }
  function scheduleCommit() {
    clearTimeout(timer.current);
    if (isLive) timer.current = setTimeout(commitValue, DEBOUNCE_MS);
  }
  return html`
    <label class="field">
      <span>${label}</span>
      <input ref=${ref} autocapitalize="none" autocomplete="off" spellcheck=${false}
        onInput=${scheduleCommit} onChange=${commitValue} ...${attributes} />
    </label>`;
}

export function MeasureSelect({ info, defaultValue = info.default_measure }) {
  const options = Object.fromEntries(info.measures.map((measure) => [measure, measure]));
  return html`
    <${ParamSelect} label="Measure" name="measure" options=${options} defaultValue=${defaultValue} />`;
}

export function PosSelect({ info, label = "Show" }) {
  const entries = Object.entries(POS_PLURALS).filter(([, plural]) => !info || info[plural]);
  const options = { "": "all", ...Object.fromEntries(entries) };
  return html`<${ParamSelect} label=${label} name="only" options=${options} resets=${NO_PAIR} />`;
}

/** Triple the parameter `name`. The button is absent if `rowCount` is below `limit`. */
export function LoadMoreButton({ rowCount, limit, name = "top" }) {
  const handleClick = () => updateParams({ [name]: limit * 3 }, { replace: true });
  return rowCount >= limit && html`<button class="more" onClick=${handleClick}>Show more</button>`;
}

/** Return [visible groups, button]: the first `limit` groups, unless the parameter `name` is set. */
export function collapseGroups(groups, limit, name) {
  if (getRoute().params[name] || groups.length <= limit) return [groups, null];
  function expandGroups({ currentTarget }) {
    const container = currentTarget.previousElementSibling;
    updateParams({ [name]: "all" }, { replace: true });
    setTimeout(() =>
      moveFocus(container.querySelectorAll("[data-group]")[limit]?.querySelector("a")),
    );
  }
  const label = `Show all ${groups.length} relations`;
  return [
    groups.slice(0, limit),
    html`<button class="more" onClick=${expandGroups}>${label}</button>`,
  ];
}

export function Pagination({ offset = 0, limit, total }) {
  const [start, pageSize] = [Number(offset), Number(limit)];
  if (!start && total <= pageSize) return null;
  const lastOffset = Math.floor(Math.max(total - 1, 0) / pageSize) * pageSize;
  const renderLink = (label, target, isEnabled) =>
    isEnabled
      ? html`<a class="chip" href=${buildUpdatedUrl({ offset: target || null })}>${label}</a>`
      : html`<span class="chip muted">${label}</span>`;
  const range = [start + 1, start + pageSize].map((row) => formatCount(Math.min(row, total)));
  return html`
    <nav class="pagination" aria-label="Pages">
      ${renderLink("First", 0, start > 0)}
      ${renderLink("Previous", Math.max(0, start - pageSize), start > 0)}
      <span class="caption">${range.join("–")} of ${formatCount(total)}</span>
      ${renderLink("Next", start + pageSize, start < lastOffset)}
      ${renderLink("Last", lastOffset, start < lastOffset)}
    </nav>`;
}

/** Download the field `table` of a `useApi` result, fetched again with `overrides`. */
export function DownloadButtons({ result, table, overrides = { top: NO_LIMIT, offset: null } }) {
  const downloadTable = (download) =>
    downloadFile(result.name, { ...result.params, ...overrides, table, download }).catch((error) =>
      showStatus(error.message, { isError: true }),
    );
  return html`
    <p class="downloads caption">
      Download
      ${["csv", "xlsx"].map(
        (format) => html`
          <button onClick=${() => downloadTable(format)}>${format.toUpperCase()}</button>`,
      )}
    </p>`;
}

export function useDocumentTitle(title) {
  useLayoutEffect(() => {
    document.title = title ? `${title} · thes` : "thes";
  }, [title]);
}

export function PageHeading({ title, description, children }) {
  useDocumentTitle(title);
  return html`
    <header class="page-heading">
      <div><h1>${title}</h1><p class="caption">${description}</p></div>
      <div class="fields">${children}</div>
    </header>`;
}
