// Dependency contexts in dictionary notation, with ~ for the headword.

import { buildUpdatedUrl } from "../router.js";
import { html } from "../ui.js";

// By relation: its label, and the label of its inverse.
const RELATION_LABELS = {
  subj: ["subjects", "subject of"],
  obj: ["objects", "object of"],
  iobj: ["indirect objects", "indirect object of"],
  "adj-mod": ["adjectives", "modifies"],
  "adv-mod": ["adverbs", "modifies"],
  nmod: ["noun modifiers", "modifies"],
  "num-mod": ["numbers", "counts"],
  det: ["determiners", "determines"],
  gen: ["possessors", "possessor of"],
  conj: ["~ and/or …", "… and/or ~"],
  appo: ["appositions", "in apposition to"],
  pred: ["~ is …", "… is ~"],
  obl: ["obliques", "oblique of"],
  comp: ["complements", "complement of"],
};

let templates = {};

/** Set the word order of each relation's phrase, which depends on the corpus's language. */
export function setContextTemplates(contextTemplates) {
  templates = contextTemplates;
}

function describeRelation(relation) {
  const isInverse = relation.endsWith("-of");
  const name = isInverse ? relation.slice(0, -3) : relation;
  const [type, ...linkWords] = name.split("_");
  const link = linkWords.join(" ") || type;
  const labels = RELATION_LABELS[type] ?? [`~ ${link} …`, `… ${link} ~`];
  const template = templates[name] ?? templates[type] ?? "HEAD LINK DEPENDENT";
  return {
    isInverse,
    label: labels[Number(isInverse)],
    pattern: template.replace("LINK", () => link),
  };
}

/** Render the context `obj-of impose` as "impose ~". */
export function renderPhrase({ relation, other, other_pos }, headword = "~") {
  const { isInverse, pattern } = describeRelation(relation);
  const otherSlot = isInverse ? "HEAD" : "DEPENDENT";
  const isPossessive = ["pron", "det"].includes(other_pos) && !isInverse;
  return (isPossessive ? pattern.replace("’s", "") : pattern)
    .split(/(HEAD|DEPENDENT)/)
    .filter(Boolean)
    .map((part) =>
      part === otherSlot
        ? other
        : html`<span class="muted">${/^(HEAD|DEPENDENT)$/.test(part) ? headword : part}</span>`,
    );
}

export function groupByRelation(rows) {
  return [...Map.groupBy(rows, (row) => row.relation).values()];
}

export function RelationLabel({ relation }) {
  return html`${describeRelation(relation).label}<code>${relation}</code>`;
}

/** A link that opens the sentences of `context`. */
export function ContextLink({ context, children = renderPhrase(context) }) {
  const { relation, other, other_pos } = context;
  return html`
    <a class="context word" href=${buildUpdatedUrl({ relation, other, other_pos })}
      title="${relation} ${other}: show the sentences">${children}</a>`;
}
