"""The attribute ids and static vectors of lexemes, without adding to spaCy's vocabulary."""

import string
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
lazy from spacy.attrs import IDS
lazy from spacy.lang.lex_attrs import word_shape
lazy from spacy.strings import get_string_id
lazy from spacy.symbols import IDS as SYMBOL_IDS

from thes.id_map import IdMap
from thes.syntax.hashing import compute_string_ids
from thes.syntax.tokenizer import Lexeme, get_form
from thes.syntax.weights import require_support
from thes.syntax.word_boundaries import get_stand_in, get_stand_in_attribute

# Maps ASCII characters to one representative of their class, which preserves a word's shape.
_SHAPE_CLASSES = bytes.maketrans(
    (string.ascii_letters + string.digits).encode(), b"x" * 26 + b"X" * 26 + b"0" * 10
)


class _Attribute(NamedTuple):
    name: str
    getter: Callable[[str], Any]
    exceptions: dict[int, int]  # value ids by form id, which override `getter`
    uses_stand_in: bool
    is_shape: bool


def _read_attribute(name: str, vocab: Any) -> _Attribute:
    is_supported = name in ("ORTH", "SPACY") or IDS.get(name) in vocab.lex_attr_getters
    require_support(is_supported, f"it embeds the attribute {name}")
    getter = vocab.lex_attr_getters.get(IDS[name], str)
    if uses_stand_in := isinstance(getter, partial) and getter.func is get_stand_in_attribute:
        (getter,) = getter.args
    exceptions: dict[int, int] = {}
    # spacy.util.add_lookups wraps a getter in tables of exceptions. The outermost has priority.
    while isinstance(getter, partial) and getter.func.__name__ == "_get_attr_unless_lookup":
        getter, tables = getter.args
        for table in tables:
            for form, value in table.items():
                exceptions.setdefault(get_string_id(form), get_string_id(value))
    return _Attribute(name, getter, exceptions, uses_stand_in, getter is word_shape)


class LexicalAttributes:
    def __init__(self, names: list[str], vocab: Any) -> None:
        self._attributes = [_read_attribute(name, vocab) for name in names]
        self._symbols = dict(SYMBOL_IDS)

    def compute_features(self, lexemes: list[Lexeme]) -> np.ndarray:
        """Return uint64 (lexeme, attribute) values as `Doc.to_array` does, with SPACY set to 0."""
        forms = list(map(get_form, lexemes))
        stand_ins = list(map(get_stand_in, forms))
        features = np.zeros((len(lexemes), len(self._attributes)), np.uint64)
        for column, attribute in zip(features.T, self._attributes, strict=True):
            if attribute.name == "SPACY" or not forms:
                continue
            column[:] = self._compute_ids(
                attribute, stand_ins if attribute.uses_stand_in else forms
            )
            if attribute.name == "NORM":
                norms = {
                    index: lexeme[1]
                    for index, lexeme in enumerate(lexemes)
                    if type(lexeme) is tuple
                }
                column[list(norms)] = compute_string_ids(list(norms.values()), self._symbols)
        return features

    def _compute_ids(self, attribute: _Attribute, forms: list[str]) -> np.ndarray:
        if attribute.is_shape:
            classes: IdMap[bytes] = IdMap()
            indices = classes.get_ids([form.encode().translate(_SHAPE_CLASSES) for form in forms])
            values = [attribute.getter(key.decode()) for key in classes]
        else:
            distinct_values: IdMap[Any] = IdMap()
            indices = distinct_values.get_ids(map(attribute.getter, forms))
            values = list(distinct_values)
        is_string = type(values[0]) is str
        ids = np.array(
            compute_string_ids(values, self._symbols) if is_string else values, np.uint64
        )
        if not attribute.exceptions:
            return np.asarray(ids[indices])
        form_ids = compute_string_ids(forms, self._symbols)
        overridden_ids = map(attribute.exceptions.get, form_ids, ids[indices].tolist(), strict=True)
        return np.fromiter(overridden_ids, np.uint64, len(forms))


class _VectorTable:
    def __init__(self, vectors: Any) -> None:
        form_ids = np.fromiter(vectors.key2row, np.uint64)
        order = form_ids.argsort()
        self._form_ids = form_ids[order]
        self._rows = np.fromiter(vectors.key2row.values(), np.int32)[order]
        self._vectors, self._symbols = vectors.data, dict(SYMBOL_IDS)

    def get_batch(self, forms: list[str]) -> np.ndarray:
        form_ids = np.array(compute_string_ids(forms, self._symbols), np.uint64)
        indices = np.searchsorted(self._form_ids[:-1], form_ids)
        has_vector = self._form_ids[indices] == form_ids
        return np.asarray(self._vectors[self._rows[indices]] * has_vector[:, None])


def read_static_vectors(vectors: Any) -> Callable[[list[str]], np.ndarray]:
    """Return a function from forms to their vectors. An unknown form's vector is zero."""
    require_support(vectors.attr == IDS["ORTH"], "its vectors are not keyed by ORTH")
    require_support(vectors.mode == "floret" or vectors.key2row, "its vector table is empty")
    return (vectors if vectors.mode == "floret" else _VectorTable(vectors)).get_batch
