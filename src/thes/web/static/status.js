// The status message at the bottom of the page.

import { requestRender } from "./ui.js";

const TIMEOUT_MS = 8000;
let status = null;
let timer;

export function getStatus() {
  return status;
}

export function clearStatus() {
  status = null;
  requestRender();
}

/** Show `message`. `onUndo` adds an Undo button. With that or `isError`, it has no timeout. */
export function showStatus(message, { isError = false, onUndo } = {}) {
  clearTimeout(timer);
  status = { message, isError, onUndo };
  if (!isError && !onUndo) timer = setTimeout(clearStatus, TIMEOUT_MS);
  requestRender();
}
