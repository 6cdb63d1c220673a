// The buttons that decide one pair.

import { isPageLoading } from "../api.js";
import { getDecision, isSaving, saveDecision } from "../decisions.js";
import { html } from "../ui.js";

export const DECISION_LABELS = { accept: "Accept", reject: "Reject", opposite: "Opposite" };
export const BINARY_DECISIONS = ["accept", "reject"];

/** Ignore the second click of a double-click, and any input while the screen is out of date. */
export function isDeliberateClick(event) {
  return event.detail <= 1 && !isPageLoading() && !isSaving();
}

/**
 * A click on the pressed button withdraws the decision, whereas its key only sets it.
 * `saveOptions` is passed to `saveDecision`.
 */
export function DecisionButtons({ pair, values, hasShortcuts, saveOptions, label = "Decision" }) {
  const decision = getDecision(pair);
  function handleClick(event, value) {
    if (!isDeliberateClick(event)) return;
    if (event.isTrusted && value === decision) saveDecision([pair], null);
    else saveDecision([pair], value, saveOptions);
  }
  return html`
    <div class="decision-buttons" role="group" aria-label=${label} data-decision=${decision}>
      ${(values ?? Object.keys(DECISION_LABELS)).map(
        (value) => html`
          <button aria-pressed=${value === decision} title=${value === decision ? "Withdraw" : null}
            aria-keyshortcuts=${hasShortcuts ? value[0] : null}
            onClick=${(event) => handleClick(event, value)}>
            ${DECISION_LABELS[value]}
            ${hasShortcuts && html`<kbd aria-hidden="true">${value[0]}</kbd>`}
          </button>`,
      )}
    </div>`;
}
