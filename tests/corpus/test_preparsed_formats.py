import subprocess
import sys

import pytest

from thes.corpus.documents import ReadError
from thes.corpus.serialization import deserialize_parse
from thes.parse import SENTENCE_START, SPACE_AFTER, Tag, Token


def make_sentence(*rows):
    """Return CoNLL-U for `rows` of `id form lemma upos head label [misc]`, with ~ for a space."""
    lines = []
    for row in rows:
        token_id, form, lemma, upos, head, label, misc, *_ = *row.split(), "_"
        columns = [token_id, form, lemma, upos, "_", "_", head, label, "_", misc]
        lines.append("\t".join(columns).replace("~", " "))
    return "\n".join(lines) + "\n"


def deserialize_tokens(result):
    parse = deserialize_parse(result.texts)
    return [parse.get_token(index) for index in range(len(parse.types))]


VALID_SENTENCE = make_sentence("1 Ships ship NOUN 2 nsubj", "2 sail sail VERB 0 root")


@pytest.mark.parametrize("name", ["a.conllu", "stdin"])
def test_conllu_multiword_tokens_and_empty_nodes(read_file, name):
    text = "# text = New York can't.\n" + make_sentence(
        "1 New~York _ PROPN 2 nsubj",
        "2-3 can't _ _ _ _ SpaceAfter=No",
        "2 ca can AUX 0 root",
        "3 n't not PART 2 advmod",
        "3.1 go go VERB _ _",
        "4 . . PUNCT 2 punct",
    )
    result = read_file(name, text.rstrip().replace("\n", "\r\n"))
    assert result.documents[0].is_parsed
    assert deserialize_tokens(result) == [
        Token(
            "New York", "New York", Tag("PROPN", "", ""), 1, "nsubj", SENTENCE_START | SPACE_AFTER
        ),
        Token("ca", "can", Tag("AUX", "", ""), 0, "root", 0),
        Token("n't", "not", Tag("PART", "", ""), -1, "advmod", 0),
        Token(".", ".", Tag("PUNCT", "", ""), -2, "punct", SPACE_AFTER),
    ]


@pytest.mark.parametrize(
    "invalid_sentence",
    [
        make_sentence("1 a a X 2 dep", "2 b b X 1 dep"),
        make_sentence("1 a a X 7 dep"),
        make_sentence("1 a a X 1 dep"),
        make_sentence("1 a a X x dep"),
        make_sentence("1 a a X 0 root", "3 b b X 1 dep"),
        "1\ta\ta\n",
        "Some prose.\n",
    ],
)
def test_invalid_sentence_is_reported_and_skipped(read_file, invalid_sentence):
    result = read_file("a.conllu", f"{VALID_SENTENCE}\n{invalid_sentence}\n{VALID_SENTENCE}")
    assert [position for _, position in result.passages] == [1, 5 + invalid_sentence.count("\n")]
    ((name, reason, detail, _),) = result.skips
    assert (name, reason, detail[:7]) == ("a.conllu", "broken sentence", "line 4:")


def test_concatenated_conllu_needs_no_blank_line(read_file):
    assert len(read_file("a.conllu", VALID_SENTENCE + VALID_SENTENCE).passages) == 2


def test_conllu_plus_columns_are_read(read_file):
    text = "# global.columns = ID FORM UPOS HEAD DEPREL\n1\tSail\tVERB\t0\troot\n"
    assert deserialize_tokens(read_file("a.conllup", text))[0].tag.upos == "VERB"


@pytest.mark.parametrize(
    ("row", "reason"),
    [("1 Sail sail VERB _ _", "no dependency parse"), ("1 Sail _ _ 0 root", "no part-of-speech")],
)
def test_missing_annotation_is_reported(read_file, row, reason):
    with pytest.raises(ReadError, match=reason):
        read_file("a.conllu", make_sentence(row))


@pytest.mark.parametrize("name", ["a.spacy", "stdin"])
def test_docbin_sentences_are_read(read_file, name):
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    parsed_doc = Doc(
        Vocab(),
        words=["Ships", "\n", "sail", "Go"],
        spaces=[False, False, True, False],
        lemmas=["ship", "\n", "sail", "go"],
        pos=["NOUN", "SPACE", "VERB", "VERB"],
        tags=["NNS", "_SP", "VBP", "VB"],
        morphs=["Number=Plur", "", "", ""],
        heads=[2, 0, 2, 3],
        deps=["nsubj", "dep", "ROOT", "ROOT"],
    )
    result = read_file(name, DocBin(docs=[parsed_doc, Doc(Vocab(), words=["Bare"])]).to_bytes())
    assert deserialize_tokens(result) == [
        Token("Ships", "ship", Tag("NOUN", "NNS", "Number=Plur"), 1, "nsubj", 3),
        Token("sail", "sail", Tag("VERB", "VBP", ""), 0, "ROOT", SPACE_AFTER),
        Token("Go", "go", Tag("VERB", "VB", ""), 0, "ROOT", 3),
    ]
    assert result.reasons == ["no dependency parse"]


def test_format_libraries_are_imported_lazily():
    script = "import sys, thes.corpus.reader, thes.corpus.formats.text; print(*sys.modules)"
    module_names = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"spacy", "chardet", "lxml", "pypdfium2", "selectolax", "markdown_it"} & set(
        module_names
    )
