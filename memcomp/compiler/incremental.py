"""A live chat's memory: new turns join the stored raw IR, and old ones are not read again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from memcomp.compiler.pipeline import CompiledMemory
from memcomp.conversation import Conversation, Message
from memcomp.frontend.embedded.speakers import speaker_id
from memcomp.frontend.forget import ForgetRequest, forget_requests, matching_notes
from memcomp.frontend.sanitize import sanitize_with_changes
from memcomp.ir.edit import remove_units
from memcomp.ir.tags import NOISE
from memcomp.ir.units import Memory, Unit
from memcomp.options import FrontEndOptions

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


def admit(live: LiveMemory, messages: Sequence[Message], options: FrontEndOptions) -> Admitted:
    window, skip = (*live.context, *messages), len(live.context)
    clean, changes = sanitize_with_changes(Conversation("", window), options)
    raw = live.memory.raw_ir
    requests = [request for request in forget_requests(window) if request.turn >= skip]
    if not requests:
        return Admitted(raw, clean.messages[:skip], clean.messages[skip:], window[-_CONTEXT_TURNS:])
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
    for before, unit in zip(raw.units, raw.units[1:], strict=False):
        leans = "anaphoric" in unit.tags or "dependent" in unit.tags
        if leans and before.id in erased and before.turns == unit.turns:
            erased.add(unit.id)
    erased.update(unit.id for unit in raw.units if not erased.isdisjoint(unit.covers))
    kept = replace(raw, units=remove_units(raw.units, dict.fromkeys(erased)))
    return Admitted(kept, clean.messages[:skip], clean.messages[skip:], ())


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
