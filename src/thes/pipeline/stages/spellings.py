"""Link the words that differ only in hyphens, spaces or regional spelling."""

from functools import partial
from pathlib import Path

import numpy as np

from thes.arrays import find_distinct, find_indices, find_run_starts
from thes.extraction.string_column import CharacterClass, StringColumn
from thes.pipeline.stage import BuildState, Stage
from thes.pos import NAME, NOUN
from thes.spelling import make_spelling_key
from thes.store.manifest import ComponentName
from thes.store.spellings import write_spellings
from thes.store.strings import transform_strings

# Shorter alphabetic keys join unrelated symbols, such as "M-A" and "mA".
_MIN_KEY_LENGTH = 4


def _write_components(state: BuildState, outdated: list[str]) -> dict[str, Path]:
    vocabulary = state.open_index().vocabulary
    lemmas, pos_codes = vocabulary.lemmas.encoded, vocabulary.pos
    keys = StringColumn.from_encoded(
        transform_strings(lemmas, partial(make_spelling_key, lang=state.manifest.lang))
    )
    lowercase_hashes = StringColumn.from_encoded(transform_strings(lemmas, str.lower)).hashes
    changed_ids = np.flatnonzero((keys.hashes != lowercase_hashes) & (pos_codes <= NAME))
    is_linkable = (keys.lengths >= _MIN_KEY_LENGTH) | keys.has_class(CharacterClass.NON_LETTER)
    linkable_hashes = np.sort(keys.hashes[changed_ids[is_linkable[changed_ids]]])
    word_ids = np.flatnonzero(
        (find_indices(linkable_hashes, keys.hashes) >= 0) & (pos_codes <= NAME)
    )
    # A hyphen often changes the tag of a name: "IL-6" and "IL6".
    group_keys = keys.hashes[word_ids] + np.where(pos_codes == NAME, NOUN, pos_codes)[word_ids]
    first_indices, group_ids = find_distinct(group_keys)
    # Case alone makes no variant: "nM" is not "nm".
    is_variant = lowercase_hashes[word_ids] != lowercase_hashes[word_ids[first_indices]][group_ids]
    is_linked = np.bincount(group_ids, is_variant)[group_ids] > 0
    word_ids, group_ids = word_ids[is_linked], group_ids[is_linked]
    order = np.argsort(group_ids, kind="stable")
    group_starts = np.append(find_run_starts(group_ids[order]), len(order))
    path = state.context.writer.make_component_path(ComponentName.SPELLINGS)
    write_spellings(
        path, word_ids[order], group_starts, keys.take_encoded(changed_ids), changed_ids
    )
    return {ComponentName.SPELLINGS: path}


STAGE = Stage(
    outputs=[ComponentName.SPELLINGS],
    version=1,  # of the rules for spelling keys
    write=_write_components,
    inputs=[ComponentName.VOCABULARY],
    get_parameters=lambda state: [state.manifest.lang],
    reads_corpus=True,
)
