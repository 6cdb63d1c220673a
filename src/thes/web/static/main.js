// The root component, which renders the view that the URL names.

import { useApi } from "./api.js";
import { setContextTemplates } from "./components/contexts.js";
import { ErrorNotice, StatusMessage } from "./components/notices.js";
import { SentenceDialog } from "./components/sentences.js";
import { TopBar } from "./components/top-bar.js";
import { WordPage } from "./components/word-page.js";
import { handleShortcut } from "./keys.js";
import { getRoute, startRouter } from "./router.js";
import { html, moveFocus, render, stateChanges, useLayoutEffect, useReducer } from "./ui.js";
import { PAGE_VIEWS, WORD_VIEWS } from "./view-registry.js";

/** Return a key that changes when a navigation leads to a new page, and not to a panel of it. */
function getPageKey({ view, params }) {
  const names = view in WORD_VIEWS ? ["word", "pos", "only"] : ["query", "term", "offset"];
  return JSON.stringify([view, ...names.map((name) => params[name])]);
}

function App() {
  const [, rerender] = useReducer((count) => count + 1, 0);
  useLayoutEffect(() => stateChanges.addEventListener("change", rerender), []);
  const route = getRoute();
  const { view, params } = route;
  const { data: info, error } = useApi("info", {}, { version: view });
  if (info) setContextTemplates(info.context_templates);

  useLayoutEffect(() => {
    if (route.action === "push") scrollTo(0, 0);
    const main = document.querySelector("main");
    if (!view) moveFocus(document.querySelector("#search input"));
    else if (!main.contains(document.activeElement)) moveFocus(main);
  }, [getPageKey(route)]);

  const View = view in WORD_VIEWS ? WordPage : PAGE_VIEWS[view];
  return html`
    <${TopBar} info=${info} />
    <main id="view" tabindex="-1">
      ${error && html`<${ErrorNotice} error=${error} />`}
      ${info && html`<${View} view=${view} params=${params} info=${info} />`}
    </main>
    ${info && params.word && params.other && html`<${SentenceDialog} params=${params} />`}
    <${StatusMessage} />
  `;
}

startRouter();
document.addEventListener("keydown", handleShortcut);
render(html`<${App} />`, document.getElementById("app"));
