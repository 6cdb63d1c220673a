"""Report a file's invalid sentences, records or pages, with a bounded number of messages."""

from collections import Counter

from thes.corpus.documents import ReadError, Skip
from thes.corpus.input_stream import InputStream

_MAX_SKIPS_PER_REASON = 20


class RecordErrorLog:
    """Collects the record errors of one file until `report` is called."""

    def __init__(self, stream: InputStream, position_unit: str = "line") -> None:
        self._stream = stream
        self._position_unit = position_unit
        self._skips: list[Skip] = []
        self._reason_counts: Counter[str] = Counter()

    def add(self, source_position: int, reason: str, detail: str) -> None:
        self._reason_counts[reason] += 1
        if self._reason_counts[reason] <= _MAX_SKIPS_PER_REASON:
            detail = f"{self._position_unit} {source_position}: {detail}"
            self._skips.append(Skip(self._stream.name, reason, detail))

    def report(self, has_text: bool) -> None:
        """Pass the errors to `on_skip`, or raise the first as a ReadError unless `has_text`."""
        if self._skips and not has_text:
            first_skip = self._skips[0]
            raise ReadError(first_skip._replace(is_failure=first_skip.reason.startswith("broken")))
        for skip in self._skips:
            self._stream.on_skip(skip)
        for reason, count in self._reason_counts.items():
            if count > _MAX_SKIPS_PER_REASON:
                detail = f"{count - _MAX_SKIPS_PER_REASON:,} more"
                self._stream.on_skip(Skip(self._stream.name, reason, detail))
