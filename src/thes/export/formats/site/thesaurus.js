// A classic script, because a browser refuses modules and fetch() from a file: URL.

const MAX_MATCH_COUNT = 60;
const MAX_SUGGESTION_COUNT = 12;
const siteTitle = document.title;
const main = document.querySelector("main");
const input = document.querySelector("input");
globalThis.siteData = {}; // each data file adds one property

function loadData(name) {
  return new Promise((resolve, reject) => {
    if (name in siteData) return resolve(siteData[name]);
    const script = document.createElement("script");
    script.src = `${name}.js`;
    script.onload = () => resolve(siteData[name]);
    script.onerror = () => reject(new Error(`Cannot load ${script.src}. Copy the whole site.`));
    document.head.append(script);
  });
}

function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Remove case and accents. */
function foldText(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

function buildWordUrl(word) {
  return `#${new URLSearchParams({ word })}`;
}

function createWordList(items) {
  const rows = items.map((item) => createElement("li", {}, item));
  return createElement("ul", { className: "words", lang: main.dataset.lang }, ...rows);
}

function showError(error) {
  main.replaceChildren(createElement("p", {}, error.message));
}

function startSite({ words, shardCount }) {
  const indexByWord = new Map(words.map((word, index) => [word, index]));
  const foldedWords = words.map(foldText);
  let renderCount = 0;

  const createWordLink = (word, title = "", suffix = "") =>
    indexByWord.has(word)
      ? createElement("a", { href: buildWordUrl(word), title }, word, suffix)
      : createElement("span", { title }, word, suffix);

  /** Return the exact matches, then those by prefix, then those by substring. */
  function findMatches(text) {
    const query = foldText(text);
    const selectWords = (test) => words.filter((_, index) => test(foldedWords[index]));
    const matches = new Set([
      ...(indexByWord.has(text) ? [text] : []),
      ...selectWords((word) => word === query),
      ...selectWords((word) => word.startsWith(query)),
      ...selectWords((word) => word.includes(query)),
    ]);
    return [...matches].slice(0, MAX_MATCH_COUNT);
  }

  /** Return the words with the longest start of `text` that any has, commonest first. */
  function findSuggestions(text) {
    for (let prefix = foldText(text); prefix; prefix = prefix.slice(0, -1)) {
      const matches = words.filter((_, index) => foldedWords[index].startsWith(prefix));
      if (matches.length) return matches.slice(0, MAX_SUGGESTION_COUNT);
    }
    return [];
  }

  function showMatches(text) {
    renderCount++;
    document.title = siteTitle;
    const matches = findMatches(text);
    const shownWords = matches.length ? matches : findSuggestions(text);
    let caption = `No entry matches \u201c${text}\u201d.`;
    if (!text.trim()) caption = `The commonest of ${words.length.toLocaleString("en")} words`;
    else if (matches.length) caption = "Matching words";
    else if (shownWords.length) caption += " These are spelled alike.";
    main.replaceChildren(
      createElement("p", { className: "caption" }, caption),
      createWordList(shownWords.map((word) => createWordLink(word))),
    );
  }

  function createEntry(word, { pos, frequency, neighbors, sentences }) {
    const details = frequency ? `${pos}, frequency ${frequency.toLocaleString("en")}` : pos;
    const links = neighbors.map(([neighbor, score, isAccepted]) =>
      createWordLink(neighbor, score ? `Similarity ${score}` : "", isAccepted ? " \u2713" : ""),
    );
    return createElement(
      "section",
      {},
      createElement("h2", {}, word, " ", createElement("small", {}, details)),
      createWordList(links),
      ...sentences.map((text) => createElement("blockquote", { lang: main.dataset.lang }, text)),
    );
  }

  async function showLocation() {
    const word = new URLSearchParams(location.hash.slice(1)).get("word") ?? "";
    const index = indexByWord.get(word);
    if (index === undefined) return showMatches(word);
    const renderId = ++renderCount;
    const shard = await loadData(`entries-${index % shardCount}`);
    if (renderId !== renderCount) return;
    const entries = shard[Math.floor(index / shardCount)];
    document.title = `${word} \u00b7 ${siteTitle}`;
    main.replaceChildren(...entries.map((entry) => createEntry(word, entry)));
  }

  const refreshPage = () => showLocation().catch(showError);
  input.addEventListener("input", () => showMatches(input.value));
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = buildWordUrl(findMatches(input.value)[0] ?? input.value);
    refreshPage();
  });
  addEventListener("hashchange", refreshPage);
  // A link to the word that is already in the URL fires no hashchange.
  main.addEventListener("click", ({ target }) => target.href === location.href && refreshPage());
  return input.value ? showMatches(input.value) : showLocation();
}

loadData("words").then(startSite).catch(showError);
