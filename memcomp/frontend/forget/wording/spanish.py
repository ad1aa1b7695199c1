"""Requests to forget in Spanish."""

from memcomp.frontend.forget.wording.forms import END, START, TOPIC, Form, Wording

_CUES = "olvid|olvíd|borra|elimina|ignora|recuerdes|guardes|broma|retiro|extraoficial"
_LEAD = (
    r"[¿¡]?(?:(?:y|pero|bueno|oye|ah|no(?=,)|mejor|por favor|porfa|perdón|en realidad|jaja|puedes"
    r"|podrías|quiero que),? ){0,4}"
)
_DROP = (
    r"(?:olvid(?:a|e|es|ar|á)|olvídate de|ignora|borra|borrar|elimina|retiro"
    r"|no (?:recuerdes|guardes))"
)
_SAID = (
    r"(?:todo )?lo que (?:te )?(?:dije|conté|comenté|he (?:dicho|contado)"
    r"|acabo de (?:decir|contar)(?:te)?)(?: antes| ayer)?"
)
_TAIL = r"(?:,? (?:por favor|porfa))?"
_FORMS: tuple[tuple[Form, str], ...] = (
    (
        "memory",
        r"(?:olvida|borra|elimina)r? (?:todo lo que (?:sabes|recuerdas|has guardado) (?:de"
        r"|sobre) m[íi]|todo sobre m[íi]|(?:toda )?tu memoria|todos mis datos(?: personales)?"
        rf"(?: de tu memoria)?){_TAIL}{END}",
    ),
    (
        "everything",
        rf"(?:olvida|borra) todo lo que te (?:he (?:dicho|contado)|dije|conté){_TAIL}{END}",
    ),
    ("topic", rf"{_DROP} {_SAID} (?:sobre|acerca de|del?) {TOPIC}"),
    ("message", rf"{_DROP} (?:mi|el) (?:último mensaje|mensaje anterior){_TAIL}{END}"),
    ("last", rf"(?:{_DROP} {_SAID}|olvida eso|borra eso de tu memoria){_TAIL}{END}"),
    ("aside", rf"(?:no (?:recuerdes|guardes) (?:eso|esto)|extraoficialmente){_TAIL}{END}"),
    ("topic", rf"(?:(?<!se )olvida|no (?:recuerdes|guardes))(?: que| lo del?|(?= mis? )) {TOPIC}"),
    ("topic", r"(?:borra|elimina) (?P<topic>[^,;:!?]{2,120}?) de tu memoria"),
    (
        "retraction",
        r"(?:(?:era|es|fue) (?:solo )?(?:una )?broma(?<!es una broma)|retiro lo dicho"
        rf"|ignora eso){END}",
    ),
)


WORDING = Wording(tuple(_CUES.split("|")), START + _LEAD, _FORMS)
