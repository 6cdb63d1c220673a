// This tab's view of the decisions file, and its undo history.
//
// Every change states the decision on the screen as `previous`, and the server applies it only if
// the file agrees. An undo is the inverse change, so it cannot affect another editor's decision.

import { postJson } from "./api.js";
import { formatQuantity } from "./format.js";
import { getRoute, navigate } from "./router.js";
import { showStatus } from "./status.js";
import { readTabValue, writeTabValue } from "./storage.js";
import { requestRender, useMemo } from "./ui.js";

const MAX_HISTORY_LENGTH = 500;
const PARTICIPLES = { accept: "accepted", reject: "rejected", opposite: "marked as opposites" };
const observations = new Map(); // by pair id: {decision, time}
let queue = Promise.resolve(); // serializes saves and undos
let queueLength = 0;
let saveCount = 0;

export function pickPair({ word, pos, neighbor } = {}) {
  return { word, pos, neighbor };
}

/** Return the key of a decision of any `kind`. Only a broader link depends on the word order. */
export function getPairId({ word, pos, neighbor, kind = "pair" }) {
  const words = [word, neighbor ?? ""];
  return JSON.stringify([kind, pos, ...(kind === "broader" ? words : words.sort())]);
}

export function getDecision(pair) {
  return observations.get(getPairId(pair))?.decision ?? null;
}

/** Return a number that increases with each save, for views that must be fetched again. */
export function getSaveCount() {
  return saveCount;
}

export function isSaving() {
  return queueLength > 0;
}

function recordDecision(pair, decision, time) {
  const id = getPairId(pair);
  if (!(observations.get(id)?.time > time)) observations.set(id, { decision, time });
}

/** Record the `decision` of the rows in a `useApi` result, unless a later one is known. */
export function useRowDecisions({ data, requestTime }, rows = data?.rows ?? []) {
  useMemo(() => {
    const hasChanged = rows.some((row) => (row.decision ?? null) !== getDecision(row));
    for (const row of rows) recordDecision(row, row.decision, requestTime);
    if (hasChanged) requestRender(); // other components may show the same pairs
  }, [data]);
}

function enqueue(task) {
  queueLength++;
  queue = queue
    .then(task)
    .catch((error) => showStatus(`Not saved. ${error.message}`, { isError: true }))
    .finally(() => queueLength--);
}

async function applyChanges(changes) {
  const result = await (changes.length === 1
    ? postJson("decide", changes[0])
    : postJson("decide-all", {}, { changes }));
  const time = performance.now();
  for (const change of result.applied) recordDecision(change, change.decision, time);
  for (const conflict of result.conflicts) recordDecision(conflict, conflict.previous, time);
  saveCount++;
  return result;
}

function readHistory() {
  return readTabValue("undo-history") ?? [];
}

function pushHistory(changes, returnUrl) {
  const id = crypto.randomUUID();
  const history = [...readHistory(), { id, changes, returnUrl }];
  writeTabValue("undo-history", history.slice(-MAX_HISTORY_LENGTH));
  return id;
}

const describeDecision = (decision) => PARTICIPLES[decision] ?? "withdrawn";
const describeWords = ({ word, neighbor }) => [word, neighbor].filter(Boolean).join(", ");

/** Name the pairs of `changes`, and the decisions that they replace. */
function describeChanges(changes) {
  const replaced = changes.filter((change) => change.previous);
  if (changes.length === 1) {
    const suffix = replaced.length ? ` (was ${describeDecision(changes[0].previous)})` : "";
    return describeWords(changes[0]) + suffix;
  }
  const counts = [...Map.groupBy(replaced, (change) => change.previous)].map(
    ([decision, group]) =>
      `${group.length} ${group.length === 1 ? "was" : "were"} ${describeDecision(decision)}`,
  );
  return formatQuantity(changes.length, "row") + (counts.length ? ` (${counts.join(", ")})` : "");
}

function describeConflicts(conflicts) {
  const [first] = conflicts;
  return conflicts.length === 1
    ? `${describeWords(first)} has since been ${describeDecision(first.previous)} elsewhere, ` +
        "and was left alone."
    : `${conflicts.length} rows have since changed elsewhere, and were left alone.`;
}

/**
 * Save `decision` for `pairs`; null withdraws it. `onSaved` runs if there was no conflict, and
 * an undo in the same view returns to `returnUrl`.
 */
export function saveDecision(pairs, decision, { onSaved, returnUrl } = {}) {
  const changes = pairs
    .map((pair) => ({
      ...pickPair(pair),
      neighbor: pair.neighbor ?? "",
      kind: pair.kind,
      decision,
      previous: getDecision(pair),
    }))
    .filter((change) => change.previous !== decision);
  if (!changes.length) return onSaved?.();
  enqueue(async () => {
    const { applied, conflicts } = await applyChanges(changes);
    if (!applied.length) throw new Error(describeConflicts(conflicts));
    const id = pushHistory(applied, returnUrl);
    const verb = describeDecision(decision).replace(/^./, (letter) => letter.toUpperCase());
    const summary = `${verb}: ${describeChanges(applied)}`;
    showStatus(conflicts.length ? `${summary}. ${describeConflicts(conflicts)}` : summary, {
      isError: conflicts.length > 0,
      onUndo: () => undoAction(id),
    });
    if (!conflicts.length) onSaved?.();
  });
}

/** Record a skip, whose undo returns to `returnUrl` and changes no decision. */
export function recordSkip(returnUrl) {
  enqueue(() => pushHistory([], returnUrl));
}

/** Undo the action with `id`, by default this tab's latest. */
export function undoAction(id) {
  enqueue(async () => {
    const action = readHistory().findLast((entry) => !id || entry.id === id);
    if (!action) return showStatus("Nothing to undo");
    const inverses = action.changes.map((change) => ({
      ...change,
      decision: change.previous ?? null,
      previous: change.decision,
    }));
    const { applied = [], conflicts = [] } = inverses.length ? await applyChanges(inverses) : {};
    writeTabValue(
      "undo-history",
      readHistory().filter((entry) => entry.id !== action.id),
    );
    const sentences = [];
    if (applied.length) sentences.push(`Undone: ${describeChanges(applied)}`);
    if (conflicts.length) sentences.push(`Not undone: ${describeConflicts(conflicts)}`);
    showStatus(sentences.join(". ") || "Undone: skip", { isError: conflicts.length > 0 });
    const isSameView = action.returnUrl?.startsWith(`/${getRoute().view}?`);
    if (isSameView || !inverses.length) navigate(action.returnUrl, { replace: isSameView });
  });
}
