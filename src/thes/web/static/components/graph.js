// The neighbour graph: distance encodes similarity, font size frequency, and colour the group.

import { getDecision } from "../decisions.js";
import { formatCount, formatScore } from "../format.js";
import { layOutGraph } from "../graph-layout.js";
import { html, joinClasses, useLayoutEffect, useMemo, useRef, useState } from "../ui.js";
import { buildPairUrl } from "./pair-rows.js";
import { getSenseClass } from "./senses.js";

export const MAX_NODE_COUNT = 40;
const PIXELS_PER_NODE = 17; // of the frame's width, so that a narrow screen shows fewer nodes
const RING_RADII = [0.36, 0.68, 1];
const canvasContext = document.createElement("canvas").getContext("2d");

function normalizeRange(values) {
  const minimum = Math.min(...values);
  const range = Math.max(...values) - minimum;
  return values.map((value) => (range ? (value - minimum) / range : 0.5));
}

function measureLabel(label, fontSize) {
  const fontFamily = getComputedStyle(document.documentElement).getPropertyValue("--serif");
  canvasContext.font = `${fontSize}px ${fontFamily}`;
  const width = canvasContext.measureText(label).width + fontSize;
  return { label, fontSize, width, height: fontSize * 1.6 };
}

function computeGraph(word, allRows, links, groups, width) {
  const rows = allRows
    .toSorted((a, b) => b.score - a.score)
    .slice(0, Math.min(MAX_NODE_COUNT, width / PIXELS_PER_NODE));
  const height = Math.min(490, 170 + 8 * rows.length);
  const scores = normalizeRange(rows.map((row) => row.score));
  const logFrequencies = normalizeRange(rows.map((row) => Math.log(row.frequency ?? 1)));
  const neighborNodes = rows.map((row, rank) => ({
    ...measureLabel(row.neighbor, 13 + 5 * logFrequencies[rank]),
    row,
    sense: groups.get(row.neighbor),
    group: groups.get(row.neighbor) ?? Number.MAX_SAFE_INTEGER,
    // Scores level off after the first ranks, so alone they would put most nodes on the rim.
    similarity: 0.4 * scores[rank] + 0.6 * (1 - Math.sqrt(rank / rows.length)),
  }));
  const nodes = [measureLabel(word, 22), ...neighborNodes];
  const indexByLabel = new Map(nodes.map((node, index) => [node.label, index]));
  const edges = links
    .map((link) => link.map((label) => indexByLabel.get(label)))
    .filter((edge) => !edge.includes(undefined));
  layOutGraph(nodes, edges, width, height);
  return { nodes, edges: edges.map((edge) => edge.map((index) => nodes[index])), height };
}

function NodeLabel({ node: { label, fontSize, width, height, x, y } }) {
  return html`
    <rect x=${x - width / 2} y=${y - height / 2} width=${width} height=${height} rx=${height / 2} />
    <text x=${x} y=${y} font-size=${fontSize}>${label}</text>`;
}

function GraphImage({ word, rows, links, groups, width }) {
  const { nodes, edges, height } = useMemo(
    () => computeGraph(word, rows, links, groups, width),
    [rows, width],
  );
  const [hoveredNode, setHoveredNode] = useState(null);
  const renderEdge = ([a, b]) => html`
    <line x1=${a.x} y1=${a.y} x2=${b.x} y2=${b.y} class=${joinClasses(
      getSenseClass(a.sense === b.sense || !a.row ? b.sense : null),
      [a, b].includes(hoveredNode) && "highlighted",
    )} />`;
  // The nodes are not tab stops, because the list has the same links.
  const renderNode = (node) => html`
    <a class=${joinClasses("node", getSenseClass(node.sense), node.row.opposite && "opposite")}
      href=${buildPairUrl(node.row)} tabindex="-1" data-decision=${getDecision(node.row)}
      onPointerEnter=${() => setHoveredNode(node)} onPointerLeave=${() => setHoveredNode(null)}>
      <title>
        ${node.label}: ${formatScore(node.row.score)}
        ${node.row.frequency && `, ${formatCount(node.row.frequency)} occurrences`}
      </title>
      <${NodeLabel} node=${node} />
    </a>`;
  return html`
    <svg viewBox="${-width / 2} ${-height / 2} ${width} ${height}" width=${width} height=${height}
      role="group" aria-label="Graph of the neighbours of ${word}">
      ${RING_RADII.map(
        (radius) =>
          html`<ellipse rx=${radius * (width / 2 - 40)} ry=${radius * (height / 2 - 16)} />`,
      )}
      ${edges.map(renderEdge)}
      <g class="center-node"><${NodeLabel} node=${nodes[0]} /></g>
      ${nodes.slice(1).map(renderNode)}
    </svg>`;
}

/** links: pairs of words. groups: a Map from word to the number that selects sector and colour. */
export function Graph({ caption, children, ...graph }) {
  const frameRef = useRef();
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const frame = frameRef.current;
    setWidth(frame.clientWidth);
    // The timeout avoids changing the frame's height inside its own resize notification.
    const observer = new ResizeObserver(() => setTimeout(() => setWidth(frame.clientWidth)));
    observer.observe(frame);
    return () => observer.disconnect();
  }, []);
  return html`
    <figure class="graph card">
      <div class="frame word" ref=${frameRef}>
        ${width > 0 && html`<${GraphImage} ...${graph} width=${width} />`}
      </div>
      ${children}
      <figcaption class="caption">${caption}</figcaption>
    </figure>`;
}
