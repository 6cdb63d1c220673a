"""The registry of export formats. Each writer module is imported on first use."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from thes.errors import UsageError


@dataclass(frozen=True)
class ExportFormat:
    """The writer and the defaults of an export format.

    Attributes:
        writer_name: A `module:function` in this package that takes a `Selection` and the options.
        summary: The description in `thes export --help`.
        output_type: A "text" writer yields strings, a "binary" writer also takes the stream to
            write to, and a "directory" writer yields a (name, byte chunks) pair per file.
        option_names: The format-specific keyword arguments of the writer.
        default_top: The default maximum number of neighbours per word, or None for all.
        is_synonym_list: The consumer treats every pair as synonymous and ignores scores.
        is_search_engine: The output expands queries, so it defaults to high-confidence pairs.
        marks_opposites: The format can label a pair as opposite.
        is_word_level: The output has one record per word and no pairs.
        is_glossary: The records are ranked terms, and `default_top` is their number.
    """

    writer_name: str
    summary: str
    output_type: Literal["text", "binary", "directory"] = "text"
    option_names: tuple[str, ...] = ()
    default_top: int | None = None
    is_synonym_list: bool = False
    is_search_engine: bool = False
    marks_opposites: bool = False
    is_word_level: bool = False
    is_glossary: bool = False

    def load_writer(self) -> Callable[..., Any]:
        writer: Callable[..., Any] = pkgutil.resolve_name(f"{__name__}.{self.writer_name}")
        return writer


FORMATS = frozendict(
    lin=ExportFormat("lin:generate_entries", "One entry per line, as in Lin's paper"),
    tsv=ExportFormat(
        "tables:generate_tsv", "The columns of `thes neighbors`", marks_opposites=True
    ),
    csv=ExportFormat(
        "tables:generate_csv", "The same columns, for a spreadsheet", marks_opposites=True
    ),
    jsonl=ExportFormat(
        "tables:generate_jsonl", "The same columns, as JSON Lines", marks_opposites=True
    ),
    solr=ExportFormat(
        "solr:generate_rules",
        "Synonym rules for Solr and Lucene, plain or --weighted",
        option_names=("stopwords", "weighted"),
        default_top=10,
        is_synonym_list=True,
        is_search_engine=True,
    ),
    opensearch=ExportFormat(
        "opensearch:generate_files",
        "A directory of rules and settings for OpenSearch and Elasticsearch",
        output_type="directory",
        default_top=10,
        is_synonym_list=True,
        is_search_engine=True,
    ),
    postgres=ExportFormat(
        "postgres:generate_script",
        "SQL for query expansion and ranking in PostgreSQL",
        option_names=("search_config",),
        default_top=10,
        is_synonym_list=True,
        is_search_engine=True,
    ),
    mythes=ExportFormat(
        "mythes:generate_files",
        "A directory with a LibreOffice thesaurus and its .oxt",
        output_type="directory",
        option_names=("locale",),
        default_top=10,
        is_synonym_list=True,
    ),
    skos=ExportFormat(
        "skos:generate_turtle", "SKOS concepts in Turtle", option_names=("base",), default_top=10
    ),
    tbx=ExportFormat(
        "tbx:generate_termbase",
        "A glossary in TBX-Basic, for translation tools",
        default_top=200,
        is_word_level=True,
        is_glossary=True,
    ),
    xlsx=ExportFormat(
        "xlsx:write_glossary",
        "A glossary as an Excel workbook",
        output_type="binary",
        default_top=200,
        is_word_level=True,
        is_glossary=True,
    ),
    graphml=ExportFormat(
        "graphml:generate_graph",
        "A graph for Gephi or NetworkX",
        default_top=10,
        marks_opposites=True,
    ),
    html=ExportFormat(
        "html:generate_files",
        "A directory with a static, searchable website",
        output_type="directory",
        option_names=("sentences",),
        default_top=10,
        is_synonym_list=True,
    ),
    nltk=ExportFormat(
        "nltk:generate_files",
        "A directory for NLTK's Lin thesaurus reader",
        output_type="directory",
    ),
    word2vec=ExportFormat(
        "word2vec:generate_vectors",
        "Word vectors as text",
        option_names=("dimensions",),
        is_word_level=True,
    ),
    npz=ExportFormat(
        "npz:write_counts",
        "The sparse count matrix and its labels",
        output_type="binary",
        is_word_level=True,
    ),
)
_ALIASES = frozendict(elasticsearch="opensearch", postgresql="postgres")


def resolve_format(name: str) -> str:
    """Return the key in FORMATS for a case-insensitive format name or alias."""
    canonical_name = _ALIASES.get(name.lower(), name.lower())
    if canonical_name not in FORMATS:
        raise UsageError(f"Unknown export format {name!r}. Use one of {', '.join(FORMATS)}.")
    return canonical_name
