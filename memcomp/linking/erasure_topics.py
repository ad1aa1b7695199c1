"""What a request to forget is about, in the notes of other conversations."""

import hashlib
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from memcomp.conversation import Conversation
from memcomp.frontend.embedded.speakers import speaker_id
from memcomp.frontend.forget import forget_requests
from memcomp.frontend.forget.topics import Topic, content_stems
from memcomp.ir.units import Unit

_ABOUT_THE_SPEAKER = re.compile(r"about me|sobre m[ií]|de m[ií]|über mich|关于我|私[のに]", re.I)
_FIRST_PERSON = {"is": "am", "has": "have"}
_LEANING = frozenset({"anaphoric", "dependent"})


class Erasure(Struct, frozen=True, omit_defaults=True):
    """A request to forget, which also binds conversations that arrive later.

    The words of its topic are hashed. Without any, it is about all that the speaker said.
    """

    turn: int
    speaker: str
    stems: tuple[str, ...] = ()
    stated_as: str = ""


def find_erasures(conversation: Conversation) -> tuple[Erasure, ...]:
    """Of a conversation that is not yet sanitized. "Forget that" reaches no other one."""
    messages, salt = conversation.messages, conversation.conversation_id
    erasures = []
    for request in forget_requests(messages):
        message = messages[request.turn]
        speaker = speaker_id(message)
        if topic := request.topic:
            stems = tuple(sorted(_hashed(salt, stem) for stem in topic.stems))
            stated_as = topic.stated_as.pattern if topic.stated_as else ""
            erasures.append(Erasure(request.turn, speaker, stems, stated_as))
        elif request.scope == "everything":
            # In the middle of a chat, "everything I said" means this chat.
            opens = speaker not in map(speaker_id, messages[: request.turn])
            if opens or _ABOUT_THE_SPEAKER.search(message.content, *request.span):
                erasures.append(Erasure(request.turn, speaker))
    return tuple(erasures)


def sequels(found: Sequence[Unit], units: Sequence[Unit], people: set[str]) -> set[str]:
    """What goes on with "she" or "it", and what the reply repeats."""
    erased = {unit.id for unit in found}
    said: dict[int, set[str]] = {}
    for unit in found:
        said.setdefault(unit.turns[-1] + 1, set()).update(content_stems(unit.text))
    for before, unit in pairwise(units):
        leans = before.id in erased and before.turns == unit.turns and _LEANING & {*unit.tags}
        heard = said.get(unit.turns[0]) if unit.speaker not in people else None
        if leans or (heard and heard & content_stems(unit.text)):
            erased.add(unit.id)
    return erased


def is_about(text: str, erasure: Erasure, salt: str) -> bool:
    if not erasure.stems:
        return True
    shared = {stem for stem in content_stems(text) if _hashed(salt, stem) in erasure.stems}
    if not shared and not erasure.stated_as:
        return False
    # The topic's other words cannot be recovered, and only their number matters.
    unknown = {f"\U0010ffff{n}" for n in range(len(erasure.stems) - len(shared))}
    stated_as = re.compile(erasure.stated_as) if erasure.stated_as else None
    topic = Topic(frozenset(shared | unknown), frozenset(), stated_as)
    return topic.covers(text) or bool(stated_as and topic.covers(_as_spoken(text)))


def _as_spoken(note: str) -> str:
    """A topic knows "I make $90k", of which the note is "makes $90k"."""
    verb, _, rest = note.partition(" ")
    return f"I {_FIRST_PERSON.get(verb, verb.removesuffix('s'))} {rest}"


@lru_cache(maxsize=1 << 14)
def _hashed(salt: str, stem: str) -> str:
    return hashlib.sha256(f"{salt}\0{stem}".encode()).hexdigest()[:12]
