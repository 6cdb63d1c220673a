"""Restoration of non-projective arcs, equivalent to spaCy's `nonproj.deprojectivize`.

The parser builds only projective trees. The label `x||y` marks a token with label `x` whose true
head has label `y` and is a descendant of the predicted head.
"""

import numpy as np

from thes.syntax.simd import compile_kernel

ABSENT = -1


@compile_kernel
def _reattach_tokens(
    heads: np.ndarray, labels: np.ndarray, label_parts: np.ndarray, scratch: np.ndarray
) -> None:
    """Find each lifted token's head by breadth-first search, updating `heads` and `labels`.

    `heads` (relative offsets) and `labels` are int32 (token,). `label_parts[label]` is the ids of
    `x` and `y`. `scratch` is int32 (3, token), filled with ABSENT.
    """
    first_child, next_sibling, queue = scratch[0], scratch[1], scratch[2]
    for token in range(len(heads) - 1, -1, -1):
        if heads[token]:
            next_sibling[token] = first_child[token + heads[token]]
            first_child[token + heads[token]] = token
    for token in range(len(heads)):
        head_label = label_parts[labels[token], 1]
        labels[token] = label_parts[labels[token], 0]
        if head_label == ABSENT:
            continue
        queue[0] = token + heads[token]
        queue_start, queue_end = 0, 1
        while queue_start < queue_end:
            parent = queue[queue_start]
            queue_start += 1
            child = first_child[parent]
            while child != ABSENT:
                # As in spaCy, a reattached token is a child of neither its old nor its new head.
                if child != token and child + heads[child] == parent:
                    if labels[child] == head_label:
                        heads[token] = child - token
                        queue_start = queue_end
                        break
                    queue[queue_end] = child
                    queue_end += 1
                child = next_sibling[child]


class Deprojectivizer:
    def __init__(self, labels: list[str]) -> None:
        label_parts = [label.partition("||")[::2] for label in labels]
        # Existing labels keep their ids; parts that are not labels themselves are appended.
        self.labels = list(
            dict.fromkeys([*labels, *(part for pair in label_parts for part in pair if part)])
        )
        self._label_parts = np.array(
            [[self.labels.index(part) if part else ABSENT for part in pair] for pair in label_parts]
        )

    def deprojectivize(self, heads: np.ndarray, labels: np.ndarray) -> None:
        """Reattach lifted tokens and replace each label `x||y` with `x`, in place."""
        _reattach_tokens(
            heads, labels, self._label_parts, np.full((3, len(heads)), ABSENT, np.int32)
        )
