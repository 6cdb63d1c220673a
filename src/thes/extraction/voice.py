"""Detection of passives and their agents where the dependency labels do not identify them."""

from typing import TYPE_CHECKING

import numpy as np

from thes.extraction.labels import Role
from thes.extraction.tags import TagFlag
from thes.pos import ADJ, VERB

if TYPE_CHECKING:
    from thes.extraction.tree import DependencyTree


def retag_participles(tree: DependencyTree) -> None:
    """Make a verb of each participle that is tagged as an adjective but has an infinitive lemma."""
    if suffixes := tree.pack.participle_lemma_suffixes:
        is_participle = tree.has_flag(TagFlag.PAST_PARTICIPLE | TagFlag.PRESENT_PARTICIPLE)
        tokens = tree.select_tokens(
            is_participle & (tree.pos == ADJ), lambda form, lemma: lemma.endswith(suffixes)
        )
        tree.pos[tokens] = VERB


def infer_passives(tree: DependencyTree) -> np.ndarray:
    """Return a mask of the verbs that are passive by their features, auxiliary or clitic."""
    pack = tree.pack
    is_passive = tree.has_child(tree.has_role(Role.PASSIVE_CLITIC))
    if not pack.has_subtyped_labels:
        # With an auxiliary, a subject in an oblique case is the agent: Finnish "hänen on tehtävä".
        has_oblique_subject = tree.has_child(tree.has_role(Role.SUBJECT) & (tree.case >= 0))
        has_oblique_subject &= tree.has_child(tree.has_role(Role.AUXILIARY, Role.COPULA))
        tokens = tree.select_tokens(
            tree.has_flag(TagFlag.PASSIVE_VOICE) & ~has_oblique_subject,
            lambda form, lemma: not lemma.endswith(pack.deponent_suffixes),
        )
        is_passive[tokens] = True
    if pack.passive_auxiliaries:
        is_participle = tree.has_flag(TagFlag.PAST_PARTICIPLE) | (not pack.has_participles)
        is_participle &= ~tree.has_flag(TagFlag.ACTIVE_VOICE)
        is_auxiliary = tree.has_label("aux", "cop") & is_participle[tree.head]
        auxiliaries = tree.select_tokens(
            is_auxiliary, lambda form, lemma: lemma in pack.passive_auxiliaries
        )
        is_passive[tree.head[auxiliaries]] = True
    has_object = tree.has_child(tree.has_role(Role.OBJECT) & ~tree.has_flag(TagFlag.REFLEXIVE))
    is_passive &= (tree.pos == VERB) & ~has_object
    return is_passive


def find_agents(tree: DependencyTree, is_passive: np.ndarray) -> np.ndarray:
    """Return a mask of the agents: those with the label, and obliques with an agent preposition."""
    is_agent = tree.has_role(Role.AGENT)
    if tree.pack.agent_prepositions:
        # A reflexive passive takes no agent: "se vende por kilos".
        accepts_agent = is_passive & ~tree.has_child(is_agent | tree.has_role(Role.PASSIVE_CLITIC))
        is_candidate = tree.has_role(Role.OBLIQUE) & (tree.preposition >= 0)
        is_candidate &= accepts_agent[tree.head]
        is_marker = np.zeros(tree.token_count, bool)
        is_marker[tree.preposition[is_candidate]] = True
        markers = tree.select_tokens(
            is_marker, lambda form, lemma: lemma in tree.pack.agent_prepositions
        )
        is_agent |= is_candidate & np.isin(tree.preposition, markers)
    return is_agent
