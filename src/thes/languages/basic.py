"""Languages that have identifiers and export settings, but no extraction rules."""

from thes.languages.pack import LanguagePack, split_words

PACKS = (
    LanguagePack("af", "Afrikaans"),
    LanguagePack("ar", "Arabic"),
    LanguagePack("bg", "Bulgarian", code_page="cp1251"),
    LanguagePack("ca", "Catalan", "ca_core_news_sm", ("ES",), "catalan"),
    LanguagePack("cs", "Czech", code_page="cp1250"),
    LanguagePack(
        "da", "Danish", "da_core_news_sm", ("DK",), "danish", conjunctions=split_words("og eller")
    ),
    LanguagePack(
        "el",
        "Greek",
        "el_core_news_sm",
        ("GR",),
        "greek",
        code_page="cp1253",
        unique_script="GREEK",
    ),
    LanguagePack("et", "Estonian", code_page="cp1257"),
    LanguagePack("fa", "Persian"),
    LanguagePack("fi", "Finnish", "fi_core_news_sm", postgres_config="finnish"),
    LanguagePack("he", "Hebrew"),
    LanguagePack("hi", "Hindi"),
    LanguagePack("hr", "Croatian", "hr_core_news_sm", code_page="cp1250"),
    LanguagePack("hu", "Hungarian", code_page="cp1250"),
    LanguagePack("id", "Indonesian"),
    LanguagePack(
        "ja", "Japanese", "ja_core_news_sm", ("JP",), code_page="cp932", unique_script="HIRAGANA"
    ),
    LanguagePack(
        "ko", "Korean", "ko_core_news_sm", ("KR",), code_page="cp949", unique_script="HANGUL"
    ),
    LanguagePack("la", "Latin"),
    LanguagePack(
        "lt", "Lithuanian", "lt_core_news_sm", postgres_config="lithuanian", code_page="cp1257"
    ),
    LanguagePack("lv", "Latvian", code_page="cp1257"),
    LanguagePack("mk", "Macedonian", "mk_core_news_sm", code_page="cp1251"),
    LanguagePack(
        "nb",
        "Norwegian",
        "nb_core_news_sm",
        ("NO",),
        "norwegian",
        conjunctions=split_words("og eller"),
    ),
    LanguagePack("pl", "Polish", "pl_core_news_sm", code_page="cp1250"),
    LanguagePack(
        "ro", "Romanian", "ro_core_news_sm", postgres_config="romanian", code_page="cp1250"
    ),
    LanguagePack("ru", "Russian", "ru_core_news_sm", postgres_config="russian", code_page="cp1251"),
    LanguagePack("sk", "Slovak", code_page="cp1250"),
    LanguagePack("sl", "Slovenian", "sl_core_news_sm", ("SI",), code_page="cp1250"),
    LanguagePack(
        "sv",
        "Swedish",
        "sv_core_news_sm",
        ("SE",),
        "swedish",
        conjunctions=split_words("och eller"),
    ),
    LanguagePack("th", "Thai", unique_script="THAI"),
    LanguagePack("tr", "Turkish", code_page="cp1254"),
    LanguagePack("uk", "Ukrainian", "uk_core_news_sm", ("UA",), code_page="cp1251"),
    LanguagePack("vi", "Vietnamese"),
    LanguagePack("zh", "Chinese", "zh_core_web_sm", ("CN",), code_page="gbk", unique_script="CJK"),
)
