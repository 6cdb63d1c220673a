"""The SQL export, run on a temporary PostgreSQL server with a private Unix socket."""

import pytest

NEAREST_NEIGHBOR_OPTIONS = {"top": 1, "min_confidence": 0}


@pytest.fixture
def execute_sql(postgres):
    return postgres.execute_sql


@pytest.fixture
def load_export(run_export, execute_sql):
    def load_script(*index, **options):
        assert execute_sql(run_export("postgres", *index, **options)[0].read_text("utf-8")) == []

    return load_script


def search_documents(execute_sql, query, documents, config="english"):
    literals = ", ".join(f"$${document}$$" for document in documents)
    return execute_sql(
        f"SELECT body FROM unnest(ARRAY[{literals}]) AS body WHERE to_tsvector('{config}', body) "
        f"@@ thes_expand(websearch_to_tsquery('{config}', $${query}$$))"
    )


def test_query_matches_original_and_synonym(run_export, execute_sql):
    path, report = run_export("postgres", **NEAREST_NEIGHBOR_OPTIONS)
    execute_sql(path.read_text("utf-8"))
    assert report.left_out == ("&",)
    documents = ["a red car", "two blue automobiles", "a red bicycle"]
    assert search_documents(execute_sql, "cars", documents) == documents[:2]
    assert search_documents(execute_sql, "red automobile", documents) == documents[:1]
    assert search_documents(execute_sql, "bicycle", documents) == documents[2:]
    assert search_documents(execute_sql, "happy", ["happy", "unhappy"]) == ["happy"]


@pytest.mark.parametrize(
    "word, synonym",
    [
        ("statute of limitations", "deadline"),
        ("1,2-diol", "glycol"),
        ("#tag", "label"),
        ("café", "bistro"),
        ("o'clock", "hour"),
        ("back\\slash", "solidus"),
        ("legal brief", "memorandum"),
    ],
)
def test_special_character_terms_match_in_both_directions(load_export, execute_sql, word, synonym):
    load_export(**NEAREST_NEIGHBOR_OPTIONS)
    for query in (word, f'"{word}"', synonym):
        assert search_documents(execute_sql, query, [word, synonym, "nothing"]) == [word, synonym]


def test_phrase_query_keeps_word_order(load_export, execute_sql):
    load_export(**NEAREST_NEIGHBOR_OPTIONS)
    documents = ["legal brief", "brief and not legal", "memorandum"]
    assert search_documents(execute_sql, "legal brief", documents) == documents
    assert search_documents(execute_sql, '"legal brief"', documents) == documents[::2]
    assert search_documents(execute_sql, '"red car"', ["red automobile", "automobile red"]) == [
        "red automobile"
    ]


def test_new_export_replaces_rules_and_rules_are_not_transitive(
    load_export, decisions, execute_sql
):
    load_export(**NEAREST_NEIGHBOR_OPTIONS)
    chain = ["coach", "car", "wagon", "cart"]
    for word, neighbor in zip(chain, chain[1:], strict=False):
        decisions.decide(word, "noun", neighbor, "accept")
    load_export(accepted_only=True)
    for index, word in enumerate(chain):
        assert (
            search_documents(execute_sql, word, [*chain, "automobile"])
            == chain[max(index - 1, 0) : index + 2]
        )


def test_custom_configuration_and_empty_export(load_export, execute_sql):
    load_export(search_config="simple", **NEAREST_NEIGHBOR_OPTIONS)
    assert search_documents(execute_sql, "cars", ["automobiles", "will"], "simple") == [
        "automobiles"
    ]
    assert search_documents(execute_sql, "testament", ["automobiles", "will"], "simple") == ["will"]
    load_export(min_score=1e9)
    assert search_documents(execute_sql, "car", ["car", "automobile"]) == ["car"]


@pytest.mark.parametrize(
    "query, expected",
    [
        ("car:*", ["car", "carpet", "automobile", "red car", "memorandum"]),
        ("car:A", ["car", "automobile", "red car"]),
        ("car:B", ["memorandum"]),
        ("car:*A & !red", ["car", "carpet", "automobile"]),
        ("car:B | automobile:A", ["car", "automobile", "red car", "memorandum"]),
        ("legal:A <-> brief:A", ["memorandum"]),
        ("legal:B <-> brief:B", []),
        ("red <-> car", ["red car"]),
        ("!car", ["carpet", "automobile"]),
        ("car & wagon", ["car", "red car", "memorandum"]),
        ("the", []),
    ],
)
def test_expansion_keeps_flags_and_original_matches(
    load_export, decisions, execute_sql, query, expected
):
    for synonym in ("wagon", "motor vehicle unit"):
        decisions.decide("car", "noun", synonym, "accept")
    load_export(**NEAREST_NEIGHBOR_OPTIONS)
    assert expected == execute_sql(f"""
        SET client_min_messages = warning;
        SELECT title FROM (VALUES ('car', ''), ('carpet', ''), ('automobile', ''), ('red car', ''),
            ('memorandum', 'car')) AS docs (title, body)
        WHERE setweight(to_tsvector('english', title), 'A')
            || setweight(to_tsvector('english', body), 'B')
            @@ thes_expand(to_tsquery('english', '{query}'))
    """)


def test_weights_skip_negated_terms_and_keep_flags(load_export, execute_sql, topic_index):
    load_export(topic_index)

    def list_terms(query):
        weigh = f"thes_weigh(to_tsquery('english', '{query}'))"
        return execute_sql(f"SELECT term FROM {weigh} ORDER BY weight DESC")

    first_term, *added_terms = list_terms("kidney & !retina")
    assert (first_term, set(added_terms)) == ("'kidney'", {"'renal'", "'dialysi'", "'nephron'"})
    assert list_terms("unheard:*") == ["'unheard':*"]
    assert list_terms("!kidney") == []
