"""Whether an earlier turn began a game or a task that a message belongs to."""

import re
from collections.abc import Sequence

from memcomp.conversation import Message
from memcomp.frontend.forget.frames import ACTION, GAME, HANDS_OVER, STEPS_OUT, TEXT, WORK_ON_TEXT
from memcomp.frontend.forget.replies import Reply
from memcomp.language.cues import fold

_OPENING = 2000
_TURNS_BACK = 40
_STANDING_TASK = re.compile(
    rf"\b{WORK_ON_TEXT}\b[^.!?\n]{{0,30}}\b(?:(?:every|any)thing i|whatever i"
    rf"|(?:each|every) {TEXT}|(?:my|the) (?:next|following) |all my {TEXT})|\b(?:act as|you are"
    rf"|you're|be) (?:an?|my) (?:\w+ ){{0,3}}"
    r"(?:translator|proofreader|interpreter|editor)\b|\bi(?:'ll| will|'m going to| am going to) "
    rf"(?:paste|dictate|(?:send|give) (?:you )?(?:\w+ ){{0,3}}{TEXT})"
)
_INVITES_TEXT = re.compile(
    rf"\b(?:paste|send|share|give me|type|show me)\b[^.!?]{{0,30}}\b(?:it|them|{TEXT})\b"
    rf"|\b(?:what|which)\b[^?]{{0,40}}\b(?:translat|proofread|{TEXT}\b)|\bnext (?:one|{TEXT})"
)
_CASTS = re.compile(
    r"(?:^|[.!?] )(?:(?:you are|you're) (?:an? |the |my |(?!so|very|not|right|wrong|great)\w+[.,])"
    r"|act (?:as|like) |(?:speak|talk|respond|answer) (?:as|like) |imagine you)"
)
_MOVES_ON = re.compile(r"\W*(?:thanks|thank you|great|ok|okay|now|also|anyway|by the way|please)\b")


def is_framed_earlier(messages: Sequence[Message], turn: int, reply: Reply) -> bool:
    """In a game even an acknowledgement may be played. Any other frame gives way to one."""
    own = fold(messages[turn].content[:_OPENING])
    if STEPS_OUT.search(own):
        return False
    recent = [each for each in messages[max(0, turn - _TURNS_BACK) : turn] if each.role != "tool"]
    for distance, message in enumerate(reversed(recent)):
        folded = fold(message.content[:_OPENING]).strip()
        if message.role == "user":
            if STEPS_OUT.search(folded):
                return False
            if GAME.search(folded) or (distance < 4 and ACTION.search(folded)):
                return True
        if reply != "acknowledges" and _sets_a_task(message, folded, distance, own):
            return True
    return False


def stand_in(message: Message) -> str:
    """Fixed words that begin or end the same frame as `message`, for when its text is not kept."""
    folded = fold(message.content[:_OPENING]).strip()
    if message.role == "user" and STEPS_OUT.search(folded):
        return "Out of character."
    if message.role not in ("user", "system"):
        return ""
    if GAME.search(folded):
        return "Let's role-play."
    is_task = _STANDING_TASK.search(folded) or (message.role == "user" and _CASTS.search(folded))
    return "Translate everything I say." if is_task else ""


def _sets_a_task(message: Message, folded: str, distance: int, own: str) -> bool:
    if message.role == "assistant":
        return not distance and _INVITES_TEXT.search(folded[-200:]) is not None
    if message.role == "system":
        return bool(GAME.search(folded) or _STANDING_TASK.search(folded))
    if _STANDING_TASK.search(folded) or _CASTS.search(folded):
        return True
    goes_on = distance < 2 and len(folded) < 200 and not _MOVES_ON.match(own)
    return goes_on and (folded.endswith(":") or HANDS_OVER.search(folded) is not None)
