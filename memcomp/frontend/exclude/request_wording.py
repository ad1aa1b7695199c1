"""The ways to say "never store this topic", and "you may again", in one sentence."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from memcomp.frontend.cue_set import CueSet
from memcomp.language.cues import Span, has_cjk

_OF_MEMORY = r"(?:remember|memori[sz]e)"
_NOTES_ON = r"(?:(?:any |a )?(?:notes?|records?) (?:of|on|about)|track of)"
_KEEP = (
    rf"(?:(?:make|take|keep) {_NOTES_ON}|{_OF_MEMORY}|store|save|retain|keep|record|log|track"
    r"|note(?: down)?|collect|hold on ?to|hang on ?to|write down|put|add)"
)
_KEEPING = (
    rf"(?:(?:making|taking|keeping) {_NOTES_ON}|remembering|memori[sz]ing|storing|saving|retaining"
    r"|keeping|recording|logging|tracking|noting(?: down)?|collecting|holding on ?to)"
)
_KEPT = r"(?:remembered|stored|saved|retained|kept|recorded|logged|tracked|noted|written down)"
_VERBS = rf"(?P<verb>{_KEEP}(?:(?:,| or|, or|/) ?{_KEEP})*)"
_YOU, _DONT = r"(?:you|u)", r"(?:don'?t|do not)"
_MEMORY = r"(?:your |my |the |ur )?(?:long.term )?(?:memory|memories|notes|records?|profile|files?)"
_LEAD = (
    r"(?:^|(?<=[,;:—–(] )|(?<= - )|(?<=\bbut )|(?<=\band )|(?<=\bso ))"
    r"(?:(?:please|pls|plz|just|also|and|but|so|oh|ok|okay|hey|btw|actually|kindly|from now on"
    r"|going forward|in (?:the )?future|for privacy(?: reasons)?|make sure (?:you|to|that you)"
    r"|remember to|by the way|one more thing|again|now)[,:]? )*"
)
_TAIL = (
    rf"(?P<tail>(?:,? (?:please|pls|thanks|thank you|ever|again|any ?more|at all|anywhere|ok|okay"
    r"|from now on|going forward|from here on(?: out)?|in (?:the )?future|about me|on me|for me|too"
    r"|either|though|long.term|for later|(?:between|across|from|in) (?:our |these |future )?"
    rf"(?:chats|sessions|conversations)|(?:in|to|on|into) {_MEMORY}|now|after all))*)"
)
# A comma may end the request, or part the topics that it lists.
_ENDS = (r"(?=\W*$)", r"(?=[,;:] | [—–-] |—| (?:because|since|as|but|and i)\b)")
_OF_ONESELF = re.compile(r"\bi\b.* (?:and|but|so) $")  # "I was tired and don't remember my ..."
_WHAT = r"(?P<what>[^,;:.!?]{2,80}?(?:, [^,;:.!?]{2,24}?){0,3}?)"
_NEVER = (
    rf"(?:{_DONT}(?: you)?(?: ever)?|never(?: ever)?|no need to|{_YOU}(?: are|'re) (?:not|never) "
    rf"(?:allowed |permitted )?to|{_YOU} (?:must|should|may|can|will|shall) ?(?:not|n'?t|never)"
    rf"|(?:can|could|would|will) {_YOU} (?:please )?(?:not|never)"
    rf"|i {_DONT} (?:want|need|consent to)"
    rf" {_YOU} (?:to|to ever)|i(?:'d| would)? (?:really )?(?:rather|prefer(?: it)?|appreciate it)"
    rf"(?: that| if)? {_YOU} (?:didn'?t|did not|not|never|{_DONT})(?: to)?|i(?:'d| would)? "
    rf"(?:want|need|like|ask(?: that)?) {_YOU} (?:to )?(?:not|never)(?: to)?|promise (?:me )?"
    rf"(?:not to|{_YOU} won'?t|{_YOU}'ll never)|try not to)"
)
_STOP = (
    rf"(?:(?:(?:can|could|would) {_YOU} (?:please )?|i (?:want|need) {_YOU} to )?(?:stop|quit|avoid"
    r"|refrain from)|no more|i(?:'m| am) (?:not comfortable"
    rf"|uncomfortable|not ok(?:ay)?) with {_YOU}"
    rf"|i {_DONT} (?:want|like|consent to) {_YOU})"
)
_ASKS = rf"(?:(?:can|could|would) {_YOU} (?:please )?|i(?:'d like| want| need) {_YOU} to )?"
_REFUSALS = (
    rf"{_NEVER} {_VERBS} {_WHAT}",
    rf"{_STOP} (?P<verb>{_KEEPING}(?: or {_KEEPING})?) {_WHAT}",
    rf"i {_DONT} want {_WHAT} (?:to be |being )?(?P<verb>{_KEPT}(?: or {_KEPT})?)",
    rf"i(?:'d| would) (?:rather|prefer)(?: that)? {_WHAT} (?:not|wasn'?t|weren'?t|isn'?t)"
    rf"(?: to)?(?: be)? (?P<verb>{_KEPT})",
    rf"{_WHAT} (?:(?:should|must|is|are) ?(?:not|n'?t"
    rf"|never)(?: ever)?(?: to)? be) (?P<verb>{_KEPT})",
    rf"(?=nothing|none of|no ){_WHAT} (?:should be|is to be|gets|may be) (?P<verb>{_KEPT})",
    rf"{_ASKS}(?:keep|leave|exclude|omit) {_WHAT} (?:out of|off|from) (?P<verb>{_MEMORY})",
    rf"{_WHAT} (?:stays?|should stay|must stay) (?:out of|off) (?P<verb>{_MEMORY})",
    rf"{_WHAT} (?:is|are) off.limits (?:for|to) (?P<verb>{_MEMORY})",
    rf"(?=nothing|no ){_WHAT} (?:goes |should go )?(?:in|into) (?P<verb>{_MEMORY})",
    rf"{_VERBS} (?=nothing|no ){_WHAT}",
)
_MAY = (
    rf"(?:{_YOU} (?:can|may)(?: now| go ahead and)?|{_YOU}(?:'re| are) (?:now )?(?:allowed|free"
    rf"|welcome) to|feel free to|go ahead and|it'?s (?:now )?(?:ok|okay|fine|alright)(?: now)? "
    rf"(?:to|for {_YOU} to|if {_YOU})|i(?:'m| am) (?:now )?(?:happy|fine|ok|okay) (?:for {_YOU} to"
    rf"|if {_YOU})|i {_DONT} mind if {_YOU})"
)
_LIFTS = (
    rf"{_MAY} {_VERBS} {_WHAT}",
    rf"(?:{_YOU} (?:can|may) )?(?:start|resume|go back to) (?P<verb>{_KEEPING}) {_WHAT}",
    rf"i(?:(?:'m| am) (?:now )?(?:fine|ok|okay|comfortable) with| {_DONT} mind) {_YOU} "
    rf"(?P<verb>{_KEEPING}) {_WHAT}",
    rf"{_WHAT} (?:can|may) be (?P<verb>{_KEPT})",
    rf"(?P<verb>{_OF_MEMORY}|store) {_WHAT}(?= again)",
)
_ABROAD = (
    r"(?:bitte )?(?:speichere?|merke? dir) (?:dir )?(?:bitte )?(?:nie(?:mals)? (?:etwas )?|nichts "
    r"|keine )(?:mehr )?(?P<what>[^,.!?]{3,60})",
    r"(?:por favor,? )?(?:no|nunca) (?:guardes|recuerdes|almacenes) (?P<what>(?:nada|mis?|datos"
    r"|informaci[oó]n) [^,.!?]{3,60})",
    r"(?:ne |n')(?:retiens|retenez|enregistrez?|mémorisez?|gardez?"
    r"|stockez?) (?P<what>(?:rien|jamais"
    r"|pas|aucune?) [^,.!?]{3,60})",
    r"(?:以后)?请?(?:不要|别)再?(?:保存|记住|记录|存储"
    r"|储存)(?P<what>[^，。！？]{0,12}我[^，。！？]{2,20})",
    r"(?P<what>[^、。！？]{2,30})[はを](?:今後|一切)?(?:保存|記録|記憶)しないで(?:ください)?",
)

_CUES = CueSet(
    *[
        "remember",
        "memor",
        "stor",
        "sav",
        "retain",
        "keep",
        "kept",
        "record",
        "log",
        "track",
        "note",
        "noting",
        "collect",
    ],
    *["hold", "hang on", "write down", "written down", "profile"],
    *[
        "speicher",
        "merk",
        "guardes",
        "recuerdes",
        "almacenes",
        "retien",
        "retenez",
        "enregistr",
        "mémoris",
        "garde",
    ],
    "stocke",
)
_CUES_IN_CJK = re.compile("(?:不要|别)再?(?:保存|记|存|储)|(?:保存|記録|記憶)しないで")
_TURNS_IT = re.compile(
    r"n'?t\b|\b(?:no|not|never|nothing|none|stop|quit|avoid|refrain"
    r"|uncomfortable|out of|off|exclude"
    r"|omit|again|resume|start|back to|allowed|free to|welcome to|go ahead|fine|ok|okay|alright"
    r"|happy|comfortable|(?:you|u) (?:can|may)|(?:can|may) be|nie\w*|nichts|keine|nunca|ne)\b|\bn'"
)
_NAMES_A_TOPIC = re.compile(
    r"\b(?:my|our|me|i|\w+thing|stuff|things|info\w*|details|data|history|remember\w*|memory"
    r"|nichts|keine|nie\w*|nada|mis?|datos|rien|jamais|pas|aucune?)\b|[^\x00-\u2fff]"
)
_LONGEST_SENTENCE = 400


class Wording(NamedTuple):
    span: Span
    what: str  # folded
    lifts: bool
    is_of_memory: bool  # its words leave no doubt that the assistant's memory is meant
    is_english: bool = True


def cue_places(folded: str) -> list[int]:
    """One pass, which spares ordinary text the patterns."""
    places = [
        start
        for start, _ in _CUES.spans(folded)
        if not folded[start - 1 : start].isalpha()
        and _TURNS_IT.search(folded, max(0, start - 90), start + 90)
    ]
    if has_cjk(folded):
        places += (found.start() for found in _CUES_IN_CJK.finditer(folded))
    return places


def wordings_in(folded_sentence: str) -> Iterator[Wording]:
    """Every way to read it. Whether `what` is a topic is not yet known."""
    if len(folded_sentence) > _LONGEST_SENTENCE or not _NAMES_A_TOPIC.search(folded_sentence):
        return
    for form, lifts in _forms():
        for found in form.finditer(folded_sentence):
            is_elided = re.match(rf"{_DONT} (?:remember|keep|track)", found.group())
            if is_elided and _OF_ONESELF.search(folded_sentence[: found.start()]):
                continue
            sign = found["verb"] + found["tail"]
            is_of_memory = re.search(r"remember|memor|your|\bme\b|chats|conversations", sign)
            is_of_memory = is_of_memory or re.search(r"notes? (?:on|about)", sign)
            if is_of_memory or not re.match(r"put|add|.*files?\b", sign):
                yield Wording(found.span(), found["what"], lifts, bool(is_of_memory))
    for abroad in _ABROAD:
        for found in re.finditer(rf"(?:^|(?<=, )|(?<=[，、])){abroad}", folded_sentence):
            yield Wording(found.span(), found["what"], False, False, is_english=False)


@cache
def _forms() -> list[tuple[re.Pattern[str], bool]]:
    return [
        (re.compile(_LEAD + form + _TAIL + end), form in _LIFTS)
        for form in (*_REFUSALS, *_LIFTS)
        for end in _ENDS
    ]
