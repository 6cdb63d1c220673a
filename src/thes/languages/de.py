"""German."""

from thes.languages.de_verbs import generate_infinitives, normalize_strong_verb
from thes.languages.hierarchy_cues import HierarchyCues, split_phrases
from thes.languages.pack import (
    InflectionRule,
    LanguagePack,
    LemmaRules,
    replace_suffixes,
    split_affix_pairs,
    split_mapping,
    split_words,
)

PACK = LanguagePack(
    code="de",
    name="German",
    spacy_pipeline="de_core_news_sm",
    countries=("DE", "AT", "CH"),
    postgres_config="german",
    extra_stop_words=split_words(
        """
        ander anderer anderes anderm anderr deinen deines derer einig einigem euer eure eurem euren
        eurer eures hab jedes keines unse unsem unsen unses warst weg
        """
    ),
    text_field_names=split_words("inhalt"),
    continuation_words=split_words("der die das den dem des eine einen einer und im"),
    conjunctions=split_words("und oder bzw sowie"),
    unhyphenated_prefixes=split_words("auf aus ein mit vor nach über unter durch"),
    inclusive_suffix_pattern=r"[:*_·](?<=[a-zäöüß].)in(?:nen|\b)",
    passive_auxiliaries=split_words(
        """
        werden wird werde wirst werdet wurde wurden würde würden worden
        """
    ),
    normalize_word=normalize_strong_verb,
    contractions=split_mapping(
        """
        am,ans=an aufs=auf beim=bei durchs=durch fürs=für hinterm=hinter im,ins=in überm,übers=über
        ums=um unterm,unters=unter vom=von vorm,vors=vor zum,zur=zu
        """
    ),
    agent_prepositions=split_words("von"),
    has_verbless_clauses=False,
    context_templates=frozendict(
        obj="DEPENDENT HEAD",
        iobj="DEPENDENT … HEAD",
        gen="HEAD des/der DEPENDENT",
        conj="HEAD und DEPENDENT",
        pred="HEAD ist DEPENDENT",
    ),
    term_stop_words=split_words(
        """
        andere anderen anderer anderes solche solchen viele vielen eigene eigenen erste ersten
        zweite zweiten letzte letzten nächste nächsten weitere weiteren ganze ganzen verschiedene
        verschiedenen folgende folgenden gleiche gleichen
        """
    ),
    encoder_templates=frozendict(
        noun="Die {} der", verb="wir werden sie {}.", adj="es ist {}.", adv="er sprach {}."
    ),
    disjunction_words=split_words("oder"),
    contrast_words=split_words(
        """
        entweder weder noch ob sowohl zwischen aber sondern statt
        """
    ),
    range_start_words=split_words("von vom"),
    range_end_words=split_words("bis"),
    hierarchy_cues=HierarchyCues(
        example_cues=split_phrases(
            "wie etwa, zum beispiel, wie zum beispiel, z.b., wie z.b., z. b., wie z. b., "
            "beispielsweise, wie beispielsweise"
        ),
        inclusion_cues=split_phrases("wie, darunter, insbesondere, einschließlich, vor allem"),
        remainder_cues=split_phrases(
            "und andere, und anderen, und anderer, oder andere, oder anderen, sowie andere, und "
            "sonstige, und sonstigen, und weitere, und weiteren"
        ),
        defining_cues=split_phrases(
            "bezeichnet, bedeutet, ist definiert als, steht für, versteht man, bezeichnet man"
        ),
        naming_cues=split_phrases("sogenannte, sogenannten, sogenannter, sogenanntes, namens"),
        copulas=split_words("sein"),
        indefinite_articles=split_words("ein eine einer einem einen"),
        transparent_heads=split_words("art form typ sorte gattung variante"),
        specific_determiners=split_words("dieser diese dieses jeder jede jedes kein keine"),
        negations=split_words("nicht kein keine nie"),
    ),
    naming_participles=split_words("genannt bezeichnet"),
    term_head_position="last",
    capitalizes_nouns=True,
    min_compound_length=10,
    abbreviation_function_words=split_words("am an das der des die für im in und von zu zum zur"),
    clause_words=split_words("ist sind war wird werden wurde hat haben dass aber"),
    opposed_prefixes=split_affix_pairs(
        """
        un/ in/ il/ ir/ nicht/ nicht-/ miss/ des/ anti/ im/ex in/ex ein/aus auf/ab zu/ab vor/nach
        ober/unter über/unter innen/außen mehr/minder hyper/hypo mikro/makro max/min homo/hetero
        nord/süd ost/west
        """
    ),
    opposed_suffixes=split_affix_pairs("los/voll"),
    inflection_rules=(
        InflectionRule(r"(e|en|er|es|ern|n|s)$", "", ("noun", "name")),
        InflectionRule(r"[ns]$", "", ("noun",)),
        InflectionRule(r"e[mnrs]?$", "", ("adj",)),
        InflectionRule(r"(e?ten?|e?s?t|e)$", "en", ("verb",)),
        InflectionRule(r"^ge(.+?)e?t$", r"\1en", ("verb",)),
    ),
    lemma_rules=LemmaRules(
        function_words=split_words("muss ob je zu so da sog. geb. lat. ggf."),
        citation_words=split_words("bzw bzw. usw usw. etc etc. vgl vgl. ca ca. et al."),
        generate_infinitives=generate_infinitives,
        infinitive_suffixes=("en", "ern", "eln", "tun", "sein"),
        generate_base_adjectives=replace_suffixes("e/ em/ en/ er/ es/"),
        has_unlemmatized_plurals=True,
    ),
)
