"""Corrections to a dependency tree for words that parsers trained on news text misanalyze."""

import re

import numpy as np

from thes.arrays import find_indices, renumber_ids
from thes.extraction.labels import Role, is_in
from thes.extraction.lexical_flags import LexicalFlag
from thes.extraction.string_column import CharacterClass
from thes.extraction.tags import LETTER, NO_WORD, PREPOSITION
from thes.parse import SPACE_AFTER
from thes.pos import ADJ, ADV, DET, NAME, NOUN, NUM, PRON, VERB
lazy from thes.extraction.tree import DependencyTree

_ATTRIBUTE_ROLES = (Role.COMPOUND, Role.MODIFIER, Role.OBLIQUE)
# "A20T", "Ca2+", "C#", "I/O" and ".NET".
_SYMBOL = re.compile(r"[A-Z](?:[A-Za-z]*\d\w*\+?|\w*[+#⁺]+|[A-Z]*/[A-Z]+)|\.NET")
_EPITHET = re.compile(r"[a-z]{3,}")
_LATIN_EPITHET = re.compile(r"[a-z]{3,}(?:ae?|is?|u[ms]|[ae]ns|ster)")
_QUANTITY = re.compile(r"\W?\d[\W\d]*|°")
_UNIT_SYMBOL = re.compile(r"[a-zµμACFJKLMNUVWX]")


def retag_symbols(tree: DependencyTree) -> None:
    """Tag as a name each symbol that was tagged as a number, a function word or punctuation."""
    has_capital = tree.forms.has_class(CharacterClass.UPPERCASE).take(tree.type_id)
    tokens = np.flatnonzero((tree.pos > NAME) & has_capital)
    tree.pos[tokens[_match_forms(tree, tokens, _SYMBOL)]] = NAME


def find_species_epithets(tree: DependencyTree) -> np.ndarray:
    """Return the index of the second token of each name such as "E. coli"."""
    initials = _find_initials(tree)
    initials = initials[initials + 1 < tree.token_count]
    # The last initial of "z. B." is no genus.
    initials = initials[~tree.has_flag(LexicalFlag.INITIAL)[initials - 1] | (initials == 0)]
    tokens = initials[find_indices(tree.parse.passage_starts, initials + 1) < 0] + 1
    is_epithet = is_in(tree.pos[tokens], NOUN, NAME) & _match_forms(tree, tokens, _EPITHET)
    is_mistagged = is_in(tree.pos[tokens], VERB, ADJ, ADV, NO_WORD)
    return np.asarray(
        tokens[is_epithet | (is_mistagged & _match_forms(tree, tokens, _LATIN_EPITHET))]
    )


def attach_loan_phrases(tree: DependencyTree) -> None:
    """Make "in vitro" an adjective if it modifies a following noun, and otherwise an adverb."""
    tokens = np.flatnonzero(tree.has_flag(LexicalFlag.LOAN_PHRASE) & (tree.pos != NO_WORD))
    heads = tree.head[tokens]
    is_adjective = is_in(tree.role[tokens], *_ATTRIBUTE_ROLES) & (heads > tokens)
    is_adjective &= is_in(tree.pos[heads], NOUN, NAME)
    previous = _get_adjacent_words(tree, tokens, -1)
    heads_noun = ~is_adjective & (tree.head[previous] == tokens) & _is_noun(tree, previous)
    heads_noun &= tree.role[previous] == Role.COMPOUND
    _move_arcs(tree, tokens[heads_noun], previous[heads_noun])
    tree.pos[tokens] = np.where(is_adjective, ADJ, ADV)
    is_modifier = is_adjective | is_in(tree.role[tokens], Role.OBJECT, Role.COMPOUND)
    tree.role[tokens[is_modifier]] = Role.MODIFIER


def attach_letters(tree: DependencyTree) -> None:
    """Make each letter that designates a noun ("T cell", "vitamin D") a LETTER dependent of it."""
    is_capitalized = tree.has_flag(LexicalFlag.CAPITALIZED)
    is_function_word = is_in(tree.pos, PRON, DET, PREPOSITION)
    is_letter = tree.has_flag(LexicalFlag.LETTER) & (is_capitalized | ~is_function_word)
    is_letter[_find_initials(tree)] = True
    tokens = np.flatnonzero(is_letter)
    previous, following = (_get_adjacent_words(tree, tokens, step) for step in (-1, 1))
    heads, roles = tree.head[tokens], tree.role[tokens]
    is_initial = tree.has_flag(LexicalFlag.INITIAL)[tokens]

    is_candidate = tree.representative[tokens] == tokens
    is_candidate &= ~is_function_word[tokens] | (roles != Role.SUBJECT)  # "the book I read"
    follows_space = tree.parse.flags[tokens - 1] & SPACE_AFTER > 0
    is_unit = ~follows_space | _match_forms(tree, tokens, _UNIT_SYMBOL)  # "293T", "5 g"
    is_candidate &= ~(is_unit & _match_forms(tree, previous, _QUANTITY))
    is_candidate &= is_capitalized[tokens] | ~is_in(tree.pos[tokens], VERB, NUM)
    follows_noun = is_candidate & _is_noun(tree, previous) & (previous != tokens)
    follows_noun &= follows_space
    follows_noun &= (
        (tree.head[previous] == tokens) | (tree.head[previous] == heads) | (heads == previous)
    )
    # An initial after a common noun is a letter with the sentence's period, unless a name follows.
    follows_noun &= (
        ~is_initial
        | (~is_capitalized[previous] & (tree.pos[following] != NAME))
        | (~is_capitalized[previous] & (following == tokens))
    )
    precedes_noun = is_candidate & _is_noun(tree, following) & (following != tokens) & ~is_initial
    precedes_noun &= is_in(roles, *_ATTRIBUTE_ROLES, Role.CONJUNCT)
    precedes_noun &= (tree.head[following] != tokens) & ((heads > tokens) | ~follows_noun)
    precedes_noun &= follows_noun | ~is_function_word[tokens]

    is_attached = precedes_noun | follows_noun
    letters, nouns = tokens[is_attached], np.where(precedes_noun, following, previous)[is_attached]
    _move_arcs(tree, letters, nouns)
    tree.pos[letters] = LETTER


def _move_arcs(tree: DependencyTree, modifiers: np.ndarray, nouns: np.ndarray) -> None:
    """Make `modifiers` childless dependents of `nouns`, which take the arcs that they had."""
    is_reversed = tree.head[nouns] == modifiers
    tree.role[nouns[is_reversed]] = tree.role[modifiers[is_reversed]]
    tree.head[nouns[is_reversed]] = tree.head[modifiers[is_reversed]]
    if len(modifiers):
        new_heads = tree.token_index.copy()
        new_heads[modifiers] = nouns
        tree.head = new_heads.take(tree.head)
        tree.head[modifiers], tree.role[modifiers] = nouns, Role.COMPOUND


def _find_initials(tree: DependencyTree) -> np.ndarray:
    tokens = np.flatnonzero(tree.has_flag(LexicalFlag.INITIAL))
    return np.asarray(tokens[tree.has_flag(LexicalFlag.CAPITALIZED)[tokens]])


def _get_adjacent_words(tree: DependencyTree, tokens: np.ndarray, step: int) -> np.ndarray:
    """Return the word `step` tokens after each of `tokens` in its sentence, or the token itself."""
    adjacent = np.clip(tokens + step, 0, tree.token_count - 1)
    is_same_sentence = tree.sentence_id[adjacent] == tree.sentence_id[tokens]
    return np.where(is_same_sentence, tree.representative[adjacent], tokens)


def _is_noun(tree: DependencyTree, tokens: np.ndarray) -> np.ndarray:
    """Return whether each of `tokens` is a noun or name other than a letter."""
    is_letter = tree.has_flag(LexicalFlag.LETTER | LexicalFlag.INITIAL)[tokens]
    return np.asarray(is_in(tree.pos[tokens], NOUN, NAME) & ~is_letter)


def _match_forms(tree: DependencyTree, tokens: np.ndarray, pattern: re.Pattern[str]) -> np.ndarray:
    """Return whether `pattern` matches the form of each of `tokens`, testing each type once."""
    type_ids, indices = renumber_ids(tree.type_id.take(tokens))
    matches = map(pattern.fullmatch, map(tree.parse.forms.__getitem__, type_ids.tolist()))
    return np.fromiter(map(bool, matches), bool).take(indices)
