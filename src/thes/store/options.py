"""The build options that an index stores for later updates."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from thes.errors import UsageError


@dataclass(frozen=True)
class BuildOptions:
    """A new option needs a field with a default here, and a key in `schema.OPTION_KEYS`."""

    lang: str | None = None  # None: the model's language
    model: str | None = None  # None: the language's small pipeline
    field: str | None = None  # None: chosen for each file
    terms: bool = True
    min_count: int | None = None  # None: derived from the corpus size
    top: int = 200
    encoder: str | None = None  # None: the language's default; "none": no encoder
    where: tuple[str, ...] = ()  # the conditions that select documents
    metadata: str | None = None  # the absolute path of a metadata table

    def __post_init__(self) -> None:
        object.__setattr__(self, "where", tuple(self.where))  # JSON decodes it as a list

    def apply_overrides(self, reset: Iterable[str], **overrides: Any) -> Self:
        """Restore the defaults named in `reset`, then apply each override that is not None."""
        defaults = {option.name: option.default for option in fields(self)}
        changes = {name: value for name, value in overrides.items() if value is not None}
        for name in parse_option_names(reset):
            if overrides.get(name) is not None:
                raise UsageError(f"{name} is both given and reset. Pass only one of the two.")
            changes[name] = defaults[name]
        return replace(self, **changes)


def parse_option_names(names: Iterable[str]) -> list[str]:
    """Return BuildOptions field names for one or more names such as `min-count`."""
    valid_names = [option.name for option in fields(BuildOptions)]
    parsed = [name.replace("-", "_") for name in ([names] if isinstance(names, str) else names)]
    for name in parsed:
        if name not in valid_names:
            raise UsageError(f"Cannot reset {name!r}. The options are {', '.join(valid_names)}.")
    return parsed
