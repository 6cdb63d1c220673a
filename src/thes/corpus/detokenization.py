"""Join the tokens of a tokenized corpus into ordinary text."""

import re

_TREEBANK_TOKENS = frozendict(
    {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": "“", "''": "”"}
)
_TREEBANK_TOKEN = re.compile("|".join(map(re.escape, _TREEBANK_TOKENS)))
_EXTRA_SPACE = re.compile(
    r" (?=(?:[.,;:!?%)\]”]++|n['’]t|['’](?:s|re|ve|ll|d|m))(?: |$))|(?<=[(\[“]) ", re.IGNORECASE
)


def detokenize(text: str) -> str:
    """Attach the punctuation and clitics of `text`, whose tokens are separated by spaces."""
    text = _TREEBANK_TOKEN.sub(lambda match: _TREEBANK_TOKENS[match[0]], text)
    return _EXTRA_SPACE.sub("", " ".join(text.split()))
