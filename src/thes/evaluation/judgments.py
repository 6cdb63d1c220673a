"""Readers of queries and relevance judgments in the formats of BEIR and TREC."""

import html
import json
import re
from collections import defaultdict
from pathlib import Path

from thes.evaluation.errors import EvaluationError, make_read_error
from thes.files import EncodingError, open_text
from thes.normalize import normalize_text

# The tags of a classic TREC topic are not closed, so it is not XML.
_TOPIC_PATTERN = re.compile(r"<top(?:ic)?\b.*?</top(?:ic)?>", re.DOTALL | re.IGNORECASE)
_TOPIC_ID_PATTERN = re.compile(r"""(?i)(?:<num>\s*(?:Number:)?\s*|\bnumber=["'])([^\s<"']+)""")
_TOPIC_TEXT_PATTERN = re.compile(r"(?i)<(?:title|query)>\s*(?:Topic:)?([^<]*)")


def read_queries(path: Path) -> dict[str, str]:
    """Return the queries by id, from JSON Lines, TREC topics, or lines of an id and a text."""
    text = _read_text(path)
    if text.lstrip().startswith("<"):
        pairs = [_parse_topic(path, topic) for topic in _TOPIC_PATTERN.findall(text)]
    else:
        pairs = [_parse_query_line(path, *line) for line in _number_lines(text)]
    if not pairs:
        raise EvaluationError(f"{path} has no queries. Pass BEIR queries or TREC topics.")
    return {query_id: normalize_text(query) for query_id, query in pairs}


def read_judgments(path: Path) -> dict[str, dict[str, int]]:
    """Return the positive grades by query id and document id. The first line may be a header."""
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for index, (line_number, line) in enumerate(_number_lines(_read_text(path))):
        fields = [field.strip() for field in line.strip().split("\t")]
        fields = fields if len(fields) in (3, 4) else line.split()
        if len(fields) in (3, 4) and re.fullmatch(r"-?\d+(\.0*)?", fields[-1]):
            if (grade := int(float(fields[-1]))) > 0:
                grades[fields[0]][fields[-2]] = grade
        elif index or len(fields) not in (3, 4):
            raise EvaluationError(
                f"{path}, line {line_number}: expected `query document grade` (BEIR) or "
                f"`query 0 document grade` (TREC) with an integer grade, got {line[:80]!r}."
            )
    if not grades:
        raise EvaluationError(f"{path} has no judgment with a grade above 0. Check --qrels.")
    return dict(grades)


def _read_text(path: Path) -> str:
    try:
        with open_text(path) as file:
            return file.read()
    except (OSError, EncodingError) as error:
        raise make_read_error(path, error) from error


def _number_lines(text: str) -> list[tuple[int, str]]:
    return [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def _parse_topic(path: Path, topic: str) -> tuple[str, str]:
    id_match, text_match = _TOPIC_ID_PATTERN.search(topic), _TOPIC_TEXT_PATTERN.search(topic)
    if not id_match or not text_match:
        raise EvaluationError(
            f"{path}: a topic needs a number, and a <title> or a <query>, got {topic[:80]!r}."
        )
    # Topic 051 is query 51 in TREC's judgments.
    return re.sub(r"^0+(?=\d+$)", "", id_match[1]), html.unescape(text_match[1])


def _parse_query_line(path: Path, line_number: int, line: str) -> tuple[str, str]:
    try:
        if line.lstrip().startswith("{"):
            record = json.loads(line)
            return str(record["_id"] if "_id" in record else record["id"]), str(record["text"])
        query_id, query = line.split("\t" if "\t" in line else None, 1)
    except (ValueError, KeyError) as error:
        raise EvaluationError(
            f"{path}, line {line_number}: expected a JSON object with `_id` and `text`, or an id, "
            f"a tab and a query, got {line[:80]!r}."
        ) from error
    return query_id.strip(), query
