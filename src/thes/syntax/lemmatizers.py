"""Adapters that call spaCy's lemmatizers with a form and a tag instead of a Doc."""

from collections.abc import Callable, Iterator
from functools import partial
from types import FunctionType, SimpleNamespace
from typing import Any

lazy from spacy.parts_of_speech import IDS as POS_IDS
lazy from spacy.pipeline import Lemmatizer
lazy from spacy.strings import get_string_id
lazy from spacy.symbols import IDS as SYMBOL_IDS

from thes.parse import Tag
from thes.syntax.attribute_ruler import parse_features
from thes.syntax.hashing import compute_string_ids
from thes.syntax.tables import MemoDict
from thes.syntax.weights import require_support

# Takes a form, its tag and a hint. The hint is the predicted edit tree or, for a rule-based
# lemmatizer, whether the token starts a sentence.
Lemmatize = Callable[[str, Tag, int], str]
# A substitution (original, replacement), or (prefix length, suffix length, their two subtrees).
type _EditTree = tuple[str, str] | tuple[int, int, _EditTree, _EditTree] | None

# Lemmatizers whose methods need no state but `lookups` and `cache`, so they run without spaCy.
_DETACHABLE_MODULES = {"spacy.pipeline.lemmatizer"} | {
    f"spacy.lang.{lang}.lemmatizer" for lang in ("en", "es", "fr")
}
# Lemmatizers that read only the attributes of _TokenStub.
_SUPPORTED_MODULES = _DETACHABLE_MODULES | {
    f"spacy.lang.{lang}.lemmatizer" for lang in ("ca", "el", "it", "mk", "nl", "pl")
}
_BASE_METHODS = ("rule_lemmatize", "lookup_lemmatize", "is_base_form")
_MAX_CACHED_KEYS = 1000


class _MorphAnalysisStub:
    """The subset of spaCy's MorphAnalysis that its rule-based lemmatizers read."""

    def __init__(self, features: str) -> None:
        self.key = features
        self.to_dict = parse_features(features).copy

    def __str__(self) -> str:
        return self.key

    def __iter__(self) -> Iterator[str]:
        for name, values in self.to_dict().items():
            yield from (f"{name}={value}" for value in values.split(","))


class _TokenStub:
    """The subset of spaCy's Token that its rule-based lemmatizers read."""

    def __init__(self, tag: Tag) -> None:
        self.text = self.orth = self.lower = self.pos = ""  # all but text are only cache keys
        self.is_sent_start = False
        self.pos_, self.morph = tag.upos, _MorphAnalysisStub(tag.features)


class _NoCache(dict[object, object]):
    """Replaces a lemmatizer's unbounded cache, and stores nothing."""

    def __setitem__(self, key: object, value: object) -> None:
        pass


class _Lookups(dict[str, Any]):
    """The subset of spaCy's Lookups that its lemmatizers read."""

    get_table = dict.get


class _HashedTable:
    """The subset of spaCy's Table, whose keys are string ids, that its lemmatizers read."""

    def __init__(self, table: Any) -> None:
        self._values, self._symbols = dict(table.items()), dict(SYMBOL_IDS)
        self._key_ids: dict[str, int] = {}

    def get(self, key: str | None, default: Any = None) -> Any:
        if key is None:  # the Spanish lemmatizer's name for a missing rule
            return default
        if key not in self._key_ids:
            if len(self._key_ids) >= _MAX_CACHED_KEYS:
                self._key_ids.clear()
            (self._key_ids[key],) = compute_string_ids([key], self._symbols)
        return self._values.get(self._key_ids[key], default)


def read_lemmatizer(components: dict[str, Any]) -> Lemmatize:
    rule_based, trainable = components.get("lemmatizer"), components.get("trainable_lemmatizer")
    require_support(rule_based is None or trainable is None, "it has two lemmatizers")
    if rule_based is not None:
        return _wrap_rule_lemmatizer(rule_based)
    if trainable is not None:
        return _wrap_edit_tree_lemmatizer(trainable)
    return _get_empty_lemma


def _get_empty_lemma(form: str, tag: Tag, hint: int) -> str:
    return ""


def _wrap_rule_lemmatizer(lemmatizer: Any) -> Lemmatize:
    require_support(
        type(lemmatizer).__module__ in _SUPPORTED_MODULES
        and lemmatizer.mode in ("rule", "lookup", "pos_lookup")
        and not lemmatizer.overwrite,
        "its lemmatizer has an unsupported class or mode",
    )
    lemmatizer.cache = _NoCache()
    if "lemma_index" in lemmatizer.lookups:
        # The model stores these words as lists, which every look-up would scan.
        index = lemmatizer.lookups.get_table("lemma_index")
        for pos, words in list(index.items()):
            index[pos] = frozenset(words) if isinstance(words, list) else words
    is_detachable = type(lemmatizer).__module__ in _DETACHABLE_MODULES
    lemmatize = _detach_lemmatizer(lemmatizer) if is_detachable else lemmatizer.lemmatize
    return partial(_apply_rules, lemmatize, MemoDict(_TokenStub))


def _detach_lemmatizer(lemmatizer: Any) -> Any:
    """Return `lemmatizer.lemmatize`, bound to a copy of its tables instead of the component."""
    lookups = lemmatizer.lookups
    tables = {name: _convert_table(lookups.get_table(name)) for name in lookups.tables}
    instance = SimpleNamespace(cache=_NoCache(), lookups=_Lookups(tables))
    own_names = () if type(lemmatizer) is Lemmatizer else vars(type(lemmatizer))
    for name in (*_BASE_METHODS, *own_names):
        method = getattr(type(lemmatizer), name)
        if isinstance(method, FunctionType) and not name.startswith("__"):
            setattr(instance, name, partial(method, instance))
    return getattr(instance, lemmatizer.lemmatize.__name__)


def _convert_table(table: Any) -> dict[str, Any] | _HashedTable:
    """Return a dict if the keys of `table` are parts of speech, whose names are known."""
    names = {get_string_id(name.lower()): name.lower() for name in POS_IDS}
    if all(key in names for key in table):
        return {names[key]: value for key, value in table.items()}
    return _HashedTable(table)


def _apply_rules(
    lemmatize: Callable[[_TokenStub], list[str]],
    tokens: dict[Tag, _TokenStub],
    form: str,
    tag: Tag,
    is_sentence_start: int,
) -> str:
    token = tokens[tag]
    token.is_sent_start = bool(is_sentence_start)
    token.text = form
    return lemmatize(token)[0]


def _wrap_edit_tree_lemmatizer(lemmatizer: Any) -> Lemmatize:
    require_support(
        lemmatizer.top_k == 1 and lemmatizer.backoff in ("orth", "lower", None),
        "its lemmatizer has an unsupported top_k or backoff",
    )
    trees = [_read_edit_tree(lemmatizer, tree_id) for tree_id in lemmatizer.labels]
    return partial(_apply_predicted_tree, trees, lemmatizer.backoff == "lower")


def _read_edit_tree(lemmatizer: Any, tree_id: int) -> _EditTree:
    if tree_id >= len(lemmatizer.trees):  # spaCy's id for an absent subtree is the largest uint32
        return None
    node, strings = lemmatizer.trees[tree_id], lemmatizer.vocab.strings
    if "orig" in node:
        return strings[node["orig"]], strings[node["subst"]]
    prefix_tree = _read_edit_tree(lemmatizer, node["prefix_tree"])
    suffix_tree = _read_edit_tree(lemmatizer, node["suffix_tree"])
    return node["prefix_len"], node["suffix_len"], prefix_tree, suffix_tree


def _apply_edit_tree(tree: _EditTree, text: str) -> str | None:
    """Return the edited `text`, or None if `tree` does not apply to it."""
    if tree is None:
        return ""
    if len(tree) == 2:
        return tree[1] if text == tree[0] else None
    start, suffix_length, prefix_tree, suffix_tree = tree
    if (stop := len(text) - suffix_length) < start:
        return None
    prefix = _apply_edit_tree(prefix_tree, text[:start]) if prefix_tree else ""
    suffix = _apply_edit_tree(suffix_tree, text[stop:]) if suffix_tree else ""
    return None if prefix is None or suffix is None else prefix + text[start:stop] + suffix


def _apply_predicted_tree(
    trees: list[_EditTree], lowercases_backoff: bool, form: str, tag: Tag, tree_index: int
) -> str:
    if (lemma := _apply_edit_tree(trees[tree_index], form)) is None:
        return form.lower() if lowercases_backoff else form
    return lemma
