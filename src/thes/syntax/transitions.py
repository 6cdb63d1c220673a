"""spaCy's greedy arc-eager parser.

A token's product with the weights of a feature slot is computed only if the token occupies that
slot. A batch of passages advances in lockstep, so that those products still fill tiles.
"""

from typing import NamedTuple

import numpy as np

from thes.llvm_ir import LANE_COUNT
from thes.syntax.matmul import (
    CONSECUTIVE_ROWS,
    ZERO,
    PackedMatrix,
    ScaledRows,
    allocate_inputs,
    allocate_zeros,
    find_argmax,
    multiply_rows,
    pack_weights,
    pad_array,
    round_up,
    scale_rows,
)
from thes.syntax.simd import (
    compile_kernel,
    compile_subroutine,
    fill_vector,
    load_vector,
    prefetch_vector,
    select_maximum,
    store_vector,
)
from thes.syntax.tiles import PANEL_WIDTH, TILE_ROWS
from thes.syntax.weights import ParserWeights

SHIFT, REDUCE, LEFT, RIGHT, BREAK = range(5)
_ACTIONS = frozendict(S=SHIFT, D=REDUCE, L=LEFT, R=RIGHT, B=BREAK)
ROOT = 0  # label id
ABSENT = -1
BATCH_SIZE = 16  # passages
SLOT_COUNT = 8
# A passage caches the products of the latest token in each slot. For a slot that refers to the
# stack, it does so at each stack size modulo _CACHE_DEPTH.
_CACHE_DEPTH = 8
_DEPTH_MASKS = np.array([0, 0, 1, 1, 1, 0, 1, 1]) * (_CACHE_DEPTH - 1)
_UNUSED_ROW, _FIRST_CACHE_ROW = SLOT_COUNT, SLOT_COUNT + 1

# Columns of the token array. It has one row per token, and a last row for the index ABSENT.
STACK, REBUFFER, HEAD, LEFTMOST, RIGHTMOST, SIBLING, LABEL, UNSHIFTED, STARTS_SENTENCE = range(9)
# Columns of the passage array. A passage's stack and rebuffer begin at its first token's row.
START, STOP, NEXT_TOKEN, STACK_END, REBUFFER_END, S0, B0, VALID_ACTIONS, MOVE = range(9)


class Network(NamedTuple):
    features: PackedMatrix  # a token's contribution to the hidden layer, for each slot
    bias: np.ndarray  # (piece, output)
    scorer: PackedMatrix
    masked_biases: np.ndarray  # (valid action bitmask, move): the scorer's bias, or -inf
    moves: np.ndarray  # (move, 2): action and label id


class Scratch(NamedTuple):
    passages: np.ndarray  # (passage in the batch, column)
    products: np.ndarray  # (row, piece * output). The first rows are the padding of each slot.
    cached_tokens: np.ndarray  # the token of each row of `products`
    feature_rows: np.ndarray  # (passage, slot): a row of `products`
    # The products that the next step lacks.
    missing_counts: np.ndarray  # (slot,)
    missing_tokens: np.ndarray  # (slot, request)
    missing_rows: np.ndarray  # (slot, request): a row of `products`
    hidden: np.ndarray  # (passage, output)
    scaled: ScaledRows
    scores: np.ndarray  # (passage, move)


@compile_subroutine
def _extract_features(state: np.ndarray, scratch: Scratch, index: int) -> None:
    """Find the valid actions and feature rows of a passage whose buffer is not empty.

    `b0` and `b1` are the first tokens of the buffer, and `s0` to `s2` are the top of the stack.
    """
    passage = scratch.passages[index]
    start, next_token = passage[START], passage[NEXT_TOKEN]
    stack_end, rebuffer_end = passage[STACK_END], passage[REBUFFER_END]
    stack_size, rebuffer_size = stack_end - start, rebuffer_end - start
    b0 = state[rebuffer_end - 1, REBUFFER] if rebuffer_size else next_token
    b1 = state[rebuffer_end - 2, REBUFFER] if rebuffer_size > 1 else next_token + 1 - rebuffer_size
    b1 = b1 if b1 < passage[STOP] else ABSENT
    s0 = state[stack_end - 1, STACK] if stack_size else ABSENT
    s1 = state[stack_end - 2, STACK] if stack_size > 1 else ABSENT
    s2 = state[stack_end - 3, STACK] if stack_size > 2 else ABSENT
    can_attach = (stack_size > 0) & (state[b0, STARTS_SENTENCE] == 0)
    can_shift = (stack_size == 0) | can_attach & (b1 != ABSENT) & (state[b0, UNSHIFTED] == 0)
    can_break = (b1 == b0 + 1) & (state[b1, STARTS_SENTENCE] == 0)
    valid_actions = can_shift << SHIFT | (stack_size > 0) << REDUCE | can_break << BREAK
    passage[VALID_ACTIONS] = valid_actions | can_attach << LEFT | can_attach << RIGHT
    passage[S0], passage[B0] = s0, b0

    b0_left, s0_left, s0_right = state[b0, LEFTMOST], state[s0, LEFTMOST], state[s0, RIGHTMOST]
    tokens = b0, b1, s0, s1, s2, np.intp(b0_left), np.intp(s0_left), np.intp(s0_right)
    for slot in range(SLOT_COUNT):
        token, count = tokens[slot], scratch.missing_counts[slot]
        depth = stack_size & _DEPTH_MASKS[slot]
        row = _FIRST_CACHE_ROW + (depth * BATCH_SIZE + index) * SLOT_COUNT + slot
        row = slot if token == ABSENT else row
        # Written unconditionally, because a branch would be unpredictable.
        scratch.missing_tokens[slot, np.uint64(count)] = token
        scratch.missing_rows[slot, np.uint64(count)] = row
        scratch.missing_counts[slot] = count + (scratch.cached_tokens[np.uint64(row)] != token)
        scratch.cached_tokens[np.uint64(row)] = token
        scratch.feature_rows[index, slot] = row


@compile_subroutine
def _compute_scores(inputs: ScaledRows, network: Network, scratch: Scratch, count: int) -> None:
    """Score the moves of the first `count` passages, from their extracted features."""
    products, bias = scratch.products, network.bias
    for slot in range(SLOT_COUNT):
        tokens, rows = scratch.missing_tokens[slot], scratch.missing_rows[slot]
        row_count, panel = scratch.missing_counts[slot], slot * products.shape[1] // PANEL_WIDTH
        for index in range(row_count, row_count + TILE_ROWS - 1):
            tokens[index], rows[index] = 0, _UNUSED_ROW
        multiply_rows(inputs, tokens, row_count, network.features, panel, products, rows)
        scratch.missing_counts[slot] = 0
    piece_count, width = bias.shape
    for index in range(count):
        for column in range(0, width, LANE_COUNT):
            maxima = fill_vector(-np.inf)
            for piece in range(piece_count):
                sums = load_vector(bias, piece, column)
                for slot in range(SLOT_COUNT):
                    row = scratch.feature_rows[index, slot]
                    sums = sums + load_vector(products, row, piece * width + column)
                maxima = select_maximum(maxima, sums)
            store_vector(scratch.hidden, index, column, maxima)
    scaled, scores = scratch.scaled, scratch.scores
    scale_rows(scratch.hidden, CONSECUTIVE_ROWS, count, scaled, ZERO)
    multiply_rows(scaled, CONSECUTIVE_ROWS, count, network.scorer, ZERO, scores, CONSECUTIVE_ROWS)


@compile_subroutine
def _apply_move(state: np.ndarray, passage: np.ndarray, action: int, label: int) -> None:
    """Apply a move of spaCy's arc_eager.pyx, then reduce while the buffer is empty."""
    start, s0, b0 = passage[START], passage[S0], passage[B0]
    if not passage[VALID_ACTIONS] >> action & 1:  # only if the scores are NaN
        action = SHIFT if s0 == ABSENT else REDUCE
    if action == BREAK:
        state[b0 + 1, STARTS_SENTENCE] = 1
    elif action == LEFT:
        if state[s0, HEAD] != ABSENT:
            state[state[s0, HEAD], RIGHTMOST] = state[s0, SIBLING]
        state[s0, HEAD], state[s0, LABEL] = b0, label
        state[b0, LEFTMOST], state[b0, UNSHIFTED] = s0, 0
        passage[STACK_END] -= 1
    elif action != REDUCE:
        if action == RIGHT:
            state[b0, HEAD], state[b0, LABEL] = s0, label
            state[b0, SIBLING], state[s0, RIGHTMOST] = state[s0, RIGHTMOST], b0
        state[passage[STACK_END], STACK] = b0
        passage[STACK_END] += 1
        if passage[REBUFFER_END] > start:
            passage[REBUFFER_END] -= 1
        else:
            passage[NEXT_TOKEN] += 1
    must_reduce = action == REDUCE
    while must_reduce or (passage[STACK_END] > start and _is_buffer_empty(passage)):
        must_reduce = False
        passage[STACK_END] -= 1
        token = state[passage[STACK_END], STACK]
        if passage[STACK_END] > start and state[token, HEAD] == ABSENT:
            state[token, UNSHIFTED] = 1
            state[passage[REBUFFER_END], REBUFFER] = token
            passage[REBUFFER_END] += 1


@compile_subroutine
def _is_buffer_empty(passage: np.ndarray) -> bool:
    return bool(passage[NEXT_TOKEN] == passage[STOP] and passage[REBUFFER_END] == passage[START])


@compile_kernel
def _parse_passages(
    inputs: ScaledRows,
    spans: np.ndarray,
    network: Network,
    scratch: Scratch,
    state: np.ndarray,
    output: np.ndarray,
) -> None:
    """Parse each non-empty (start, stop) of `spans` in `inputs`, into `output`, int32 (3, token).

    The rows of `output` are head offsets, label ids and sentence-start flags, and must be zero.
    """
    passages, biases = scratch.passages, network.masked_biases
    count = next_span = ZERO
    while count or next_span < len(spans):
        while count < BATCH_SIZE and next_span < len(spans):
            for column in (START, NEXT_TOKEN, STACK_END, REBUFFER_END):
                passages[count, column] = spans[next_span, 0]
            passages[count, STOP] = spans[next_span, 1]
            count, next_span = count + 1, next_span + 1
        for index in range(count):
            _extract_features(state, scratch, index)
            prefetch_vector(inputs.rows, passages[index, NEXT_TOKEN] + 2, 0)
            prefetch_vector(state, passages[index, NEXT_TOKEN] + 3, 0)
        _compute_scores(inputs, network, scratch, count)
        for index in range(count):
            valid_actions = passages[index, VALID_ACTIONS]
            passages[index, MOVE] = find_argmax(
                scratch.scores, index, biases, valid_actions, ZERO, biases.shape[1]
            )
        for index in range(count - 1, -1, -1):
            passage = passages[index]
            move = network.moves[passage[MOVE]]
            _apply_move(state, passage, move[0], move[1])
            if _is_buffer_empty(passage):
                count -= 1
                for column in range(len(passage)):
                    passage[column] = passages[count, column]
    for token in range(output.shape[1]):
        if state[token, HEAD] != ABSENT:
            output[0, token], output[1, token] = state[token, HEAD] - token, state[token, LABEL]
            continue
        left_edge = token
        while state[left_edge, LEFTMOST] != ABSENT:
            left_edge = state[left_edge, LEFTMOST]
        output[2, left_edge] = 1


class TransitionParser:
    def __init__(self, weights: ParserWeights, precision: str) -> None:
        move_parts = [move.partition("-") for move in weights.moves]
        self.labels = list(dict.fromkeys(["ROOT", *(label for _, _, label in move_parts if label)]))
        moves = [
            (_ACTIONS[action], self.labels.index(label or "ROOT"))
            for action, _, label in move_parts
        ]
        column_count = round_up(len(moves), LANE_COUNT)
        bias = pad_array(weights.scorer.bias, column_count, fill_value=-np.inf)
        bias[weights.unseen] = -1e30
        move_table = np.array(moves + [(SHIFT, ROOT)] * (column_count - len(moves)), np.intp)
        valid_actions = np.arange(1 << len(_ACTIONS))[:, None] >> move_table[:, 0] & 1
        features = weights.features.reshape(weights.padding.size, -1)
        self._network = Network(
            features=pack_weights(features, precision),
            bias=pad_array(weights.bias, *weights.bias.shape),
            scorer=pack_weights(weights.scorer.weights, precision),
            masked_biases=pad_array(np.where(valid_actions, bias, -np.inf), *valid_actions.shape),
            moves=move_table,
        )
        self._scratch = _create_scratch(self._network, weights.padding)

    def allocate_inputs(self, token_count: int) -> ScaledRows:
        return allocate_inputs(self._network.features, token_count)

    def parse(self, inputs: ScaledRows, passage_starts: np.ndarray) -> np.ndarray:
        """Return int32 (3, token): head offsets, label ids and sentence-start flags."""
        token_count, lengths = passage_starts[-1], np.diff(passage_starts)
        # Longest first, so that the batch stays full until near the end.
        order = np.argsort(-lengths)[: np.count_nonzero(lengths)]
        spans = np.stack([passage_starts[order], passage_starts[order + 1]], axis=1)
        state = np.zeros((token_count + 1, STARTS_SENTENCE + 1), np.int32)
        state[:, HEAD] = state[:, LEFTMOST] = state[:, RIGHTMOST] = ABSENT
        self._scratch.cached_tokens.fill(ABSENT)
        self._scratch.missing_counts.fill(0)
        output = np.zeros((3, token_count), np.int32)
        _parse_passages(inputs, spans, self._network, self._scratch, state, output)
        return output


def _create_scratch(network: Network, padding: np.ndarray) -> Scratch:
    row_count = _FIRST_CACHE_ROW + BATCH_SIZE * SLOT_COUNT * _CACHE_DEPTH
    missing_tokens, missing_rows = np.zeros((2, SLOT_COUNT, BATCH_SIZE + TILE_ROWS), np.intp)
    return Scratch(
        passages=np.zeros((BATCH_SIZE, MOVE + 1), np.intp),
        products=pad_array(padding.reshape(SLOT_COUNT, -1), row_count, network.bias.size),
        cached_tokens=np.zeros(row_count, np.intp),
        feature_rows=np.zeros((BATCH_SIZE, SLOT_COUNT), np.intp),
        missing_counts=np.zeros(SLOT_COUNT, np.intp),
        missing_tokens=missing_tokens,
        missing_rows=missing_rows,
        hidden=allocate_zeros(BATCH_SIZE, network.bias.shape[1]),
        scaled=allocate_inputs(network.scorer, BATCH_SIZE),
        scores=allocate_zeros(BATCH_SIZE, len(network.scorer.column_scales)),
    )
