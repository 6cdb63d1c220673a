"""Read spaCy DocBin files, with one document per Doc."""

import zlib
from collections.abc import Iterator

from thes.corpus.documents import Document, Passage
from thes.corpus.input_stream import BLOCK_SIZE, InputStream
from thes.corpus.lemma_coverage import LemmaCoverage
from thes.corpus.limits import MAX_DOCBIN_BYTES
from thes.corpus.record_errors import RecordErrorLog
from thes.corpus.serialization import InvalidSentence, serialize_sentence
from thes.parse import Token
from thes.syntax.docbin import read_docbin_sentences


def read_documents(stream: InputStream) -> Iterator[Document]:
    error_log, has_text = RecordErrorLog(stream, "row"), False
    coverage = LemmaCoverage()
    for row_number, sentences in enumerate(read_docbin_sentences(_read_validated_bytes(stream)), 1):
        if passages := convert_sentences(sentences, row_number, error_log, coverage):
            has_text = True
            yield Document(stream.name, "row", True, iter(passages))
    error_log.report(has_text)
    coverage.report_missing(stream)


def convert_sentences(
    sentences: list[list[Token]],
    row_number: int,
    error_log: RecordErrorLog,
    coverage: LemmaCoverage,
) -> list[Passage]:
    """Return a passage for each valid sentence of one Doc, and log the others."""
    passages = []
    for tokens in sentences:
        sentence = serialize_sentence(tokens)
        if isinstance(sentence, InvalidSentence):
            error_log.add(row_number, *sentence)
        elif sentence:
            coverage.add_sentence(tokens)
            passages.append(Passage(sentence, row_number))
    return passages


def _read_validated_bytes(stream: InputStream) -> bytes:
    """Return the file's bytes, after checking the size that spaCy will decompress in memory."""
    decompressor, blocks, output_size = zlib.decompressobj(), [], 0
    for block in stream.iter_blocks():
        blocks.append(block)
        while block and not decompressor.eof:
            output = decompressor.decompress(block, BLOCK_SIZE)
            if not output_size and b"attrs" not in output[:64]:
                raise stream.make_read_error("not text")
            output_size += len(output)
            if output_size > MAX_DOCBIN_BYTES:
                detail = (
                    f"over {MAX_DOCBIN_BYTES:,} bytes unpacked; save it as several DocBin files"
                )
                raise stream.make_read_error("too large", detail)
            block = decompressor.unconsumed_tail
    return b"".join(blocks)
