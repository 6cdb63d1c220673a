"""Dependency trees over whole words, normalized across label schemes."""

from collections.abc import Callable, Container

import numpy as np

from thes.arrays import find_run_starts, renumber_ids
from thes.extraction.function_words import (
    mark_case_markers,
    merge_fixed_expressions,
    name_function_words,
)
from thes.extraction.labels import Role, get_roles, is_in
from thes.extraction.lexical_flags import LexicalFlag, compute_lexical_flags
from thes.extraction.normalization import normalize_parse
from thes.extraction.string_column import StringColumn
from thes.extraction.tags import NO_WORD, PREPOSITION, TagFlag, get_case, get_pos, get_tag_flags
from thes.extraction.technical_words import (
    attach_letters,
    attach_loan_phrases,
    find_species_epithets,
    retag_symbols,
)
from thes.extraction.voice import infer_passives, retag_participles
from thes.languages import get_language_pack
from thes.parse import SENTENCE_START, SPACE_AFTER, Parse
from thes.pos import ADJ, ADV, NAME, NOUN, NUM, PRON, VERB

NOMINAL_POS = (NOUN, NAME, PRON, NUM)
_MAX_HYPHENATED_TOKENS = 11
_MAX_PARTICLE_DISTANCE = 100
_TIGER_PACK = get_language_pack("de")  # these labels imply German, even if the language is unknown
_POINTER_JUMPING_STEPS = 6  # resolves chains of up to 2**6 links


class DependencyTree:
    """The trees of all sentences in a parse, as arrays of shape (token_count,).

    One token represents each word; the word's other tokens have the part of speech NO_WORD.
    Content words head their auxiliaries, their conjuncts and the objects of their prepositions.

    Attributes:
        parse: The parse with normalized lemmas. A preposition's lemma names its relation.
        forms, lemmas: Those of `parse`, by type id.
        case: An index into `tags.CASES`, or -1.
        head: The index of the head token. A root is its own head.
        role: The Role of the arc from the head.
        first_token, last_token: The inclusive span of the word that the token represents.
        representative: The index of the token that represents the word that the token is in.
        particle: The index of a verb's particle, or the token's own index.
        preposition: For the object of a preposition, the preposition's index; otherwise -1.
    """

    def __init__(self, parse: Parse, lang: str) -> None:
        self.pack = get_language_pack(lang)
        self.parse = parse = normalize_parse(parse, self.pack)
        self.token_count = len(parse.types)
        self.token_index = np.arange(self.token_count)
        self.type_id = parse.types.astype(np.intp)  # narrower indices are several times slower
        self.head = self.token_index + parse.heads
        self.role = get_roles(parse.label_names).take(parse.labels)
        self.role[np.flatnonzero(parse.heads == 0)] = Role.OTHER
        self.sentence_id = np.cumsum(parse.flags & SENTENCE_START > 0)
        tag_ids = parse.type_tags.astype(np.intp).take(self.type_id)
        self.pos = np.array([get_pos(tag) for tag in parse.tags], np.uint8).take(tag_ids)
        self._tag_flags = np.array(list(map(get_tag_flags, parse.tags)), np.uint16).take(tag_ids)
        self.case = np.array([get_case(tag) for tag in parse.tags], np.int8).take(tag_ids)
        self.forms = StringColumn.from_strings(parse.forms)
        self._lexical_flags = compute_lexical_flags(self.forms, lang).take(self.type_id)
        self.first_token = self.token_index.copy()
        self.last_token = self.token_index.copy()
        self.particle = self.token_index.copy()
        self.preposition = np.full(self.token_count, -1)
        self.is_passive = np.zeros(self.token_count, bool)
        self.representative = self.token_index.copy()
        retag_symbols(self)
        self._merge_multi_token_words()
        attach_loan_phrases(self)
        attach_letters(self)
        retag_participles(self)
        self._promote_main_verbs()
        self.is_passive |= infer_passives(self)
        self._merge_particles()
        self._reattach_conjuncts()
        mark_case_markers(self)
        fixed_spans = merge_fixed_expressions(self)
        self._collapse_prepositions()
        name_function_words(self, fixed_spans)
        added_forms = StringColumn.from_strings(self.parse.forms[len(self.forms) :])
        self.forms = StringColumn.concatenate([self.forms, added_forms])
        self.lemmas = StringColumn.from_strings(self.parse.lemmas)

    def has_flag(self, flag: TagFlag | LexicalFlag) -> np.ndarray:
        flags = self._tag_flags if isinstance(flag, TagFlag) else self._lexical_flags
        return flags & flag.value > 0

    def has_role(self, *roles: Role) -> np.ndarray:
        return is_in(self.role, *roles)

    def has_label(self, *labels: str) -> np.ndarray:
        """Return whether each token's own label, including its subtype, is one of `labels`."""
        label_ids = [index for index, name in enumerate(self.parse.label_names) if name in labels]
        return (
            is_in(self.parse.labels, *label_ids) if label_ids else np.zeros(self.token_count, bool)
        )

    def select_tokens(self, mask: np.ndarray, predicate: Callable[[str, str], bool]) -> np.ndarray:
        """Return the tokens in `mask` whose lower-case form and lemma satisfy `predicate`."""
        tokens, forms, lemmas = np.flatnonzero(mask), self.parse.forms, self.parse.lemmas
        type_ids, inverse = renumber_ids(self.type_id[tokens])
        is_match = [predicate(forms[i].lower(), lemmas[i].lower()) for i in type_ids.tolist()]
        return tokens.compress(np.array(is_match, bool)[inverse])

    def select_forms(self, mask: np.ndarray, forms: Container[str]) -> np.ndarray:
        """Return the tokens in `mask` whose lower-case form is in `forms`."""
        return self.select_tokens(mask, lambda form, lemma: form in forms)

    def has_head(self, mask: np.ndarray) -> np.ndarray:
        """Return whether `mask` is true for each token's head."""
        # The masks of another language's or scheme's rules are empty.
        return mask.take(self.head) if mask.any() else np.zeros(self.token_count, bool)

    def find_first_child(self, mask: np.ndarray) -> np.ndarray:
        """Return the index of each token's first dependent for which `mask` is true, or -1."""
        children = np.full(self.token_count, -1)
        candidates = np.flatnonzero(mask)[::-1]
        children[self.head[candidates]] = candidates
        return children

    def has_child(self, mask: np.ndarray) -> np.ndarray:
        """Return whether each token has a dependent for which `mask` is true."""
        is_head = np.zeros(self.token_count, bool)
        is_head[self.head.take(np.flatnonzero(mask))] = True
        return is_head

    def _merge_multi_token_words(self) -> None:
        """Merge the tokens that are joined by hyphens without spaces, and those of "E. coli"."""
        lacks_space = self.parse.flags & SPACE_AFTER == 0
        lacks_space[self.parse.passage_starts[1:] - 1] = False
        is_hyphen = self.has_flag(LexicalFlag.HYPHEN)
        is_text = ~is_hyphen & ~self.has_flag(TagFlag.PUNCTUATION)
        hyphens = 1 + np.flatnonzero(
            is_hyphen[1:-1] & lacks_space[:-2] & lacks_space[1:-1] & is_text[:-2] & is_text[2:]
        )
        if self.pack.enclitics:  # "vois-tu" is two words
            enclitics = self.select_forms(np.roll(is_hyphen, 1), self.pack.enclitics)
            hyphens = np.setdiff1d(hyphens, enclitics - 1)
        hyphens = hyphens[self.sentence_id[hyphens - 1] == self.sentence_id[hyphens + 1]]
        epithets = find_species_epithets(self)
        if not len(hyphens) + len(epithets):
            return
        joins_previous = np.zeros(self.token_count, bool)
        joins_previous[hyphens] = joins_previous[hyphens + 1] = joins_previous[epithets] = True
        members = np.flatnonzero(joins_previous | np.roll(joins_previous, -1))
        group_ids = np.cumsum(~joins_previous[members]) - 1
        first_tokens = members[find_run_starts(group_ids)]
        last_tokens = first_tokens + np.bincount(group_ids) - 1

        # A word takes the arc of its last token whose head is outside the word.
        heads = self.head[members]
        has_outer_head = (heads < first_tokens[group_ids]) | (heads > last_tokens[group_ids])
        has_outer_head |= heads == members
        words, arc_tokens = last_tokens.copy(), last_tokens.copy()
        arc_tokens[group_ids[has_outer_head]] = members[has_outer_head]
        is_candidate = has_outer_head & ~is_hyphen[members]
        words[group_ids[is_candidate]] = arc_tokens[group_ids[is_candidate]] = members[is_candidate]
        role, head, pos = self.role[arc_tokens], self.head[arc_tokens], self.pos[words]

        is_attributive = is_in(role, Role.MODIFIER, Role.COMPOUND, Role.OBLIQUE)
        is_attributive &= (head > last_tokens) & is_in(self.pos[head], NOUN, NAME)
        is_capitalized = self.has_flag(LexicalFlag.CAPITALIZED)[first_tokens]
        pos[pos > NAME] = NOUN
        pos[is_attributive & (is_in(pos, VERB, ADV) | (role == Role.MODIFIER))] = ADJ
        pos[is_capitalized & (self.pos[last_tokens] == NAME)] = NAME
        pos[np.isin(last_tokens, epithets)] = NAME
        pos[last_tokens - first_tokens >= _MAX_HYPHENATED_TOKENS] = NO_WORD

        self.role[members], self.pos[members] = Role.OTHER, NO_WORD
        self.role[words], self.head[words], self.pos[words] = role, head, pos
        self.first_token[words], self.last_token[words] = first_tokens, last_tokens
        case_flags = (LexicalFlag.CAPITALIZED | LexicalFlag.LOWERCASE).value
        self._lexical_flags[words] = self._lexical_flags[first_tokens] & case_flags
        self.representative[members] = words[group_ids]
        self.head = self.representative.take(self.head)

    def _promote_main_verbs(self) -> None:
        """Make main verbs the heads of their auxiliaries (TIGER does the reverse); mark voice."""
        is_governed = self.has_label("oc") & self.has_role(Role.CLAUSE)
        if is_governed.any():
            is_governed &= (self.pos == VERB) & self.has_head(self.has_flag(TagFlag.AUXILIARY))
            is_governed &= ~self.has_child(self.has_role(Role.SUBJECT))
            governed_verb = self.find_first_child(is_governed)
            auxiliaries = np.flatnonzero(governed_verb >= 0)
            verbs = governed_verb[
                self.select_forms(governed_verb >= 0, _TIGER_PACK.passive_auxiliaries)
            ]
            self.is_passive[verbs] = self.has_flag(TagFlag.PAST_PARTICIPLE)[verbs]
            main_verb = resolve_links(governed_verb, governed_verb >= 0)
            topmost = auxiliaries[governed_verb[self.head[auxiliaries]] != auxiliaries]
            self.role[main_verb[topmost]] = self.role[topmost]
            self.head[main_verb[topmost]] = self.head[topmost]
            self.role[auxiliaries] = Role.AUXILIARY
            self.head = main_verb[self.head]
            self.head[auxiliaries] = main_verb[auxiliaries]
        marks_passive = self.has_role(Role.PASSIVE_AUXILIARY, Role.PASSIVE_SUBJECT, Role.AGENT)
        self.is_passive[self.head[marks_passive]] = True
        is_auxiliary = self.has_role(Role.AUXILIARY, Role.PASSIVE_AUXILIARY, Role.COPULA)
        self.pos[np.flatnonzero(is_auxiliary)] = NO_WORD

    def _merge_particles(self) -> None:
        particles = np.flatnonzero(self.has_role(Role.PARTICLE))[::-1]  # the first one wins
        heads = self.head[particles]
        is_valid = (self.pos[heads] == VERB) & (abs(heads - particles) <= _MAX_PARTICLE_DISTANCE)
        self.particle[heads[is_valid]] = particles[is_valid]
        self.pos[particles[is_valid]] = NO_WORD

    def _reattach_conjuncts(self) -> None:
        """Move each conjunct from its coordinator (as in TIGER) to the preceding conjunct."""
        conjuncts = np.flatnonzero(self.has_role(Role.CONJUNCT))
        conjuncts = conjuncts[self.role[self.head[conjuncts]] == Role.COORDINATOR]
        self.head[conjuncts] = self.head[self.head[conjuncts]]

    def _collapse_prepositions(self) -> None:
        """Attach each preposition's object, as OBLIQUE or AGENT, to the preposition's head."""
        self.pos[self.has_role(Role.PREPOSITION) & (self.pos == VERB)] = PREPOSITION  # "according"
        is_preposition = self.pos == PREPOSITION
        self.preposition = self.find_first_child(self.has_role(Role.CASE) & is_preposition)
        # In TIGER, the object is the last nominal noun kernel element of the preposition.
        has_preposition_head = is_preposition.take(self.head)
        is_kernel = self.has_role(Role.MODIFIER) & has_preposition_head
        is_kernel &= is_in(self.pos, *NOMINAL_POS)
        kernels, last_kernel = np.flatnonzero(is_kernel), np.empty(self.token_count, np.intp)
        last_kernel[self.head[kernels]] = kernels
        is_kernel[kernels] = last_kernel[self.head[kernels]] == kernels
        objects = np.flatnonzero(self.has_role(Role.PREPOSITION_OBJECT) | is_kernel)
        prepositions = self.head[objects]
        # In "out of the house" and "in towns and in fields", the first preposition has the arc.
        is_chained = has_preposition_head & self.has_role(Role.PREPOSITION, Role.CONJUNCT)
        outermost = resolve_links(self.head, is_chained)[prepositions]
        self.preposition[objects] = prepositions
        self.role[objects] = np.where(self.role[outermost] == Role.AGENT, Role.AGENT, Role.OBLIQUE)
        self.head[objects] = self.head[outermost]
        self.role[prepositions] = self.role[outermost] = Role.PREPOSITION
        self.pos[prepositions] = PREPOSITION


def resolve_links(links: np.ndarray, is_linked: np.ndarray) -> np.ndarray:
    """Return, for each `i`, the first index of the chain `i, links[i], ...` not in `is_linked`."""
    chain_ends, linked_indices = np.arange(len(links)), np.flatnonzero(is_linked)
    chain_ends[linked_indices] = links[linked_indices]
    for _ in range(_POINTER_JUMPING_STEPS):
        chain_ends[linked_indices] = chain_ends[chain_ends[linked_indices]]
    return chain_ends
