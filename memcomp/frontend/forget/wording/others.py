"""The plainest requests to forget in French, Portuguese, Italian, Dutch and Russian."""

from memcomp.frontend.forget.wording.forms import END, START, TOPIC, Form, Wording

_MINE = "(?:mon|ma|mes|où je|meu|minha|onde eu|(?:il|la) mi[oa]|mijn|waar ik|мо[йюеёи]|где я)"
_WITHIN = r"(?P<topic>[^,;:!?]{2,120}?)"


def _wording(
    cues: str,
    *,
    polite: str,
    forget: str,
    said: str,
    known: str,
    about: str,
    me: str,
    source: str,
    memory: str,
) -> Wording:
    """`said` is "that I said", `known` "that you know", and `source` "from your memory"."""
    tail = rf"(?:,? (?:{polite}))?{END}"
    everything = "(?:tout|tudo|tutto|alles|вс[её]),? (?:ce |o |quello |ciò )?"
    what = "(?:ce |o |quello |ciò |то,? )?"
    forms: tuple[tuple[Form, str], ...] = (
        ("memory", rf"(?:{everything}(?:(?:{known}) )?(?:{me})(?: weet)?|{memory}){tail}"),
        ("everything", rf"{everything}(?:{said})(?: (?:{me}))?{tail}"),
        ("topic", rf"(?:{everything}|{what})(?:{said}|{known}) (?:{about}) {TOPIC}"),
        ("last", rf"(?:{what}(?:{said})|(?:ça|cela|isso|questo|dat|это) (?:{source})){tail}"),
        ("topic", rf"(?:{source}) {TOPIC}"),
        ("topic", rf"{_WITHIN} (?:{source})"),
        (
            "topic",
            rf"(?={_MINE} ){TOPIC}",
        ),
    )
    return Wording(tuple(cues.split("|")), rf"{START}(?:(?:{polite}),? )?(?:{forget}),? ", forms)


FRENCH = _wording(
    "oubli|efface|supprime",
    polite="s'il (?:te|vous) plaît|stp|svp|en fait|finalement",
    forget="oubliez?|(?:effacez?|supprimez?)(?=.*(?:mémoire|tu sais|vous savez))",
    said="que (?:je (?:t'|vous )|j')ai (?:dit|raconté)|que je viens de (?:te |vous )?dire",
    known="que (?:tu sais|vous savez)",
    about="sur|de|à propos de|au sujet de",
    me="(?:sur|de) moi",
    source="de (?:ta|votre) mémoire",
    memory="(?:toute )?(?:ta|votre) mémoire",
)
PORTUGUESE = _wording(
    "esque|apag",
    polite="por favor|na verdade",
    forget="esque[cç][ae]|apag(?:a|ue)(?=.*(?:memória|sabe|disse|falei|contei))",
    said="que (?:eu )?(?:te |lhe )?(?:disse|falei|contei|acabei de (?:dizer|falar))",
    known="que (?:você |tu )?sabes?",
    about="sobre|d[aeo]",
    me="(?:sobre|de) mim",
    source="da [st]ua memória",
    memory="(?:toda )?(?:a )?[st]ua memória",
)
ITALIAN = _wording(
    "dimentica|cancella",
    polite="per favore|per piacere|anzi",
    forget="dimentica|cancella(?=.*(?:memoria|che sai|detto))",
    said="che (?:ti )?ho (?:appena )?(?:detto|raccontato)",
    known="che sai",
    about="di|(?:su|de|riguardo a)(?:l|ll[aeo]|gli|i)?",
    me="(?:su )?di me",
    source="dalla tua memoria",
    memory="la tua memoria",
)
DUTCH = _wording(
    "vergeet|vergeten|geheugen",
    polite="alsjeblieft|alstublieft|aub",
    forget="(?:vergeet(?!.* niet\\b)|(?:wil|kun) je vergeten)(?: alsjeblieft)?"
    "|(?:wis|verwijder)(?=.*geheugen)",
    said="wat ik (?:je |net |zojuist )*(?:zei|vertelde"
    "|heb (?:gezegd|verteld)|(?:gezegd|verteld) heb)",
    known="wat je(?: weet)?",
    about="over",
    me="(?:over|van) (?:mij|me)",
    source="uit je geheugen",
    memory="je geheugen",
)
RUSSIAN = _wording(
    "забудь|удали|сотри|очисти",
    polite="пожалуйста",
    forget="забудь(?:те)?(?:, пожалуйста)?|(?:удали|сотри|очисти)(?:те)?(?=.*(?:памят|знае))",
    said="что я (?:тебе |вам |о себе |только что )*(?:рассказ|сказ|говор|писа)\\w+",
    known="что (?:ты знаешь|вы знаете)",
    about="о|об|про",
    me="обо мне|о себе|про меня",
    source="из (?:своей )?памяти",
    memory="свою память",
)
