"""Synonym rules for Solr and Lucene, plain or weighted."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from thes.errors import UsageError
from thes.export.search.analysis import Analyzer
from thes.export.search.loading import (
    is_erased_by_analyzer,
    select_plain_rules,
    select_weighted_rules,
)
from thes.export.search.rules import Rule, get_token_weight
from thes.export.selection import Selection
from thes.export.stopwords import get_default_stopwords, read_stopwords
from thes.query.escaping import escape_nonprintable

_METACHARACTER_PATTERN = re.compile(r"[\\,]|=(?=>)|^#")


def generate_rules(
    selection: Selection, stopwords: str | os.PathLike[str] | None = None, weighted: bool = False
) -> Iterator[str]:
    if weighted and stopwords is not None:
        raise UsageError(
            "--stopwords does not apply with --weighted, whose analyser removes stop words after "
            "the rules. Omit --stopwords."
        )
    lines = _generate_weighted_lines(selection) if weighted else _list_lines(selection, stopwords)
    yield f"# {escape_nonprintable(selection.provenance)}\n"
    yield from lines


def format_rule(form: str, alternatives: list[str]) -> str:
    """Return a rule without weights. It lists `form` first, since a rule replaces its match."""
    return f"{_escape_term(form)} => {', '.join(map(_escape_term, [form, *alternatives]))}\n"


def _list_lines(selection: Selection, stopwords: str | os.PathLike[str] | None) -> list[str]:
    lang = selection.index.manifest.lang
    words = get_default_stopwords(lang) if stopwords is None else read_stopwords(Path(stopwords))
    rules = select_plain_rules(selection, lambda term: is_erased_by_analyzer(term, words))
    selection.rule_summary = rules.summary
    return [
        format_rule(form, [alternative.text for alternative in alternatives])
        for form, alternatives in rules.alternatives_by_form.items()
    ]


def _generate_weighted_lines(selection: Selection) -> Iterator[str]:
    rules = select_weighted_rules(selection)
    for phrases, rule in rules.iter_rules():
        added_terms = _format_added_terms(phrases[0], rule, rules.analyzer)
        for phrase in phrases:
            tokens = rules.analyzer.remove_stop_words(_escape_term(phrase).split())
            own_term = " ".join(map("{}|{:g}".format, tokens, rule.weights, strict=True))
            yield f"{_escape_term(phrase)} => {own_term}{added_terms}\n"
    selection.rule_summary = rules.summarize_rules()


def _format_added_terms(phrase: str, rule: Rule, analyzer: Analyzer) -> str:
    """Format the alternatives with a weight on each token, since a boost applies to one token."""
    if " " not in phrase and not any(" " in text for text, _, _ in rule.alternatives):
        return "".join([f", {_escape_term(text)}|{w:g}" for text, w, _ in rule.alternatives])
    # RemoveDuplicates drops a phrase whose first stem also begins an earlier alternative.
    # The engine requires all tokens of a phrase in any order, so another token can go first.
    terms, first_stems = "", {analyzer.analyze_text(phrase)[0]}
    for text, weight, _ in sorted(rule.alternatives, key=lambda item: " " in item.text):
        tokens = analyzer.remove_stop_words(text.split())
        stems = analyzer.stem_tokens(tokens)
        start = next((i for i, stem in enumerate(stems) if stem not in first_stems), 0)
        first_stems.add(stems[start])
        suffix = f"|{get_token_weight(weight, len(tokens)):g}"
        tokens = tokens[start:] + tokens[:start]
        terms += ", " + " ".join(_escape_term(token) + suffix for token in tokens)
    return terms


def _escape_term(term: str) -> str:
    return term if term.isalnum() else _METACHARACTER_PATTERN.sub(r"\\\g<0>", term)
