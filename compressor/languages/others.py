"""The languages that spaCy has a parser for, and those that need more than the defaults.

spaCy lists no negations, and its parsers mark only some, so the common ones stand here. The lists are model-written.
"""

from typing import Any

from compressor.languages.language import ACADEMIC_TITLES, Language


def _parsed(code: str, name: str, negations: str, **details: Any) -> Language:
    return Language(code, name, **{"parser": f"{code}_core_news_md"} | details, negations=frozenset(negations.split()))


_DOTTED_I = (("i", "İ"),)
# As in "chap. 3". spaCy lacks most of these.
_CITING = frozenset({"art", "cap", "chap", "fig", "pag", "pág", "vol"})
_POLISH_TITLES = ACADEMIC_TITLES | {"ul.", "al.", "pl.", "św.", "ks.", "inż.", "hab.", "np.", "tzw."}

OTHERS = (
    _parsed("ca", "Catalan", "no mai ni sense cap ningú res tampoc", elides=True, before_numbers=_CITING),
    _parsed("da", "Danish", "ikke aldrig ingen intet ingenting hverken uden"),
    _parsed(
        "de",
        "German",
        "nicht nie niemals nichts niemand kein keine keinem keinen keiner keines weder ohne kaum",
        parser="de_core_news_sm",
    ),
    _parsed(
        "el",
        "Greek",
        "δεν δε μην μη όχι ποτέ ούτε χωρίς κανείς κανένας καμία κανένα τίποτα",
        stops=frozenset(";\u037e"),
    ),
    _parsed("es", "Spanish", "no nunca jamás ni sin nada nadie ningún ninguno ninguna tampoco", before_numbers=_CITING),
    _parsed("fi", "Finnish", "ei en et emme ette eivät eikä ettei älä ilman"),
    _parsed(
        "fr",
        "French",
        "ne n' pas jamais rien aucun aucune ni sans non guère nul nulle",
        before_numbers=_CITING,
        elides=True,
        spaced_marks=frozenset(";:!?«»"),
    ),
    _parsed("hr", "Croatian", "ne ni nije nisu nisam nisi nismo niste neće nema nikad nikada nitko ništa niti bez"),
    _parsed(
        "it",
        "Italian",
        "non mai né senza niente nulla nessun nessuno nessuna neanche nemmeno neppure",
        before_numbers=_CITING,
    ),
    _parsed("ja", "Japanese", "ない ぬ ず 無い", tokenizer=None, unspaced=True, quotatives=frozenset("とっをがの")),
    _parsed("ko", "Korean", "안 못 않다 않는다 않았다 않은 않고 없다 없는 없이 아니다", tokenizer=None),
    _parsed("lt", "Lithuanian", "ne nėra nebuvo niekada niekas nei be"),
    _parsed("mk", "Macedonian", "не нема ниту никогаш никој ништо без"),
    _parsed("nb", "Norwegian", "ikke aldri ingen intet ingenting verken hverken uten"),
    _parsed("nl", "Dutch", "niet geen nooit niets niemand nergens noch zonder", capitals=(("ij", "IJ"),)),
    _parsed("pl", "Polish", "nie nigdy nikt nic ani bez żaden żadna żadne", titles=_POLISH_TITLES),
    _parsed(
        "pt", "Portuguese", "não nunca jamais nem sem nada ninguém nenhum nenhuma tampouco", before_numbers=_CITING
    ),
    _parsed("ro", "Romanian", "nu n- nici niciodată nimeni nimic niciun nicio fără"),
    _parsed("ru", "Russian", "не нет ни никогда никто ничто ничего нельзя без"),
    _parsed("sl", "Slovenian", "ne ni niso nisem nismo nima nikoli nihče nič niti brez"),
    _parsed("sv", "Swedish", "inte ej icke aldrig ingen inget inga ingenting varken utan"),
    _parsed("uk", "Ukrainian", "не ні немає ніколи ніхто ніщо нічого без"),
    _parsed(
        "zh", "Chinese", "不 没 没有 未 无 非 别 不是 并非", parser="zh_core_web_md", tokenizer=None, unspaced=True
    ),
    Language("ar", "Arabic"),
    Language("az", "Azerbaijani", capitals=_DOTTED_I),
    Language("he", "Hebrew"),
    Language("hi", "Hindi", titles=frozenset({"डॉ.", "डा.", "प्रो.", "पं.", "श्री."})),
    Language("tr", "Turkish", capitals=_DOTTED_I),
    # spaCy's tokenizers for these, as for Chinese, Japanese and Korean, are other makers' packages.
    Language("th", "Thai", tokenizer=None),
    Language("vi", "Vietnamese", tokenizer=None),
    Language("xx", "several languages", tokenizer=None),
)
