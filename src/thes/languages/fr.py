"""French."""

from thes.languages.hierarchy_cues import HierarchyCues, split_phrases
from thes.languages.pack import (
    InflectionRule,
    LanguagePack,
    LemmaRules,
    add_capitalized,
    replace_suffixes,
    split_affix_pairs,
    split_mapping,
    split_words,
)

PACK = LanguagePack(
    code="fr",
    name="French",
    spacy_pipeline="fr_core_news_sm",
    countries=("FR", "BE", "CA", "CH"),
    postgres_config="french",
    extra_stop_words=split_words(
        """
        aient aies aurai aurais auras aurez auriez aurions aurons avez aviez avions ayez ayons c
        celà d eue eues eurent eus eusse eussent eusses eussiez eussions eut eûmes eût eûtes furent
        fus fusse fussent fusses fussiez fussions fut fûmes fût fûtes ici j l m n qu s serai serais
        seras serez seriez serions serons soient sois sommes soyez soyons t étiez étions été étée
        étées étés êtes
        """
    ),
    text_field_names=split_words("texte"),
    continuation_words=split_words("le les du et de"),
    conjunctions=split_words("et ou"),
    elided_words=split_words("c d j l m n qu s t jusqu lorsqu puisqu quelqu aujourd"),
    enclitics=split_words(
        "je tu il elle on nous vous ils elles moi toi le la les lui leur y en ce t"
    ),
    function_word_lemmas=split_mapping(
        """
        l,l'=le d,d'=de j,j'=je m,m'=me t,t'=te s,s'=se c,c'=ce qu,qu'=que lui=lui cela,ça=cela
        elle,elles,-elle,-elles=elle leur,leurs=leur -vous=vous -nous=nous -je=je -tu=tu -on=on
        """
    ),
    contractions=split_mapping("au,aux=à d,d',du,des=de jusqu,jusqu'=jusque qu,qu'=que ès=en"),
    agent_prepositions=split_words("par"),
    context_templates=frozendict(
        {
            "iobj": "HEAD à DEPENDENT",
            "adj-mod": "HEAD DEPENDENT",
            "adv-mod": "HEAD DEPENDENT",
            "nmod": "HEAD DEPENDENT",
            "gen": "DEPENDENT HEAD",
            "conj": "HEAD et DEPENDENT",
            "pred": "HEAD est DEPENDENT",
        }
    ),
    term_preposition="de",
    term_stop_words=split_words(
        """
        autre autres même mêmes tel telle tels telles tout toute tous toutes certain certaine
        certains certaines divers diverses différents différentes nombreux nombreuses seul seule
        seuls seules dernier dernière derniers dernières prochain prochaine prochains prochaines
        suivant suivante suivants suivantes précédent précédente deuxième second seconde troisième
        propre propres pareil pareille quelques plusieurs monsieur madame mademoiselle messieurs m.
        mme mm cm km kg
        """
    ),
    encoder_templates=frozendict(
        noun="chaque {} de la", verb="nous allons {} cela.", adj="un cas {}.", adv="il a parlé {}."
    ),
    disjunction_words=split_words("ou"),
    contrast_words=split_words("ni soit mais entre sinon contre tantôt versus vs"),
    range_start_words=split_words("de d' du des depuis"),
    range_end_words=split_words("à au aux jusqu'"),
    hierarchy_cues=HierarchyCues(
        example_cues=split_phrases(
            "tel que, tels que, telle que, telles que, tels qu', telles qu', par exemple"
        ),
        inclusion_cues=split_phrases("comme, notamment, y compris, en particulier, à savoir"),
        remainder_cues=split_phrases(
            "et d' autres, ou d' autres, et autres, ou autres, ou tout autre"
        ),
        defining_cues=split_phrases(
            "est défini comme, est définie comme, se définit comme, désigne, signifie, consiste "
            "en, consiste à"
        ),
        naming_cues=split_phrases(
            "appelé, appelée, appelés, appelées, dénommé, dénommée, on appelle, on entend par"
        ),
        copulas=split_words("être"),
        indefinite_articles=split_words("un une des"),
        transparent_heads=split_words("type sorte espèce genre forme variété catégorie"),
        specific_determiners=split_words("ce cet cette ces son sa ses leur leurs notre nos chaque"),
        negations=split_words("pas jamais ni"),
    ),
    naming_participles=split_words(
        " ".join(
            stem + ending
            for stem in ("appelé", "nommé", "dénommé", "surnommé", "baptisé", "dit")
            for ending in ("", "e", "s", "es")
        )
    ),
    term_head_position="first",
    term_links=split_words("de d' du des à"),
    abbreviation_function_words=split_words("à au aux d de des du en et l la le les par pour sur"),
    clause_words=split_words("est sont ont été qui que nous mais"),
    opposed_prefixes=split_affix_pairs(
        """
        in/ im/ il/ ir/ non-/ dés/ dé/ dis/ mal/ mé/ més/ anti/ anti-/ contre-/ in/ex im/ex en/dé
        em/dé sur/sous- sous-/sur sup/inf pré/post anté/posté hyper/hypo micro/macro max/min maj/min
        inter/intra intra/extra endo/exo homo/hétéro con/di bien/mal
        """
    ),
    opposed_suffixes=split_affix_pairs("phile/phobe"),
    inflection_rules=(
        InflectionRule(r"aux$", "al", ("noun", "adj")),
        InflectionRule(r"[sx]$", "", ("noun", "adj")),
        InflectionRule(r"es?$", "", ("adj",)),
        InflectionRule(r"ves?$", "f", ("adj",)),
        InflectionRule(r"euses?$", "eux", ("adj",)),
        InflectionRule(r"(ée?s?|es?|ent|ons|ez|ai[st]|aient|ant|era|eront)$", "er", ("verb",)),
        InflectionRule(r"(ie?s?|it|iss(ent|ons|ez|ai[st]|aient|ant))$", "ir", ("verb",)),
        InflectionRule(r"^[ld]'", "", ("noun", "verb", "adj", "name")),
    ),
    lemma_rules=LemmaRules(
        function_words=split_words(
            "ne n' pas si que qu' afin lors quant est-ce voici voilà tel telle tels telles"
        ),
        citation_words=add_capitalized(
            """
            etc etc. cf cf. voici voilà ah oh eh hé hein hélas je tu te me se moi toi ce la un une
            ceux-ci celui-ci celle-ci celles-ci celui-là celle-là ceux-là moi-même toi-même lui-même
            elle-même soi-même nous-mêmes vous-même vous-mêmes eux-mêmes elles-mêmes est-à-dire
            est-ce
            """
        ),
        generate_infinitives=replace_suffixes(
            """
            e/er es/er ent/er é/er ée/er és/er ées/er ez/er ons/er a/er ai/er ais/er ait/er aient/er
            ant/er èrent/er era/er erai/er erait/er eront/er ât/er ie/yer ète/eter ète/éter ève/ever
            ène/ener ère/érer ède/éder ège/éger èle/éler èse/eser elle/eler ette/eter i/ir ie/ir
            is/ir ies/ir it/ir irent/ir issait/ir issent/ir issant/ir u/re ue/re us/re ues/re
            """
        ),
        participial_suffixes=(
            "é",
            "ée",
            "és",
            "ées",
            "u",
            "ue",
            "us",
            "ues",
            "nt",
            "nte",
            "nts",
            "ntes",
        ),
        infinitive_suffixes=("er", "ir", "ïr", "re"),
        generate_base_adjectives=replace_suffixes(
            "s/ ée/é ées/é ales/al ale/al aux/al ive/if ives/if euse/eux euses/eux "
            "elle/el elles/el enne/en ennes/en ière/ier ières/ier nte/nt ntes/nt "
            "ie/i ies/i ue/u ues/u ite/it ites/it ate/at ates/at aine/ain aines/ain ise/is ises/is"
        ),
    ),
)
