"""A live chat's memory: new turns join the stored raw IR, and old ones are not read again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from memcomp.compiler.pipeline import CompiledMemory
from memcomp.conversation import Conversation, Message
from memcomp.frontend.embedded.speakers import speaker_id
from memcomp.frontend.exclude import exclusion_requests, still_asked
from memcomp.frontend.forget import ForgetRequest, forget_requests, matching_notes
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.sanitize import sanitize_with_changes
from memcomp.ir.edit import remove_units
from memcomp.ir.tags import NOISE
from memcomp.ir.units import Memory, Unit
from memcomp.options import FrontEndOptions
from memcomp.policy import Topic

# A password is known by the question before it, and by being echoed soon after. So is a voice.
_CONTEXT_TURNS = 4


@dataclass(frozen=True, slots=True)
class LiveMemory:
    """The state of a live chat. Prompt with `text`, followed by the `pending` messages.

    `pending` and `context` hold messages as they were given, before any redaction.
    """

    memory: CompiledMemory
    folded_turns: int = 0
    pending: tuple[Message, ...] = field(default=(), repr=False)
    context: tuple[Message, ...] = field(default=(), repr=False)
    asked: tuple[Topic, ...] = field(default=(), repr=False)  # what the user has excluded

    @property
    def text(self) -> str:
        return self.memory.text

    @property
    def tokens(self) -> int:
        return self.memory.tokens


class Admitted(NamedTuple):
    raw: Memory  # the old IR, less what the new turns ask to forget
    before: tuple[Message, ...]  # the last folded turns, sanitized
    clean: tuple[Message, ...]  # the new turns, sanitized
    context: tuple[Message, ...]  # for the next call
    asked: tuple[Topic, ...]
    excluded: tuple[tuple[Topic, ...], ...]  # from each turn of `before` and `clean`, if any is


def admit(live: LiveMemory, messages: Sequence[Message], options: FrontEndOptions) -> Admitted:
    window, skip = (*live.context, *messages), len(live.context)
    clean, changes = sanitize_with_changes(Conversation("", window), options, live.asked)
    raw = live.memory.raw_ir
    exclusions = [each for each in exclusion_requests(window) if each.turn >= skip]
    if exclusions:  # one binds the turn that prompted it, which may be folded already
        raw = _without_lost(raw, live.context, clean.messages, live.folded_turns - skip)
    context, asked = window[-_CONTEXT_TURNS:], still_asked(live.asked, exclusions)
    if any(each.lifts for each in exclusions):  # read again, earlier turns would now pass
        context = clean.messages[-_CONTEXT_TURNS:]
    before, new = clean.messages[:skip], clean.messages[skip:]
    requests = [request for request in forget_requests(window) if request.turn >= skip]
    if not requests:
        return Admitted(raw, before, new, context, asked, clean.excluded)
    echoes = {
        live.folded_turns - skip + change.turn
        for change in changes
        if change.turn < skip and change.reason == "forgotten_echo"
    }
    erased = {unit.id for unit in raw.units if not echoes.isdisjoint(unit.turns)}
    for request in requests:
        speaker = speaker_id(window[request.turn])
        spoke_since = speaker in map(speaker_id, window[skip : request.turn])
        erased.update(unit.id for unit in _reached(request, speaker, spoke_since, raw.units))
    for earlier, unit in zip(raw.units, raw.units[1:], strict=False):
        leans = "anaphoric" in unit.tags or "dependent" in unit.tags
        if leans and earlier.id in erased and earlier.turns == unit.turns:
            erased.add(unit.id)
    erased.update(unit.id for unit in raw.units if not erased.isdisjoint(unit.covers))
    kept = replace(raw, units=remove_units(raw.units, dict.fromkeys(erased)))
    return Admitted(kept, before, new, (), asked, clean.excluded)


def _without_lost(
    raw: Memory, said: Sequence[Message], clean: Sequence[Message], first_turn: int
) -> Memory:
    lost = {
        turn: content_stems(old.content) - content_stems(new.content)
        for turn, (old, new) in enumerate(zip(said, clean, strict=False), first_turn)
    }
    gone = {
        unit.id
        for unit in raw.units
        if any(content_stems(unit.text) & lost.get(turn, set()) for turn in unit.turns)
    }
    gone.update(unit.id for unit in raw.units if not gone.isdisjoint(unit.covers))
    return replace(raw, units=remove_units(raw.units, dict.fromkeys(gone)))


def _reached(
    request: ForgetRequest, speaker: str, spoke_since: bool, units: Sequence[Unit]
) -> list[Unit]:
    if request.scope == "topic":
        texts = [f"{unit.text} {unit.ended}".rstrip() for unit in units]
        return [units[at] for at in matching_notes(request, texts)]
    if request.scope == "everything":
        return [unit for unit in units if unit.speaker == speaker or unit.speaker == "assistant"]
    said = [unit for unit in units if unit.speaker == speaker]
    if request.scope != "previous" or spoke_since or not said:
        return []
    last = [unit for unit in said if unit.turns[-1] == said[-1].turns[-1]]
    return last if request.whole else [unit for unit in last if NOISE.isdisjoint(unit.tags)][-1:]
