"""Lexico-syntactic patterns that contrast or equate two words."""

import numpy as np

from thes.extraction.labels import Role, is_in
from thes.extraction.lexical_flags import LexicalFlag
from thes.extraction.tree import DependencyTree
from thes.pos import NAME, NOUN

PATTERN_KINDS = ("or", "contrast", "range", "parallel", "alias")
_MAX_PAIR_DISTANCE = 4  # in tokens
_MAX_PARALLEL_DISTANCE = 5  # in content words


def extract_pattern_pairs(tree: DependencyTree) -> dict[str, np.ndarray]:
    """Map each of PATTERN_KINDS to token indices of shape (pair_count, 2), in text order."""
    content_words = np.flatnonzero(tree.pos <= NAME)
    sentence_id, max_index = tree.sentence_id, tree.token_count - 1
    content_pos = tree.pos.take(content_words)
    indices = np.flatnonzero(content_pos[:-1] == content_pos[1:])
    left, right = content_words.take(indices), content_words.take(indices + 1)
    is_candidate = sentence_id.take(left) == sentence_id.take(right)
    is_candidate &= tree.first_token.take(right) - tree.last_token.take(left) <= _MAX_PAIR_DISTANCE
    left, right = left.compress(is_candidate), right.compress(is_candidate)

    def has_flag_between(flag: LexicalFlag) -> np.ndarray:
        flagged_tokens = np.flatnonzero(tree.has_flag(flag) & (tree.pos > NAME))
        next_words = content_words.searchsorted(flagged_tokens)
        follows_flag = np.zeros(tree.token_count, bool)
        follows_flag[content_words[next_words[next_words < len(content_words)]]] = True
        return follows_flag.take(right)

    def has_flag_before(flag: LexicalFlag) -> np.ndarray:
        """Return whether one of the two tokens before each left word has `flag`."""
        flagged_tokens = np.flatnonzero(tree.has_flag(flag))
        follows_flag = np.zeros(tree.token_count, bool)
        for distance in (1, 2):
            tokens = np.minimum(flagged_tokens + distance, max_index)
            follows_flag[tokens[sentence_id[tokens] == sentence_id[flagged_tokens]]] = True
        return follows_flag.take(tree.first_token.take(left))

    is_coordinated = tree.has_role(Role.CONJUNCT)[right] & (tree.head[right] == left)
    is_contrast = has_flag_between(LexicalFlag.CONTRAST)
    is_contrast |= is_coordinated & has_flag_before(LexicalFlag.CONTRAST)
    is_range = has_flag_before(LexicalFlag.RANGE_START) & has_flag_between(LexicalFlag.RANGE_END)
    next_tokens = np.minimum(tree.last_token[right] + 1, max_index)
    is_parenthetical = has_flag_between(LexicalFlag.OPEN_PARENTHESIS)
    is_parenthetical &= tree.has_flag(LexicalFlag.CLOSE_PARENTHESIS)[next_tokens]
    pairs = np.stack([left, right], axis=1)
    return {
        "or": pairs[is_coordinated & has_flag_between(LexicalFlag.DISJUNCTION)],
        "contrast": pairs[is_contrast],
        "range": pairs[is_range],
        "parallel": _extract_parallel_pairs(tree, content_words),
        "alias": np.concatenate([pairs[is_parenthetical], _extract_naming_pairs(tree)]),
    }


def _extract_parallel_pairs(tree: DependencyTree, words: np.ndarray) -> np.ndarray:
    """Match words with the same role under a repeated lemma: "high taxes and low taxes"."""

    def hash_lemmas(tokens: np.ndarray) -> np.ndarray:
        return tree.lemmas.hashes.take(tree.type_id.take(tokens))

    def hash_prepositions(tokens: np.ndarray) -> np.ndarray:
        return np.asarray(hash_lemmas(tree.preposition[tokens]) * (tree.preposition[tokens] >= 0))

    heads, roles = tree.head.take(words), tree.role.take(words)
    slot_keys = hash_lemmas(heads) ^ (roles.astype(np.uint16) << 8 | tree.pos.take(words))
    is_eligible = ~is_in(roles, Role.OTHER, Role.CONJUNCT)
    pairs = []
    for distance in range(1, _MAX_PARALLEL_DISTANCE + 1):
        is_match = slot_keys[:-distance] == slot_keys[distance:]
        is_match &= is_eligible[:-distance] & (heads[:-distance] != heads[distance:])
        indices = np.flatnonzero(is_match)
        left, right = words[indices], words[indices + distance]
        keep_mask = tree.sentence_id[left] == tree.sentence_id[right]
        keep_mask &= hash_prepositions(left) == hash_prepositions(right)
        pairs.append(np.stack([left[keep_mask], right[keep_mask]], axis=1))
    return np.concatenate(pairs)


def _extract_naming_pairs(tree: DependencyTree) -> np.ndarray:
    """Match "X, also called Y" and "X, known as Y"."""
    is_noun = is_in(tree.pos, NOUN, NAME)
    is_naming = tree.has_flag(LexicalFlag.NAMING_PARTICIPLE)
    is_naming &= tree.has_role(Role.NOUN_CLAUSE, Role.RELATIVE_CLAUSE)
    is_alias = is_noun & tree.has_head(is_naming) & (tree.token_index > tree.head)
    aliases, verbs = tree.find_first_child(is_alias), np.flatnonzero(is_naming)
    verbs = verbs[(aliases[verbs] >= 0) & is_noun[tree.head[verbs]]]
    return np.stack([tree.head[verbs], aliases[verbs]], axis=1)
