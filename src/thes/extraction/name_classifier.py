"""The choice between name and common noun, made once for a form instead of once for each token."""

from collections import defaultdict
from collections.abc import Mapping

from thes.extraction.forms import CaseContext
from thes.languages.pack import FormGenerator
from thes.pos import NAME, NOUN

# Below this general frequency, a form is too rare to be both a name and an unrelated noun.
_MAX_RARE_FREQUENCY = 1e-6
# A rare form is a name unless it is in lower case more than this many times as often.
_MAX_LOWERCASE_RATIO = 2
# The ratio of counts from which one case of a frequent form determines the other's class.
_DOMINANT_CASE_RATIO = 10
# A count noun has a singular and a plural within this ratio of general frequencies.
_MAX_NUMBER_RATIO = 50
# A capitalized noun is tagged as a noun or has a determiner in at least this fraction of its uses.
_MIN_COMMON_USE_FRACTION = 1 / 3
# Plain integers compare faster than enum members.
_AMBIGUOUS, _AFTER_DETERMINER = CaseContext.AMBIGUOUS.value, CaseContext.AFTER_DETERMINER.value
_NAME_PART = CaseContext.NAME_PART.value


class NameClassifier:
    """Classifies forms from the counts of their uses in which case is informative."""

    def __init__(
        self, general_frequencies: Mapping[str, float], generate_singulars: FormGenerator
    ) -> None:
        self._general_frequencies = general_frequencies
        self._generate_singulars = generate_singulars
        # By case-sensitive form.
        self._noun_counts: dict[str, int] = defaultdict(int)
        self._name_counts: dict[str, int] = defaultdict(int)
        self._name_part_counts: dict[str, int] = defaultdict(int)
        self._determiner_counts: dict[str, int] = defaultdict(int)

    def add_uses(self, form: str, pos: int, case_context: int, count: int) -> None:
        """Count the uses of `form` that are tagged with `pos`, NOUN or NAME."""
        if pos == NOUN or form.islower():
            self._noun_counts[form] += count
            return
        self._name_counts[form] += count
        if case_context == _NAME_PART:
            self._name_part_counts[form] += count
        elif case_context == _AFTER_DETERMINER:
            self._determiner_counts[form] += count

    def classify_form(self, form: str, lower_form: str, case_context: int) -> int | None:
        """Return NAME or NOUN, or None if the counts do not determine the class of this use."""
        title_form = lower_form.title()
        name_count = self._name_counts.get(title_form, 0)
        if not name_count or form not in (lower_form, title_form):
            return None
        title_count = name_count + self._noun_counts.get(title_form, 0)
        lower_count = self._noun_counts.get(lower_form, 0)
        if self._general_frequencies.get(lower_form, 0) < _MAX_RARE_FREQUENCY:
            # Longer names capitalize any word, so they are weak evidence.
            lone_count = title_count - self._name_part_counts.get(title_form, 0)
            max_lower_count = max(_MAX_LOWERCASE_RATIO * lone_count, title_count / 2)
            return NAME if lower_count <= max_lower_count else NOUN
        if form == lower_form:
            is_dominated = title_count >= _DOMINANT_CASE_RATIO * lower_count
            return NAME if is_dominated and not self._is_count_noun(lower_form) else None
        if case_context == _NAME_PART:
            return None
        if self._is_capitalized_noun(title_form):
            return NOUN
        return None if case_context == _AMBIGUOUS else NAME

    def _is_count_noun(self, lower_form: str) -> bool:
        plurals = [lower_form + "s", lower_form + "es", lower_form[:-1] + "ies"]
        min_frequency = self._general_frequencies[lower_form] / _MAX_NUMBER_RATIO
        return any(
            self._general_frequencies.get(form, 0) >= min_frequency
            for form in plurals + self._generate_singulars(lower_form)
        )

    def _is_capitalized_noun(self, form: str) -> bool:
        """Return whether `form`, outside longer names, is used like a common noun: "the Pod"."""
        name_count, noun_count = self._name_counts[form], self._noun_counts[form]
        lower_count = self._noun_counts[form.lower()]
        if noun_count > name_count or lower_count > _DOMINANT_CASE_RATIO * name_count:
            return True
        # A plural needs no determiner, so those of its singular count for it.
        common_count = noun_count + sum(
            self._determiner_counts[other] for other in (form, *self._generate_singulars(form))
        )
        use_count = name_count - self._name_part_counts[form] + noun_count
        return (
            common_count >= max(1, _MIN_COMMON_USE_FRACTION * use_count)
            and _DOMINANT_CASE_RATIO * lower_count > name_count
        )
