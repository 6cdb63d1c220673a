// The sentences of a word.

import { Examples } from "../components/sentences.js";
import { html } from "../ui.js";

export function ExamplesView({ params: { word, pos } }) {
  return html`<div class="text-column"><${Examples} query=${{ word, pos }} limitName="top" /></div>`;
}
