"""Rules that extract grammatical relations between words from a dependency tree."""

from typing import NamedTuple

import numpy as np

from thes.arrays import join_keys
from thes.extraction.labels import Role, is_in
from thes.extraction.tags import CASES, TagFlag
from thes.extraction.tree import NOMINAL_POS, DependencyTree, resolve_links
from thes.extraction.voice import find_agents
from thes.pos import ADJ, ADV, DET, NAME, NOUN, NUM, PRON, VERB

RELATIONS = (
    *("subj", "obj", "iobj", "adj-mod", "adv-mod", "nmod", "det"),
    *("gen", "num-mod", "conj", "appo", "pred", "comp"),
)
SUBJ, OBJ, IOBJ, ADJ_MOD, ADV_MOD, NMOD, DETERMINER, GEN, NUM_MOD, CONJ, APPO, PRED, COMP = range(
    len(RELATIONS)
)
# The placeholder for all prepositional relations, until the corpus's prepositions are known.
PREP = len(RELATIONS)
# Obliques without an adposition. The relation code `OBL + i` stands for `CASE_RELATIONS[i]`.
OBL = PREP + 1
CASE_RELATIONS = ("obl", *(f"obl_{case}" for case in CASES))
_GENITIVE_CASE, _ACCUSATIVE_CASE = CASES.index("gen"), CASES.index("acc")
# The labels that need no case. Other subtypes mark adverbial nouns such as "today" and "a bit".
_OBLIQUE_LABELS = ("obl", "obl:arg", "obl:mod")
# The maximum length of a chain of verbs along which a subject is propagated.
_MAX_PROPAGATION_STEPS = 4


class Arcs(NamedTuple):
    """Arrays of shape (arc_count,): token indices, and `relation` codes as uint8."""

    head: np.ndarray
    relation: np.ndarray
    dependent: np.ndarray
    preposition: np.ndarray  # -1 unless the relation is PREP


def extract_arcs(tree: DependencyTree) -> Arcs:
    """Return the arcs between the words of `tree`."""
    extractor = _ArcExtractor(tree)
    extractor.add_arguments()
    extractor.add_modifiers()
    extractor.propagate_to_conjuncts()
    extractor.add_local_relations()
    arcs = extractor.collect_arcs()
    is_word = tree.pos <= NUM
    keep_mask = is_word.take(arcs.head) & is_word.take(arcs.dependent)
    keep_mask &= arcs.head != arcs.dependent
    kept_indices = np.flatnonzero(keep_mask)
    return Arcs(*(column.take(kept_indices) for column in arcs))


class _ArcExtractor:
    def __init__(self, tree: DependencyTree) -> None:
        self.tree = tree
        self.head_pos = tree.pos.take(tree.head)
        self.is_verb = tree.pos == VERB
        self.is_nominal = is_in(tree.pos, *NOMINAL_POS)
        self.is_noun = is_in(tree.pos, NOUN, NAME)
        self.has_noun_head = is_in(self.head_pos, NOUN, NAME)
        self.is_conjunct = tree.has_role(Role.CONJUNCT)
        self.first_conjunct = resolve_links(tree.head, self.is_conjunct)
        self.is_relative_pronoun = tree.has_flag(TagFlag.RELATIVE)
        is_relative_clause = tree.has_role(Role.RELATIVE_CLAUSE)
        if not tree.pack.has_subtyped_labels:
            is_relative_clause |= tree.has_label("acl")
        self.is_relative_clause = is_relative_clause.take(self.first_conjunct)
        self.is_agent = np.zeros(tree.token_count, bool)  # set by `add_arguments`
        self._batches: list[Arcs] = []

    def collect_arcs(self) -> Arcs:
        """Return all arcs added so far, in order of addition."""
        self._batches = [Arcs(*map(np.concatenate, zip(*self._batches, strict=True)))]
        return self._batches[0]

    def _add_arcs(self, heads: np.ndarray, relation: int, dependents: np.ndarray) -> None:
        is_prepositional = relation == PREP
        prepositions = (
            self.tree.preposition[dependents] if is_prepositional else np.full(len(heads), -1)
        )
        relations = np.full(len(heads), relation, np.uint8)
        if relation == OBL:
            relations += (self.tree.case[dependents] + 1).astype(np.uint8)
        antecedents = self._resolve_antecedents(dependents)
        self._batches.append(Arcs(heads, relations, antecedents, prepositions))

    def _add_tree_arcs(self, relation: int, dependent_mask: np.ndarray) -> None:
        dependents = np.flatnonzero(dependent_mask)
        self._add_arcs(self.tree.head.take(dependents), relation, dependents)

    def _add_argument_arcs(
        self, relation: int, arguments: np.ndarray, head_mask: np.ndarray
    ) -> None:
        heads = np.flatnonzero(head_mask & (arguments >= 0))
        self._add_arcs(heads, relation, arguments[heads])

    def _resolve_antecedents(self, tokens: np.ndarray) -> np.ndarray:
        """Replace each relative pronoun in `tokens` by the noun that it refers to."""
        indices, antecedents = np.flatnonzero(self.is_relative_pronoun.take(tokens)), tokens.copy()
        clauses = self.tree.head[tokens[indices]]
        has_antecedent = self.is_relative_clause[clauses]
        nouns = self.tree.head[self.first_conjunct[clauses[has_antecedent]]]
        antecedents[indices[has_antecedent]] = nouns
        return antecedents

    def add_arguments(self) -> None:
        """Add deep subjects, deep objects and the predicates of copulas."""
        tree, is_verb, is_nominal = self.tree, self.is_verb, self.is_nominal
        is_subject = tree.has_role(Role.SUBJECT, Role.PASSIVE_SUBJECT) & is_nominal
        subjects = tree.find_first_child(is_subject)
        is_object = tree.has_role(Role.OBJECT) & is_nominal
        is_indirect_object = tree.has_role(Role.INDIRECT_OBJECT)
        # Beside another object, a reflexive is the indirect one: "se lava las manos".
        is_reflexive = tree.has_flag(TagFlag.REFLEXIVE) & tree.has_label("obj")
        if is_reflexive.any():
            has_other_object = tree.has_head(tree.has_child(is_object & ~is_reflexive))
            is_indirect_object |= is_reflexive & has_other_object
        objects = tree.find_first_child(is_object & ~is_indirect_object)
        is_passive = tree.is_passive.copy()
        self._fill_clause_gaps(subjects, objects, is_passive)
        self._propagate_subjects(subjects, objects, is_passive)
        self._propagate_objects(objects, is_passive)
        self._add_argument_arcs(SUBJ, subjects, is_verb & ~is_passive)
        self._add_argument_arcs(OBJ, subjects, is_verb & is_passive & (objects < 0))
        self._add_argument_arcs(IOBJ, subjects, is_verb & is_passive & (objects >= 0))
        self._add_argument_arcs(OBJ, objects, is_verb)
        is_argument = is_nominal & (self.head_pos == VERB)
        self.is_agent = find_agents(tree, is_passive) & is_argument
        self._add_tree_arcs(SUBJ, self.is_agent)
        self._add_tree_arcs(OBJ, tree.has_label("compound:lvc") & is_argument)  # of a light verb
        self._add_tree_arcs(IOBJ, is_indirect_object & is_argument)

        has_copula = tree.has_child(tree.has_role(Role.COPULA))
        is_complement = tree.has_role(Role.PREDICATE)
        if tree.pack.has_verbless_clauses:
            has_copula |= subjects >= 0
            is_complement |= tree.has_role(Role.OPEN_CLAUSE) & (objects[tree.head] < 0)
        has_copula &= tree.preposition < 0
        predicates = np.flatnonzero((has_copula | is_complement) & is_in(tree.pos, NOUN, NAME, ADJ))
        heads = subjects[np.where(has_copula[predicates], predicates, tree.head[predicates])]
        self._add_arcs(self._resolve_antecedents(heads[heads >= 0]), PRED, predicates[heads >= 0])

    def _fill_clause_gaps(
        self, subjects: np.ndarray, objects: np.ndarray, is_passive: np.ndarray
    ) -> None:
        """Make the modified noun an argument: "a bill signed in May", "the water we drink"."""
        tree = self.tree
        modifies_noun = self.is_verb & self.has_noun_head
        is_past_participle = tree.has_flag(TagFlag.PAST_PARTICIPLE)
        is_reduced = modifies_noun & tree.has_role(Role.NOUN_CLAUSE, Role.MODIFIER) & (subjects < 0)
        is_reduced &= is_past_participle | tree.has_flag(TagFlag.PRESENT_PARTICIPLE)
        subjects[is_reduced] = tree.head[is_reduced]
        is_passive |= is_reduced & is_past_participle & ~tree.has_flag(TagFlag.ACTIVE_VOICE)

        fills_gap = tree.has_role(Role.PREDICATE, Role.OPEN_CLAUSE, Role.CLAUSE)
        fills_gap |= self.is_relative_pronoun | tree.has_child(self.is_relative_pronoun)
        has_gap = modifies_noun & tree.has_role(Role.RELATIVE_CLAUSE) & ~is_passive
        has_gap &= (subjects >= 0) & (objects < 0)
        has_gap &= ~tree.has_child(fills_gap) & ~tree.has_flag(TagFlag.AUXILIARY)
        objects[has_gap] = tree.head[has_gap]

    def _propagate_subjects(
        self, subjects: np.ndarray, objects: np.ndarray, is_passive: np.ndarray
    ) -> None:
        """Give a subjectless conjunct or open clause the subject of its head."""
        tree = self.tree
        lacks_subject = self.is_verb & (subjects < 0)
        verbs = np.flatnonzero(lacks_subject & tree.has_role(Role.CONJUNCT, Role.OPEN_CLAUSE))
        heads, is_conjunct = tree.head[verbs], self.is_conjunct[verbs]
        inherits_voice = tree.has_flag(TagFlag.PAST_PARTICIPLE)[verbs] & is_conjunct
        inherits_voice &= objects[verbs] < 0
        inherits_voice &= ~tree.has_child(tree.has_role(Role.AUXILIARY))[verbs]
        controllers = np.where(is_conjunct, -1, objects[heads])  # "asked the clerk to sign"
        for _ in range(_MAX_PROPAGATION_STEPS):
            subjects[verbs] = np.where(controllers >= 0, controllers, subjects[heads])
            is_passive[verbs] |= inherits_voice & is_passive[heads]

    def _propagate_objects(self, objects: np.ndarray, is_passive: np.ndarray) -> None:
        """Give the object to both verbs of "read and signed the order"."""
        is_coordinated_verb = self.is_verb & self.is_conjunct & (self.head_pos == VERB)
        right = np.flatnonzero(is_coordinated_verb & ~is_passive)
        left = self.tree.head[right]
        copy_left = (right - left == 2) & (objects[left] < 0) & (objects[right] > right)
        copy_left &= ~is_passive[left]
        copy_right = (objects[right] < 0) & (objects[left] > right)
        objects[left[copy_left]] = objects[right[copy_left]]
        objects[right[copy_right]] = objects[left[copy_right]]

    def add_modifiers(self) -> None:
        tree = self.tree
        is_modifier, has_preposition = tree.has_role(Role.MODIFIER), tree.preposition >= 0
        is_oblique = tree.has_role(Role.OBLIQUE) | tree.has_label("obl:agent")
        is_oblique &= ~self.is_agent
        has_case = self._add_case_relations(is_oblique & ~has_preposition)
        is_attribute = is_modifier | (is_oblique & ~has_preposition) | tree.has_role(Role.COMPOUND)
        if tree.pack.has_verbless_clauses:
            is_attribute |= tree.has_role(Role.NOUN_CLAUSE) & (tree.pos == ADJ)
        is_attribute &= self.has_noun_head & ~has_case
        self._add_tree_arcs(ADJ_MOD, is_attribute & (tree.pos == ADJ))
        self._add_tree_arcs(NMOD, is_attribute & self.is_noun)
        is_adverbial = is_modifier & is_in(tree.pos, ADV, ADJ)
        self._add_tree_arcs(ADV_MOD, is_adverbial & is_in(self.head_pos, VERB, ADJ, ADV))
        self._add_tree_arcs(GEN, tree.has_role(Role.GENITIVE) & self.has_noun_head)
        is_prepositional_object = is_oblique & has_preposition & self.is_nominal
        self._add_tree_arcs(PREP, is_prepositional_object & (self.head_pos <= NAME))

    def _add_case_relations(self, is_bare_oblique: np.ndarray) -> np.ndarray:
        """Add the obliques that have no adposition, and return a mask of them."""
        tree, has_case = self.tree, self.tree.case >= 0
        is_adverbial = is_bare_oblique & (has_case | tree.has_label(*_OBLIQUE_LABELS))
        # Korean treebanks label many nouns that have a case particle as adverbs or clauses.
        is_clause = tree.has_child(tree.has_role(Role.SUBJECT, Role.COPULA))
        is_mislabeled = tree.has_label("advcl", "advmod", "dislocated") & self.is_noun & ~is_clause
        is_adverbial |= is_mislabeled & (tree.case > _ACCUSATIVE_CASE) & (tree.preposition < 0)
        is_adverbial &= self.is_nominal & is_in(self.head_pos, VERB, ADJ, ADV)
        is_attribute = is_bare_oblique & self.is_nominal & self.has_noun_head
        is_attribute &= tree.case > _ACCUSATIVE_CASE
        is_genitive = is_attribute & (tree.case == _GENITIVE_CASE)
        self._add_tree_arcs(GEN, is_genitive)
        self._add_tree_arcs(OBL, (is_adverbial | is_attribute) & ~is_genitive)
        return np.asarray(is_adverbial | is_attribute)

    def propagate_to_conjuncts(self) -> None:
        """Copy each arc added so far to the later conjuncts of its dependent."""
        tree, first_conjunct, arcs = self.tree, self.first_conjunct, self.collect_arcs()
        is_clause = tree.has_child(tree.has_role(Role.SUBJECT, Role.COPULA))
        conjuncts = np.flatnonzero(self.is_conjunct & ~is_clause)
        firsts = first_conjunct[conjuncts]
        is_compatible = tree.pos[conjuncts] == tree.pos[firsts]
        is_compatible |= self.is_nominal[conjuncts] & self.is_nominal[firsts]
        conjuncts, firsts = conjuncts[is_compatible], firsts[is_compatible]
        has_conjunct = np.zeros(tree.token_count, bool)
        has_conjunct[firsts] = True
        arc_indices = np.flatnonzero(has_conjunct.take(arcs.dependent))
        # A clause on the first conjunct does not apply to the others: "men who hunt and boys".
        modified_tokens = tree.head[first_conjunct[arcs.head[arc_indices]]]
        arc_indices = arc_indices[modified_tokens != arcs.dependent[arc_indices]]
        left_indices, right_indices = join_keys(arcs.dependent[arc_indices], firsts)
        arc_indices, dependents = arc_indices[left_indices], conjuncts[right_indices]
        relations, own_prepositions = arcs.relation[arc_indices], tree.preposition[dependents]
        has_own_preposition = (relations == PREP) & (own_prepositions >= 0)
        prepositions = np.where(
            has_own_preposition, own_prepositions, arcs.preposition[arc_indices]
        )
        self._batches.append(Arcs(arcs.head[arc_indices], relations, dependents, prepositions))

    def add_local_relations(self) -> None:
        """Add the relations that are not propagated to conjuncts."""
        tree, pos = self.tree, self.tree.pos
        modifies_noun = tree.has_role(Role.MODIFIER) & self.has_noun_head
        is_determiner = modifies_noun & is_in(pos, DET, PRON) & ~self.is_relative_pronoun
        self._add_tree_arcs(DETERMINER, is_determiner)
        self._add_tree_arcs(NUM_MOD, modifies_noun & (pos == NUM))
        self._add_tree_arcs(CONJ, self.is_conjunct & (pos == self.head_pos) & (pos <= NAME))
        is_apposition = tree.has_role(Role.APPOSITION) & self.has_noun_head & self.is_noun
        self._add_tree_arcs(APPO, is_apposition)
        is_clause = tree.has_role(Role.OPEN_CLAUSE, Role.CLAUSE) & self.is_verb
        self._add_tree_arcs(COMP, is_clause & is_in(self.head_pos, VERB, ADJ))
