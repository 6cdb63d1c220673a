"""Property test: a standard parser recovers any term from an export."""

import csv
import io
import json
import tempfile
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st
lazy import networkx
lazy from rdflib import SKOS, Graph

import thes
from thes.normalize import normalize_text
from thes.query.escaping import escape_nonprintable

# Terms are normalized when they enter an index or a decisions file.
TERMS = (
    st.text(st.sampled_from("\"'\\,;|<>&#=+-@%{}] a") | st.characters(codec="utf-8"), max_size=8)
    .map(normalize_text)
    .filter(lambda term: term)
    .map(lambda term: term + "zq")  # the suffix prevents a match with a word of the index
)


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(term=TERMS)
@example(term='=1,"2";\\n]]>&amp;zq')
def test_exports_escape_any_term(synonym_pair_index, term):
    with tempfile.TemporaryDirectory() as directory:
        decisions = thes.Decisions(Path(directory, "decisions.tsv"))
        decisions.decide("car", "noun", term, "accept")

        def export_text(format_name):
            stream = io.BytesIO()
            thes.export_thesaurus(
                format_name,
                stream,
                synonym_pair_index,
                accepted_only=True,
                decisions=decisions.path,
            )
            return stream.getvalue().decode("utf-8-sig")

        expected_terms = {"car", term}
        assert {
            json.loads(line)["word"] for line in io.StringIO(export_text("jsonl"))
        } == expected_terms

        graph = networkx.parse_graphml(export_text("graphml"))
        assert {label for _, label in graph.nodes(data="label")} == expected_terms

        graph = Graph().parse(data=export_text("skos"), format="turtle")
        assert set(map(str, graph.objects(None, SKOS.altLabel))) == expected_terms

        for format_name, delimiter, expected in (
            ("csv", ",", term),
            ("tsv", "\t", escape_nonprintable(term)),
        ):
            rows = csv.DictReader(io.StringIO(export_text(format_name)), delimiter=delimiter)
            [field] = [row["neighbor"] for row in rows if row["word"] == "car"]
            assert field in (expected, f"'{expected}")
            assert not field.startswith(tuple("=+-@"))
