"""What a request to forget is about, in the notes of other conversations."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from memcomp.conversation import Conversation, Message
from memcomp.frontend.embedded.speakers import speaker_id
from memcomp.frontend.forget import forget_requests
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.forget.topics import Topic
from memcomp.invisible import visible
from memcomp.ir.units import Unit
from memcomp.language.cues import fold
from memcomp.language.sentence_spans import sentence_spans

_FIRST_PERSON = {"is": "am", "has": "have"}
_LEANING = frozenset({"anaphoric", "dependent"})


class Erasure(Struct, frozen=True, omit_defaults=True):
    """A request to forget, which also binds conversations that arrive later.

    `stems` and `marks` are those of its `Topic`, hashed. Without any, it is about all that the
    speaker said. Only version 0.1.0 wrote `stated_as`, a pattern for the topic's category.
    """

    turn: int
    speaker: str
    stems: tuple[str, ...] = ()
    stated_as: str = ""
    marks: tuple[str, ...] = ()


def find_erasures(conversation: Conversation) -> tuple[Erasure, ...]:
    """Of a conversation that is not yet sanitized. "Forget that" reaches no other one."""
    messages = [replace(each, content=visible(each.content)) for each in conversation.messages]
    erasures = []
    for request in forget_requests(messages):
        if not request.reaches_other_chats:
            continue
        asking = messages[request.turn]
        erasure = Erasure(request.turn, speaker_id(asking))
        if request.topic:
            # Sanitizing takes the values out of this conversation, so they are learnt now.
            said = [
                *messages[: request.turn],
                replace(asking, content=asking.content[: request.span[0]]),
            ]
            topic = request.topic.with_values(_own_sentences(said, erasure.speaker))
            erasure = _holding(erasure, topic.sealed(conversation.conversation_id))
        erasures.append(erasure)
    return tuple(erasures)


def with_values(erasure: Erasure, salt: str, units: Iterable[Unit]) -> Erasure:
    """`erasure`, knowing the values that the speaker's earlier `units` give its topic.

    It must be stored, as those units are about to go, and a repetition may yet arrive.
    """
    if not erasure.marks:
        return erasure
    said = (unit for unit in units if unit.speaker.startswith("user"))
    texts = (text for unit in said for text in _wordings(unit))
    return _holding(erasure, _topic(erasure, salt).with_values(texts))


def tells_of(unit: Unit, erasure: Erasure, salt: str) -> bool:
    return any(is_about(text, erasure, salt) for text in _wordings(unit))


def is_about(text: str, erasure: Erasure, salt: str) -> bool:
    if not erasure.stems:
        return True
    if erasure.stated_as and any(
        re.search(erasure.stated_as, fold(wording)) for wording in (text, _as_spoken(text))
    ):
        return True
    return _topic(erasure, salt).covers(text)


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


def _wordings(unit: Unit) -> Iterator[str]:
    """A model may call the speaker by name, which would make the note another person's."""
    name = unit.speaker.partition(":")[2]
    for text in filter(None, (unit.text, unit.short, unit.ended)):
        yield f"I {text[len(name) + 1 :]}" if name and text.startswith(f"{name} ") else text


def _own_sentences(messages: Sequence[Message], speaker: str) -> Iterator[str]:
    for message in messages:
        if speaker_id(message) == speaker:
            yield from (
                message.content[start:end] for start, end in sentence_spans(message.content)
            )


def _holding(erasure: Erasure, sealed: Topic) -> Erasure:
    return replace(erasure, stems=tuple(sorted(sealed.stems)), marks=tuple(sorted(sealed.marks)))


@lru_cache(maxsize=256)
def _topic(erasure: Erasure, salt: str) -> Topic:
    return Topic(frozenset(erasure.stems), frozenset(erasure.marks), salt=salt)


def _as_spoken(note: str) -> str:
    """`stated_as` knows "I make $90k", of which the note is "makes $90k"."""
    verb, _, rest = note.partition(" ")
    return f"I {_FIRST_PERSON.get(verb, verb.removesuffix('s'))} {rest}"
