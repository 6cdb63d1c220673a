// Number formatting.

const countFormat = new Intl.NumberFormat("en");

export const formatCount = (count) => countFormat.format(count);

export const formatPercent = (share) => `${(100 * share).toFixed(Math.abs(share) < 0.01 ? 2 : 1)}%`;

export const formatQuantity = (count, noun) =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Most measures range from 0 to 1; Hindle's reach the thousands. */
export const formatScore = (score) => score.toFixed(Math.abs(score) < 10 ? 3 : 1);

/** A factor below 0.01 keeps two significant digits, and so never reads as zero. */
export const formatFactor = (factor) =>
  factor > 0 && factor < 0.01 ? factor.toPrecision(2) : factor.toFixed(factor < 100 ? 2 : 0);

export const formatRate = (rate) => formatCount(Number(rate.toPrecision(3)));

export function findMaximum(rows, field = "score") {
  return rows.reduce((maximum, row) => Math.max(maximum, row[field]), 0);
}
