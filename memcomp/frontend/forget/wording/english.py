"""Requests to forget in English."""

from memcomp.frontend.forget.wording.forms import END, START, TOPIC, Form, Wording

_CUES = (
    "forget|remember|scratch|strike that|ignore|disregard|record|jok|kidding|jk|delete|erase|memor"
    "|pretend|t back|take back|retract|store |save |retain|never mind|lied about|remove|stored"
    "|saved"
)
_LEAD = (
    r"(?:(?:oh|oops|ok|okay|and|but|so|also|actually|wait|no|hey|um|hmm|sorry|btw|just|now|lol|haha"
    r"|please|pls|plz|kindly|(?:can|could|would|will) (?:you|u)|you can|let's"
    r"|i(?: want| need|'d like| would like) you to),? ){0,5}"
)
_TAIL = (
    r"(?:,? (?:please|pls|earlier|before|though|anymore|completely|entirely|ok|okay|for me)){0,3}"
)
_SAID = (
    r"i(?:'ve| have)? (?:just |ever )?(?:said|told (?:you|u)|mentioned|wrote|shared|typed)"
    r"(?: (?:to you|earlier|before|yesterday|so far|just now|last \w+))?"
)
_DROP = r"(?:forget(?: about)?|ignore|disregard|delete|erase|scratch|never mind)"
_DONT = r"(?:don'?t|do not|(?:i don'?t|i do not) want you to|i'd rather you (?:didn't|not))"
_KEEP = r"(?:remember|store|save|record|retain|memori[sz]e)"
_MEMORY = r"(?:your (?:memory|records|notes)|memory(?=\W*$))"
_THAT = (
    r"(?:(?:all|any) (?:of )?)?(?:that|this)(?: (?:last )?(?:part|bit|info|information|detail))?"
)
_FORMS: tuple[tuple[Form, str], ...] = (
    (
        "everything",
        rf"(?:forget|erase|delete) (?:everything|all) (?:(?:that )?{_SAID}(?<!just said)"
        rf"|(?:you know )?about me){_TAIL}{END}",
    ),
    (
        "topic",
        rf"(?:{_DROP}|{_DONT} {_KEEP}|i (?:take back|retract))"
        rf" (?:what|everything|anything|all|the \w+) (?:that )?{_SAID} "
        rf"(?:about|regarding|on) {TOPIC}",
    ),
    (
        "topic",
        rf"(?:(?:what|the \w+) )?{_SAID} about (?P<topic>[^,;:!?—–]{{2,80}}?)(?:,| ?[—–-]) ?{_LEAD}"
        rf"(?:forget|{_DONT} {_KEEP}) (?:about )?(?:it|that){_TAIL}{END}",
    ),
    (
        "message",
        rf"(?:{_DROP}|{_DONT} {_KEEP}) (?:my|that|the) (?:last|previous)"
        rf" (?:message|msg|text|comment|statement){_TAIL}{END}",
    ),
    (
        "last",
        rf"(?:(?:{_DROP}|{_DONT} {_KEEP}) (?:what|everything) {_SAID}"
        rf"|forget (?:that )?{_SAID} (?:that|this|it|anything)|forget {_THAT}"
        r"|(?<=please )forget (?:about )?it|i don'?t want (?:that|this) "
        r"(?:stored|saved|remembered)"
        r"|pretend (?:that )?i (?:never|didn'?t) (?:said|say|told you|tell you|mention(?:ed)?) "
        r"(?:that|this|it|anything)"
        rf"|(?:delete|erase|remove|wipe) (?:{_THAT}|it) from {_MEMORY}){_TAIL}{END}",
    ),
    (
        "aside",
        rf"(?:{_DONT} {_KEEP} {_THAT}(?: (?:in|to) {_MEMORY})?"
        rf"|{_DONT} (?:keep|put) {_THAT} in {_MEMORY}"
        r"|(?:(?:this|that)(?: is|'s| was) |keep (?:this|that|it) )?"
        r"(?:strictly )?off[ -]the[ -]record)"
        rf"{_TAIL}(?:{END}|(?<=record)(?= (?:i|my|we)\b))",
    ),
    (
        "topic",
        rf"(?:forget (?:that )?{_SAID}(?: (?:that|about|anything about))?"
        rf"|forget (?:that|the fact that)(?= (?:i|my|we|our)\b)"
        rf"|forget(?: (?:all|everything)(?: you know)?)?(?: about)?(?= (?:my|our|where i) )"
        r"|(?:(?<=please )|(?<=you )|(?<=you to ))forget (?:(?:all |everything )?about|(?=the ))"
        r"(?! it\b)"
        rf"|(?<=please ){_DONT} {_KEEP}(?= the )|i lied about"
        rf"|(?:{_DROP}|remove) (?:my (?:earlier|previous|last) (?:message|comment)s? about"
        rf"|(?:the|all|any) (?:info|information|details) about(?= my ))"
        rf"|{_DROP} the (?:part|bit|thing|stuff) about"
        rf"|{_DONT} {_KEEP}(?: (?:anything about|the fact that|that(?= (?:i|my|we)\b))|(?= my ))"
        rf"|pretend (?:that )?i (?:never|didn'?t) (?:said|say|told you|tell you|mention(?:ed)?)"
        rf"|i was (?:just |only )?(?:joking|kidding) (?:about|when i said)) ?{TOPIC}",
    ),
    ("name", r"forget(?: about)? (?P<topic>\w+(?: \w+)?)[.!]*$"),
    (
        "topic",
        r"(?:delete|erase|remove|wipe) (?P<topic>[^,;:!?]{2,120}?) from your "
        r"(?:memory|records|notes)",
    ),
    (
        "retraction",
        r"(?:(?:scratch|strike|disregard|ignore) that|i take (?:that|it) back|i retract that"
        r"|(?:that|it) was (?:just|only) a joke|that was a joke|(?:just|only) (?:kidding|joking)"
        rf"|i(?: was|'m| am) (?:just |only )?(?:joking|kidding)|jk){_TAIL}{END}",
    ),
)


WORDING = Wording(tuple(_CUES.split("|")), START + _LEAD, _FORMS)
