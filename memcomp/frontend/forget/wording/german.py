"""Requests to forget in German."""

from memcomp.frontend.forget.wording.forms import END, START, TOPIC, Form, Wording

_CUES = "vergiss|vergessen|lösch|ignorier|merk|speicher|scherz|spaß|witz|streich|zurück|protokoll"
_LEAD = r"(?:(?:und|aber|ach|oh|also|bitte|nein|sorry|moment|ok|haha),? ){0,4}"
_SOFT = r"(?: (?:bitte|einfach|mal|wieder|lieber|besser|doch)){0,3}"
_DROP = rf"(?:vergiss|vergessen sie|ignoriere?|lösche?){_SOFT}"
_SAID = r"(?:gesagt|erzählt|geschrieben|erwähnt) habe?"
_WHAT = r"(?: alles| das)?,? was ich(?: (?:dir|ihnen|gerade|eben|vorhin|gestern)){0,3}"
_FORMS: tuple[tuple[Form, str], ...] = (
    (
        "memory",
        rf"(?:vergiss|vergessen sie|lösche?){_SOFT} (?:alles,? (?:was (?:du|sie) über mich"
        r" (?:weißt|wissen|gespeichert ha(?:st|ben))|über mich)|dein (?:ganzes )?gedächtnis"
        rf"|alle? meine daten){END}",
    ),
    ("everything", rf"{_DROP} alles,? was ich dir {_SAID}{END}"),
    ("topic", rf"{_DROP}{_WHAT} (?:über|von|vom|zu|zum|zur) (?P<topic>[^,;:!?]{{2,120}}?) {_SAID}"),
    ("message", rf"{_DROP} (?:meine|die) (?:letzte|vorherige) nachricht{_SOFT}{END}"),
    (
        "topic",
        rf"(?:vergiss{_SOFT}(?:,? dass| das mit|(?= mein))|"
        rf"(?:merke? dir|speichere?){_SOFT} nicht,? dass) {TOPIC}",
    ),
    ("last", rf"(?:{_DROP}{_WHAT} {_SAID}|vergiss das{_SOFT}){END}"),
    ("aside", rf"(?:(?:merke? dir|speichere?) das{_SOFT} nicht|nicht fürs protokoll){END}"),
    ("topic", r"lösche? (?P<topic>[^,;:!?]{2,120}?) aus deinem (?:gedächtnis|speicher)"),
    (
        "retraction",
        r"(?:(?:das )?war (?:nur (?:ein )?(?:scherz|witz|spaß)|ein scherz)|streich das"
        rf"|ich nehme das zurück){END}",
    ),
)


WORDING = Wording(tuple(_CUES.split("|")), START + _LEAD, _FORMS)
