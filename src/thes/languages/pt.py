"""Portuguese."""

from thes.languages.pack import LanguagePack, split_affix_pairs, split_words

PACK = LanguagePack(
    code="pt",
    name="Portuguese",
    spacy_pipeline="pt_core_news_sm",
    countries=("PT", "BR"),
    postgres_config="portuguese",
    extra_stop_words=split_words(
        """
        dela delas dele deles eram estamos estavam esteja estejam estejamos estiver estivera
        estiverem estivermos estivesse estivessem estivéramos estivéssemos estávamos forem formos
        fosse fossem fôramos fôssemos haja hajam hajamos havemos hei houve houvemos houver houvera
        houveram houverei houverem houveremos houveria houveriam houvermos houverá houverão
        houveríamos houvesse houvessem houvéramos houvéssemos há hão lhes seja sejam sejamos serei
        seremos seriam será serão seríamos tenha tenham tenhamos terei teremos teria teriam terá
        terão teríamos tinha tinham tiver tivera tiverem tivermos tivesse tivessem tivéramos
        tivéssemos tém tínhamos éramos
        """
    ),
    text_field_names=split_words("texto"),
    term_head_position="first",
    term_links=split_words("de do da dos das"),
    abbreviation_function_words=split_words("a da das de do dos e em o para por"),
    clause_words=split_words("é são foi que mas"),
    passive_auxiliaries=split_words("ser"),
    agent_prepositions=split_words("por pelo pela pelos pelas"),
    opposed_prefixes=split_affix_pairs("in/ im/ ir/ des/ anti/"),
)
