"""Substitutions that map British spellings to American ones, for spelling keys.

A result need not be a word: "precise" becomes "precize", which matches nothing else. The rules
list stems wherever a general pattern would join two words, such as "tour" and "tor".
"""

_OUR_STEMS = (
    "arb ard arm behavi cand clam col demean endeav fav ferv flav glam hon hum lab neighb od parl "
    "ranc rig rum sav savi splend succ tum val vap vig"
)
_RE_STEMS = "calib cent fib goit lit lust meag met mit neuv och sab sepulch somb spect theat tit"


def _require_stems(stems: str, ending: str) -> str:
    """Return a lookbehind for one of the space-separated `stems`, followed by `ending`."""
    return f"(?:{'|'.join(f'(?<={stem}{ending})' for stem in stems.split())})"


# Each pattern starts with a literal, which makes the search several times faster.
SPELLING_RULES = (
    # The hyphen distinguishes these from other words, so it becomes a character that keys retain.
    (r"-(?<=\bre-)(?=cover|creat|sign|form|sort|count|lease|press|serve|sent|dress|lay)", "="),
    (r"-(?:(?<=\bco-)(?=op\b)|(?<=\bun-)(?=ioni))", "="),
    (r"s(?<=[a-z]{3}[iy]s)(?=e[drs]?\b|ers\b|ing|ation|abl)", "z"),
    ("our" + _require_stems(_OUR_STEMS, "our"), "or"),
    (r"ae(?=m|sth|tiol)|ae(?:(?<=pae)(?=d)|(?<=[cfn]ae)(?=c)|(?<=cae)(?=s)|(?=o|val))", "e"),
    (r"oe(?:(?=str|soph|dem|uv)|(?<=foe)(?=t)|(?<=coe)(?=li)|(?<=rhoe)|(?<=[nm]oe)(?=[aob]))", "e"),
    (r"re(?=s?\b|line|glass|piece)" + _require_stems(_RE_STEMS, "re"), "er"),
    (r"centred", "centered"),
    (r"ll(?<=[a-z]{2}[ae]ll)(?=(?:ed|ing|ers?|ors?|ous)\b)", "l"),
    (r"ll(?=ful|ment)" + _require_stems("fulfi enro insta insti disti ski wi", "ll"), "l"),
    (r"ll\b" + _require_stems("fulfi enro [dn]isti [dn]sti", "ll"), "l"),
    ("ence" + _require_stems("def off lic pret", "ence"), "ense"),
    (r"logue(?=s?\b)", "log"),
    (r"gramme(?=s?\b)", "gram"),
    (r"dgement", "dgment"),
    (r"disc(?=s?\b)", "disk"),
    (r"practize", "practice"),
    (r"sulph", "sulf"),
    (r"leuco", "leuko"),
    (r"grey", "gray"),
    (r"moul(?=[dt])", "mol"),
    (r"aluminium", "aluminum"),
    (r"ageing", "aging"),
    (r"artefact", "artifact"),
    (r"sceptic", "skeptic"),
    (r"plough", "plow"),
    (r"jewellery", "jewelry"),
    (r"aeroplane", "airplane"),
)
