"""What the words beside an English act name: topics, everything, or only "that"."""

import re
from collections.abc import Collection, Iterator

from memcomp.frontend.forget import signs
from memcomp.frontend.forget.categories import category_called
from memcomp.frontend.forget.stems import content_stems
from memcomp.language.cues import fold
from memcomp.language.function_words import word_set

_STORES = (
    r"(?:memor(?:y|ies)(?: banks?)?|records?|notes|files?|database|systems?|storage|brain"
    r"|recollection|logs?|knowledge|profile|data ?banks?|servers?)"
)
IN_MEMORY = re.compile(
    rf"\b(?:(?:from|out of|off(?: of)?|in|into|to|on) )?(?:your (?:[\w-]+ ){{0,2}}?{_STORES}"
    r"(?! (?:card|stick|usage|leak|foam))|(?:that|the|a) (?:memory|note) you \w+)\b"
    r"|\b(?:from|out of) (?:long.term )?memory\b(?! card)|\bon (?:file|record)\b"
    r"|\byou(?:'ve| have|'re| are)?(?: \w+)?? (?:know|remember|got|have|hold|holding|keep|kept"
    r"|learn(?:ed|t)|picked up|gathered|collected)(?= (?:about|on|of) (?:me|my)\b)"
    r"|\b(?<!that )(?<!if )you(?:'ve| have)?(?: just)? (?:saved|stored|noted|memori[sz]ed|logged)\b"
    r"|(?:(?<=what )|(?<=thing )|(?<=ever )|(?<=all ))you remember\b"
)
WAS_SAID = re.compile(
    r"\b(?:i|we)(?:'ve| have| had)?(?: just| ever| \w+ly)? (?:said|told you|mentioned|shared|typed"
    r"|g[ai]ven? you|discussed|talked about|revealed|disclosed|confessed|let slip|blurted)\b"
)
INFORMATION = re.compile(
    r"\b(?:(?:bit|part|thing|stuff|fact|note|memory)s? (?:about|where|that)|(?:thing|stuff)$"
    r"|mentions?"
    r"|references?|info\w*|details?|data|related|to do with"
    r"|permanently|for good|forever)\b"
)
REASON = re.compile(
    rf"{signs.PRIVACY.pattern}|\b(?:reads|sees|checks|can (?:read|see)) (?:this|these"
    rf"|my) (?:chat|acc)\w+"
    r"|\b(?:see|read|open|find|check)s? (?:this|these|my) (?:app|chat|hist|conv)\w*"
    r"|\bwrong (?:tab|person|app|box)|\bmeant for (?:my|some\w+)|\bembarrassing"
    r"|\btoo much (?:detail"
    r"|info\w*)|\bnot (?:supposed|meant|allowed) to|\bwhy did i (?:tell|give|say|share)"
    r"|\b(?:who said you could|why (?:do|would|are) you(?: even| need to)?) (?:know|keep|stor|sav"
    r"|remember|take notes)\w*|\bcreep\w+|\bbe (?:anonymous|strangers)"
)
SIGNS = {
    "memory": IN_MEMORY,
    "said": WAS_SAID,
    "information": INFORMATION,
    "reason": REASON,
    "device": signs.OTHER_HOLDER,
    "work": re.compile(rf"\b{signs.WORK}\b"),
    "again": signs.RESETS,
    "for now": signs.ONLY_FOR_NOW,
    "question": re.compile(
        r"^(?:how|why|what|when|where|who|is|are|does|did|do you|should|will|if)\b"
    ),
    "keeping": re.compile(r"\b(?:remember|stor|sav|retain|record|keep|kept|hold|log|not[ei])"),
    "removal": re.compile(
        r"\b(?:forg[eo]t|delet|eras|remov|wip|purg|scrub|rid|gone|expung|strike|drop|out of)"
    ),
    "not": re.compile(r"n't\b|\b(?:not?|never|nothing|none|stop)\b"),
    "not removal": re.compile(
        r"(?:n't|\bnot|\bnever|\bno need)\b.{0,25}\b(?:forg|delet|eras|remov|wip|lose)"
    ),
    "you": re.compile(r"\byour?\b"),
    "another": re.compile(r"\b(?:s?he|they|his|their)\b"),
}
_ABOUT_THE_REQUEST = word_set(
    """bit bits piece fact facts mention mentions reference references trace traces record records
    note notes data related relating regarding concerning involving connected linked whole entire
    entirely completely permanently forever immediately asap altogether anywhere somewhere longer
    last previous recent latest past message messages text texts comment sentence conversation
    conversations chat chats session lot whatever away left future forward memory memories profile
    history saved stored kept knowledge single little tidbit nugget confession remark topic subject
    ago minute moment second thx ty cheers kindly absolutely literally totally none zero right side
    two three four couple few 2 3 4 tonight above ones word words far later honestly file slate
    shall business stay gone you'd around beyond afterwards specific particular entry clean story
    episode saga particulars business digital mind
    incident matter pertaining"""
)
_BEFORE_A_TOPIC = re.compile(r"\b(?:my|our|(?<!how )about(?: the| that)?) $")
_OPENS = re.compile(r"\b(?:my|our|(?:where|what|how \w+|who|when) (?:i|my|we)|i(?:'m|'ve)?)\b")
_NAMED_BY_QUESTION = re.compile(r"\b(?:where|what|how \w+) i(?:'m)?(?: \w+){1,4}")
_ALL = re.compile(
    r"\b(?:everything|anything|nothing|whatever|the (?:whole )?lot|it all|all of it|every \w+"
    r"|all\b(?! (?:of )?(?:that|this))|what\b)"
)
_SPEAKER = re.compile(r"(?<!for )\b(?:me|mine|myself|who i am)\b")
_THIS_CHAT = re.compile(r"\b(?:this|our|today's)(?: whole| entire)? (?:chat|conversation|session)")
_MESSAGES = re.compile(
    r"\b(?:last|previous|past|that) (?:(two|three|four|couple|[234]) (?:of )?)?(?:messages?|texts?"
    r"|things i)\b"
)
_COUNTS = {"two": 2, "couple": 2, "three": 3, "four": 4, "2": 2, "3": 3, "4": 4}


def topic_phrases(written: str, ignored: Collection[str] = ()) -> Iterator[str]:
    """ "My visa" and "divorce", of "all I said about my visa and that whole divorce thing"."""
    for pattern in (IN_MEMORY, WAS_SAID):
        for match in pattern.finditer(fold(written)):
            written = written[: match.start()] + "|" * len(match[0]) + written[match.end() :]
    for item in re.split(r"\|+|,| (?:and|or|plus) (?![A-Z]\w)", written):
        if phrase := _phrase(item, ignored):
            yield phrase


def is_all(folded: str) -> bool:
    return bool(_ALL.search(re.sub(r"\bat all\b", "", folded)))


def is_the_speaker(folded: str) -> bool:
    return bool(_SPEAKER.search(folded))


def is_this_chat(folded: str) -> bool:
    return bool(_THIS_CHAT.search(folded))


def messages_named(folded: str) -> int:
    match = _MESSAGES.search(folded)
    return _COUNTS.get(match[1], 1) if match else 0


def telling_words(written: str, ignored: Collection[str]) -> list[re.Match[str]]:
    return [
        word
        for word in re.finditer(r"\w[\w'-]*", written)
        if content_stems(word[0]) - signs.SMALL_TALK
        and fold(word[0]) not in _ABOUT_THE_REQUEST
        and (
            fold(word[0]) not in ignored
            or category_called(fold(word[0]))
            or _BEFORE_A_TOPIC.search(fold(written[: word.start()]))
        )
    ]


def _phrase(item: str, ignored: Collection[str]) -> str:
    folded = fold(item)
    if (asked := _NAMED_BY_QUESTION.search(folded)) and category_called(asked[0]):
        return asked[0]
    words = telling_words(item, ignored)
    if not words:
        return ""
    opening = _OPENS.search(folded, 0, words[0].start())
    return item[opening.start() if opening else words[0].start() : words[-1].end()]
