"""The concordance view. `where` has one condition per line."""

from functools import partial
from typing import Any, Literal

from thes.errors import UsageError
from thes.query.thesaurus import Thesaurus
from thes.web.api.context import ApiContext, Count, JsonObject

_MAX_LINE_COUNT = 100_000  # per response, which is built in memory

type Corpus = Literal["other"] | None


def _select_thesaurus(context: ApiContext, corpus: Corpus) -> Thesaurus:
    return context.get_other_thesaurus() if corpus else context.thesaurus


def get_lines(
    context: ApiContext,
    query: str,
    pos: str | None = None,
    exact: bool = False,
    relation: str | None = None,
    other: str | None = None,
    other_pos: str | None = None,
    where: str = "",
    corpus: Corpus = None,
    sort: Any = None,
    offset: Count = 0,
    top: Count = 50,
) -> JsonObject:
    find_lines = partial(
        _select_thesaurus(context, corpus).concordance,
        query,
        pos,
        exact=exact,
        relation=relation,
        other=other,
        other_pos=other_pos,
        where=where.splitlines(),
    )
    if top > _MAX_LINE_COUNT and (total := find_lines(1).total) > _MAX_LINE_COUNT:
        raise UsageError(
            f"The explorer downloads up to {_MAX_LINE_COUNT:,} lines, and {query!r} has {total:,}. "
            "Add a filter, or use `thes concordance`."
        )
    concordance = find_lines(top, sort=sort, offset=offset)
    return {"rows": concordance.lines, "total": concordance.total}


def get_frequencies(
    context: ApiContext,
    query: str,
    by: str,
    pos: str | None = None,
    exact: bool = False,
    relation: str | None = None,
    other: str | None = None,
    other_pos: str | None = None,
    where: str = "",
    corpus: Corpus = None,
    top: Count | None = None,
) -> JsonObject:
    rows = _select_thesaurus(context, corpus).concordance_by(
        query,
        by,
        pos,
        top,
        exact=exact,
        relation=relation,
        other=other,
        other_pos=other_pos,
        where=where.splitlines(),
    )
    return {"rows": rows}


def get_context(
    context: ApiContext, position: Count, length: Count = 1, corpus: Corpus = None
) -> JsonObject:
    return vars(_select_thesaurus(context, corpus).concordance_context(position, length))
