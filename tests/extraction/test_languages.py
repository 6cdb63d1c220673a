from thes.languages import LANGUAGE_PACKS, collect_words, get_language_pack


def test_unknown_language_gets_default_pack():
    pack = get_language_pack("xyz")
    assert "xyz" not in LANGUAGE_PACKS
    assert (pack.countries, pack.postgres_config, pack.opposed_prefixes) == (("XYZ",), "simple", ())


def test_collect_words_merges_all_packs():
    assert {"and", "und", "och"} <= collect_words(lambda pack: pack.conjunctions)
