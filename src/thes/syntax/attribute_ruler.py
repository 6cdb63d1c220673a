"""spaCy's attribute ruler, evaluated once per distinct (form class, tag, label).

Every token specification in a pattern is assigned one bit. Each attribute value maps to the bitmask
of the specifications that accept it, and a token matches the intersection of its bitmasks.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from operator import and_
from typing import Any, NamedTuple

import numpy as np
lazy from spacy.attrs import NAMES

from thes.id_map import IdMap
from thes.parse import Tag
from thes.syntax.tables import GrowableArray, IntegerIdMap
from thes.syntax.weights import UnsupportedPipelineError, require_support

_MATCH_ATTRIBUTES = ("ORTH", "LOWER", "TAG", "POS", "MORPH", "DEP")
_OUTPUT_FIELDS = frozendict(POS="upos", TAG="xpos", MORPH="features", LEMMA="lemma")


class Outcome(NamedTuple):
    tag: Tag
    lemma: str | None  # if a rule sets one


class _Pattern(NamedTuple):
    bits: list[int]  # one for each token
    target: int  # index of the token to modify
    changes: dict[str, str]


def parse_features(features: str) -> dict[str, str]:
    """Return the values by name of `features`, which has the format `Key=Value|...`."""
    return dict(pair.split("=") for pair in features.split("|") if pair not in ("", "_"))


def normalize_features(features: str | dict[str, str]) -> str:
    """Return `features` in the format of `str(token.morph)`."""
    pairs = parse_features(features) if isinstance(features, str) else features
    ordered = (f"{key}={','.join(sorted(values.split(',')))}" for key, values in pairs.items())
    return "|".join(sorted(ordered))


def _compile_predicate(condition: Any) -> Callable[[str], object]:
    match condition:
        case {"NOT_IN": values} if len(condition) == 1:
            return lambda value: value not in values
        case {"REGEX": str(pattern)} if len(condition) == 1:
            return re.compile(pattern).search
    raise UnsupportedPipelineError(f"its attribute ruler has the condition {condition}")


class _AttributeMatcher:
    """Maps each value of one attribute to the bitmask of the specifications that accept it."""

    def __init__(self) -> None:
        self._unconstrained_bits = 0
        self._bits_by_value: dict[str, int] = {}
        self._predicates: list[tuple[int, Callable[[str], object]]] = []

    def add(self, bit: int, condition: Any) -> None:
        if condition is None:
            self._unconstrained_bits |= bit
        elif isinstance(condition, str) or list(condition) == ["IN"]:
            for value in [condition] if isinstance(condition, str) else condition["IN"]:
                self._bits_by_value[value] = self._bits_by_value.get(value, 0) | bit
        else:
            self._predicates.append((bit, _compile_predicate(condition)))

    def match_value(self, value: str) -> int:
        bits = self._unconstrained_bits | self._bits_by_value.get(value, 0)
        for bit, predicate in self._predicates:
            if predicate(value):
                bits |= bit
        return bits

    def match_values(self, values: Iterable[str]) -> Iterator[int]:
        if self._predicates:
            return map(self.match_value, values)
        bits_by_value = {value: self.match_value(value) for value in self._bits_by_value}
        return map(bits_by_value.get, values, repeat(self._unconstrained_bits), strict=False)


class AttributeRuler:
    def __init__(self, rules: list[dict[str, Any]], tags: list[Tag], labels: list[str]) -> None:
        self._tags, self._labels = tags, labels
        self._matchers = {name: _AttributeMatcher() for name in _MATCH_ATTRIBUTES}
        self._patterns: list[_Pattern] = []
        self._next_bit = 1
        for rule in rules:
            for pattern in rule["patterns"]:
                self._add_pattern(pattern, rule["index"], rule["attrs"])
        self._form_classes: IdMap[int] = IdMap()
        # Ids of the single-token patterns, by the bit length of their one bit.
        self._token_pattern_ids = {
            pattern.bits[0].bit_length(): pattern_id
            for pattern_id, pattern in enumerate(self._patterns)
            if len(pattern.bits) == 1
        }
        self._sequence_pattern_ids = [
            pattern_id for pattern_id, pattern in enumerate(self._patterns) if len(pattern.bits) > 1
        ]
        self._sequence_bits = [
            bit
            for pattern_id in self._sequence_pattern_ids
            for bit in self._patterns[pattern_id].bits
        ]
        # A context is a (form class, tag, label). The next three are indexed by context id.
        self._context_ids = IntegerIdMap()
        self._contexts: list[tuple[Tag, int]] = []  # tag and matched bits
        self._default_outcomes = GrowableArray(np.int64)  # if no multi-token pattern matches
        self._sequence_matches = GrowableArray(np.bool_, len(self._sequence_bits))
        self.outcomes: IdMap[Outcome] = IdMap()

    def _add_pattern(
        self, pattern: list[dict[Any, Any]], target: int, attributes: dict[Any, Any]
    ) -> None:
        token_specs = [
            {str(key).upper().replace("TEXT", "ORTH"): value for key, value in token_spec.items()}
            for token_spec in pattern
        ]
        if True in [token_spec.pop("IS_SPACE", False) for token_spec in token_specs]:
            return  # passages have no whitespace tokens
        changes = {
            NAMES[key] if isinstance(key, int) else key.upper(): value
            for key, value in attributes.items()
        }
        unsupported = changes.keys() - _OUTPUT_FIELDS.keys()
        unsupported |= set().union(*token_specs) - set(_MATCH_ATTRIBUTES)
        require_support(
            not unsupported, f"its attribute ruler uses {', '.join(sorted(unsupported))}"
        )
        require_support(
            not any(isinstance(value, int) for value in changes.values()),
            "its attribute ruler sets attributes to integer ids",
        )
        if "MORPH" in changes:
            changes["MORPH"] = normalize_features(changes["MORPH"])
        bits = []
        for token_spec in token_specs:
            for name, matcher in self._matchers.items():
                matcher.add(self._next_bit, token_spec.get(name))
            bits.append(self._next_bit)
            self._next_bit <<= 1
        field_changes = {_OUTPUT_FIELDS[key]: value for key, value in changes.items()}
        self._patterns.append(_Pattern(bits, target % len(bits), field_changes))

    def classify_forms(self, forms: list[str]) -> np.ndarray:
        """Return ids that are equal for all forms that match the same token specifications."""
        orth_bits = self._matchers["ORTH"].match_values(forms)
        lower_bits = self._matchers["LOWER"].match_values(map(str.lower, forms))
        return self._form_classes.get_ids(map(and_, orth_bits, lower_bits, strict=True))

    def apply(
        self,
        form_classes: np.ndarray,
        tags: np.ndarray,
        labels: np.ndarray,
        passage_starts: np.ndarray,
    ) -> np.ndarray:
        """Return each token's id in `self.outcomes`."""
        keys = (form_classes.astype(np.int64) * len(self._tags) + tags) * len(self._labels) + labels
        context_ids, new_indices = self._context_ids.assign_ids(keys)
        for token in new_indices:
            self._add_context(
                form_classes[token], self._tags[tags[token]], self._labels[labels[token]]
            )
        outcome_ids: np.ndarray = self._default_outcomes.values[context_ids]
        for token, pattern_ids in self._match_sequences(context_ids, passage_starts).items():
            outcome_ids[token] = self._resolve_outcome(context_ids[token], pattern_ids)
        return outcome_ids

    def _add_context(self, form_class: int, tag: Tag, label: str) -> None:
        matched_bits = self._form_classes.keys_by_id[form_class]
        for name, value in zip(("POS", "TAG", "MORPH", "DEP"), (*tag, label), strict=True):
            matched_bits &= self._matchers[name].match_value(value)
        self._contexts.append((tag, matched_bits))
        self._sequence_matches.extend([[matched_bits & bit != 0 for bit in self._sequence_bits]])
        self._default_outcomes.extend([self._resolve_outcome(len(self._default_outcomes), [])])

    def _match_sequences(
        self, context_ids: np.ndarray, passage_starts: np.ndarray
    ) -> dict[int, list[int]]:
        """Map token indices to the ids of the multi-token patterns that modify them."""
        pattern_ids_by_token: dict[int, list[int]] = {}
        has_match = self._sequence_matches.values.sum(axis=1, dtype=bool)
        candidates = np.flatnonzero(has_match[context_ids])
        passage_ends = passage_starts[np.searchsorted(passage_starts, candidates, "right")]
        remaining_counts = passage_ends - candidates
        columns = iter(self._sequence_matches.values.T)
        for pattern_id in self._sequence_pattern_ids:
            bits, target, _ = self._patterns[pattern_id]
            match_starts = candidates[remaining_counts >= len(bits)]
            for step in range(len(bits)):
                match_starts = match_starts[next(columns)[context_ids[match_starts + step]]]
            for match_start in match_starts.tolist():
                pattern_ids_by_token.setdefault(match_start + target, []).append(pattern_id)
        return pattern_ids_by_token

    def _resolve_outcome(self, context_id: int, sequence_ids: list[int]) -> int:
        """Return the outcome id after applying the matching patterns. Later patterns override."""
        tag, matched_bits = self._contexts[context_id]
        pattern_ids = [*sequence_ids]
        while bit_length := matched_bits.bit_length():
            matched_bits ^= 1 << bit_length - 1
            if bit_length in self._token_pattern_ids:
                pattern_ids.append(self._token_pattern_ids[bit_length])
        changes: dict[str, str] = {}
        for pattern_id in sorted(pattern_ids):
            changes |= self._patterns[pattern_id].changes
        lemma = changes.pop("lemma", None)
        return self.outcomes[Outcome(tag._replace(**changes), lemma)]
