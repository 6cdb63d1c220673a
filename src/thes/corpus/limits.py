"""Input size limits, each well above real use. The manual lists them."""

from collections.abc import Callable

from thes.corpus.documents import ReadError, Skip

MAX_RUN_LENGTH = 200  # characters without a space; tokenization is quadratic in this
MAX_PASSAGE_LENGTH = 10_000  # characters; longer paragraphs are split
MAX_SENTENCE_TOKENS = 10_000  # of a pre-parsed sentence
MAX_RECORD_LENGTH = 64_000_000  # characters of a record, or of a file that is not streamed
MAX_DOCBIN_BYTES = 1_000_000_000  # decompressed; about 9 million tokens
MAX_MARKUP_DEPTH = 5_000  # HTML elements open at once; the parser's time is quadratic in them
MAX_UNCLOSED_FORMATTING = 500  # distinct tags such as <font> that the parser reopens in each block
MAX_ARCHIVE_DEPTH = 6  # compression and archive layers; a .tar.gz has two
MAX_EXPANSION_RATIO = 200  # decompressed size over compressed size; prose has 3 to 6
EXPANSION_ALLOWANCE_BYTES = 32_000_000  # decompressed bytes allowed regardless of the ratio


class ExpansionError(ReadError):
    """MAX_EXPANSION_RATIO is exceeded. This rejects the whole file, not only one member."""


class ExpansionGuard:
    """Compares one file's decompressed size, over all layers, with the bytes read from disk."""

    def __init__(self, name: str, get_position: Callable[[], int]) -> None:
        self._name = name
        self._get_position = get_position
        self._input_size = 0
        self._output_size = 0

    def add(self, size: int) -> None:
        self._output_size += size
        self._input_size = max(self._input_size, self._get_position())
        if self._output_size > EXPANSION_ALLOWANCE_BYTES + MAX_EXPANSION_RATIO * self._input_size:
            raise self.make_error()

    def make_error(self) -> ExpansionError:
        detail = f"over {MAX_EXPANSION_RATIO} times its size; if expected, decompress it first"
        return ExpansionError(Skip(self._name, "expands too much", detail))
