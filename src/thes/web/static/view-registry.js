// The views by URL path. Each has a module of the same name in views/.

import { ConcordanceView } from "./views/concordance.js";
import { CorporaView } from "./views/corpora.js";
import { DecisionsView } from "./views/decisions.js";
import { ExamplesView } from "./views/examples.js";
import { ExportsView } from "./views/exports.js";
import { HomeView } from "./views/home.js";
import { NeighborsControls, NeighborsView } from "./views/neighbors.js";
import { PairsView } from "./views/pairs.js";
import { ReviewView } from "./views/review.js";
import { RulesView } from "./views/rules.js";
import { SensesControls, SensesView } from "./views/senses.js";
import { SketchControls, SketchView } from "./views/sketch.js";
import { TermView } from "./views/term.js";
import { TermsView } from "./views/terms.js";
import { TreeControls, TreeView } from "./views/tree.js";

/** The tabs of a word's page, in the order of their shortcut keys. */
export const WORD_VIEWS = {
  neighbors: { label: "Neighbours", View: NeighborsView, Controls: NeighborsControls },
  senses: { label: "Senses", View: SensesView, Controls: SensesControls },
  tree: { label: "Tree", View: TreeView, Controls: TreeControls },
  sketch: { label: "Sketch", View: SketchView, Controls: SketchControls },
  examples: { label: "Examples", View: ExamplesView },
};

export const PAGE_VIEWS = {
  "": HomeView,
  home: HomeView,
  concordance: ConcordanceView,
  corpora: CorporaView,
  decisions: DecisionsView,
  exports: ExportsView,
  pairs: PairsView,
  review: ReviewView,
  rules: RulesView,
  term: TermView,
  terms: TermsView,
};
