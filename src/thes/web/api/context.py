"""The state and types that all API handlers share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from thes.errors import UsageError
from thes.query.thesaurus import Thesaurus
from thes.review.decisions import Decisions, DecisionsError

type JsonObject = dict[str, Any]
# The upper bound keeps arithmetic on a query parameter within int64.
type Count = Annotated[int, Field(ge=0, lt=10**15)]


@dataclass(frozen=True)
class ApiContext:
    thesaurus: Thesaurus
    decisions: Decisions
    other_thesaurus: Thesaurus | None = None  # from `thes serve --compare`

    def get_other_thesaurus(self) -> Thesaurus:
        if self.other_thesaurus is None:
            raise UsageError("There is no second corpus. Run `thes serve --compare OTHER_INDEX`.")
        return self.other_thesaurus

    def attach_decisions(self, rows: Sequence[Any], kind: str = "pair") -> JsonObject:
        """Add `decision` to each row, or return a `warning` if the decisions file is invalid."""
        # A row of another kind states it, because the page keys decisions by kind.
        extra_fields = {} if kind == "pair" else {"kind": kind}
        keys = [(row.word, row.pos, getattr(row, "neighbor", "")) for row in rows]
        try:
            decisions = self.decisions.get_decisions(keys, kind=kind)
        except DecisionsError as error:
            return {"rows": [{**vars(row), **extra_fields} for row in rows], "warning": str(error)}
        return {
            "rows": [
                {**vars(row), **extra_fields, "decision": decision}
                for row, decision in zip(rows, decisions, strict=True)
            ]
        }
