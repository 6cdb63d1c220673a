"""The schema of a language pack."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from thes.languages.hierarchy_cues import HierarchyCues
from thes.parse import Tag

type FormGenerator = Callable[[str], list[str]]
# Maps a form, its lemma and its tag to the corrected lemma and tag.
type WordNormalizer = Callable[[str, str, Tag], tuple[str, Tag]]

# Context templates for languages with postpositions and a clause-final verb.
HEAD_FINAL_TEMPLATES = frozendict(
    obj="DEPENDENT HEAD",
    iobj="DEPENDENT … HEAD",
    gen="DEPENDENT … HEAD",
    comp="DEPENDENT … HEAD",
    prep="DEPENDENT LINK HEAD",
    obl="DEPENDENT … HEAD",
)


class InflectionRule(NamedTuple):
    """A regular-expression substitution that maps an inflected form to a candidate lemma."""

    pattern: str
    replacement: str
    parts_of_speech: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class LemmaRules:
    """Corrections to the tagger's and lemmatizer's output. Corpus counts select among candidates.

    Attributes:
        function_words: Forms that are not headwords even if tagged as adjectives or adverbs.
        citation_words: Case-sensitive forms that are never headwords.
        adjective_lemmas: The lemma of each irregular adjective form.
        generate_singulars: Maps a noun form to its candidate singulars. If None, an unattested
            noun lemma is replaced by an attested prefix of the form.
        generate_infinitives: Maps a verb form to its candidate infinitives.
        generate_participles: Maps a form to the participles it would have as a verb. Enables the
            retagging of forms that are almost always nouns.
        infinitive_suffixes: The endings of every infinitive. A verb whose lemma has none of them,
            or is unattested, takes an attested result of `generate_infinitives`.
        participial_suffixes: Endings of participles. Without an attested infinitive, a form that
            has one is an adjective.
        adjective_like_suffixes: Endings of singular nouns that are often tagged as adjectives.
        generate_base_adjectives: Maps an adjective form to its candidate lemmas.
        has_unlemmatized_plurals: Whether the lemmatizer often returns a plural unchanged.
        uses_general_language: Whether general-language frequencies verify unattested lemmas and
            decide between name and noun. Requires `generate_singulars`.
        invariant_noun_pattern: Matches the nouns that only look like plurals.
        participle_suffixes: Identify participles, whose stray analyses are merged with the verb.
    """

    function_words: frozenset[str] = frozenset()
    citation_words: frozenset[str] = frozenset()
    adjective_lemmas: frozendict[str, str] = frozendict()
    generate_singulars: FormGenerator | None = None
    generate_infinitives: FormGenerator | None = None
    generate_participles: FormGenerator | None = None
    infinitive_suffixes: tuple[str, ...] = ()
    participial_suffixes: tuple[str, ...] = ()
    adjective_like_suffixes: tuple[str, ...] = ()
    generate_base_adjectives: FormGenerator | None = None
    has_unlemmatized_plurals: bool = False
    uses_general_language: bool = False
    invariant_noun_pattern: re.Pattern[str] | None = None
    participle_suffixes: tuple[str, ...] = ()


@dataclass(frozen=True)
class LanguagePack:
    """The data for one language. Words are in lower case, and an empty field disables its rule."""

    code: str  # BCP 47
    name: str  # in English
    spacy_pipeline: str | None = None
    countries: tuple[str, ...] = ()  # of LibreOffice locales; by default `code` in upper case
    postgres_config: str = "simple"  # the text search configuration
    code_page: str | None = None  # of legacy spreadsheets, where it is not Windows-1252
    # The first word of the Unicode names of letters that identify the language: "HANGUL".
    unique_script: str | None = None

    # Search exports. Lucene's default stop words are given in full, or as additions to spaCy's.
    search_stop_words: frozenset[str] = frozenset()
    extra_stop_words: frozenset[str] = frozenset()

    # Corpus reading precedes language identification, so it uses the union over all packs.
    text_field_names: frozenset[str] = frozenset()  # of the record field that contains the text
    continuation_words: frozenset[str] = frozenset()  # never end a paragraph; case-sensitive
    conjunctions: frozenset[str] = frozenset()  # follow a suspended hyphen: "pre- and post-war"
    hyphenated_prefixes: frozenset[str] = frozenset()  # "self-"
    hyphenated_suffixes: frozenset[str] = frozenset()  # "-based"
    unhyphenated_prefixes: frozenset[str] = frozenset()  # "over"

    # Word boundaries. A change here changes the parse, so it requires a new PARSER_VERSION.
    unsplit_words: frozenset[str] = frozenset()  # spaCy splits them as contractions; case-sensitive
    loan_phrases: frozenset[str] = frozenset()  # are one adjective or adverb: "in situ"
    elided_words: frozenset[str] = frozenset()  # precede an apostrophe: "l'arbre"
    inclusive_suffix_pattern: str = ""  # matches from the separator in "Kund:innen"

    # Lemmas of plain and pre-parsed text. `lemma_rules` apply only to plain text.
    normalize_word: WordNormalizer | None = None
    function_word_lemmas: frozendict[str, str] = frozendict()  # of determiners and pronouns: "l"
    enclitics: frozenset[str] = frozenset()  # remain separate words after a hyphen: "vois-tu"
    capitalized_pronouns: frozenset[str] = frozenset()  # "I"
    # The preposition in each elided or contracted form: "au". Other forms are their own lemmas.
    contractions: frozendict[str, str] = frozendict()
    participle_suffixes: tuple[str, ...] = ()  # a preposition with one keeps its form: "including"

    # Voice and predicates.
    passive_auxiliaries: frozenset[str] = frozenset()  # lemmas, and for TIGER labels also forms
    agent_prepositions: frozenset[str] = frozenset()  # introduce the agent of a passive
    has_participles: bool = True  # if not, a passive auxiliary may follow any verb form
    # Whether the labels always mark passives and relative clauses. If so, features are ignored.
    has_subtyped_labels: bool = False
    deponent_suffixes: tuple[str, ...] = ()  # end the lemmas of active verbs with passive forms
    # Infinitive endings, where participles are tagged as adjectives but have the verb's lemma.
    participle_lemma_suffixes: tuple[str, ...] = ()
    has_verbless_clauses: bool = True  # a noun or adjective may be a predicate without a copula
    # By relation, the order in which a context is shown; see `contexts.DEFAULT_TEMPLATES`.
    context_templates: frozendict[str, str] = frozendict()

    # Terms.
    term_preposition: str = ""  # may occur inside a term: "statute of limitations"
    term_stop_words: frozenset[str] = frozenset()  # adjectives and units that are in no term
    superlative_suffixes: tuple[str, ...] = ()  # identify gradable adjectives
    has_adjective_agreement: bool = True

    # Term candidates and abbreviations.
    # Where a noun phrase has its head. None allows adjectives on both sides of a noun.
    term_head_position: Literal["first", "last"] | None = None
    term_links: frozenset[str] = frozenset()  # the forms that join two nouns: "taux d'intérêt"
    capitalizes_nouns: bool = False
    min_compound_length: int | None = None  # a noun of this length is ranked like a phrase
    abbreviation_function_words: frozenset[str] = frozenset()  # usually have no letter: "FDA"
    clause_words: frozenset[str] = frozenset()  # never occur in a long form

    # By part of speech, a phrase with "{}" for the lemma, in which the encoder reads a word.
    encoder_templates: frozendict[str, str] = frozendict()

    # Patterns that contrast or equate two words.
    disjunction_words: frozenset[str] = frozenset()  # "X or Y"
    contrast_words: frozenset[str] = frozenset()  # "either X or Y", "X but Y"
    range_start_words: frozenset[str] = frozenset()  # "from X to Y"
    range_end_words: frozenset[str] = frozenset()
    naming_participles: frozenset[str] = frozenset()  # "X, also called Y"

    hierarchy_cues: HierarchyCues = HierarchyCues()

    # Morphology. A pair of affixes forms antonyms from one stem; "" denotes the bare stem.
    opposed_prefixes: tuple[tuple[str, str], ...] = ()
    opposed_suffixes: tuple[tuple[str, str], ...] = ()
    # Whether a common prefix implies a common stem. False where compounds are single words.
    has_leading_stems: bool = False
    inflection_rules: tuple[InflectionRule, ...] = ()  # for query forms absent from the corpus
    # Patterns and replacements that map lower-case regional spellings to one of them.
    spelling_rules: tuple[tuple[str, str], ...] = ()
    lemma_rules: LemmaRules = LemmaRules()

    def __post_init__(self) -> None:
        if not self.countries:
            object.__setattr__(self, "countries", (self.code.upper(),))


def split_words(text: str) -> frozenset[str]:
    """Return the set of whitespace-separated words in `text`."""
    return frozenset(text.split())


def add_capitalized(text: str) -> frozenset[str]:
    """Return the words of `text`, each also with a capital initial."""
    return split_words(text) | {word.capitalize() for word in text.split()}


def split_mapping(text: str) -> frozendict[str, str]:
    """Parse `"au,aux=à du=de"` as `{"au": "à", "aux": "à", "du": "de"}`."""
    entries = (entry.split("=") for entry in text.split())
    return frozendict({key: value for keys, value in entries for key in keys.split(",")})


def replace_suffixes(text: str) -> FormGenerator:
    """Return a generator for rules such as `"aux/al s/"`, each a suffix and its replacement."""
    rules = split_affix_pairs(text)
    return lambda form: [
        form.removesuffix(suffix) + replacement
        for suffix, replacement in rules
        if form.endswith(suffix) and len(form) > len(suffix) + 1
    ]


def split_affix_pairs(text: str) -> tuple[tuple[str, str], ...]:
    """Parse `"in/ex un/"` as `(("in", "ex"), ("un", ""))`."""
    return tuple(pair.partition("/")[::2] for pair in text.split())
