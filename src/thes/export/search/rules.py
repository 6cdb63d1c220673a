"""What all rule sets share: the rule types, and the matching of rules to a query."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from thes.export.search.analysis import Analyzer, tokenize_text
from thes.export.search.links import Link, Reason

# Lucene makes a clause of each token of a rule that has a phrase, and allows 1,024 in a query.
MAX_CLAUSE_COUNT = 8
MIN_WEIGHT = 0.01  # weights have two decimals, and Lucene requires them in (0, 1]


class Alternative(NamedTuple):
    """A term that a rule adds. `link` is None for a related term."""

    text: str
    weight: float
    link: Link | None = None


class Rule(NamedTuple):
    weights: tuple[float, ...]  # of each matched token that is not a stop word
    alternatives: list[Alternative]


class RuleSummary(NamedTuple):
    word_count: int
    pair_count: int  # unordered
    excluded_terms: set[str]  # that the format cannot represent


class RuleSet(ABC):
    """Rules by normalized phrase, which is lower-case tokens joined by spaces."""

    analyzer: Analyzer
    max_phrase_length: int  # in tokens

    @abstractmethod
    def find_rule(self, phrase: str) -> Rule | None: ...

    def match_query(self, query: str) -> Iterator[tuple[list[str], Rule]]:
        """Split `query` as Lucene's synonym filter does: the longest rule at each token applies.

        A token without a rule is yielded with weight 1, and a stop word with no weight.
        """
        tokens, start = self.analyzer.tokenize_text(query), 0
        while start < len(tokens):
            for stop in range(min(start + self.max_phrase_length, len(tokens)), start, -1):
                if rule := self.find_rule(" ".join(tokens[start:stop])):
                    break
            weights = () if tokens[start] in self.analyzer.stop_words else (1.0,)
            yield tokens[start:stop], rule or Rule(weights, [])
            start = stop


def limit_clauses(phrase: str, alternatives: list[Alternative]) -> list[Alternative]:
    """Drop the last unreviewed `alternatives` if the rule would exceed MAX_CLAUSE_COUNT a word."""
    lengths = [len(tokenize_text(alternative.text)) for alternative in alternatives]
    phrase_length = len(tokenize_text(phrase))
    if max([phrase_length, *lengths]) == 1:  # one SynonymQuery, which is one clause
        return alternatives
    remaining_count, kept = (MAX_CLAUSE_COUNT - 1) * phrase_length, []
    for alternative, length in zip(alternatives, lengths, strict=True):
        is_accepted = alternative.link is not None and alternative.link.reason == Reason.ACCEPTED
        if is_accepted or length <= remaining_count:
            kept.append(alternative)
            remaining_count -= length
    return kept


def get_token_weight(weight: float, token_count: int) -> float:
    """Divide an added phrase's weight among its tokens, whose scores the engine sums."""
    return weight if weight == 1 else max(round(weight / token_count, 2), MIN_WEIGHT)
