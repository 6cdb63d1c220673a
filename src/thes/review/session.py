"""The state of an interactive review: the current candidate and the undo history."""

from collections.abc import Callable, Iterable, Mapping

from thes.review.candidates import Candidate
from thes.review.decisions import Decision, DecisionChange, Decisions, PairKey

# Returns the undecided candidates, best first, given the decisions so far.
type CandidateRanker = Callable[[Mapping[PairKey, Decision]], Iterable[Candidate]]


class ReviewSession:
    def __init__(self, rank_candidates: CandidateRanker, decisions: Decisions) -> None:
        self.decisions, self._rank_candidates = decisions, rank_candidates
        self.answers: list[tuple[Candidate, str | None]] = []  # None denotes a skip
        self._pending_stack: list[Candidate] = []
        self._decisions_by_pair = decisions.load()

    def get_current_candidate(self) -> Candidate | None:
        """Return the first candidate that had no decision when the file was last read."""
        if not self._pending_stack:
            answered_keys = {pair.key for pair, _ in self.answers}
            candidates = self._rank_candidates(self._decisions_by_pair)
            unseen = (pair for pair in candidates if pair.key not in answered_keys)
            if (candidate := next(unseen, None)) is None:
                return None
            self._pending_stack.append(candidate)
        return self._pending_stack[-1]

    def record_answer(self, decision: str | None) -> str | None:
        """Save `decision` for the current candidate; None skips it. On error it stays current.

        Returns:
            The decision that another editor has saved meanwhile, which is kept, or None.
        """
        pair, other_decision = self._pending_stack[-1], None
        if decision:
            other_decision = self._apply_change(pair, decision, None)[1]
        self._decisions_by_pair = self.decisions.load()
        self.answers.append((self._pending_stack.pop(), None if other_decision else decision))
        return other_decision

    def undo_answer(self) -> bool:
        """Revert the last answer and make its candidate current.

        Returns:
            False if another editor has changed the pair since, in which case it is left alone.
        """
        pair, decision = self.answers[-1]
        is_undone = not decision or self._apply_change(pair, None, decision)[0]
        self.answers.pop()
        if is_undone:
            self._pending_stack.append(pair)
        return is_undone

    def _apply_change(
        self, pair: Candidate, decision: str | None, previous: str | None
    ) -> tuple[bool, str | None]:
        """Return whether the change was applied and, if not, the decision in the file."""
        change = DecisionChange(pair.word, pair.pos, pair.neighbor, decision, previous)
        conflicts = self.decisions.apply_changes([change]).conflicts
        return not conflicts, conflicts[0].previous if conflicts else None

    def find_lost_decisions(self) -> list[tuple[Candidate, str]]:
        """Return this session's decisions that another program has removed from the file."""
        decisions_by_pair = self.decisions.load()
        return [
            (pair, decision)
            for pair, decision in self.answers
            if decision and pair.key not in decisions_by_pair
        ]
