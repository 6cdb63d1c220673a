"""Function words that often start a sentence, and are unlikely as file name extensions."""

from thes.languages.pack import split_words

_OPENERS_BY_LANGUAGE = frozendict(
    de="der die das ein eine ich wir sie aber und doch dann",
    en="the a an this that these those there he she it we they you i his her its our their my"
    " but and however when if after in as what",
    es="el los las una pero ella ellos esta este",
    fr="le la les un une il elle ils elles nous vous mais cette",
    it="gli questo questa",
    nl="het een hij zij wij maar",
    pt="uma ele ela mas",
)
# Corpus reading precedes language identification, so it uses the union.
SENTENCE_OPENERS = split_words(" ".join(_OPENERS_BY_LANGUAGE.values()))
