// The top bar: search, navigation, theme and the list of shortcuts.

import { getRoute } from "../router.js";
import { html, useState } from "../ui.js";
import { Dialog } from "./dialog.js";
import { SearchBox } from "./search-box.js";

const SECTIONS = {
  terms: "Terms",
  concordance: "Concordance",
  pairs: "Pairs",
  review: "Review",
  decisions: "Decisions",
  rules: "Search rules",
  exports: "Export",
};
const SHORTCUTS = [
  ["/", "Look up a word"],
  ["1 2 3 4 5", "The word’s views"],
  ["j k", "Compare the next or the previous pair"],
  ["e", "Move to the evidence of the comparison"],
  ["g", "Go to the neighbour’s own entry"],
  ["a r o", "Accept, reject, or mark as opposites"],
  ["x", "Select the current row, to decide many at once"],
  ["s u", "Skip a pair; undo this tab’s last action"],
  ["Esc", "Leave the search box; close the sentences or the comparison"],
];
const THEME_LABEL = "Switch between light and dark";

function ShortcutDialog({ onClose }) {
  return html`
    <${Dialog} id="keys" title="Keys" onClose=${onClose}>
      <dl>
        ${SHORTCUTS.map(
          ([keys, description]) => html`
            <dt>${keys.split(" ").map((key) => html`<kbd>${key}</kbd> `)}</dt>
            <dd>${description}</dd>`,
        )}
      </dl>
    <//>`;
}

export function TopBar({ info }) {
  const sections = { ...SECTIONS, ...(info?.corpus_names && { corpora: "Two corpora" }) };
  const [isHelpOpen, setHelpOpen] = useState(false);
  const skipToContent = () => document.querySelector("main").focus();
  return html`
    <header class="top-bar">
      <button class="skip-link" onClick=${skipToContent}>Skip to the content</button>
      <a class="logo" href="/"><img src="/static/icon.svg" alt="" width="24" height="24" />thes</a>
      <${SearchBox} />
      <nav id="sections" aria-label="Whole thesaurus">
        ${Object.entries(sections).map(
          ([view, label]) =>
            html`<a href="/${view}" aria-current=${view === getRoute().view ? "page" : null}>${label}</a>`,
        )}
      </nav>
      <div class="tools">
        <button id="theme" aria-label=${THEME_LABEL} title=${THEME_LABEL} />
        <button id="show-keys" aria-label="Keys" title="Keys" aria-keyshortcuts="?"
          onClick=${() => setHelpOpen(true)}>?</button>
      </div>
    </header>
    ${isHelpOpen && html`<${ShortcutDialog} onClose=${() => setHelpOpen(false)} />`}`;
}
