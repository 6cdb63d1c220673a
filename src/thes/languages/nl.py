"""Dutch."""

from thes.languages.pack import LanguagePack, split_affix_pairs, split_words

PACK = LanguagePack(
    code="nl",
    name="Dutch",
    spacy_pipeline="nl_core_news_sm",
    countries=("NL", "BE"),
    postgres_config="dutch",
    text_field_names=split_words("tekst"),
    term_head_position="last",
    term_links=split_words("van"),
    min_compound_length=10,
    abbreviation_function_words=split_words("de der en het in op van voor"),
    clause_words=split_words("is zijn was wordt worden heeft dat maar"),
    passive_auxiliaries=split_words("worden"),
    agent_prepositions=split_words("door"),
    opposed_prefixes=split_affix_pairs("on/ niet-/ wan/ anti/"),
)
