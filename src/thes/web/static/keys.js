// A shortcut activates the first element that lists its key in aria-keyshortcuts.

import { undoAction } from "./decisions.js";
import { isTextEntry } from "./ui.js";

const REPEATABLE_KEYS = ["j", "k"];
const EDITING_KEYS = ["a", "r", "o", "s", "u"];
const TYPING_TIMEOUT_MS = 1000;
let lastTypingTime = -Infinity;

function findAction(key) {
  if (key === "u") return undoAction;
  const target = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}"]`);
  return target && (() => (isTextEntry(target) ? target.focus() : target.click()));
}

export function handleShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (isTextEntry(event.target) || document.querySelector("dialog[open]")) return;
  if (event.repeat && !REPEATABLE_KEYS.includes(event.key)) return;
  const action = findAction(event.key);
  // A letter that is no shortcut shows that a word is being typed outside a text field.
  const isEditingKey = EDITING_KEYS.includes(event.key);
  const isTyping = event.timeStamp - lastTypingTime < TYPING_TIMEOUT_MS;
  if (isEditingKey ? isTyping : !action && /^\p{L}$/u.test(event.key)) {
    lastTypingTime = event.timeStamp;
  } else if (action) {
    event.preventDefault();
    action();
  }
}
