"""The acts of erasing in English: who is asked, with which verb, and where its object begins."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from memcomp.frontend.forget.wording.forms import START

# forget: only a mind can do it      delete: any store can      clear: it has many other senses
# ignore: it sets words aside        keep:   not storing, which also reaches what follows
Act = Literal["forget", "delete", "clear", "ignore", "keep"]

_VERB_CUES = (
    "forg|unlearn|remember|memor|delet|eras|remov|wip|purg|scrub|expung|destroy|discard|rid of|nuke"
    "|clear|reset|drop|flush|clean|empty|strike|throw|toss|ignore|disregard|scratch|never mind"
    "|nevermind|stor|sav|retain|keep|kept|hold|log |track|gone|you to know|you knowing|of your"
    "|off your|redact|undo|consent|unsay|unhear|note of|notes of|copy of|in your"
)


def slips(verb: str) -> str:
    """With two letters swapped, or one within it left out or doubled."""
    found = set()
    for at in range(1, len(verb) - 1):
        head, letter, rest = verb[:at], verb[at], verb[at + 1 :]
        found |= {head + rest[0] + letter + rest[1:], head + rest, head + 2 * letter + rest}
    return "|".join(sorted(found - {verb}))


_FORGET_SLIPS, _DELETE_SLIPS = slips("forget"), slips("delete")
VERB_CUES = tuple(f"{_VERB_CUES}|{_FORGET_SLIPS}|{_DELETE_SLIPS}".split("|"))
LEAD = (
    r"(?:(?:oh|oops|ok|okay|and|but|so|also|then|actually|wait|no|hey|hi|um|hmm|sorry|btw|just|now"
    r"|lol|haha|yes|yeah|ugh|anyway|alright|right|well|seriously|please|pls|plz|kindly|maybe|simply"
    r"|permanently|completely|totally|fully|immediately|go ahead and|do me a favou?r and|time to"
    r"|(?:can|could|would|will) (?:you|u|ya|we)|(?:would|do) you mind|would you be able to|let's"
    r"|(?:is there (?:a|any) way|any chance) (?:you (?:can|could)|for you to)|feel free to"
    r"|(?:is it|would it be) possible (?:for you )?to|are you able to"
    r"|you (?:can|should|must|may|need to|have to)|make sure (?:you|to)|be sure to|from now on"
    r"|i(?:'d| would)? (?:really |just |also |now )?(?:want|need|like|love|prefer|ask)(?: for)? "
    r"(?:you|u) to|i(?:'m| am) (?:asking|telling|begging) you to|i (?:\w+ly |hereby )?(?:ask"
    r"|request|demand|insist) that you|i(?:'m| am) (?:\w+ly )?(?:requesting|asking) that you"
    r"|for (?:privacy reasons|my privacy)|i(?:'d| would) (?:\w+ly )?(?:appreciate it|prefer(?: it)?"
    r"|be grateful|like it|feel \w+) if you(?: could| would|'d)?|i(?:'d| would) (?:rather"
    r"|prefer(?: that)?) you|i(?:'d| would)? (?:like|want|need) to (?=(?:delete|erase|clear|wipe"
    r"|reset) )),? ){0,6}"
)
_DONT = (
    r"(?:don'?t(?: ever)?|do not(?: ever)?|never|stop|quit|no need to|(?<=you )(?:didn'?t|not)"
    r"|(?<=mind )not"
    r"|you (?:don'?t (?:need|have) to|needn'?t|shouldn'?t|should not|must not)(?: be)?"
    r"|i (?:really )?(?:don'?t|do not|no longer) (?:want|consent to) you(?: to)?)"
)
_VERBS: dict[Act, str] = {
    "forget": rf"forg[eo]t(?:ting)?|{_FORGET_SLIPS}|unlearn|un-?(?:remember|say|hear)"
    rf"|{_DONT} (?:remember|memori[sz])(?:e|ing)?"
    r"|i (?:don'?t|do not) want you (?:to know|knowing)(?= (?:that )?(?:i|my|about my|where)\b)",
    "keep": rf"{_DONT} (?:(?:keep|mak|tak)(?:e|ing)? (?:an?y? )?(?:record|note|copy)s? of"
    r"|(?:stor|sav)(?:e|ing)|(?:record|retain|keep|track|log)(?:g?ing)?"
    r"|hold(?:ing)? on ?to|(?:put|add)(?= \w+ (?:in|to|into) (?:your )?memory))",
    "delete": r"(?:delet|eras|remov|wip|purg|expung|nuk)(?:e|ed|ing)|scrub(?:bed|bing)?|destroy"
    rf"|{_DELETE_SLIPS}|discard(?:ed|ing)?|get(?:ting)? rid of|redact",
    "clear": r"clear(?:ed|ing)?|reset(?:ting)?|drop|flush|clean|empty|strike|throw|toss"
    r"|(?:lose|undo)|(?:take|get|keep|leave)(?= .{2,80} (?:out of|off) (?:of )?your )",
    "ignore": "ignore|disregard|scratch|never ?mind",
}
_COMMAND = re.compile(
    rf"{START}(?P<lead>{LEAD})(?:"
    + "|".join(f"(?P<{act}>{verbs})" for act, verbs in _VERBS.items())
    + r")(?: (?:out|away))? (?=\S)"
)
_INFLECTED = re.compile(r"forgot|\w+(?:ed|ing)")
_ALLOWS_INFLECTION = re.compile(r"mind|if you|rather you|prefer(?: that)? you")
_GONE = "deleted|erased|removed|wiped|purged|cleared|scrubbed|gone"
_KEPT = "stored|saved|kept|retained|recorded"
_WISH = r"i(?:'d| would)? (?:really |just )?(?:want|need|like)"
_NO_WISH = r"i (?:really )?(?:don'?t|do not|no longer) want"
# The object comes before the verb, or the verb is a noun.
_OBJECT = r"(?P<object>[^,;:!?]{2,120}?)"
_PASSIVES: tuple[tuple[Act, str], ...] = (
    ("forget", rf"{_WISH} {_OBJECT}(?: to be)? forgotten"),
    ("forget", rf"{_NO_WISH} {_OBJECT}(?: to be| being)? remembered"),
    ("keep", rf"{_NO_WISH} {_OBJECT}(?: to be| being)?(?: (?:{_KEPT})|(?= in your memory))"),
    (
        "keep",
        rf"i(?:'d| would) (?:rather|prefer) {_OBJECT} (?:wasn'?t|weren'?t|not be) (?:{_KEPT})",
    ),
    ("delete", rf"{_WISH} {_OBJECT}(?: to be)?(?: \w+ly)? (?:(?:{_GONE})\b|(?=out of your ))"),
    (
        "delete",
        rf"(?=my |the |that ){_OBJECT} (?:shouldn'?t|should not|must not) (?:be|stay|remain)"
        rf"(?: (?:{_KEPT}))?(?= in your (?:memory|notes|records)\b)",
    ),
    ("delete", rf"(?=my |that |all |every){_OBJECT} (?:should|must|needs to) be (?:{_GONE})\b"),
)
_INDIRECT = [(act, re.compile(START + LEAD + pattern)) for act, pattern in _PASSIVES]
_REQUESTED = re.compile(
    START + LEAD + r"(?:i(?:'m| am|'d like to| would like to)? (?:\w+ly |hereby )?"
    r"(?:request|demand|want|ask for)(?:ing)? (?:the )?(?:\w+ )?(?:deletion|erasure|removal) of "
    r"|i (?:\w+ly |hereby )?(?:withdraw|revoke) (?:my )?consent (?:to|for) (?:your?|the) (?:to )?"
    r"(?:retain|retention|stor|keep|hold|process)\w*(?: of)? )"
)


@dataclass(frozen=True, slots=True)
class Command:
    """Offsets are into the sentence. Without `object_end`, the object runs on to its own end."""

    act: Act
    start: int
    object_start: int
    object_end: int | None = None
    verb_end: int = 0


def commands_in(sentence: str) -> Iterator[Command]:
    for match in _COMMAND.finditer(sentence):
        act = next(act for act in _VERBS if match[act])
        if not _INFLECTED.fullmatch(match[act]) or _ALLOWS_INFLECTION.search(match["lead"]):
            yield Command(act, match.start(), match.end())
    for act, pattern in _INDIRECT:
        if found := pattern.search(sentence):
            yield Command(act, found.start(), *found.span("object"), found.end())
    if requested := _REQUESTED.search(sentence):
        yield Command("delete", requested.start(), requested.end())
