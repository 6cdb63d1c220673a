"""Add the fields of the `--metadata` table to the documents of a file."""

from collections.abc import Callable, Iterator

from thes.corpus.metadata_table import MetadataTable
from thes.errors import CorpusError
from thes.pipeline.retention import resolve_name
from thes.pipeline.segments import get_source_name, iterate_documents
from thes.store.catalog import FileRecord
from thes.store.metadata import ID_FIELD, MetadataRow, encode_rows


def annotate_file(record: FileRecord, table: MetadataTable) -> FileRecord:
    """Merge `table` into `record.metadata`. Its fields replace those of the same name."""
    paths = [resolve_name(record.path, get_source_name(source)) for source in record.sources]

    def merge_rows() -> Iterator[MetadataRow]:
        for source_index, row in iterate_documents(record):
            document_id = next((value for field, value in row if field == ID_FIELD), "")
            pairs = table.find_pairs(document_id, paths[source_index])
            fields = {field.casefold() for field, _ in pairs}
            yield [pair for pair in row if pair[0].casefold() not in fields] + pairs

    return record._replace(metadata=encode_rows(merge_rows()))


def report_unmatched_rows(
    table: MetadataTable, example_id: str, notify: Callable[[str], None]
) -> None:
    """Raise CorpusError if no row of `table` matched a document, and report it if some did not."""
    unmatched_keys = [key for key in table.keys if key not in table.matched_keys]
    if not table.matched_keys:
        raise CorpusError(
            f"No row of {table.path} matches a document: its first key is {unmatched_keys[0]!r}, "
            f"and the first document's id is {example_id!r}. Put document ids or file names in "
            "the first column, or in a column named id or file."
        )
    if unmatched_keys:
        notify(
            f"Rows of {table.path} that match no document: {len(unmatched_keys):,}, "
            f"such as {unmatched_keys[0]!r}."
        )
