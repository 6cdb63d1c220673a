// The search box and its completions.

import { getJson } from "../api.js";
import { formatCount } from "../format.js";
import { buildUrl, getRoute, navigate } from "../router.js";
import { html, useLayoutEffect, useState } from "../ui.js";
import { WORD_VIEWS } from "../view-registry.js";

const getWordKey = ({ word, pos }) => `${pos} ${word}`;

export function SearchBox() {
  const [text, setText] = useState("");
  const [hasFocus, setHasFocus] = useState(false);
  const [completions, setCompletions] = useState([]);
  const [activeKey, setActiveKey] = useState(null);
  const activeIndex = completions.findIndex((row) => getWordKey(row) === activeKey);

  useLayoutEffect(() => {
    setActiveKey(null);
    if (!hasFocus || !text.trim()) return setCompletions([]);
    let isCurrent = true;
    getJson("complete", { prefix: text })
      .catch(() => ({ rows: [] })) // the lookup itself reports the error
      .then(({ rows }) => isCurrent && setCompletions(rows));
    return () => {
      isCurrent = false;
    };
  }, [text, hasFocus]);

  function openWord(event, { word, pos }) {
    event.preventDefault();
    if (!word) return;
    const { view, params } = getRoute();
    setText("");
    document.querySelector("main").focus({ preventScroll: true });
    const targetView = view in WORD_VIEWS ? view : "neighbors";
    navigate(buildUrl(targetView, { word, pos, measure: params.measure }));
  }

  function handleKeyDown(event) {
    if (event.key === "Escape") event.target.blur();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.isComposing) return;
    event.preventDefault();
    const keys = [null, ...completions.map(getWordKey)]; // null selects the typed text
    setActiveKey(keys.at((activeIndex + 1 + step) % keys.length));
  }

  return html`
    <form id="search" role="search" aria-label="Headwords"
      onSubmit=${(event) => openWord(event, completions[activeIndex] ?? { word: text.trim() })}>
      <input type="search" role="combobox" aria-label="Look up a word" placeholder="Look up a word"
        aria-autocomplete="list" aria-controls="completions" aria-expanded=${completions.length > 0}
        aria-activedescendant=${activeIndex < 0 ? null : `completion-${activeIndex}`}
        aria-keyshortcuts="/" autocomplete="off" autocapitalize="none" spellcheck=${false}
        value=${text} onInput=${(event) => setText(event.target.value)} onKeyDown=${handleKeyDown}
        onFocus=${() => setHasFocus(true)} onBlur=${() => setHasFocus(false)} />
      <kbd aria-hidden="true">/</kbd>
      <ul id="completions" role="listbox" aria-label="Headwords" hidden=${!completions.length}>
        ${completions.map(
          (row, index) => html`
            <li role="option" id="completion-${index}" aria-selected=${index === activeIndex}
              onMouseDown=${(event) => openWord(event, row)}>
              <span class="word">${row.word}</span>
              <span class="pos">${row.pos}</span>
              <span class="number">${formatCount(row.frequency)}</span>
            </li>`,
        )}
      </ul>
    </form>`;
}
