"""English."""

import re

from thes.languages.en_spelling import SPELLING_RULES
from thes.languages.hierarchy_cues import HierarchyCues, split_phrases
from thes.languages.pack import (
    InflectionRule,
    LanguagePack,
    LemmaRules,
    split_affix_pairs,
    split_words,
)

# Pairs of a plural suffix and the singular suffix that replaces it.
_PLURAL_RULES = (
    (re.compile(r"(?<=[^s])s$"), ""),
    (re.compile(r"(?<=[sxzho])es$"), ""),
    (re.compile(r"(?<=[sx])es$"), "is"),
    (re.compile(r"ies$"), "y"),
    (re.compile(r"(?<=[laeor])ves$"), "f"),
    (re.compile(r"(?<=i)ves$"), "fe"),
)
# Names of disciplines. Frequencies cannot identify them, because "genomic" is an adjective.
_DISCIPLINE = re.compile(
    r"(?:[^c]om|(?:the|infor|kine|prag|syste|nu[a-z]+)mat|dynam|phys|polit|(?:gen|kin|phon|ybern"
    r"|athl|energ)et|lingu?ist|acoust|logist|ometr|[a-z]mechan|[a-z]{2}(?:tr|t)on|robot|naut"
    r"|gymnast|opt|eth|iatr|obstetr|semant|analyt|combinator|fluid|hydraul|ostat)ics$"
)
_INFLECTED_VERB = re.compile(r"(.{2,}?)(?:ed|ing|es|s)$")


def _generate_singulars(form: str) -> list[str]:
    if not form.endswith("s") or len(form) <= 3:
        return []
    return [
        form[: match.start()] + suffix
        for pattern, suffix in _PLURAL_RULES
        if (match := pattern.search(form))
    ]


def _generate_infinitives(form: str) -> list[str]:
    if not (match := _INFLECTED_VERB.match(form)):
        return []
    stem = match[1]
    infinitives = [stem + "e", stem]
    if stem[-1] == "i":
        infinitives.append(stem[:-1] + "y")
    if stem[-1] == stem[-2]:
        infinitives.append(stem[:-1])
    return infinitives


def _generate_participles(form: str) -> list[str]:
    stem = form.removesuffix("s").removesuffix("e")
    stems = {stem, stem + stem[-1:], stem.removesuffix("i") + "y"}
    return [stem + suffix for stem in stems for suffix in ("ed", "ing")]


PACK = LanguagePack(
    code="en",
    name="English",
    spacy_pipeline="en_core_web_sm",
    countries=("US", "GB", "AU", "CA", "IE", "IN", "NZ", "ZA"),
    postgres_config="english",
    search_stop_words=split_words(
        """
        a an and are as at be but by for if in into is it no not of on or such that the their then
        there these they this to was will with
        """
    ),
    text_field_names=split_words(
        """
        text body content contents fulltext document article sentence paragraph passage
        """
    ),
    continuation_words=split_words("the a an of and or by Mr. Mrs. Dr."),
    conjunctions=split_words("and or"),
    hyphenated_prefixes=split_words("self well non cross half quasi"),
    hyphenated_suffixes=split_words("based related sized shaped known term dependent"),
    unhyphenated_prefixes=split_words("over under out with there where per for back some any"),
    unsplit_words=split_words("id Id wed Wed Hes"),
    loan_phrases=frozenset(
        f"{preposition} {noun}"
        for preposition, nouns in {
            "in": "situ vitro vivo silico utero ovo planta vacuo absentia",
            "ex": "situ vivo utero officio ante parte",
            "de": "novo facto jure",
            "ad": "hoc libitum valorem hominem",
            "a": "priori posteriori",
            "post": "hoc mortem",
            "per": "capita diem",
            "pro": "rata bono forma",
            "bona": "fide",
            "prima": "facie",
        }.items()
        for noun in nouns.split()
    ),
    capitalized_pronouns=split_words("I"),
    participle_suffixes=("ing", "ed"),
    has_subtyped_labels=True,
    has_verbless_clauses=False,
    context_templates=frozendict(
        {
            "iobj": "HEAD DEPENDENT …",
            "gen": "DEPENDENT’s HEAD",
            "conj": "HEAD and DEPENDENT",
            "pred": "HEAD is DEPENDENT",
        }
    ),
    term_preposition="of",
    term_stop_words=split_words(
        """
        other such same own many much more most few fewer less least several various certain
        different similar first second last next previous following former latter only whole entire
        further additional numerous multiple particular respective possible total recent past main
        major important significant overall present mm μm µm nm cm km ml μl µl mg μg µg ng kg kb bp
        hr min
        """
    ),
    superlative_suffixes=("est",),
    has_adjective_agreement=False,
    encoder_templates=frozendict(
        noun="the {} of the", verb="we will {} them.", adj="a {} situation", adv="he spoke {}."
    ),
    disjunction_words=split_words("or"),
    contrast_words=split_words(
        """
        either neither nor whether both between but than versus vs vs.
        """
    ),
    range_start_words=split_words("from"),
    range_end_words=split_words("to"),
    hierarchy_cues=HierarchyCues(
        example_cues=split_phrases("such as, e.g., e.g, for example, for instance"),
        inclusion_cues=split_phrases(
            "including, include, especially, particularly, notably, like, namely"
        ),
        remainder_cues=split_phrases(
            "and other, or other, and many other, and several other, or any other, and some other"
        ),
        defining_cues=split_phrases(
            "is defined as, are defined as, was defined as, were defined as, can be defined as, "
            "refers to, refer to, means, denotes, stands for, represents, is used to describe"
        ),
        naming_cues=split_phrases("called, termed, known as, referred to as"),
        copulas=split_words("be"),
        indefinite_articles=split_words("a an"),
        transparent_heads=split_words(
            "kind type sort form class variety species genus example member group family one "
            "number range set subset series"
        ),
        specific_determiners=split_words(
            "this these that those another each no both such some any 's ’s"
        ),
        negations=split_words("not n't never no neither"),
    ),
    naming_participles=split_words("called known termed named dubbed"),
    term_head_position="last",
    term_links=split_words("of"),
    abbreviation_function_words=split_words(
        "a an and as at by for from in of on or over plus the to with s"
    ),
    clause_words=split_words("is are was were has have had be been that which we but than"),
    opposed_prefixes=split_affix_pairs(
        """
        un/ in/ im/ il/ ir/ non/ non-/ dis/ anti/ anti-/ de/ mis/ ab/ counter/ in/ex im/ex in/de
        en/de in/out on/off up/down over/under pre/post pre-/post- pro-/anti- hyper/hypo micro/macro
        max/min sub/super inter/intra intra/extra intro/extro endo/exo endo/ecto homo/hetero con/di
        as/des north/south east/west high/low long/short left/right
        """
    ),
    opposed_suffixes=split_affix_pairs("less/ful less/ woman/man ee/er"),
    has_leading_stems=True,
    inflection_rules=(
        InflectionRule(r"ies$", "y", ("noun", "verb")),
        InflectionRule(r"(?<!s)s$", "", ("noun", "verb", "name")),
        InflectionRule(r"(?<=[sxzho])es$", "", ("noun", "verb")),
        InflectionRule(r"ied$", "y", ("verb",)),
        InflectionRule(r"(ed|ing)$", "e", ("verb",)),
        InflectionRule(r"(ed|ing)$", "", ("verb",)),
        InflectionRule(r"(.)\1(ed|ing)$", r"\1", ("verb",)),
        InflectionRule(r"i(er|est)$", "y", ("adj",)),
        InflectionRule(r"(er|est)$", "e", ("adj",)),
        InflectionRule(r"(er|est)$", "", ("adj",)),
        InflectionRule(r"(.)\1(er|est)$", r"\1", ("adj",)),
        InflectionRule(r"'s?$", "", ("noun", "name")),
    ),
    spelling_rules=SPELLING_RULES,
    lemma_rules=LemmaRules(
        function_words=split_words(
            """
            about above across after along also around as at before behind below between by down
            e.g. either else etc etc. et for here i.e. in is no not of off on out over so such than
            that then there through to too under up vs. with within more most less least much many
            other own
            """
        ),
        citation_words=split_words("et al al. cf cf. etc etc. e.g. i.e. vs."),
        adjective_lemmas=frozendict(better="good", best="good"),  # spaCy gives "well"
        adjective_like_suffixes=("al", "an", "ant", "ary", "id"),
        generate_singulars=_generate_singulars,
        generate_infinitives=_generate_infinitives,
        generate_participles=_generate_participles,
        uses_general_language=True,
        invariant_noun_pattern=_DISCIPLINE,
        participle_suffixes=("ed", "ing"),
    ),
)
