"""A request to forget reaches the raw IR of the same user's earlier conversations."""

import hashlib
import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from memcomp.conversation import Conversation
from memcomp.frontend.embedded.speakers import speaker_id
from memcomp.frontend.forget import forget_requests
from memcomp.frontend.forget.topics import Topic, content_stems
from memcomp.ir.edit import remove_units
from memcomp.ir.remarks import Remark
from memcomp.ir.units import Unit
from memcomp.linking.link import id_prefix
from memcomp.linking.sources import Erasure, Source

_ABOUT_THE_SPEAKER = re.compile(r"about me|sobre m[ií]|de m[ií]|über mich|关于我|私[のに]", re.I)
_FIRST_PERSON = {"is": "am", "has": "have"}
_LEANING = frozenset({"anaphoric", "dependent"})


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


def erase_requested(
    sources: Sequence[Source], fresh: Collection[str]
) -> tuple[list[Source], list[Remark]]:
    """Carry out the requests of the `fresh` conversations, and all requests on them."""
    askers = sorted((each for each in sources if each.erasures), key=lambda each: each.moment(0))
    result, remarks = [], []
    for source in sources:
        name = source.conversation_id
        for asker in askers:
            if asker.conversation_id != name and (name in fresh or asker.conversation_id in fresh):
                for erasure in asker.erasures:
                    source, erased = _erase(source, asker, erasure)
                    remarks += [Remark("dropped", "forgotten", id_prefix(name) + e) for e in erased]
        result.append(source)
    return result, remarks


def _erase(source: Source, asker: Source, erasure: Erasure) -> tuple[Source, list[str]]:
    asked = asker.moment(erasure.turn)
    if source.moment(0) > asked:
        return source, []
    people = {entity.id for entity in source.ir.entities if entity.kind == "user"}
    others = people - {erasure.speaker} if len(people) > 1 else set()
    earlier = [
        unit
        for unit in source.ir.units
        if unit.speaker not in others and source.moment(unit.turns[0]) < asked
    ]
    found = [unit for unit in earlier if _is_about(unit.text, erasure, asker.conversation_id)]
    erased = {unit.id for unit in found} | _sequels(found, earlier, people)
    erased.update(unit.id for unit in source.ir.units if not erased.isdisjoint(unit.covers))
    tail = source.tail
    if erased or any(_is_about(each.content, erasure, asker.conversation_id) for each in tail):
        tail = ()  # it is verbatim, so it may say the same in other words
    units = remove_units(source.ir.units, dict.fromkeys(erased))
    return replace(source, ir=replace(source.ir, units=units), tail=tail), sorted(erased)


def _sequels(found: Sequence[Unit], units: Sequence[Unit], people: set[str]) -> set[str]:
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


def _is_about(text: str, erasure: Erasure, salt: str) -> bool:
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
