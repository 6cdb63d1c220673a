"""Reading parses from a spaCy DocBin, without a model."""

from collections.abc import Iterator

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from thes.parse import SPACE_AFTER, Tag, Token

_ATTRIBUTES: list[int | str] = ["ORTH", "LEMMA", "POS", "TAG", "MORPH", "DEP", "HEAD", "SPACY"]


def read_docbin_sentences(data: bytes) -> Iterator[list[list[Token]]]:
    """Yield the sentences of each Doc. An unparsed Doc yields only its first, unlabelled token."""
    for doc in DocBin().from_bytes(data).get_docs(Vocab()):
        yield get_doc_sentences(doc)


def is_doc(value: object) -> bool:
    return isinstance(value, Doc)


def get_doc_sentences(doc: Doc) -> list[list[Token]]:
    tokens = _convert_tokens(doc)
    if doc.has_annotation("DEP") and tokens:
        return [tokens[sentence.start : sentence.end] for sentence in doc.sents]
    return [tokens[:1]] if tokens else []


def get_doc_metadata(doc: Doc) -> dict[str, object]:
    """Return the entries of `doc.user_data` that have a name, and the values set on `doc._`."""
    metadata = {}
    for key, value in doc.user_data.items():
        if isinstance(key, str):
            metadata[key] = value
        elif isinstance(key, tuple) and key[0] == "._." and key[2:] == (None, None):
            metadata[key[1]] = value
    return metadata


def _convert_tokens(doc: Doc) -> list[Token]:
    strings = doc.vocab.strings
    columns = doc.to_array(_ATTRIBUTES)
    heads = columns[:, _ATTRIBUTES.index("HEAD")].astype("int64").tolist()
    tokens = []
    for row, head in zip(columns.tolist(), heads, strict=True):
        form, lemma, upos, xpos, features, label = (strings[key] for key in row[:6])
        tag = Tag(upos, xpos, "" if features == "_" else features)
        tokens.append(Token(form, lemma, tag, head, label, SPACE_AFTER if row[-1] else 0))
    return tokens
