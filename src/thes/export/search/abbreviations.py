"""Links between abbreviations and their long forms, except where one is an everyday word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from thes.export.filters import Filters
from thes.export.search.analysis import Analyzer, Stems
from thes.export.search.general_words import load_general_words
from thes.export.search.links import Link, Reason, get_unambiguous_forms
from thes.export.search.statistics import load_statistics
from thes.pos import HEADWORD_POS, NOUN, POS
from thes.query.abbreviations import list_abbreviations
from thes.query.snapshot import IndexSnapshot
from thes.store.index import Index

_MIN_DEFINITION_SHARE = 2 / 3  # of a short form's definitions, for its rule to name one long form
_MIN_UNAMBIGUOUS_LENGTH = 3
_MIN_EVERYDAY_ZIPF = 3.5
_MIN_FUNCTION_WORD_ZIPF = 5.5
_MAX_HOMOGRAPH_SHARE = 0.2


class AbbreviationLinker:
    """An analyser lowers the case, so `IT` in a rule also matches `it`."""

    def __init__(self, index: Index) -> None:
        self._index, self._analyzer = index, Analyzer(index.manifest.lang)
        rows = list_abbreviations(IndexSnapshot(index), None, top=None)
        self._definitions = [(row.short_form, row.long_form, row.frequency) for row in rows]
        self._analyze_text = cache(self._analyzer.analyze_text)
        self._is_everyday_word = cache(self._detect_everyday_word)
        self._has_homograph = cache(self._detect_homograph)
        # Keyed by the stems of the short form, so that a query analyses few long forms.
        self._long_forms: dict[Stems, list[tuple[str, int]]] = defaultdict(list)
        for short_form, long_form, count in self._definitions:
            self._long_forms[self._analyze_text(short_form)].append((long_form, count))

    def generate_links(self, filters: Filters) -> Iterator[Link]:
        short_form_counts = Counter[str]()
        for short_form, _, count in self._definitions:
            short_form_counts[short_form.lower()] += count
        for short_form, long_form, count in self._definitions:
            short_forms, pos, short_frequency = self._describe_word(short_form, count)
            long_forms, long_pos, long_frequency = self._describe_word(long_form, count)
            if not (
                len(short_form) > 1
                and filters.allows_word(long_pos, long_frequency)
                and filters.allows_word(long_pos, short_frequency)
            ):
                continue
            pair_count = self._count_definitions(short_form, long_form)
            share = pair_count / short_form_counts[short_form.lower()]
            # A plural can be an everyday word too: `IT` and `its`.
            query_forms = [form for form in short_forms if not self._is_everyday_word(form)]
            if share >= _MIN_DEFINITION_SHARE and short_form in query_forms:
                yield Link(short_form, pos, long_form, Reason.LONG_FORM, query_forms, long_forms)
            document_forms = [form for form in short_forms if not self._has_homograph(form)]
            if (
                share > 1 - _MIN_DEFINITION_SHARE
                and short_form in document_forms
                and not self._occurs_only_in_definitions(short_form, count)
            ):
                yield Link(
                    long_form, long_pos, short_form, Reason.ABBREVIATION, long_forms, document_forms
                )

    def select_links(self, synonym_links: Iterable[Link], filters: Filters) -> list[Link]:
        """Return those of `generate_links` that join the same stems as one of `synonym_links`."""

        def get_stems(link: Link) -> tuple[Stems, Stems]:
            return self._analyze_text(link.word), self._analyze_text(link.neighbor)

        pairs = set(map(get_stems, synonym_links))
        return [link for link in self.generate_links(filters) if get_stems(link) in pairs]

    def allows_synonym(self, link: Link) -> bool:
        """Return False for a defined abbreviation, or a link that would widen an everyday word."""
        if self._count_definitions(link.word, link.neighbor):
            return False
        return not (link.word.isupper() and self._is_everyday_word(link.word))

    def _occurs_only_in_definitions(self, short_form: str, definition_count: int) -> bool:
        """Return whether each passage with `short_form` defines it. False for a small corpus.

        The long form already finds those passages, and a rule on it would require all its words.
        """
        statistics = load_statistics(self._index)
        passage_count = statistics.estimate_document_frequency(short_form)
        return statistics.has_topics and 0 < passage_count <= definition_count

    def _count_definitions(self, first: str, second: str) -> int:
        """Return how often either text is defined as short for the other, comparing stems."""
        stems = self._analyze_text(first), self._analyze_text(second)
        return sum(
            count
            for short_stems, long_stems in {stems, stems[::-1]}
            for long_form, count in self._long_forms.get(short_stems, ())
            if self._analyze_text(long_form) == long_stems
        )

    def _describe_word(self, text: str, default_frequency: int) -> tuple[list[str], str, int]:
        """Return the forms, the part of speech and the frequency of `text`."""
        vocabulary = self._index.vocabulary
        for word_id in vocabulary.find_word_ids(text):
            if vocabulary.lemmas[word_id] == text and POS[vocabulary.pos[word_id]] in HEADWORD_POS:
                pos, frequency = POS[vocabulary.pos[word_id]], int(vocabulary.frequency[word_id])
                return get_unambiguous_forms(self._index, word_id), pos, frequency
        return [text], POS[NOUN], default_frequency

    def _detect_everyday_word(self, short_form: str) -> bool:
        """Return whether a query with this spelling often means something else."""
        if self._has_homograph(short_form):
            return True
        if not short_form.isalpha():
            return False
        general_words = load_general_words(self._index.manifest.lang)
        [stem] = self._analyzer.stem_tokens([short_form.lower()])
        # `map` has inflections in general use, and the equally frequent `DNA` has none.
        is_inflected = len(general_words.forms_by_stem.get(stem, ())) > 1
        is_short = len(short_form) < _MIN_UNAMBIGUOUS_LENGTH
        return general_words.get_zipf(short_form) >= _MIN_EVERYDAY_ZIPF and (
            is_inflected or is_short
        )

    def _detect_homograph(self, short_form: str) -> bool:
        """Return whether the documents use this spelling, or its stem, for an ordinary word."""
        spelling, vocabulary = short_form.lower(), self._index.vocabulary
        zipf = load_general_words(self._index.manifest.lang).get_zipf(spelling)
        if zipf >= _MIN_FUNCTION_WORD_ZIPF or spelling in self._analyzer.stop_words:
            return True
        if not zipf:
            return False
        [stem] = self._analyzer.stem_tokens([spelling])
        word_ids = {*vocabulary.find_word_ids(spelling), *vocabulary.find_word_ids(stem)}
        total = sum(int(vocabulary.frequency[i]) for i in word_ids)
        homograph_total = sum(
            int(vocabulary.frequency[i])
            for i in word_ids
            if vocabulary.lemmas[i].islower() and vocabulary.lemmas[i] != short_form
        )
        return homograph_total > _MAX_HOMOGRAPH_SHARE * total
