"""SKOS in Turtle: a concept for each word and part of speech."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from urllib.parse import quote

from thes.errors import UsageError
from thes.export.selection import Selection
from thes.review.term_decisions import TermDecisions

_IRI_PATTERN = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|^`\\]+')
# A JSON string is also a valid Turtle string.
_quote_string = json.JSONEncoder(ensure_ascii=False).encode


def generate_turtle(selection: Selection, base: str | None = None) -> Iterator[str]:
    words, lang = selection.words, selection.index.manifest.lang
    base = f"urn:thes:{quote(selection.index_name, safe='')}:" if base is None else base
    if not _IRI_PATTERN.fullmatch(base):
        raise UsageError(f"base must be an IRI such as https://example.org/t/, got {base!r}.")
    base += "" if base.endswith(("/", "#", ":")) else "/"
    labels = [f"{_quote_string(lemma)}@{lang}" for lemma in words.lemmas]

    def make_iri(lemma: str, pos: str) -> str:
        # The part-of-speech prefix prevents a lemma from forming the path segment `..`.
        return f"<{base}{pos}-{quote(lemma, safe='')}>"

    iris = list(map(make_iri, words.lemmas, words.pos, strict=True))
    editorial_note = (
        f"{selection.provenance} skos:related links words that are used alike and has not been "
        "reviewed; skos:altLabel holds the synonyms that an editor accepted."
    )
    yield (
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n\n"
        f"<{base}> a skos:ConceptScheme ;\n"
        f"    skos:prefLabel {_quote_string(selection.index_name)}@{lang} ;\n"
        f"    skos:editorialNote {_quote_string(editorial_note)}@en .\n\n"
    )
    decisions = TermDecisions(selection.term_decisions, None)
    concepts = {(words.lemmas[i], words.pos[i]): None for i in selection.find_linked_words()}
    broader_links = [
        (
            _find_concept(selection, row.word, row.pos),
            _find_concept(selection, row.neighbor, "noun"),
        )
        for row in decisions.list_accepted_links()
        if selection.filters.pos in (None, row.pos)
    ]
    concepts |= dict.fromkeys(chain.from_iterable(broader_links))
    concepts |= {
        _find_concept(selection, row.word, row.pos): None
        for row in decisions.accepted_terms.values()
        if selection.filters.pos in (None, row.pos)
    }
    for lemma, pos in concepts:
        yield (
            f"{make_iri(lemma, pos)} a skos:Concept ;\n    skos:inScheme <{base}> ;\n"
            f"    skos:prefLabel {_quote_string(lemma)}@{lang} ;\n"
            f'    skos:scopeNote "{pos}"@en .\n'
        )
    parents = defaultdict(set)
    for narrower, broader in broader_links:
        parents[make_iri(*narrower)].add(make_iri(*broader))
        yield f"{make_iri(*narrower)} skos:broader {make_iri(*broader)} .\n"
    hierarchical_iris = _compute_closure(parents)
    for word_index, links in selection.iter_entries():
        iri, neighbor_indices, is_accepted = (
            iris[word_index],
            links["neighbor"],
            links["is_accepted"],
        )
        if synonym_labels := [labels[index] for index in neighbor_indices[is_accepted].tolist()]:
            yield f"{iri} skos:altLabel {', '.join(synonym_labels)} .\n"
        related_iris = [iris[index] for index in neighbor_indices[~is_accepted].tolist()]
        # SKOS forbids skos:related between a concept and its ancestor.
        if related_iris := [item for item in related_iris if (iri, item) not in hierarchical_iris]:
            yield f"{iri} skos:related {', '.join(related_iris)} .\n"
            # skos:related is symmetric. An RDF graph is a set, so duplicate triples are harmless.
            yield "".join([f"{related_iri} skos:related {iri} .\n" for related_iri in related_iris])


def _find_concept(selection: Selection, word: str, pos: str) -> tuple[str, str]:
    """Return the lemma and part of speech of `word` in the index, or else the arguments."""
    vocabulary = selection.index.vocabulary
    for candidate_pos in (pos, "noun", "name"):
        for word_id in selection.words.matcher.match_word(word, candidate_pos):
            return vocabulary.lemmas[word_id], candidate_pos
    return word, pos


def _compute_closure(parents: Mapping[str, set[str]]) -> set[tuple[str, str]]:
    """Return each pair of a concept and one of its ancestors, in both orders."""
    pairs: set[tuple[str, str]] = set()
    for concept, pending in parents.items():
        ancestors: set[str] = set()
        while pending:
            ancestors |= pending
            pending = {item for other in pending for item in parents.get(other, ())} - ancestors
        pairs.update(pair for item in ancestors for pair in ((concept, item), (item, concept)))
    return pairs
