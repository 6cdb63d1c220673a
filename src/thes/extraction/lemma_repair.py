"""Correction of lemmatizer errors from the corpus counts of candidate lemmas."""

from collections.abc import Mapping, Sequence

from thes.languages.pack import FormGenerator

type CountedLemma = tuple[int, str]  # (count, lemma), so that `max` selects the most frequent

# A plural is its own lemma ("scissors") from this count and this ratio to its singular's count.
_PLURAL_ONLY_MIN_COUNT = 40
_PLURAL_ONLY_MIN_RATIO = 50
# The ratio of counts above which a candidate replaces the lemmatizer's verb lemma.
_VERB_OVERRIDE_RATIO = 10
# The maximum ratio of an unlemmatized plural's count to that of its singular, as form and as lemma.
_MAX_PLURAL_RATIO = 30
# In general language, a plural is at most this many times as frequent as its singular.
_MAX_GENERAL_PLURAL_RATIO = 15
# The frequency assumed for a form that the general-language list lacks.
_UNLISTED_FREQUENCY = 5e-9


def repair_noun_lemma(
    form: str,
    lemma: str,
    singular_count: int,
    noun_counts: Mapping[str, int],
    generate_singulars: FormGenerator,
) -> str:
    """Return the most frequent candidate lemma of `form`.

    `singular_count` is the number of times that the lemmatizer left `form` unchanged.
    """
    singulars = generate_singulars(form)
    if lemma == form and not singulars:
        return form
    counts = {lemma: noun_counts.get(lemma, 0), form: singular_count}
    for singular in singulars:
        counts[singular] = noun_counts.get(singular, 0)
    best_lemma, form_count = max(counts, key=counts.__getitem__), noun_counts.get(form, 0)
    is_plural_only = (
        form_count >= _PLURAL_ONLY_MIN_COUNT
        and form_count > _PLURAL_ONLY_MIN_RATIO * counts[best_lemma]
    )
    return form if is_plural_only else best_lemma


def verify_lemma(
    form: str,
    lemma: str,
    general_frequencies: Mapping[str, float],
    generate_lemmas: FormGenerator,
    is_noun: bool,
) -> str:
    """Replace a `lemma` that the corpus does not attest if it is no word in general language."""
    prefix, hyphen, last_form = form.rpartition("-")
    prefix += hyphen
    candidates = generate_lemmas(last_form)
    if not candidates or not lemma.startswith(prefix):
        return lemma
    best = lemma.removeprefix(prefix)
    if best != last_form:
        candidates = [best] if best in general_frequencies else [best, *candidates]
    best = max(candidates, key=lambda candidate: general_frequencies.get(candidate, 0))
    if best not in general_frequencies and last_form.endswith(("us", "is")):  # a Latin singular
        return form
    frequency = general_frequencies.get(best, _UNLISTED_FREQUENCY)
    is_uninflected = general_frequencies.get(last_form, 0) > _MAX_GENERAL_PLURAL_RATIO * frequency
    return form if is_uninflected and (is_noun or lemma == form) else prefix + best


def repair_verb_lemma(
    form: str, lemma: str, infinitive_counts: Mapping[str, int], generate_infinitives: FormGenerator
) -> str:
    """Return `lemma`, unless another candidate infinitive of `form` is far more frequent."""
    if not (candidates := generate_infinitives(form.partition(" ")[0])):
        return lemma
    verb, separator, particle = lemma.partition(" ")
    best_verb = max(candidates, key=lambda candidate: infinitive_counts.get(candidate, 0))
    threshold = _VERB_OVERRIDE_RATIO * infinitive_counts.get(verb, 0)
    if len(best_verb) > 2 and infinitive_counts.get(best_verb, 0) > threshold:
        return best_verb + separator + particle
    return lemma


def find_attested_lemma(
    candidates: Sequence[str], counts: Mapping[str, int], general_frequencies: Mapping[str, float]
) -> str | None:
    """Return the most frequent of `candidates` in the corpus, or else in the general language."""
    frequency, candidate = max(
        (
            (
                (counts.get(candidate, 0), general_frequencies.get(candidate.casefold(), 0)),
                candidate,
            )
            for candidate in candidates
        ),
        default=((0, 0), ""),
    )
    return candidate if any(frequency) else None


def repair_unattested_lemma(form: str, lemma: str, counts: Mapping[str, int]) -> str:
    """Replace a `lemma` that is absent from `counts` by the most frequent candidate.

    A candidate is `form` without up to two final letters.
    """
    if counts.get(lemma):
        return lemma
    stems = [form[:length] for length in range(len(form), max(len(form) - 3, 3), -1)]
    # The count of `form` is no evidence against a lemma that only removes its suffix.
    candidates = [stem for stem in stems if stem != form or form in lemma]
    return max([lemma, *candidates], key=lambda candidate: counts.get(candidate, 0))


def find_unlemmatized_plurals(
    top_lemmas: Mapping[str, CountedLemma],
    top_changed_lemmas: Mapping[str, CountedLemma],
    noun_counts: Mapping[str, int],
) -> dict[str, CountedLemma]:
    """Return the singular of each plural that the lemmatizer usually leaves unchanged: "Pakete".

    Args:
        top_lemmas: The most frequent lemma of each form.
        top_changed_lemmas: The most frequent lemma of each form that differs from the form.
        noun_counts: The count of each form as a noun.
    """
    # A form that is the lemma of another form ("Reise") is not a plural.
    singulars = {lemma for form, (_, lemma) in top_lemmas.items() if lemma != form}
    unchanged_forms = {form for form, (_, lemma) in top_lemmas.items() if lemma == form}
    return {
        form: (count, lemma)
        for form, (count, lemma) in top_changed_lemmas.items()
        if {form, lemma} <= unchanged_forms
        and form not in singulars
        and len(lemma) <= len(form)
        and min(count, noun_counts[lemma]) * _MAX_PLURAL_RATIO >= noun_counts[form]
    }
