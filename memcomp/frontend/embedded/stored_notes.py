"""Topics for notes whose turns are gone. Each note is heard as though its speaker had said it."""

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.frontend.embedded.facts import as_fact
from memcomp.frontend.embedded.plain_topics import may_be_a_fact, plain_topics
from memcomp.frontend.embedded.tellings import tellings
from memcomp.frontend.voice.hearing import hear
from memcomp.ir.units import Memory, Unit
from memcomp.language.clause import Clause
from memcomp.language.english.notes import Audience


def with_topics(memory: Memory) -> Memory:
    people = {entity.id for entity in memory.entities if entity.kind == "user"}
    units = (
        _with_topics(unit, unit.language or memory.language)
        if unit.speaker in people and unit.kind in ("fact", "event")
        else unit
        for unit in memory.units
    )
    return replace(memory, units=tuple(units))


def _with_topics(unit: Unit, language: str) -> Unit:
    if language != "en" or unit.modality != "actual" or "instruction" in unit.tags:
        return replace(unit, topics=plain_topics(unit), value=unit.object)
    if not may_be_a_fact(unit):
        return unit
    said = f"{'I' if 'own' in unit.tags else 'My'} {unit.text}."
    [heard] = hear([Message("user", said)])
    own = [replace(span, voice="own", own=1.0) for span in heard]
    facts = [each for each in tellings(said, own, Audience(frozenset(), "", False)) if each.field]
    if not facts:
        return replace(unit, topics=plain_topics(unit), value=unit.object)
    fact = as_fact(Clause(unit.text, frozenset(unit.tags)), facts[0])
    tags = tuple(sorted(fact.tags))
    return replace(unit, tags=tags, topics=fact.topics, value=fact.value, ended=fact.ended)
