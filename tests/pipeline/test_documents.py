"""Documents and metadata: reading, `where`, the metadata table, subsets and `texts`."""

import json
import random
import stat
import zipfile
from collections import Counter
from datetime import date

import numpy as np
import openpyxl
import pytest
from corpora import make_conllu, make_random_conllu, read_index_contents, read_word_frequencies

import thes
from thes.pipeline.progress import Progress
from thes.pipeline.stages import counting
from thes.store.index import Index
from thes.store.manifest import read_manifest
from thes.store.shards import Shard

SECRET_SENTENCE = make_conllu("zebras=zebra/NOUN/2/nsubj graze/VERB/0/root")


class NoticeRecorder(Progress):
    def __init__(self):
        self.notices = []

    def notice(self, message):
        self.notices.append(message)


def make_document(document_id, sentences, **fields):
    comments = "".join(f"# {name} = {value}\n" for name, value in fields.items())
    return f"# newdoc id = {document_id}\n{comments}{sentences}"


def read_metadata(index_directory):
    """Return the values of each field, by document id."""
    documents = Index.open(index_directory).documents
    ids = documents.get_ids(range(len(documents)))
    metadata = {document_id: {} for document_id in ids}
    for name in documents.field_names:
        column = documents.get_column(name)
        for document_index, value_id in zip(column.document_indices, column.value_ids, strict=True):
            metadata[ids[document_index]].setdefault(name, []).append(column.values[value_id])
    return metadata


@pytest.fixture
def corpus(tmp_path):
    """Document `copy` duplicates `a`, and only `b` has the word zebra."""
    rng, directory = random.Random(0), tmp_path / "corpus"
    a, b, c, d = (make_random_conllu(rng, 30) for _ in range(4))
    directory.mkdir()
    (directory / "one.conllu").write_text(
        make_document("a", a, year=980, genre="news")
        + make_document("b", b + SECRET_SENTENCE, year=1985, genre="diary")
        + make_document("c", c, year=1995, genre="news")
    )
    (directory / "two.conllu").write_text(
        make_document("copy", a, year=2001, genre="news") + make_document("d", d, year=2010)
    )
    return directory


@pytest.fixture
def index_directory(corpus, tmp_path):
    thes.build(corpus, tmp_path / "index")
    return tmp_path / "index"


def test_conllu_comments_become_metadata(build_text):
    sentence, other = (
        make_conllu("sink/VERB/0/root ship/NOUN/1/obj"),
        make_conllu("sail/VERB/0/root"),
    )
    text = (
        f"# newdoc id = x\n# meta::title = Logs\n# speaker = A\n# sent_id = 1\n{sentence}"
        f"# speaker = B\n# text = sail\n{other}# newdoc\n# genre = news\n{other}"
    )
    assert read_metadata(build_text(text, "t.conllu")) == {
        "x": {"title": ["Logs"]},
        "t.conllu#2": {"genre": ["news"]},
    }


def test_record_fields_become_metadata(tmp_path):
    record = {
        "_id": 7,
        "Title": "Goats",
        "post": {"body": "The farmer sold two goats.", "draft": False},
        "tags": ["farm", "trade", "farm"],
        "price": 2.0,
        "missing": None,
        "vector": [0.5] * 300,
    }
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    (tmp_path / "b.csv").write_text("year;post.body\n1990;A goat ate.\n;A cow slept.\n")
    thes.build([tmp_path / "a.jsonl", tmp_path / "b.csv"], tmp_path / "index", field="post.body")
    assert read_metadata(tmp_path / "index") == {
        "7": {
            "title": ["Goats"],
            "post.draft": ["false"],
            "tags": ["farm", "trade"],
            "price": ["2"],
        },
        "b.csv#1": {"year": ["1990"]},
        "b.csv#2": {},
    }


def test_document_frequencies_match_naive_count(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(counting, "_MERGE_BATCH_TOKENS", 100)
    monkeypatch.setattr(counting, "_MIN_TOKENS_PER_RUN", 1)
    thes.build(corpus, tmp_path / "index")
    index = Index.open(tmp_path / "index")
    assert index.documents.token_starts.tolist() == [0, 180, 362, 542, 722]
    expected = [
        len(set(index.documents.find_documents(index.occurrences.read_row(word_id)["position"])))
        for word_id in range(len(index.occurrences))
    ]
    assert index.document_frequencies.tolist() == expected
    assert index.document_frequencies[index.vocabulary.find_word_ids("zebra")[0]] == 1
    assert index.document_frequencies[index.vocabulary.find_word_ids("ship")[0]] == 4


@pytest.mark.parametrize(
    ("where", "expected_ids"),
    [
        (["year>=1990"], ["c", "copy", "d"]),
        (["year>=1990", "genre=news"], ["c", "copy"]),
        (["genre!=news"], ["b", "d"]),
        (["source=corpus/two.conllu"], ["copy", "d"]),
    ],
)
def test_subset_equals_build_with_where(corpus, index_directory, tmp_path, where, expected_ids):
    parent_contents = read_index_contents(index_directory)
    thes.build(corpus, tmp_path / "built", where=where)
    summary = thes.subset(index_directory, where=where, output=tmp_path / "subset")
    assert summary.parsed_words == 0
    assert list(read_metadata(tmp_path / "subset")) == expected_ids
    assert read_index_contents(tmp_path / "subset") == read_index_contents(tmp_path / "built")
    assert read_index_contents(index_directory) == parent_contents
    assert not thes.build(corpus, tmp_path / "subset").changed


def test_subset_has_no_excluded_text_and_parent_modes(index_directory, tmp_path):
    index_directory.chmod(0o700)
    output = tmp_path / "subset"
    thes.subset(index_directory, where="genre=news", output=output)
    forms = {form for path in output.glob("shards/*") for form in Shard(path).forms}
    assert "ship" in forms and "zebras" not in forms
    files = Index.open(output).catalog.read_files()
    assert [file.excluded_count for file in files] == [1, 1]
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in output.rglob("*"))


def test_subset_does_not_overwrite_an_index(index_directory, tmp_path):
    output = tmp_path / "subset"
    with pytest.raises(thes.UsageError, match="parent index"):
        thes.subset(index_directory, where="id=b", output=index_directory, replace=True)
    thes.subset(index_directory, where="id=b", output=output)
    with pytest.raises(thes.StoreError, match="--replace"):
        thes.subset(index_directory, where="id=c", output=output)
    thes.subset(index_directory, where="id=c", output=output, replace=True)
    assert list(read_metadata(output)) == ["c"]
    assert not any("zebras" in Shard(path).forms for path in output.glob("shards/*"))


def test_where_is_stored_until_reset(corpus, tmp_path):
    paths, index = sorted(corpus.iterdir()), tmp_path / "index"
    thes.build(paths, index, where="year<1990")
    summary = thes.build(paths, index)
    assert (summary.changed, summary.documents, summary.skipped) == (False, 2, ())
    assert thes.build(paths, index, reset=["where"]).documents == 4


@pytest.mark.parametrize(
    ("where", "error", "message"),
    [
        ("yaer>1990", thes.UsageError, "'yaer'. The fields are id, year, genre, source"),
        ("year", thes.UsageError, "FIELD OP VALUE"),
        ("year>199O", thes.UsageError, "not comparable"),
        ("genre=poem", thes.CorpusError, "values of 'genre' are diary, news"),
    ],
)
def test_invalid_where_leaves_index_unchanged(corpus, index_directory, where, error, message):
    manifest = read_manifest(index_directory)
    with pytest.raises(error, match=message):
        thes.build(corpus, index_directory, where=where)
    assert read_manifest(index_directory) == manifest


def test_metadata_update_rewrites_only_documents(corpus, index_directory, tmp_path):
    previous_files = read_manifest(index_directory).component_files
    path = corpus / "one.conllu"
    path.write_text(path.read_text().replace("diary", "letter"))
    (corpus / "fields.csv").write_text("id,author\nb,Ann\n")
    assert thes.build(corpus, index_directory, metadata=corpus / "fields.csv").parsed_words == 0
    (corpus / "fields.csv").write_text("id,author,year\nb,Eve,1986\n")
    summary = thes.build(corpus, index_directory)
    assert (summary.changed, summary.parsed_words, summary.skipped) == (True, 0, ())
    files = read_manifest(index_directory).component_files
    assert {name for name in files if files[name] != previous_files[name]} == {
        "catalog",
        "documents",
    }
    expected = {"genre": ["letter"], "author": ["Eve"], "year": ["1986"]}
    assert read_metadata(index_directory)["b"] == expected
    thes.build(corpus, tmp_path / "rebuilt", metadata=corpus / "fields.csv")
    assert read_index_contents(index_directory) == read_index_contents(tmp_path / "rebuilt")


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("file,place\nlogs/x.conllu,Orléans\n", "utf-8"),
        ("sep=;\r\nplace;File Name\r\nOrléans;logs\\x.conllu\r\n;\r\n", "utf-8-sig"),
        ("name\tplace\r\nx\tOrléans\r\n", "utf-16"),
        ("path, place\r./logs, Orléans\r", "utf-8"),
        ('[{"id": "x.conllu", "place": "Orléans"}]', "utf-8"),
        ('{"id": "log-1", "file": "x.conllu", "place": "Orléans"}\n', "utf-8"),
    ],
)
def test_table_matches_files_as_people_name_them(tmp_path, content, encoding):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/x.conllu").write_text(SECRET_SENTENCE)
    (tmp_path / "table").write_text(content, encoding, newline="")
    thes.build(tmp_path / "logs", tmp_path / "index", metadata=tmp_path / "table")
    [fields] = read_metadata(tmp_path / "index").values()
    assert fields["place"] == ["Orléans"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,author\nz,Ann\n", "first key is 'z', and the first document's id is 'a'"),
        ("id,author\na,Ann\na,Eve\n", "different rows whose 'id' is 'a'"),
        ("id,author\na,Smith, Ann\n", "line 2 has more cells"),
        ("id\na\n", "has no metadata"),
        (None, "--reset metadata"),
    ],
)
def test_invalid_table_is_named(corpus, tmp_path, content, message):
    if content:
        (tmp_path / "fields.csv").write_text(content)
    with pytest.raises(thes.CorpusError, match=message) as error:
        thes.build(corpus, tmp_path / "index", metadata=tmp_path / "fields.csv")
    assert "fields.csv" in str(error.value)


def test_table_may_be_a_workbook(corpus, tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["ID", "written", "pages"], ["a", date(1871, 5, 2), 12]):
        workbook.active.append(row)
    workbook.save(tmp_path / "fields.xlsx")
    thes.build(corpus, tmp_path / "index", metadata=tmp_path / "fields.xlsx")
    fields = read_metadata(tmp_path / "index")["a"]
    assert (fields["written"], fields["pages"]) == (["1871-05-02"], ["12"])


def test_unmatched_table_rows_are_reported(corpus, tmp_path):
    (tmp_path / "fields.csv").write_text("id,author\na,Ann\nz,Eve\n")
    progress = NoticeRecorder()
    thes.build(corpus, tmp_path / "index", metadata=tmp_path / "fields.csv", progress=progress)
    assert any("match no document: 1, such as 'z'" in notice for notice in progress.notices)


def test_unreadable_member_keeps_its_metadata(tmp_path):
    def write_archive(first_member):
        with zipfile.ZipFile(tmp_path / "corpus.zip", "w") as archive:
            archive.writestr("a.conllu", first_member)
            archive.writestr("b.conllu", make_document("b", make_conllu("go/VERB/0/root"), year=2))
        thes.build(tmp_path / "corpus.zip", tmp_path / "index")

    write_archive(make_document("a", SECRET_SENTENCE, year=1))
    write_archive(bytes(100))
    assert read_metadata(tmp_path / "index") == {"a": {"year": ["1"]}, "b": {"year": ["2"]}}


def test_texts_accepts_strings_mappings_and_docs(tmp_path):
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    words = ["Yaks", "roam"]
    parsed = Doc(
        Vocab(), words, lemmas=["yak", "roam"], pos=["NOUN", "VERB"], heads=[1, 1],
        deps=["nsubj", "ROOT"], user_data={"id": "doc", "year": 2003},
    )  # fmt: skip
    texts = [
        "The farmer sold two goats.",
        {"id": "map", "text": "A goat ate the fence.", "day": date(2001, 2, 3), "n": np.int64(4)},
        None,
        parsed,
        (Doc(Vocab(), ["The", "goat", "slept", "."]), {"id": "pair", "score": float("nan")}),
    ]
    index = tmp_path / "index"
    thes.build(texts=iter(texts), index=index, min_count=1)
    assert read_metadata(index) == {
        "texts#1": {},
        "map": {"day": ["2001-02-03"], "n": ["4"]},
        "doc": {"year": ["2003"]},
        "pair": {},
    }
    frequencies = Counter(read_word_frequencies(index))
    assert (frequencies["goat", "noun"], frequencies["yak", "noun"]) == (3, 1)
    assert thes.build(texts=[*texts, "Cows eat grass."], index=index).parsed_words == 3
    with pytest.raises(thes.CorpusError, match="--replace"):
        thes.build(texts=["Other text is here."], index=index)


@pytest.mark.parametrize(
    ("texts", "message"), [("One text.", "got a str"), ([b"bytes"], "Item 1 .* type bytes")]
)
def test_invalid_texts_are_refused(tmp_path, texts, message):
    with pytest.raises(thes.UsageError, match=message):
        thes.build(texts=texts, index=tmp_path / "index")
