"""The interface through which a build reports its progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """Discards all reports. Subclass it to display the progress of a build."""

    def notice(self, message: str) -> None:
        """Report a `message` that the user should see immediately."""

    @contextmanager
    def stage(self, name: str, total: int, unit: str) -> Iterator[Callable[[int], object]]:
        """Report the stage `name`, whose work is `total` times `unit`.

        Yields:
            A function that takes the number of units completed since its previous call.
        """
        yield lambda unit_count: None
