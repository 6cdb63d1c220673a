"""Italian."""

from thes.languages.pack import LanguagePack, split_affix_pairs, split_words

PACK = LanguagePack(
    code="it",
    name="Italian",
    spacy_pipeline="it_core_news_sm",
    countries=("IT",),
    postgres_config="italian",
    extra_stop_words=split_words("c i l o"),
    text_field_names=split_words("testo"),
    term_head_position="first",
    term_links=split_words("di d' del della dei delle degli dell'"),
    abbreviation_function_words=split_words(
        "a d degli dei del dell della delle di e il in l la per"
    ),
    clause_words=split_words("è sono ha hanno che ma"),
    passive_auxiliaries=split_words("venire"),
    opposed_prefixes=split_affix_pairs("in/ im/ il/ ir/ dis/ anti/"),
)
