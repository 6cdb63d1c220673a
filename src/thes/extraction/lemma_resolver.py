"""Resolution of each form analysis to a lemma and part of speech, from corpus-wide counts.

Only forms with the same first letter are compared, so each lexicon partition is independent.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial

from thes.extraction.forms import CaseContext, FormAnalysis, get_partition
from thes.extraction.lemma_repair import (
    CountedLemma,
    find_attested_lemma,
    find_unlemmatized_plurals,
    repair_noun_lemma,
    repair_unattested_lemma,
    repair_verb_lemma,
    verify_lemma,
)
from thes.extraction.name_classifier import NameClassifier
from thes.extraction.tags import LETTER
from thes.languages import get_language_pack
from thes.languages.frequencies import load_general_frequencies
from thes.languages.pack import LemmaRules
from thes.pos import ADJ, ADV, DET, NAME, NOUN, OTHER, PRON, VERB

type Word = tuple[str, int]  # (lemma, part of speech)

# A form tagged as a name is a common noun above this ratio of noun count to name count.
_COMMON_NOUN_RATIO = 10
_COMMON_NOUN_RATIO_AFTER_DETERMINER = 0.1
# From this length, an upper-case form may be an ordinary word instead of an abbreviation.
_MIN_ALL_CAPS_LENGTH = 5
# Above this ratio of counts, the rarer part of speech of a form is a tagging error.
_TAGGING_ERROR_RATIO = 20
# A participle is a verb if it is tagged as an adjective this rarely: by count, and by ratio.
_MAX_STRAY_ADJECTIVE_COUNT, _STRAY_ADJECTIVE_RATIO = 10, 5
# Plain integers compare faster than enum members.
_AMBIGUOUS, _AFTER_DETERMINER = CaseContext.AMBIGUOUS.value, CaseContext.AFTER_DETERMINER.value


class LemmaResolver:
    """Selects the lemma, part of speech and capitalization of each form analysis.

    Args:
        analysis_counts: Distinct analyses, each with its corpus count.
        lang: The language of the analyses.
        repairs_lemmas: Whether the language's LemmaRules apply. If not, the lemmas are trusted.
    """

    def __init__(
        self,
        analysis_counts: Iterable[tuple[FormAnalysis, int]],
        lang: str,
        repairs_lemmas: bool = True,
    ) -> None:
        self._repairs_lemmas, self._pack = repairs_lemmas, get_language_pack(lang)
        self._rules = self._pack.lemma_rules if repairs_lemmas else LemmaRules()
        self._general_frequencies: Mapping[str, float] = (
            load_general_frequencies(lang) if self._rules.infinitive_suffixes else {}
        )
        self._name_classifier = None
        if self._rules.uses_general_language and self._rules.generate_singulars:
            self._general_frequencies = load_general_frequencies(lang)
            self._name_classifier = NameClassifier(
                self._general_frequencies, self._rules.generate_singulars
            )
        # By lower-case form. A Counter is several times slower than a defaultdict.
        self._top_participle_lemmas: dict[str, CountedLemma] = {}
        self._participle_adjective_counts: dict[str, int] = defaultdict(int)
        self._common_word_counts: dict[str, int] = defaultdict(int)
        self._top_common_words: dict[str, tuple[int, int, str]] = {}  # (count, pos, lemma)
        self._top_non_verbs: dict[str, tuple[int, int, str]] = {}
        self._possible_noun_counts: dict[str, int] = defaultdict(int)
        self._non_noun_counts: dict[str, int] = defaultdict(int)
        self._top_noun_lemmas: dict[str, CountedLemma] = {}
        self._top_changed_noun_lemmas: dict[str, CountedLemma] = {}
        self._uninflected_counts: dict[int, dict[str, int]] = {
            pos: defaultdict(int) for pos in (NOUN, VERB, ADJ)
        }
        # By case-sensitive form. Names and nouns exclude CaseContext.AMBIGUOUS.
        self._name_counts: dict[str, int] = defaultdict(int)
        self._noun_counts: dict[str, int] = defaultdict(int)
        self._function_word_counts: dict[str, int] = defaultdict(int)
        # By word, accumulated in `resolve_word`.
        self._lowercase_counts: dict[Word, int] = defaultdict(int)
        self._cased_lemma_counts: dict[Word, dict[str, int]] = defaultdict(
            partial(defaultdict, int)
        )

        for (form, lemma, pos, case_context), count in analysis_counts:
            if pos <= NAME:
                self._count_content_word(form, lemma, pos, case_context, count)
            elif pos in (PRON, DET):
                self._function_word_counts[form] += count
        if self._rules.has_unlemmatized_plurals:
            self._top_noun_lemmas |= find_unlemmatized_plurals(
                self._top_noun_lemmas, self._top_changed_noun_lemmas, self._possible_noun_counts
            )

    def _count_content_word(
        self, form: str, lemma: str, pos: int, case_context: int, count: int
    ) -> None:
        lower_form = form if form.islower() else form.lower()  # avoids storing a copy
        if pos == NOUN or (
            form == lower_form
            and (pos == NAME or form.endswith(self._rules.adjective_like_suffixes))
        ):
            self._possible_noun_counts[lower_form] += count
        if self._name_classifier and pos in (NOUN, NAME) and case_context != _AMBIGUOUS:
            self._name_classifier.add_uses(form, pos, case_context, count)
        if pos == NAME:
            if case_context != _AMBIGUOUS:
                self._name_counts[form] += count
            return
        lemma = lower_form if lemma.lower() == lower_form else lemma.lower()
        if pos == NOUN:
            _store_maximum(self._top_noun_lemmas, lower_form, (count, lemma))
            if self._rules.has_unlemmatized_plurals and lemma != lower_form:
                _store_maximum(self._top_changed_noun_lemmas, lower_form, (count, lemma))
            if case_context != _AMBIGUOUS:
                self._noun_counts[form] += count
        else:
            self._non_noun_counts[lower_form] += count
            if lower_form.endswith(self._rules.participle_suffixes):
                if pos == ADJ:
                    self._participle_adjective_counts[lower_form] += count
                elif pos == VERB and lemma != lower_form:
                    _store_maximum(self._top_participle_lemmas, lower_form, (count, lemma))
        if pos != VERB and self._rules.infinitive_suffixes:
            _store_maximum(self._top_non_verbs, lower_form, (count, pos, lemma))
        if pos <= ADJ and lower_form == lemma:
            self._uninflected_counts[pos][lemma] += count
        if case_context != _AMBIGUOUS and (form == lower_form or not _is_symbol(form)):
            self._common_word_counts[lower_form] += count
            _store_maximum(self._top_common_words, lower_form, (count, pos, lemma))

    def resolve_word(self, analysis: FormAnalysis, count: int) -> Word:
        """Return the word for `analysis`. A common word's lemma is in lower case."""
        form, lemma, pos, case_context = analysis
        tagged_pos, rules = pos, self._rules
        if pos > NAME:
            keeps_case = pos == LETTER or lemma in self._pack.capitalized_pronouns
            return lemma if keeps_case else lemma.lower(), pos
        lower_form = form.lower()
        if form in rules.citation_words or (
            pos in (ADJ, ADV) and lower_form in rules.function_words
        ):
            return lower_form, OTHER
        if pos in (VERB, ADJ, ADV) and self._is_mistagged_noun(form, lower_form, pos):
            pos = NOUN
        elif pos in (VERB, ADJ) and self._is_stray_participle(lower_form, lemma, pos):
            pos, lemma = VERB, self._top_participle_lemmas[lower_form][1]
        if pos in (NOUN, NAME):
            if form != lower_form and _is_symbol(form):
                is_all_caps = form.isupper() and (
                    case_context == _AMBIGUOUS or len(form) >= _MIN_ALL_CAPS_LENGTH
                )
                common_count = self._common_word_counts.get(lower_form, 0)
                if not (is_all_caps and common_count > self._get_nominal_count(form)):
                    return self._resolve_symbol(form, pos, is_all_caps)
            if lower_form in self._function_word_counts:
                max_count = _TAGGING_ERROR_RATIO * max(self._get_nominal_count(form), 1)
                if self._function_word_counts[lower_form] > max_count:
                    return lower_form, OTHER  # "The" in a title
            if self._is_name(form, lower_form, pos, case_context):
                name = lemma if pos == NAME else form
                if name.islower():
                    name = form.title() if form == lower_form else form
                return name, NAME
            if pos == NAME:
                if lower_form in self._top_noun_lemmas or lower_form not in self._top_common_words:
                    pos, lemma = NOUN, self._get_noun_lemma(lower_form, lemma)
                else:
                    _, pos, lemma = self._top_common_words[lower_form]

        if pos == VERB and rules.infinitive_suffixes:
            lemma, pos = self._resolve_verb(lower_form, lemma.lower())
        resolved_lemma = self._repair_lemma(lower_form, lemma.lower(), pos)
        word = resolved_lemma, pos
        if form == lower_form:
            self._lowercase_counts[word] += count
        elif case_context != _AMBIGUOUS and tagged_pos != NAME:
            prefix = form[: len(resolved_lemma)]
            cased_lemma = prefix if prefix.lower() == resolved_lemma else lemma
            if cased_lemma.lower() == resolved_lemma:
                self._cased_lemma_counts[word][cased_lemma] += count
        elif tagged_pos == NOUN and lemma != resolved_lemma and lemma.lower() == resolved_lemma:
            # The lemmatizer's capitalization is the default if there are no other counts.
            self._cased_lemma_counts[word][lemma] += 0
        return word

    def restore_case(self, word: Word) -> str:
        """Return the lemma of `word` in its most frequent case: "Christian", "Antrag".

        Call this once for each word, after `resolve_word` has seen every analysis.
        """
        lemma, pos = word
        counts = self._cased_lemma_counts.get(word)
        if not counts or pos == VERB:
            return lemma
        if word in self._lowercase_counts:
            counts[lemma] += self._lowercase_counts[word]
        return max(counts, key=lambda cased_lemma: (counts[cased_lemma], cased_lemma))

    def _get_nominal_count(self, form: str) -> int:
        return self._name_counts.get(form, 0) + self._noun_counts.get(form, 0)

    def _get_noun_lemma(self, lower_form: str, default: str) -> str:
        return self._top_noun_lemmas.get(lower_form, (0, default))[1]

    def _is_mistagged_noun(self, form: str, lower_form: str, pos: int) -> bool:
        """Detect errors such as "CNS" tagged as an adjective, or "lysosome" as a verb."""
        if not (generate_participles := self._rules.generate_participles):
            return False
        if _is_symbol(form) and "-" not in form:
            is_all_caps = form.isupper() and lower_form in self._top_common_words
            return not is_all_caps and self._get_nominal_count(form) > 0
        non_noun_count = self._non_noun_counts.get(lower_form, 0)
        if self._noun_counts.get(lower_form, 0) <= _TAGGING_ERROR_RATIO * non_noun_count:
            return False
        participles = generate_participles(lower_form)
        participle_count = sum(self._non_noun_counts[participle] for participle in participles)
        return pos != VERB or 2 * participle_count < non_noun_count

    def _is_stray_participle(self, lower_form: str, lemma: str, pos: int) -> bool:
        """Detect a participle that is occasionally unlemmatized or tagged as an adjective."""
        if not self._repairs_lemmas or lower_form not in self._top_participle_lemmas:
            return False
        verb_count = self._top_participle_lemmas[lower_form][0]
        if pos == ADJ:
            count = self._participle_adjective_counts[lower_form]
            return count <= min(_MAX_STRAY_ADJECTIVE_COUNT, verb_count / _STRAY_ADJECTIVE_RATIO)
        is_unlemmatized = pos == VERB and lemma.lower() == lower_form
        return is_unlemmatized and self._uninflected_counts[VERB][lower_form] <= verb_count

    def _is_name(self, form: str, lower_form: str, pos: int, case_context: int) -> bool:
        if self._name_classifier:
            resolved_pos = self._name_classifier.classify_form(form, lower_form, case_context)
            if resolved_pos is not None:
                return resolved_pos == NAME
        common_count = self._common_word_counts.get(lower_form, 0)
        if form == lower_form:
            # In a script without case, the tag is the only evidence.
            return pos == NAME and (
                form == form.upper() or self._name_counts[form.title()] > common_count
            )
        name_count = self._name_counts[form]
        if pos == NOUN or case_context == _AMBIGUOUS:
            return name_count > common_count or (pos == NAME and not common_count)
        has_determiner = case_context == _AFTER_DETERMINER
        ratio = _COMMON_NOUN_RATIO_AFTER_DETERMINER if has_determiner else _COMMON_NOUN_RATIO
        return self._noun_counts[lower_form] <= ratio * name_count

    def _resolve_symbol(self, form: str, pos: int, is_all_caps: bool) -> Word:
        """Preserve the case of "DNA", "mRNAs" or "McCoy", and select one part of speech."""
        if is_all_caps and self._name_counts[form.title()] > self._get_nominal_count(form):
            return form.title(), NAME
        if form.endswith("s") and not form[-2].islower():
            form = form[:-1]
        noun_count = self._noun_counts[form] + 2 * self._get_nominal_count(form + "s")
        name_count = self._name_counts[form]
        if noun_count == name_count == 0 and is_all_caps and pos == NOUN:
            lower_form = form.lower()
            lemma = self._get_noun_lemma(lower_form, lower_form)
            return self._repair_lemma(lower_form, lemma, NOUN), NOUN
        return form, NOUN if noun_count > name_count else NAME

    def _resolve_verb(self, form: str, lemma: str) -> Word:
        """Return an attested infinitive of `form`, or else treat the tag as an error."""
        rules, counts = self._rules, self._uninflected_counts[VERB]
        frequencies, non_verb = self._general_frequencies, self._top_non_verbs.get(form)
        lemma = lemma.partition(" ")[0]  # without clitics: "hacer él"
        if non_verb and "-" in form and non_verb[0] > counts[form] > 0:  # "peut-être"
            return non_verb[2], non_verb[1]
        is_infinitive = lemma.endswith(rules.infinitive_suffixes)
        if is_infinitive and find_attested_lemma([lemma], counts, frequencies):
            return lemma, VERB
        candidates = rules.generate_infinitives(form) if rules.generate_infinitives else []
        if infinitive := find_attested_lemma(candidates, counts, frequencies):
            return infinitive, VERB
        if non_verb:
            return non_verb[2], non_verb[1]
        if form.endswith(rules.participial_suffixes) and form in frequencies:  # "inachevé"
            return form, ADJ
        return (lemma, VERB) if is_infinitive else (form, OTHER)

    def _repair_adjective_lemma(self, form: str, lemma: str) -> str:
        """Return the most frequent of the candidates that occur as uninflected adjectives."""
        rules, counts = self._rules, self._uninflected_counts[ADJ]
        if form in rules.adjective_lemmas or not rules.generate_base_adjectives:
            return rules.adjective_lemmas.get(form, lemma)
        if lemma.endswith(rules.infinitive_suffixes) and not form.startswith(lemma):
            # A participle's lemma is not the infinitive ("crispée"), unlike "fière" and "fier".
            lemma = lemma if counts[lemma] > self._uninflected_counts[VERB][lemma] else form
        if lemma != form and counts[lemma]:
            return lemma
        candidates = rules.generate_base_adjectives(form)
        if base := find_attested_lemma(candidates, counts, {}):
            return base if counts[base] * _TAGGING_ERROR_RATIO >= counts[form] else lemma
        frequencies = self._general_frequencies
        is_participle = form.endswith(rules.participial_suffixes) and lemma == form
        if lemma.casefold() in frequencies and not is_participle:
            return lemma
        attested = [candidate for candidate in candidates if candidate.casefold() in frequencies]
        return min(attested, key=len, default=lemma)

    def _repair_lemma(self, form: str, lemma: str, pos: int) -> str:
        rules = self._rules
        if pos == ADJ:
            return self._repair_adjective_lemma(form, lemma)
        if not self._repairs_lemmas or pos > ADJ or (pos == VERB and rules.infinitive_suffixes):
            return lemma
        if pos == NOUN:
            lemma = self._get_noun_lemma(form, lemma)
        if lemma != form and get_partition(lemma[:1]) != get_partition(form[:1]):
            return lemma  # suppletion: "went", "go"
        uninflected_counts, noun_counts = self._uninflected_counts[pos], self._possible_noun_counts
        if pos == NOUN and rules.generate_singulars:
            lemma = repair_noun_lemma(
                form, lemma, uninflected_counts[form], noun_counts, rules.generate_singulars
            )
            invariant_pattern = rules.invariant_noun_pattern
            if lemma == form or (invariant_pattern and invariant_pattern.search(form)):
                return form
            if self._general_frequencies and not noun_counts[lemma]:
                return verify_lemma(
                    form, lemma, self._general_frequencies, rules.generate_singulars, is_noun=True
                )
            return lemma
        if pos == NOUN:
            return repair_unattested_lemma(form, lemma, noun_counts)
        if rules.generate_infinitives:
            lemma = repair_verb_lemma(form, lemma, uninflected_counts, rules.generate_infinitives)
            # The lemmatizer does not see a hyphenated participle as one word.
            is_unlemmatized = (
                lemma == form and "-" in form and form.endswith(rules.participle_suffixes)
            )
            is_unattested = " " not in form and not uninflected_counts[lemma]
            if self._general_frequencies and (is_unlemmatized or is_unattested):
                return verify_lemma(
                    form,
                    lemma,
                    self._general_frequencies,
                    rules.generate_infinitives,
                    is_noun=False,
                )
            return lemma
        return lemma


def _store_maximum[Value: tuple[object, ...]](
    maxima: dict[str, Value], key: str, value: Value
) -> None:
    if maxima.setdefault(key, value) < value:
        maxima[key] = value


def _is_symbol(form: str) -> bool:
    """Match "DNA", "mRNA" and "Cas9", but not "Paris" or "Anglo-Saxon"."""
    if form.istitle():
        return form[-1].isdigit() and form != form.lower()
    return form != form.lower() and (form[-1].isdigit() or form != form.capitalize())
