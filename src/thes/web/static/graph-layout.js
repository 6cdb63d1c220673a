// A deterministic force-directed layout for the labels of the neighbour graph.

const ITERATION_COUNT = 260;
const MIN_GAP = 3;
const MAX_SPIRAL_STEPS = 20000;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * nodes: {width, height, group, similarity}, the first of which stays in the centre; similarity runs
 * from 0 to 1. links: pairs of indices into nodes, by descending weight. Sets x and y, the centre
 * of each box, relative to the centre of the frame.
 */
export function layOutGraph(nodes, links, width, height) {
  const [centre, ...others] = nodes;
  Object.assign(centre, { x: 0, y: 0 });
  // Work on a unit disc, which is stretched to the frame.
  const semiAxes = { x: width / 2 - 40, y: height / 2 - 16 };
  initializePositions(orderByLinks(nodes, links), semiAxes);
  for (let step = 0; step < ITERATION_COUNT; step++) {
    const temperature = Math.max(0, 1 - step / (0.7 * ITERATION_COUNT)); // the last steps only resolve overlaps
    for (const [a, b] of links) applyAttraction(nodes[a], nodes[b], 0.003 * temperature);
    for (const node of others) applyAnchorForce(node, semiAxes, temperature);
    for (const [index, a] of nodes.entries()) {
      for (const b of nodes.slice(index + 1)) resolveOverlap(a, b, a === centre, 14 * temperature);
    }
    for (const node of others) {
      node.x = clamp(node.x, (width - node.width) / 2);
      node.y = clamp(node.y, (height - node.height) / 2);
    }
  }
  for (const node of others.toReversed()) moveToFreePosition(node, nodes, width, height);
}

/** Move a node that still overlaps another along a spiral, to the first free position. */
function moveToFreePosition(node, nodes, width, height) {
  const start = { x: node.x, y: node.y };
  const overlaps = (other) =>
    other !== node &&
    Math.abs(other.x - node.x) < (other.width + node.width) / 2 &&
    Math.abs(other.y - node.y) < (other.height + node.height) / 2;
  for (let step = 1; step < MAX_SPIRAL_STEPS && nodes.some(overlaps); step++) {
    const radius = 3 * Math.sqrt(step);
    node.x = clamp(start.x + radius * Math.cos(step * GOLDEN_ANGLE), (width - node.width) / 2);
    node.y = clamp(start.y + radius * Math.sin(step * GOLDEN_ANGLE), (height - node.height) / 2);
  }
}

function clamp(value, limit) {
  return Math.max(-limit, Math.min(limit, value));
}

/** Return all nodes but the centre. Each link concatenates the chains of its two nodes. */
function orderByLinks(nodes, links) {
  const chains = new Map(nodes.slice(1).map((node) => [node, [node]]));
  for (const [a, b] of links.map((link) => link.map((index) => nodes[index]))) {
    const [first, second] = [chains.get(a), chains.get(b)];
    if (!first || !second || first === second || a.group !== b.group) continue;
    if (first.indexOf(a) < (first.length - 1) / 2) first.reverse();
    if (second.indexOf(b) > (second.length - 1) / 2) second.reverse();
    first.push(...second);
    for (const node of second) chains.set(node, first);
  }
  return [...new Set(chains.values())].flat();
}

/** Give each group a sector whose angle is proportional to its node count. */
function initializePositions(nodes, semiAxes) {
  const groups = [...Map.groupBy(nodes, (node) => node.group)].sort(([a], [b]) => a - b);
  const margin = groups.length > 1 ? 1.5 : 0;
  const angleStep = (2 * Math.PI) / (nodes.length + margin * groups.length);
  let start = -Math.PI / 2;
  for (const [, members] of groups) {
    for (const [index, node] of members.entries()) {
      const angle = start + angleStep * (index + 0.5);
      node.radius = 1 - 0.72 * node.similarity;
      node.anchor = {
        x: Math.cos(angle) * node.radius * semiAxes.x,
        y: Math.sin(angle) * node.radius * semiAxes.y,
      };
      Object.assign(node, node.anchor);
    }
    start += angleStep * (members.length + margin);
  }
}

function applyAttraction(a, b, strength) {
  if (a.group !== b.group) return;
  for (const axis of ["x", "y"]) {
    const displacement = (b[axis] - a[axis]) * strength;
    a[axis] += displacement;
    b[axis] -= displacement;
  }
}

function applyAnchorForce(node, semiAxes, temperature) {
  const radius = Math.hypot(node.x / semiAxes.x, node.y / semiAxes.y) || 1;
  const scale = 1 + (node.radius / radius - 1) * 0.2 * temperature;
  for (const axis of ["x", "y"]) {
    node[axis] = node[axis] * scale + (node.anchor[axis] - node[axis]) * 0.04 * temperature;
  }
}

/** Pushes overlapping boxes apart, along the axis on which they overlap least. */
function resolveOverlap(a, b, isFixed, padding) {
  const overlap = {
    x: (a.width + b.width) / 2 + MIN_GAP + padding - Math.abs(b.x - a.x),
    y: (a.height + b.height) / 2 + MIN_GAP + padding - Math.abs(b.y - a.y),
  };
  if (overlap.x <= 0 || overlap.y <= 0) return;
  const axis = overlap.x < overlap.y ? "x" : "y";
  const displacement = (b[axis] < a[axis] ? -1 : 1) * overlap[axis];
  b[axis] += isFixed ? displacement : displacement / 2;
  if (!isFixed) a[axis] -= displacement / 2;
}
