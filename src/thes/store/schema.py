"""Every name and code that an index stores, with the Python name that refers to it.

The stored spelling is the string on the right of each entry, and never changes once released.
The Python name on the left may be renamed freely.
"""

from enum import IntEnum, StrEnum

import numpy as np

from thes import pos

FORMAT = 2
SHARD_VERSION = 1

MANIFEST_NAME = "thes-index.json"
BACKUP_MANIFEST_NAME = "thes-index.backup"
COMPONENT_DIRECTORY_NAME = "tables"
SHARD_DIRECTORY_NAME = "shards"
CANDIDATE_DIRECTORY_NAME = "candidates"
CANDIDATE_SHARDS_KEY = "shards"  # in a candidate file's metadata: the names of its shards
COMPONENT_SUFFIX = ".pack"
SHARD_SUFFIX = ".shard"


class ManifestKey(StrEnum):
    FORMAT = "format"
    BUILD = "build"
    OPTIONS = "options"
    TOTALS = "totals"
    COMPONENTS = "components"


# Keywords are the attributes of BuildOptions, Manifest and Component.
OPTION_KEYS = frozendict(
    lang="lang",
    model="model",
    field="field",
    terms="terms",
    min_count="min_count",
    top="top",
    where="where",
    metadata="metadata",
    encoder="encoder",
)
BUILD_KEYS = frozendict(paths="paths", lang="lang", parser="parser", min_count="min_count")
TOTAL_KEYS = frozendict(
    file_count="files",
    document_count="documents",
    duplicate_count="duplicates",
    word_count="words",
    triple_count="triples",
)
COMPONENT_KEYS = frozendict(file="file", version="version", input_hash="input_hash")


class ComponentName(StrEnum):
    VOCABULARY = "vocabulary"
    COUNTS = "counts"
    OCCURRENCES = "occurrences"
    PATTERN_PAIRS = "cues"
    CATALOG = "catalog"
    LOCATIONS = "locations"
    SPELLINGS = "spellings"
    TOKEN_INDEX = "token-index"
    TERMS = "terms"
    ABBREVIATIONS = "abbreviations"
    HIERARCHY = "hierarchy"
    DOCUMENTS = "documents"
    DOCUMENT_FREQUENCIES = "document-frequencies"
    VECTORS = "vectors"
    PAIRS = "pairs"


NEIGHBORS_PREFIX = "neighbors-"
MEASURE_NAMES = (
    "lin",
    "synonym",
    "hybrid",
    "hindle",
    "hindle-r",
    "hindle-1990",
    "cosine",
    "dice",
    "jaccard",
)
# Every component that this release reads, with the command that adds it to an index.
COMPONENT_COMMANDS = frozendict(
    {str(name): "thes build CORPUS" for name in ComponentName}
    | {NEIGHBORS_PREFIX + name: f"thes score --measure {name}" for name in MEASURE_NAMES}
    | {"vectors": "thes score --measure hybrid", "pairs": "thes score"}
)


class ShardKey(StrEnum):
    SEGMENT_KEYS = "piece_keys"
    SEGMENT_PASSAGES = "piece_passages"
    SOURCE_POSITIONS = "places"
    PASSAGE_TOKENS = "passage_tokens"
    FORMS = "forms"
    LEMMAS = "lemmas"
    TAGS = "tags"  # UPOS, XPOS and features, joined by tabs in this order
    TYPE_TAGS = "type_tags"
    TYPES = "types"
    HEADS = "heads"
    LABELS = "labels"  # an array of ids, and in the metadata their names
    FLAGS = "flags"  # bit 0: a space follows; bit 1: a sentence starts
    PARSER = "parser"
    VERSION = "version"


class VocabularyKey(StrEnum):
    LEMMAS = "lemmas"
    FORMS = "forms"
    POS = "pos"
    FREQUENCY = "frequency"
    TERMS = "terms"
    FORM_HASHES = "spelling_keys"
    FORM_WORD_IDS = "spelling_words"


class SpellingsKey(StrEnum):
    GROUP_WORD_IDS = "group_word_ids"
    GROUP_STARTS = "group_starts"
    KEY_HASHES = "key_hashes"
    KEY_WORD_IDS = "key_word_ids"


class RowsKey(StrEnum):
    ROW_LENGTHS = "lengths"  # only in the temporary parts of a table
    ROW_STARTS = "row_starts"
    BLOCK_RECORDS = "block_records"
    BLOCK_BYTES = "block_bytes"
    BLOCKS = "blocks"
    RECORD_DTYPE = "record"
    DELTA_ENCODED = "rising"


class CountsKey(StrEnum):
    FEATURE_WORD = "feature_word"
    FEATURE_RELATION = "feature_relation"
    FEATURE_TOTAL = "feature_total"
    RELATION_TOTAL = "relation_total"
    RELATIONS = "relations"
    CLAUSE_COUNT = "clauses"
    COVERAGE = "coverage"  # optional


class NeighborsKey(StrEnum):
    HEADWORDS = "headwords"
    BEST_NEIGHBOR = "best"
    BEST_SCORE = "best_score"
    BEST_IS_OPPOSITE = "best_opposite"


class PatternPairsKey(StrEnum):
    PATTERNS = "kinds"


class TermsKey(StrEnum):
    ENTRY_FORMS = "entry_forms"
    ENTRY_WORD_IDS = "entry_word_ids"
    ENTRY_POS = "entry_pos"
    WORDS = "words"
    FORM_HASHES = "form_hashes"
    FORM_WORD_IDS = "form_word_ids"
    RANKING = "ranking"
    TERMHOOD = "termhood"
    MIN_FREQUENCY = "min_frequency"
    CORPUS_SIZE = "corpus_size"
    HEAD_POSITION = "head_position"


class AbbreviationsKey(StrEnum):
    SHORT_FORMS = "short_forms"
    LONG_FORMS = "long_forms"
    COUNTS = "counts"
    SHORT_HASHES = "short_hashes"
    LONG_HASHES = "long_hashes"


class HierarchyKey(StrEnum):
    PHRASES = "phrases"
    PHRASE_WIDTH = "phrase_width"
    HEADS = "heads"
    MATCHES = "matches"
    MATCH_STARTS = "match_starts"
    BROADER_COUNTS = "broader_counts"


class HierarchyPattern(IntEnum):
    EXAMPLE = 0  # "metals such as iron"
    INCLUSION = 1  # "metals, including iron"
    REMAINDER = 2  # "iron and other metals"
    COPULA = 3  # "iron is a metal"
    DEFINITE_COPULA = 4  # "iron is the metal that"
    APPOSITION = 5  # "iron, a metal"
    CLOSE_APPOSITION = 6  # "the metal iron"
    DEFINING = 7  # "rust refers to"
    NAMING = 8  # "an oxide called rust"


class VectorsKey(StrEnum):
    KEYS = "keys"
    VECTORS = "vectors"
    POLARITY_WEIGHTS = "polarity_weights"
    ENCODER = "encoder"
    PROFILE = "profile"


class PairsKey(StrEnum):
    RECORDS = "records"
    OPPOSITE_KEYS = "opposite_keys"
    MODELS = "models"  # JSON: by measure, the fields of a model file


class LocationsKey(StrEnum):
    LOCATIONS = "locations"
    SOURCES = "sources"
    SHARDS = "shards"


class TokenIndexKey(StrEnum):
    STRINGS = "strings"
    FORM_IDS = "form_ids"
    LEMMA_IDS = "lemma_ids"
    POS = "pos"
    COUNT_EXPONENTS = "count_exponents"  # the bit length of each entry's token count
    RANKS = "ranks"
    BUCKET_STARTS = "bucket_starts"
    CODES = "codes"
    FRAMES = "frames"
    FRAME_STARTS = "frame_starts"
    BLOCK_SIZE = "block_size"


class CatalogKey(StrEnum):
    FILES = "files"  # JSON rows of path, stat signature, sources and skipped parts
    SKIPPED = "skipped"  # JSON rows of name, reason and detail
    SEGMENT_BYTES = "piece_bytes"
    SEGMENTS = "pieces"
    # Absent from the catalogs of release 0.1.0.
    METADATA_BYTES = "metadata_bytes"
    METADATA = "metadata"
    EXCLUDED_COUNTS = "excluded_counts"
    TABLE_HASH = "table_hash"


class DocumentsKey(StrEnum):
    TOKEN_STARTS = "token_starts"
    WORD_COUNTS = "word_counts"
    FIELDS = "fields"  # the field with the empty name holds the source
    FIELD_ENTRY_STARTS = "field_entry_starts"
    FIELD_VALUE_STARTS = "field_value_starts"
    ENTRY_DOCUMENTS = "entry_documents"
    ENTRY_VALUES = "entry_values"  # relative to the field's first value
    VALUES = "values"
    FREQUENCIES = "frequencies"  # in the document-frequencies component


# Appended to the name of an array of strings, for the array of their offsets.
STRING_OFFSETS_SUFFIX = "_starts"

PATTERN_ARRAYS = frozendict(
    {
        "or": "or",
        "contrast": "contrast",
        "range": "range",
        "parallel": "echo",
        "alias": "alias",
        "abbreviation": "abbreviation",
    }
)
MODEL_ARRAYS = frozendict(
    local_density="model_crowding",
    rank_keys="model_rank_keys",
    rank_values="model_rank_values",
    indirect_contrast_keys="model_shadow_keys",
    indirect_contrast_values="model_shadow_values",
    argument_counts="model_argument_counts",
)
WORD_VECTOR_ARRAYS = frozendict(
    vectors="vectors",
    norms="norms",
    polarity_weights="polarity_weights",
    profiles="profiles",
    domain_weights="domain_weights",
)
POS_CODES = frozendict(
    {
        pos.NOUN: 0,
        pos.VERB: 1,
        pos.ADJ: 2,
        pos.ADV: 3,
        pos.NAME: 4,
        pos.PRON: 5,
        pos.DET: 6,
        pos.NUM: 7,
        pos.OTHER: 8,
    }
)


class RecordLayout:
    """A structured dtype, from `python_name=(stored_name, type)` in stored order."""

    def __init__(self, **fields: tuple[str, str]) -> None:
        self.dtype = np.dtype([(name, code) for name, (_, code) in fields.items()])
        self.stored_dtype = np.dtype(list(fields.values()))

    def encode_records(self, records: np.ndarray) -> np.ndarray:
        return records.view(self.stored_dtype)


SEGMENT_LAYOUT = RecordLayout(
    key=("key", "<u8"),
    document_key=("document", "<u8"),
    source_position=("place", "<i8"),
    source_index=("source", "<u4"),
    word_count=("words", "<u4"),
    is_parsed=("parsed", "?"),
)
LOCATION_LAYOUT = RecordLayout(
    position=("position", "<i8"),
    shard_index=("shard", "<u4"),
    segment_index=("piece", "<u4"),
    source_index=("source", "<u4"),
    source_position=("place", "<i8"),
)
OCCURRENCE_LAYOUT = RecordLayout(
    position=("position", "<i8"),
    relation=("relation", "<u2"),
    head_offset=("head", "<i2"),
    first_offset=("first", "i1"),
    last_offset=("last", "i1"),
    particle_offset=("particle", "i1"),
)
NEIGHBOR_LAYOUT = RecordLayout(
    neighbor=("neighbor", "<u4"),
    score=("score", "<f4"),
    shared_count=("shared", "<u4"),
    is_opposite=("opposite", "?"),
)
PAIR_LAYOUT = RecordLayout(
    first=("first", "<u4"),
    second=("second", "<u4"),
    confidence=("confidence", "<f4"),
    opposite_probability=("opposite_probability", "<f2"),
    corpus_similarity=("corpus_similarity", "<f2"),
    encoder_similarity=("encoder_similarity", "<f2"),
    spelling_similarity=("spelling_similarity", "<f2"),
    is_opposite=("opposite", "?"),
)
COUNT_LAYOUT = RecordLayout(feature=("feature", "<u4"), count=("count", "<u4"))
TERM_LAYOUT = RecordLayout(word=("word", "<u4"), head=("head", "<u4"), strength=("strength", "<f4"))
TERM_CANDIDATE_LAYOUT = RecordLayout(
    **{f"entry_{slot}": (f"entry_{slot}", "<u4") for slot in range(6)},
    count=("count", "<u4"),
    document_count=("document_count", "<u4"),
    limited_count=("limited_count", "<u4"),  # `count`, capped by dispersion
    variety=("variety", "<u4"),  # distinct adjacent words, on the side that has fewer
    cut_count=("cut_count", "<u4"),  # left and right edges at which the phrase continues
)
TERM_WORD_LAYOUT = RecordLayout(
    count=("count", "<u4"),
    general_frequency=("general_frequency", "<f4"),
    name_share=("name_share", "<f2"),
    lower_share=("lower_share", "<f2"),
    modifier_share=("modifier_share", "<f2"),
    is_acronym=("is_acronym", "?"),
    is_compound=("is_compound", "?"),
    is_symbol=("is_symbol", "?"),
)
PATTERN_PAIR_LAYOUT = RecordLayout(
    first=("first", "<u4"), second=("second", "<u4"), count=("count", "<u4")
)
HIERARCHY_MATCH_LAYOUT = RecordLayout(
    position=("position", "<i8"),
    narrower=("narrower", "<u4"),
    broader=("broader", "<u4"),
    length=("length", "u1"),
    pattern=("pattern", "u1"),
)
