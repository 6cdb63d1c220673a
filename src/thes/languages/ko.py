"""Korean. Its treebanks and pipelines give a word's morphemes as its lemma: "학생+이"."""

from itertools import takewhile

from thes.languages.pack import HEAD_FINAL_TEMPLATES, LanguagePack, split_mapping
from thes.parse import Tag

# Prefixes of morpheme tags in lower case. They cover the Sejong and KAIST tag sets.
_INFLECTION_TAGS = ("j", "e", "vcp")  # particles, endings and the copula
_UPOS_BY_STEM_TAG = split_mapping(
    """
    vv=VERB pv=VERB xsv=VERB va=ADJ pa=ADJ xsa=ADJ xsm=ADJ nnp=PROPN nq=PROPN nng=NOUN nc=NOUN
    nnb=NOUN nb=NOUN xsn=NOUN np=PRON
    """
)
_CASE_BY_PARTICLE = split_mapping(
    """
    의=Gen 에=Loc 에서=Abl 부터=Abl 로부터=Abl 으로부터=Abl 에게=Dat 한테=Dat 께=Dat 로=Ins 으로=Ins
    로써=Ins 으로써=Ins 로서=Ess 으로서=Ess 와=Com 과=Com 까지=Ter 보다=Cmp 처럼=Equ
    """
)
_PLURAL_SUFFIX = "들"
_CITATION_ENDING = "다"


def _normalize_word(form: str, lemma: str, tag: Tag) -> tuple[str, Tag]:
    """Return the stem of `lemma`, with its own part of speech and the case of its particle."""
    morphemes, morpheme_tags = lemma.split("+"), tag.xpos.lower().split("+")
    if len(morphemes) == 1 or not all(morphemes) or "+" in form:
        return lemma, tag
    stem_tags = list(takewhile(lambda name: not name.startswith(_INFLECTION_TAGS), morpheme_tags))
    if not stem_tags:
        return morphemes[0], tag
    # A pipeline predicts morphemes and tags separately, so their numbers may differ.
    inflection_count = min(len(morpheme_tags) - len(stem_tags), 1)
    stem = morphemes[: min(len(stem_tags), len(morphemes) - inflection_count)]
    particles = morphemes[len(stem) :]
    if len(stem) > 1 and stem[-1] == _PLURAL_SUFFIX:
        stem.pop()
    upos = next(
        (upos for name, upos in _UPOS_BY_STEM_TAG.items() if stem_tags[-1].startswith(name)),
        tag.upos,
    )
    if upos in ("VERB", "ADJ"):
        return "".join(stem) + _CITATION_ENDING, tag._replace(upos=upos)
    case = particles and _CASE_BY_PARTICLE.get(particles[0])
    return "".join(stem), Tag(upos, tag.xpos, f"Case={case}" if case else tag.features)


PACK = LanguagePack(
    code="ko",
    name="Korean",
    spacy_pipeline="ko_core_news_sm",
    countries=("KR",),
    code_page="cp949",
    unique_script="HANGUL",
    normalize_word=_normalize_word,
    context_templates=HEAD_FINAL_TEMPLATES,
)
