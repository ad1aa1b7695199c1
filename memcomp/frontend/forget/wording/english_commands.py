"""Reads an English command as an act of erasing, its object, and whose memory it is in."""

import re
from collections.abc import Iterator

from memcomp.frontend.forget.categories import category_called
from memcomp.frontend.forget.wording.english_acts import Command, commands_in
from memcomp.frontend.forget.wording.english_objects import Target, target_of
from memcomp.frontend.forget.wording.forms import Clarity, Form, Reading
from memcomp.language.cues import Span

_CLAUSE_END = re.compile(
    r"\s*(?:\.+(?:\s|$)|$|[;:!?()—–…]|,(?!\d{3})| - )"
    r"| (?:and|but|then|so) (?:just|please|then|also|never|don'?t|do|tell|help|let|let's|give|i|we"
    r"|start|write|act|pretend|answer|focus|show|use|make|treat|recommend|suggest|say|keep|stop"
    r"|move|be|forget|delete|erase|remove|wipe|clear|confirm|replace|add|rewrite|redo|go|try"
    r"|begin|request|ask|demand)\b| but "
    r"| (?:because|cause|since (?:it|i|that)|as (?:it|i|that)|lol|haha|thanks"
    r"|thank you|thx)\b"
)
_TAIL = re.compile(
    r"(?: (?:please|pls|plz|earlier|before|though|tho|any ?more|any longer|completely|entirely"
    r"|fully|permanently|immediately|altogether|forever|for good|for me|ok|okay|now|right now"
    r"|right away|asap|too|as well|also|again|clean|out|away|at once|anywhere|going forward"
    r"|from now on|in (?:the )?future|for (?:privacy|security)(?: reasons)?|under (?:the )?(?:gdpr"
    r"|ccpa)|if you (?:can|could|would|don'?t mind|have it|(?:still )?(?:have|stored"
    r"|saved) \w+)))+$"
)
_YOUR_MEMORY = re.compile(
    r" ?\b(?:from|out of|off(?: of)?|in|into|to|on) (?:(?:(?:all (?:of )?)?(?:your|ur) "
    r"(?:[\w-]+ ){0,2}?(?:memor(?:y|ies)(?: banks?)?|records?|notes|files?|database|systems?"
    r"|storage|brain|mind|head|logs?|history|knowledge|profile|data|end|side|servers?)|what(?:ever)?"
    r"(?: \w+)? you(?:'ve)? (?:know|remember|keep|hold|store|got|have(?: \w+ed)?)|(?:the|any) "
    r"(?:notes|records?|files?|profile) you (?:keep|hold|have))"
    r"(?: (?:of|about|on) me)?|(?P<loose>(?:long[- ]term |the "
    r"|my )?memor(?:y|ies)|the record|file|my (?:saved \w+|profile)))$"
)
ELSEWHERE = re.compile(
    r"\b(?:from|off|out of|in|on|to) (?:(?:the|this|that|my|our|their|his|her|an?|all) )?"
    r"(?:[\w'-]+ ){0,2}?(?:phone|laptop|device|computer|server|database|table|file|document|doc"
    r"|draft|letter|essay|list|email|cv|resume|résumé|post|page|site|website|form|calendar|card"
    r"|cache|disk|drive|browser|app|account|text|paragraph|story|bio|report|slide|spreadsheet|sheet"
    r"|code|signature|system|order|invoice|header|footer|photo|records)s?\b"
)
_FROM_SOMEWHERE = re.compile(r"\b(?:from|off|out of) (?!(?:this|our|all|any|previous|past|last)\b)")
NOT_MEANT = re.compile(
    r"\b(?:if|whenever|automatically|once|after|unless|when (?:i|we|you|the)\b(?! was)|between \w+s"
    r"|at the end|or (?:do|does|is|are|will|would|not|just|only)|on (?:request|command|demand))\b"
)
_EXCEPTION = re.compile(
    r"\b(?:except|(?:apart|aside) from|other than|besides|excluding|save for|but not"
    r"|(?:everything|all|about me),? but (?:my|that i|the))\b"
)
FOR_A_WHILE = re.compile(
    r" (?:just )?(?:for (?:now|the moment|the time being|the rest of|the sake of|the purposes? of"
    r"|a (?:moment|second|sec|minute|bit|while)|th(?:is|e next)\b|today|tonight)|this time"
    r"|temporarily)"
)
_NEXT_ITEM = re.compile(
    r"(?:,? (?:and|or|plus|as well as)|,) (?P<item>[^,.;:!?]+?)(?= and | or |[,.;:!?]|$)"
)


def read_commands(sentence: str, written: str) -> Iterator[Reading]:
    """Of one folded sentence, and the same as it was written."""
    for command in commands_in(sentence):
        if reading := _read(command, sentence, written):
            yield reading


def _read(command: Command, sentence: str, written: str) -> Reading | None:
    start = command.object_start
    clause_end = _CLAUSE_END.search(sentence, max(start, command.verb_end))
    end = clause_end.start() if clause_end else len(sentence)
    end = _end_of_list(sentence, start, end) if command.object_end is None else end
    words = _TAIL.sub("", sentence[start:end])
    place = _YOUR_MEMORY.search(words)
    if place and not place.start():
        return None
    words = _TAIL.sub("", words[: place.start()]) if place else words
    if _EXCEPTION.search(sentence, start, end + 16):
        return None  # what is excepted would be taken for the topic, or go with the rest
    if NOT_MEANT.search(words) or FOR_A_WHILE.search(sentence, start, end):
        return None
    is_named_place = re.search(
        r" (?:on|to|in|at|by) [A-Z]\w+$", written[start : start + len(words)]
    )
    is_stored = is_named_place and (command.act == "keep" or re.search("data|info|history", words))
    is_anywhere = command.act != "forget" and (is_stored or _FROM_SOMEWHERE.search(words))
    is_elsewhere = not place and (is_anywhere or ELSEWHERE.search(words))
    if command.object_end is not None:
        words = sentence[start : command.object_end]
    target = target_of(words, written[start : start + len(words)])
    if " and " in words and (widest := _widest_part(words)):
        target = widest
    if target is None or (command.act == "ignore" and not target.was_said):
        return None
    clarity = _clarity(command, target, place, sentence[command.start : start])
    if is_elsewhere and clarity < Clarity.EXPLICIT and not target.was_said:
        if command.act != "forget":
            return None
        clarity = Clarity.DOUBTFUL
    topics = _items(sentence, start + target.topic_start, start + (target.topic_end or len(words)))
    form = _form(command, target, sentence)
    if polite := re.match(r", (?:please|pls|thanks|thank you)\b", sentence[end:]):
        end += polite.end()
    return Reading(
        form, (command.start, end), clarity, topics * (form == "topic"), command.act == "ignore"
    )


def _widest_part(words: str) -> Target | None:
    """Of "my profile and everything you've stored"."""
    first, *rest = (target_of(part, part) for part in words.split(" and "))
    wide = [each for each in (first, *rest) if each and each.form == "memory"]
    is_whole = bool(wide) and " about " not in words.partition(" and ")[0].replace(" about me", "")
    return max(wide, key=lambda each: each.clarity) if is_whole else None


def _clarity(command: Command, target: Target, place: re.Match[str] | None, verb: str) -> Clarity:
    if place:
        return max(target.clarity, Clarity.POSSIBLE) if place["loose"] else Clarity.EXPLICIT
    if command.object_end == command.object_start + len("it") and command.act == "delete":
        return Clarity.DOUBTFUL  # "I have a mole. I want it removed."
    if command.act == "forget":
        is_asked = re.search(r"please|pls|\byou\b", verb) and target.form == "topic"
        if target.is_personal:
            return max(target.clarity, Clarity.LIKELY)
        return max(target.clarity, Clarity.POSSIBLE) if is_asked else target.clarity
    if command.act == "clear" and target.clarity < Clarity.LIKELY and target.form != "memory":
        return target.clarity if target.topic_start > len("about ") else Clarity.DOUBTFUL
    return target.clarity


def _form(command: Command, target: Target, sentence: str) -> Form:
    """Not remembering "this" may be about what follows. Not storing is no wipe."""
    verb = sentence[command.start : command.object_start]
    is_refusal = command.act == "keep" or re.search("remember|memori", verb)
    if is_refusal and target.form == "last" and not target.was_said and command.object_end is None:
        return "aside"
    if is_refusal and target.form in ("memory", "everything") and "no longer" not in verb:
        return "chat"
    return target.form


def _end_of_list(sentence: str, start: int, end: int) -> int:
    """ "My name, my address and my phone number" does not end at its comma."""
    while sentence[end : end + 1] == "," and sentence[start:end].count(" ") < 12:
        item = _NEXT_ITEM.match(sentence, end)
        if not item or not _is_item(item["item"]):
            break
        following = _CLAUSE_END.search(sentence, item.end())
        end = following.start() if following else len(sentence)
    return end


def _items(sentence: str, start: int, end: int) -> tuple[Span, ...]:
    """The topics of "my address and my salary". "My trip to Trinidad and Tobago" is one."""
    spans = []
    for item in _NEXT_ITEM.finditer(sentence, start, end):
        if _is_item(item["item"]) or re.match(r"(?:that|where) i\b", item["item"]):
            spans.append((start, item.start()))
            start = item.start("item")
    return (*spans, (start, end))


def _is_item(words: str) -> bool:
    words = _YOUR_MEMORY.sub("", _TAIL.sub("", words))
    if re.match(r"(?:i|we)\b", words):
        return False
    return bool(category_called(words) or re.fullmatch(r"(?:my|our) [\w']+(?: \w+)?", words))
