"""The models and statistics that an index stores to score any pair at query time."""

from thes.errors import StoreError
from thes.scoring.measures import SCORING_VERSION, Measure
from thes.scoring.neighborhood import NeighborhoodModel
from thes.scoring.pair_model import PairModel
from thes.scoring.word_vectors import WordVectors
from thes.store.index import Index, get_neighbors_component
from thes.store.manifest import ComponentName
from thes.store.migrations import FORMAT_1_PAIR_MODEL


def get_scoring_version(index: Index, measure_name: str) -> int:
    """Return the version of a measure's stored table, or the current one if there is no table."""
    component = index.manifest.components.get(get_neighbors_component(measure_name))
    return component.version if component else SCORING_VERSION


def load_pair_model(index: Index, measure: Measure) -> PairModel:
    """Return the model that scored `measure`. Raise StoreError if it is absent or too new."""
    name = measure.name
    if name not in index.measures:
        raise StoreError(f"The index has no {name} scores. Run `thes score --measure {name}`.")
    if get_scoring_version(index, name) > SCORING_VERSION:
        raise StoreError(f"A later version of thes made the {name} scores. Run `thes score`.")
    has_pairs = ComponentName.PAIRS in index.manifest.components
    return PairModel(**(index.pairs.models[name] if has_pairs else FORMAT_1_PAIR_MODEL))


def load_neighborhood(index: Index) -> NeighborhoodModel:
    return index.get_neighbor_table("synonym").get_model_array


def load_vectors(index: Index) -> WordVectors:
    return WordVectors.from_arrays(index.pairs.vector_arrays)
