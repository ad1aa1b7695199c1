"""A user's memory, as a pure function of their conversations and the settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from msgspec import Struct, structs

from memcomp.compiler import CompiledMemory, compile_memory
from memcomp.compiler.withdrawal.reading import Reading
from memcomp.ir.remarks import Remark
from memcomp.ir.units import Memory
from memcomp.linking.coarsen_episodes import coarsen_episodes
from memcomp.linking.drop_echoes import drop_echoes
from memcomp.linking.edits.remembered import fold_into_edits, last_day
from memcomp.linking.evict_units import bounded_units, evict_units
from memcomp.linking.fading import Ages, strengths
from memcomp.linking.link import Stretch, link, locate
from memcomp.linking.note_ids import RawNote, absorbed, raw_notes, with_note_ids
from memcomp.linking.policies.ages import next_expiry
from memcomp.linking.profile import ProfileLine, add_profile
from memcomp.linking.settings import MemorySettings
from memcomp.linking.sources import Source
from memcomp.passes.manager import optimize
from memcomp.render.profile import Entries, entries_of
from memcomp.tokens import Tokenizer


class Links(Struct, frozen=True):
    """What is kept beside the linked IR."""

    stretches: tuple[Stretch, ...]
    selected: tuple[str, ...]
    entries: Entries = Entries()
    expires: date = date.max  # the next day on which the policy takes anything
    last_day: date | None = None  # after it an edit lapses, and the memory must be compiled again
    replaced: tuple[str, ...] = ()  # the ids of the notes that edits have replaced
    lineage: tuple[Remark, ...] | None = None  # what joined, ended or changed one note by another


@dataclass(frozen=True, slots=True)
class Draft:
    """All that the selection can choose from. `history` is how `memory` came of `raw`."""

    raw: Memory
    raw_notes: Mapping[str, RawNote]
    stretches: tuple[Stretch, ...]
    memory: Memory
    history: tuple[Remark, ...]
    profile: tuple[ProfileLine, ...]
    ages: Ages


@dataclass(frozen=True, slots=True)
class CompiledUser:
    """`sources` and `profile` are what is left of those given, and replace them in the store."""

    memory: CompiledMemory
    units: int
    links: Links
    sources: Sequence[Source]
    profile: tuple[ProfileLine, ...]
    remarks: tuple[Remark, ...]
    draft: Draft


def draft_of(
    sources: Sequence[Source], settings: MemorySettings, profile: Sequence[ProfileLine] = ()
) -> Draft:
    raw, stretches = link(sources)
    memory, steps = optimize(raw, settings.compile.passes)
    memory, folded = fold_into_edits(memory)
    memory, echoes = drop_echoes(memory, stretches)
    memory, profile = add_profile(memory, profile)
    ages = Ages(raw, settings.retention.half_life_days)
    memory, coarsened = coarsen_episodes(memory, ages)
    history = (*(remark for step in steps for remark in step.remarks), *folded, *echoes, *coarsened)
    notes = raw_notes(sources)
    memory = with_note_ids(memory, notes, absorbed(history))
    return Draft(raw, notes, stretches, memory, history, profile, ages)


def stored_draft(
    sources: Sequence[Source],
    settings: MemorySettings,
    profile: Sequence[ProfileLine],
    linked: tuple[Memory, Links] | None,
) -> Draft:
    """The draft that `linked` was compiled from, without running the passes again if it can be.

    Its history then has only the remarks that name two notes.
    """
    if linked is None or linked[1].lineage is None:
        return draft_of(sources, settings, profile)
    raw, stretches = link(sources)
    ages, history = Ages(raw, settings.retention.half_life_days), linked[1].lineage
    return Draft(raw, raw_notes(sources), stretches, linked[0], history, tuple(profile), ages)


def compile_user(
    sources: Sequence[Source],
    settings: MemorySettings,
    tokenizer: Tokenizer,
    profile: Sequence[ProfileLine] = (),
) -> CompiledUser:
    evictions: list[Remark] = []
    while True:
        draft = draft_of(sources, settings, profile)
        raw, memory, history, profile = draft.raw, draft.memory, draft.history, draft.profile
        compiled = compile_memory(
            memory,
            source_tokens=sum(source.tokens for source in sources),
            tokenizer=tokenizer,
            options=replace(settings.compile, passes=()),
            emphasis=strengths(memory, draft.ages),
            raw=raw,
        )
        units = len(bounded_units(raw, memory))
        if units <= settings.retention.max_units:
            kept = (r for r in history if r.action == "closed" or r.reason in ("echo", "coarsened"))
            reading = Reading(raw, memory, history)
            expires = next_expiry(sources, reading, draft.stretches, settings.policy)
            links = links_of(memory, draft.stretches, compiled.selected, sources, expires)
            links = structs.replace(links, lineage=tuple(r for r in history if r.into))
            return CompiledUser(
                compiled, units, links, sources, profile, (*kept, *evictions), draft
            )
        # The rest is linked again, so that the stored memory is always that of the stored raw IR.
        sources, evicted = evict_units(
            sources, raw, memory, compiled.importance, history, settings.retention.max_units
        )
        evictions += evicted


def links_of(
    memory: Memory,
    stretches: tuple[Stretch, ...],
    selected: tuple[str, ...],
    sources: Sequence[Source],
    expires: date,
) -> Links:
    entries = entries_of(memory, partial(locate, stretches), set(selected))
    marks = (each.edit.replaces for each in sources if each.edit and each.edit.replaces)
    replaced = tuple(sorted(name for each in marks for name in each.ids))
    return Links(stretches, selected, entries, expires, last_day(sources), replaced)


def optimized_ir(sources: Sequence[Source], settings: MemorySettings) -> Memory:
    return optimize(link(sources)[0], settings.compile.passes)[0]
