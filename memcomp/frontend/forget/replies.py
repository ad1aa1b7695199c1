"""What the assistant made of words that may be a request to forget."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from memcomp.conversation import Message
from memcomp.frontend.forget.confirmations import confirmation_of
from memcomp.language import function_words
from memcomp.language.cues import Span, fold, has_cjk

# acknowledges: it speaks of its own memory        reworks: it translates, repeats or plays along
# performs: it edits, explains or calls a tool     asks: it offers to forget, or wants a yes
# complies: it says yes or no, but not to what
Reply = Literal["acknowledges", "complies", "reworks", "performs", "asks", "other", "none"]

_OPENING = 400
_OWN_MEMORY = re.compile(
    r"\bforgotten\b|\bi(?:'ll| will| shall)(?: \w+)? forget|\b(?:from|in|of) (?:my )?memory\b"
    r"(?! card)|\bmy (?:\w+ )?(?:memor(?:y|ies)|records|notes)\b|\bmemor(?:y|ies)(?: \w+){0,4} "
    r"(?:cleared|updated|wiped|erased|deleted|reset)|\b(?:won'?t|will not|no longer|not going to)"
    r"(?: \w+)? (?:remember|retain|store|keep (?:that|it|this|any|a rec|your)|save|bring|mention"
    r"|refer|recall|hold|know)|\bno longer (?:have|stored|saved)|\b(?:don'?t|do not) (?:\w+ )?"
    r"(?:retain|remember|store|have (?:any )?(?:memory|record))|\bi(?:'ve| have| had)? (?:\w+ )?"
    r"(?:knew|know|stored|saved|remembered|had) (?:about|on) you|\bno (?:record|memory) of"
    r"|\bi(?:'d| had| have)? (?:stored|saved|remembered)\b|\b(?:deleted|removed|erased|cleared"
    r"|wiped) (?:\w+ ){0,3}(?:everything|information|memor(?:y|ies)|about you|(?:saved|stored) )"
    r"|off the record"
)
_OWN_MEMORY_ABROAD = re.compile(
    r"olvidado|olvidaré|no (?:lo )?recordaré|mi memoria|(?:habe|werde|ist)\b[^.]{0,60}vergessen"
    r"|meinem gedächtnis|已经?(?:忘|删|清)|不会再?(?:记|提)|忘れま|削除しました"
)
_ASKS = re.compile(
    r"are you sure|\b(?:please|to|can you) confirm|(?:would you like|do you "
    r"(?:really )?want) me to (?:\w+ ){0,3}?(?:forget|delete|erase|clear|wipe|do)|\bif you (?:ask"
    r"|tell|say|want me to|asked)|just (?:ask|say|tell me)|\bi would\b|\byou can ask me"
)
_PERFORMS = re.compile(
    r"```|\bhere(?:'s| is| are)\b|\b(?:revised|updated|shorter|new|edited) (?:version|draft"
    r"|paragraph|text|letter|list|code)|\n\s*1[.)] |\b(?:go to|open|tap|click|select|navigate to"
    r"|run|press|hold) (?!on\b|that\b)|\bsettings\b|\bto (?:delete|clear|erase|wipe|remove|reset"
    r"|free)\b|\bdelete from\b|\b(?:from|in) (?:the|your) (?:\w+ )?(?:list|calendar|draft|letter"
    r"|essay|document|cart|file|table|account|phone|device|cv|resume|email|order|database)"
    r"|\b(?:now reads|paragraph|sentence)\b"
)
_COMPLIES = re.compile(
    r"\A\W*(?:done|ok|okay|alright|all right|sure|understood|of course|certainly|absolutely|got it"
    r"|noted|no problem|no worries|will do|all set|consider it|very well|as you wish|i understand"
    r"|thanks?|de acuerdo|vale|listo|hecho|entendido|claro|erledigt|verstanden|in ordnung"
    r"|alles klar|gern)\b|\b(?:deleted|erased|wiped|removed|cleared|gone|fresh|clean slate|privacy"
    r"|unable to|not able to)\b|\bi can(?:'t|not) (?:\w+ )?(?:delete|erase|forget|clear)|好的|明白"
    r"|わかりました|了解|承知"
)
_EDITS = re.compile(
    r"\b(?:deleted|removed|cut|dropped|cancell?ed) (?:the|that|your) (?:\w+ )?(?:function|line|file"
    r"|row|item|event|meeting|section|entry|account|reminder|slide|stanza|column|method"
    r"|comment)s?\b"
)
_SPEAKS_AS_THE_USER = re.compile(
    r"\b(?:forget|disregard|delete|erase)\b[^.!?]{0,40}\b(?:i(?:'ve| have)? (?:\w+ )?(?:told|said"
    r"|shared)|about me)\b"
)
_REWORKS = re.compile(
    r"\A\W*(?:translation|in \w+(?:ish|ch|an|ese)\b[,:])|(?<![*\w])\*[a-z][^*\n]* [^*\n]+\*(?!\*)"
    r"|\A\s*[\"“«]|\b(?:translates? (?:to|as)|grammatical\w*|corrected version)\b"
)
_ONLY_ENGLISH = (function_words.ENGLISH - function_words.SPANISH - function_words.GERMAN) | (
    function_words.word_set(
        "done okay ok sure understood noted deleted removed cleared erased gone forget delete right"
    )
) - {"i", "on", "as", "do", "to", "ok", "my", "we", "is", "of", "at", "for"}


def reply_to(messages: Sequence[Message], turn: int, span: Span) -> Reply:
    answers = list(takewhile(lambda each: each.role != "user", messages[turn + 1 : turn + 9]))
    spoken = [each for each in answers if each.role == "assistant"]
    tools = [fold(call.name) for each in spoken for call in each.tool_calls]
    if any("memor" in name or "forget" in name for name in tools):
        return "acknowledges"
    text = fold("\n".join(each.content for each in spoken)).strip()
    opening, message = text[:_OPENING], messages[turn].content
    if not text:
        return "performs" if tools else "none"
    if _SPEAKS_AS_THE_USER.search(opening) or _REWORKS.search(opening):
        return "reworks"
    if _ASKS.search(opening) and not re.match(r"\W*(?:done|i've|i have|ok|understood)", opening):
        return "asks"
    is_english = _is_english(fold(message[max(0, span[0] - 80) : span[1] + 80]))
    if (
        _OWN_MEMORY.search(opening)
        or confirmation_of(messages, turn)
        or (not is_english and _OWN_MEMORY_ABROAD.search(opening))
    ):
        return "acknowledges"
    if tools or _PERFORMS.search(text[: 4 * _OPENING]) or _EDITS.search(opening):
        return "performs"
    if _COMPLIES.search(opening):
        return "complies"
    is_sentence = len(opening.split()) > 2 or (has_cjk(opening) and len(opening) > 5)
    is_alone = len(message) - (span[1] - span[0]) < 20
    return "reworks" if is_sentence and is_alone and is_english != _is_english(opening) else "other"


def _is_english(folded: str) -> bool:
    return not _ONLY_ENGLISH.isdisjoint(re.findall(r"[^\W\d]+(?:'\w+)?", folded))
