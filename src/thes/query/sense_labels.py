"""The broader term that the members of a sense share."""

import math
from collections import Counter

from thes.query.term_graph import TermGraph

_MEMBER_COUNT = 12
_MIN_VOTES = 3
_WORD_VOTES = 2  # for a class of the word itself that a member also has


def find_sense_label(
    graph: TermGraph, word_id: int, member_ids: list[int], used_labels: set[str]
) -> str:
    """Return a broader term that is not in `used_labels`, or "" if the members agree on none."""
    word_key = graph.get_word_key(word_id)
    member_keys = list(map(graph.get_word_key, member_ids[:_MEMBER_COUNT]))
    votes = Counter(head for key in member_keys for head in graph.get_classes(key))
    votes.update({head: _WORD_VOTES for head in graph.get_classes(word_key) if head in votes})
    # A head with very many matches, such as "thing", is shared by chance.
    scores = {
        head: count / math.log(10 + graph.table.count_broader_uses(head))
        for head, count in votes.items()
        if count >= _MIN_VOTES and (head,) != word_key
    }
    for head in sorted(scores, key=scores.__getitem__, reverse=True):
        if (node := graph.get_node((head,))) and node.text not in used_labels:
            return node.text
    return ""
