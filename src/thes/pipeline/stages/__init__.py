"""The stages of a build. `ingestion` and `parsing` produce shards; all others derive from them.

To add a stage, write a module here that defines `STAGE`, a `thes.pipeline.stage.Stage`, and list
the module in `STAGE_NAMES` after the stages that write its inputs. The store must know the name of
a new component before an index can open it.
"""

from collections.abc import Iterable
from importlib import import_module

lazy from thes.pipeline.stage import Stage

# Module names, so that a worker imports only the stage whose task it runs.
STAGE_NAMES = (
    "locations",
    "documents",
    "vocabulary",
    "patterns",
    "abbreviations",
    "terms",
    "hierarchy",
    "counting",
    "spellings",
    "token_index",
    "encoding",
    "scoring",
)


def load_stages(names: Iterable[str] = STAGE_NAMES) -> list[Stage]:
    return [import_module(f"{__name__}.{name}").STAGE for name in names]
