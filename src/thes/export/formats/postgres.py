"""SQL that creates the tables and functions that expand a query and weight its terms."""

from collections.abc import Iterable, Iterator
from itertools import batched

from thes.export.search.loading import select_plain_rules, select_weighted_rules
from thes.export.search.weighted_rules import WeightedRules
from thes.export.selection import Selection
from thes.languages import get_language_pack
from thes.query.escaping import escape_nonprintable

_INSERT_BATCH_SIZE = 1000
_HEADER = """\
-- {provenance}
-- Search with: WHERE document @@ thes_expand(websearch_to_tsquery({config}, 'some words'))
BEGIN;
SET LOCAL client_encoding = 'UTF8';
SET LOCAL standard_conforming_strings = on;
SET LOCAL client_min_messages = warning;
CREATE TABLE IF NOT EXISTS thes_synonyms (target tsquery PRIMARY KEY, substitute tsquery NOT NULL);
CREATE TEMPORARY TABLE thes_terms (term text, alternatives text[]) ON COMMIT DROP;
CREATE TABLE IF NOT EXISTS thes_weights (
    target tsquery, expansion tsquery, weight real NOT NULL, idf real NOT NULL,
    PRIMARY KEY (target, expansion));
CREATE TEMPORARY TABLE thes_weighted_terms (
    terms text[], idf real, expansions text[], weights real[]) ON COMMIT DROP;
"""
# The server stems the terms with its text search configuration. A multiword term is a target
# both as a phrase and as separate words.
#
# ts_rewrite ignores the flags of a lexeme (`car:*A`), and applies each row to the result of the
# one before. So thes_expand moves the flags into the query's lexemes, after a U+001F separator:
# a row then matches only original lexemes with the same flags, and synonyms do not chain.
# Synonyms inherit the weights but not the prefix flag. Under NOT, or inside a phrase, more
# alternatives can mean fewer matches, so such a query is combined with its original.
_FOOTER = r"""DELETE FROM thes_synonyms;
INSERT INTO thes_synonyms
SELECT target, string_agg(DISTINCT '(' || choice::text || ')', ' | ')::tsquery
FROM thes_terms,
    unnest(ARRAY[phraseto_tsquery({config}, term), plainto_tsquery({config}, term)]) AS target,
    unnest(alternatives) AS alternative,
    unnest(ARRAY[target, phraseto_tsquery({config}, alternative)]) AS choice
WHERE numnode(target) > 0 AND numnode(choice) > 0
GROUP BY target;
CREATE INDEX IF NOT EXISTS thes_synonyms_search ON thes_synonyms USING gist (target);
CREATE OR REPLACE FUNCTION thes_replace_lexemes(query text, replacement text) RETURNS tsquery
LANGUAGE sql IMMUTABLE STRICT AS $$
    SELECT regexp_replace(query, $r$'((?:[^']|'')*)'(?::([*A-D]+))?$r$, replacement, 'g')::tsquery
$$;
CREATE OR REPLACE FUNCTION thes_expand(tsquery) RETURNS tsquery
LANGUAGE plpgsql STABLE STRICT SET client_min_messages = warning AS $$
DECLARE
    expanded tsquery := thes_replace_lexemes($1::text, $r$'\1$r$ || chr(31) || $r$\2'$r$);
    rule record;
BEGIN
    FOR rule IN
        SELECT DISTINCT numnode(target) AS node_count, target, flags[1] AS flags,
            array_to_string(array_remove(
                string_to_array(substitute::text, ' | '), target::text), ' | ') AS synonyms
        FROM thes_synonyms, regexp_matches(expanded::text, chr(31) || '([*A-D]*)', 'g') AS flags
        WHERE target <@ $1
        ORDER BY node_count DESC, target
    LOOP
        DECLARE
            marked_target tsquery := thes_replace_lexemes(
                rule.target::text, $r$'\1$r$ || chr(31) || rule.flags || $r$'$r$);
        BEGIN
            expanded := ts_rewrite(expanded, marked_target, marked_target || thes_replace_lexemes(
                rule.synonyms, $r$'\1':$r$ || replace(rule.flags, '*', '')));
        END;
    END LOOP;
    expanded := regexp_replace(expanded::text, chr(31) || $r$([*A-D]*)'$r$, $r$':\1$r$, 'g');
    RETURN CASE WHEN $1::text ~ '[!<]' AND expanded <> $1 THEN $1 || expanded ELSE expanded END;
END
$$;
"""
# The first weight of a row is that of the query term. ts_rank has no inverse document frequency,
# so thes_weigh supplies it. It also scores a phrase above a word, which the weight offsets.
# querytree removes negated terms, and gives T if none remain.
_WEIGHTS_FOOTER = r"""DELETE FROM thes_weights;
INSERT INTO thes_weights
SELECT target, coalesce(expansion, target), max(CASE WHEN numnode(expansion) > 1
        THEN weight * ts_rank('a:1', 'a'::tsquery) / greatest(
            ts_rank(to_tsvector({config}, phrase), expansion), ts_rank('a:1', 'a'::tsquery))
        ELSE weight END), min(idf)
FROM thes_weighted_terms,
    LATERAL (SELECT DISTINCT plainto_tsquery({config}, unnest(terms))) AS targets (target),
    unnest(ARRAY[NULL] || expansions, weights) AS added (phrase, weight),
    phraseto_tsquery({config}, phrase) AS expansion
WHERE numnode(target) > 0 AND coalesce(numnode(expansion) > 0 AND expansion <> target, true)
GROUP BY 1, 2;
CREATE INDEX IF NOT EXISTS thes_weights_search ON thes_weights USING gist (target);
CREATE INDEX IF NOT EXISTS thes_weights_idf ON thes_weights (idf);
ANALYZE thes_weights;
CREATE OR REPLACE FUNCTION thes_weigh(tsquery) RETURNS TABLE (term tsquery, weight real)
LANGUAGE sql STABLE STRICT ROWS 20 SET client_min_messages = warning AS $$
    SELECT lexeme[1]::tsquery,
        coalesce(own.weight * own.idf, (SELECT max(idf) FROM thes_weights), 1)
    FROM regexp_matches(querytree($1), $r$(('(?:[^']|'')*')(?::[*A-D]+)?)$r$, 'g') AS lexeme
    LEFT JOIN thes_weights AS own
        ON own.target = lexeme[2]::tsquery AND own.expansion = lexeme[2]::tsquery
    UNION ALL
    SELECT expansion, weight * idf FROM thes_weights
    WHERE target <@ nullif(querytree($1), 'T')::tsquery AND expansion <> target
$$;
COMMIT;
"""


def generate_script(selection: Selection, search_config: str | None = None) -> Iterator[str]:
    language_pack = get_language_pack(selection.index.manifest.lang)
    config = _quote_literal(search_config or language_pack.postgres_config)
    rules = select_plain_rules(
        selection, lambda term: not any(map(str.isalnum, term)), affects_ranking=False
    )
    selection.rule_summary = rules.summary
    rows = (
        f"({_quote_literal(form)}, {_format_array(text for text, _, _ in alternatives)})"
        for form, alternatives in rules.alternatives_by_form.items()
    )
    yield _HEADER.format(
        provenance=escape_nonprintable(selection.provenance), config=escape_nonprintable(config)
    )
    yield from _generate_inserts("thes_terms", rows)
    weight_rows = _generate_weight_rows(select_weighted_rules(selection))
    yield from _generate_inserts("thes_weighted_terms", weight_rows)
    yield (_FOOTER + _WEIGHTS_FOOTER).format(config=config)


def _generate_weight_rows(rules: WeightedRules) -> Iterator[str]:
    for phrases, rule in rules.iter_rules():
        idf = rules.statistics.estimate_idf(phrases[0])
        texts = _format_array(text for text, _, _ in rule.alternatives)
        weights = [max(rule.weights), *(weight for _, weight, _ in rule.alternatives)]
        yield f"({_format_array(phrases)}, {idf:.2f}, {texts}::text[], ARRAY{weights})"


def _generate_inserts(table: str, rows: Iterable[str]) -> Iterator[str]:
    for batch in batched(rows, _INSERT_BATCH_SIZE, strict=False):
        yield f"INSERT INTO {table} VALUES\n" + ",\n".join(batch) + ";\n"


def _format_array(texts: Iterable[str]) -> str:
    return f"ARRAY[{', '.join(map(_quote_literal, texts))}]"


def _quote_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
