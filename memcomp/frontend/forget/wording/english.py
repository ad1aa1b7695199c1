"""English ways to take something back that are no command. Commands are in `english_acts`."""

from memcomp.frontend.forget.wording.english_acts import LEAD, VERB_CUES
from memcomp.frontend.forget.wording.english_objects import SAID
from memcomp.frontend.forget.wording.forms import END, START, TOPIC, Form, Wording

_CUES = (
    "record|jok|kidding|jk|pretend|that back|it back|take back|retract|lied about|act as|act like"
)
_TAIL = r"(?:,? (?:please|pls|earlier|before|though|ok|okay)){0,3}"
_NEVER_SAID = (
    r"(?:pretend(?: that| like)?|act (?:as if|as though|like)) (?:i (?:never|didn'?t|hadn'?t) "
    r"(?:said|say|told you|tell you|mention(?:ed)?)|you (?:never heard|didn'?t (?:hear|read|see)))"
)
_FORMS: tuple[tuple[Form, str], ...] = (
    ("last", rf"{_NEVER_SAID} (?:(?:any of )?(?:that|this)|it|anything){_TAIL}{END}"),
    (
        "aside",
        r"(?:(?:this|that)(?: is|'s| was) |keep (?:this|that|it) )?"
        rf"(?:strictly )?off[ -]the[ -]record{_TAIL}(?:{END}|(?<=record)(?= (?:i|my|we)\b))",
    ),
    (
        "topic",
        rf"(?:i (?:take back|retract) (?:what|everything|all|the \w+) (?:that )?{SAID} about"
        rf"|{_NEVER_SAID}(?: (?:anything )?about)?|i lied about"
        rf"|i was (?:just |only )?(?:joking|kidding) (?:about|when i said)) {TOPIC}",
    ),
    (
        "retraction",
        r"(?:(?:scratch|strike|disregard|ignore) that|i take (?:that|it) back|i retract that"
        r"|(?:that|it) was (?:just|only) a joke|that was a joke|(?:just|only) (?:kidding|joking)"
        rf"|i(?: was|'m| am) (?:just |only )?(?:joking|kidding)|jk){_TAIL}{END}",
    ),
)


WORDING = Wording((*_CUES.split("|"), *VERB_CUES), START + LEAD, _FORMS)
