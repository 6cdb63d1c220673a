"""Identification and naming of adpositions and fixed expressions in a dependency tree."""

import re
import unicodedata
from typing import TYPE_CHECKING

import numpy as np

from thes.arrays import find_run_starts, renumber_ids
from thes.extraction.labels import Role, is_in
from thes.extraction.normalization import replace_words
from thes.extraction.tags import NO_WORD, PREPOSITION, TagFlag
from thes.id_map import IdMap
from thes.languages import LanguagePack
from thes.pos import ADV, DET, NAME, NOUN

if TYPE_CHECKING:
    from thes.extraction.tree import DependencyTree

_LETTER_CATEGORIES = ("Ll", "Lu", "Lt", "Lm", "Lo", "Mn", "Mc", "Cf")
# By the index of a fixed expression's first token, the index of its last.
type FixedSpans = dict[int, int]


def mark_case_markers(tree: DependencyTree) -> None:
    """Tag the case marker of each oblique as a preposition: "comme", "debido a", "des"."""
    has_oblique_head = tree.has_head(tree.has_role(Role.OBLIQUE, Role.AGENT))
    is_marker = tree.has_role(Role.CASE) & has_oblique_head & ~tree.has_flag(TagFlag.PUNCTUATION)
    lacks_marker = has_oblique_head & ~tree.has_head(tree.has_child(is_marker))
    is_phrase = is_in(tree.pos, NOUN, NAME) & ~tree.has_child(tree.has_role(Role.COPULA))
    is_marker |= tree.has_label("mark") & lacks_marker & tree.has_head(is_phrase)  # "como"
    if tree.pack.contractions:
        # A parser often labels a contraction of a preposition and an article as a determiner.
        is_candidate = has_oblique_head & ~tree.has_head(tree.has_child(is_marker))
        is_candidate |= has_oblique_head & np.roll(tree.has_role(Role.FIXED), 1)  # "a través del"
        is_candidate &= tree.pos == DET
        is_marker[tree.select_forms(is_candidate, tree.pack.contractions)] = True
    tree.role[is_marker], tree.pos[is_marker] = Role.CASE, PREPOSITION


def merge_fixed_expressions(tree: DependencyTree) -> FixedSpans:
    """Represent each fixed expression or compound adposition by its first token."""
    is_marker = tree.has_role(Role.CASE) & (tree.pos == PREPOSITION)
    is_fixed = tree.has_role(Role.FIXED) & (tree.head < tree.token_index)
    if not (is_marker.any() or is_fixed.any()):
        return {}
    joins_previous = is_fixed.copy()
    owners = np.where(is_fixed, tree.head, tree.token_index)[:-1]
    joins_previous[1:] |= is_marker[1:] & is_marker[owners] & (tree.head[1:] == tree.head[owners])
    tokens = np.flatnonzero(joins_previous)
    run_starts = find_run_starts(tokens - np.arange(len(tokens)))
    first_tokens = tokens[run_starts] - 1
    last_tokens = first_tokens + np.diff(run_starts, append=len(tokens))
    # A discontinuous expression remains separate words.
    is_continuous = ~is_fixed[first_tokens + 1] | (tree.head[first_tokens + 1] == first_tokens)
    tokens = tokens[np.repeat(is_continuous, last_tokens - first_tokens)]
    first_tokens, last_tokens = first_tokens[is_continuous], last_tokens[is_continuous]

    # An adverb has no verb and ends in no function word, unlike "c'est que" and "plus de".
    is_adverb = tree.has_label("advmod") & ~tree.has_child(
        is_fixed & tree.has_flag(TagFlag.AUXILIARY)
    )
    is_adverb = is_adverb[first_tokens] & (tree.pos[last_tokens] < PREPOSITION)
    is_connective = tree.has_label("advmod", "mark", "cc") & ~is_marker
    tree.pos[tokens] = tree.pos[first_tokens[is_connective[first_tokens]]] = NO_WORD
    tree.pos[first_tokens[is_adverb]] = ADV
    is_named = is_adverb | is_marker[first_tokens]
    return dict(zip(first_tokens[is_named].tolist(), last_tokens[is_named].tolist(), strict=True))


def name_function_words(tree: DependencyTree, fixed_spans: FixedSpans) -> None:
    """Set the lemma of each preposition to its relation's name, and join fixed expressions."""
    parse, pack = tree.parse, tree.pack
    tokens = np.flatnonzero(tree.pos == PREPOSITION)
    type_ids, word_indices = renumber_ids(tree.type_id[tokens])
    words = [
        (parse.forms[type_id], _name_preposition(parse.forms[type_id], parse.lemmas[type_id], pack))
        for type_id in type_ids.tolist()
    ]
    expressions = IdMap[tuple[str, str]]()
    expression_indices = []
    for first_token, last_token in fixed_spans.items():
        forms = [parse.forms[type_id] for type_id in tree.type_id[first_token : last_token + 1]]
        if tree.pos[first_token] == PREPOSITION:
            last_form = forms[-1].lower()
            lemma = _join_forms([*forms[:-1], pack.contractions.get(last_form, last_form)], "_")
            word = forms[0], lemma
        else:
            word = (_join_forms(forms, " "),) * 2
        expression_indices.append(len(words) + expressions[word])
    tree.parse = replace_words(
        parse,
        np.concatenate([tokens, np.fromiter(fixed_spans, np.intp)]),
        np.concatenate([word_indices, np.array(expression_indices, np.intp)]),
        [*words, *expressions],
    )
    tree.type_id = tree.parse.types.astype(np.intp)


def is_preposition_name(name: str) -> bool:
    """Return whether `name` is words of letters and combining marks, in any script."""
    return all(
        word and all(unicodedata.category(character) in _LETTER_CATEGORIES for character in word)
        for word in re.split("[_']", name)
    )


def _name_preposition(form: str, lemma: str, pack: LanguagePack) -> str:
    if form.endswith(pack.participle_suffixes):  # "including"
        return form.lower()
    if pack.contractions:  # the lemmatizer may take a preposition for a noun or verb: "sou"
        return pack.contractions.get(form.lower(), form.lower())
    return lemma.lower()


def _join_forms(forms: list[str], separator: str) -> str:
    """Join `forms` in lower case, with no `separator` beside an elision's apostrophe."""
    return separator.join(forms).lower().replace(f"'{separator}", "'")
