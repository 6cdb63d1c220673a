"""Rule files in tiers, analysis settings and a search template for OpenSearch and Elasticsearch."""

import json
from collections.abc import Iterator
from typing import Any

from thes.corpus.generated import CHECKSUM_PLACEHOLDER, insert_checksum
from thes.export.formats.solr import format_rule
from thes.export.search.loading import select_weighted_rules
from thes.export.search.tiers import Tier, build_tiers
from thes.export.selection import Selection
from thes.languages import get_language_pack
from thes.languages.elision import ELIDED_WORDS
from thes.languages.pack import split_words
from thes.query.escaping import escape_nonprintable

# The languages for which the engines have both a Snowball stemmer and a stop word list.
_SNOWBALL_LANGUAGES = split_words(
    """
    Arabic Armenian Basque Catalan Danish Dutch English Estonian Finnish French German Hungarian
    Irish Italian Lithuanian Norwegian Portuguese Romanian Russian Spanish Swedish Turkish
    """
)
_FIELD_PARAMETER = "{{field}}{{^field}}text{{/field}}"


def generate_files(selection: Selection) -> Iterator[tuple[str, list[bytes]]]:
    rules = select_weighted_rules(selection)
    tiers = build_tiers(rules)
    selection.rule_summary = rules.summarize_rules()
    header = f"# {CHECKSUM_PLACEHOLDER}\n# {escape_nonprintable(selection.provenance)}\n"
    _, synonyms, related = tiers
    texts = {
        f"thes-{tier.name}.txt": header
        + "".join(format_rule(*item) for item in tier.rules.texts_by_phrase.items())
        for tier in (synonyms, related)
    }
    stop_lines = (f"{word}\n" for word in sorted(related.rules.stop_words))
    texts["thes-general-words.txt"] = header + "".join(stop_lines)
    settings = _build_settings(selection.index.manifest.lang)
    for name, value in (("settings", settings), ("template", _build_template(tiers))):
        texts[f"{name}.json"] = json.dumps(value, indent=2, ensure_ascii=False) + "\n"
    for name, text in texts.items():
        yield name, [insert_checksum(text).encode()]


def _build_settings(lang: str) -> dict[str, Any]:
    filters: dict[str, Any] = {
        "thes_synonyms": {"type": "synonym_graph", "synonyms_path": "thes-synonyms.txt"},
        "thes_related": {"type": "synonym_graph", "synonyms_path": "thes-related.txt"},
        "thes_general_words": {"type": "stop", "stopwords_path": "thes-general-words.txt"},
    }
    first_filters, last_filters = ["lowercase"], []
    if lang in ELIDED_WORDS:
        filters["thes_elision"] = {"type": "elision", "articles": ELIDED_WORDS[lang].split()}
        first_filters.append("thes_elision")
    if (name := get_language_pack(lang).name) in _SNOWBALL_LANGUAGES:
        filters["thes_stop"] = {"type": "stop", "stopwords": f"_{name.lower()}_"}
        filters["thes_stemmer"] = {"type": "snowball", "language": name}
        last_filters = ["thes_stop", "thes_stemmer"]
    analyzers = {
        f"thes_{name}": {
            "tokenizer": "standard",
            "filter": [*first_filters, *rule_filters, *last_filters],
        }
        for name, rule_filters in (
            ("exact", []),
            ("synonyms", ["thes_synonyms"]),
            ("related", ["thes_related", "thes_general_words"]),
        )
    }
    return {
        "mappings": {
            "_meta": {"generator": CHECKSUM_PLACEHOLDER},
            "properties": {"text": {"type": "text", "analyzer": "thes_exact"}},
        },
        "settings": {"analysis": {"filter": filters, "analyzer": analyzers}},
    }


def _build_template(tiers: list[Tier]) -> dict[str, Any]:
    clauses = [
        {"query": "{{query}}", "analyzer": f"thes_{tier.name}", "boost": tier.boost}
        # A phrase is matched as its words, because the stop filter leaves gaps in the rule.
        | {"auto_generate_synonyms_phrase_query": False}
        for tier in tiers
    ]
    source = {
        "stats": [CHECKSUM_PLACEHOLDER],
        "from": "{{from}}{{^from}}0{{/from}}",
        "size": "{{size}}{{^size}}10{{/size}}",
        "query": {"bool": {"should": [{"match": {_FIELD_PARAMETER: item}} for item in clauses]}},
    }
    return {"script": {"lang": "mustache", "source": source}}
