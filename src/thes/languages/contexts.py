"""The word order in which a context is shown."""

from thes.languages import get_language_pack

# `prep` and `obl` stand for every `prep_LINK` and `obl_LINK`. No template has a language's words.
DEFAULT_TEMPLATES = frozendict(
    {
        "subj": "DEPENDENT HEAD",
        "obj": "HEAD DEPENDENT",
        "iobj": "HEAD … DEPENDENT",
        "adj-mod": "DEPENDENT HEAD",
        "adv-mod": "DEPENDENT HEAD",
        "nmod": "DEPENDENT HEAD",
        "num-mod": "DEPENDENT HEAD",
        "det": "DEPENDENT HEAD",
        "gen": "HEAD … DEPENDENT",
        "conj": "HEAD & DEPENDENT",
        "appo": "HEAD, DEPENDENT",
        "pred": "HEAD = DEPENDENT",
        "comp": "HEAD … DEPENDENT",
        "prep": "HEAD LINK DEPENDENT",
        "obl": "HEAD … DEPENDENT",
    }
)


def get_context_templates(lang: str) -> dict[str, str]:
    """Return the template of each relation in `lang`."""
    return {**DEFAULT_TEMPLATES, **get_language_pack(lang).context_templates}
