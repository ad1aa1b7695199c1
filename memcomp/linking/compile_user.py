"""A user's memory, as a pure function of their conversations and the settings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from msgspec import Struct

from memcomp.compiler import CompiledMemory, compile_memory
from memcomp.compiler.withdrawal.reading import Reading
from memcomp.ir.remarks import Remark
from memcomp.ir.units import Memory
from memcomp.linking.coarsen_episodes import coarsen_episodes
from memcomp.linking.drop_echoes import drop_echoes
from memcomp.linking.evict_units import bounded_units, evict_units
from memcomp.linking.fading import Ages, strengths
from memcomp.linking.link import Stretch, link, locate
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


@dataclass(frozen=True, slots=True)
class CompiledUser:
    """`sources` and `profile` are what is left of those given, and replace them in the store."""

    memory: CompiledMemory
    units: int
    links: Links
    sources: Sequence[Source]
    profile: tuple[ProfileLine, ...]
    remarks: tuple[Remark, ...]


def compile_user(
    sources: Sequence[Source],
    settings: MemorySettings,
    tokenizer: Tokenizer,
    profile: Sequence[ProfileLine] = (),
) -> CompiledUser:
    evictions: list[Remark] = []
    while True:
        raw, stretches = link(sources)
        memory, steps = optimize(raw, settings.compile.passes)
        memory, echoes = drop_echoes(memory, stretches)
        memory, profile = add_profile(memory, profile)
        ages = Ages(raw, settings.retention.half_life_days)
        memory, coarsened = coarsen_episodes(memory, ages)
        compiled = compile_memory(
            memory,
            source_tokens=sum(source.tokens for source in sources),
            tokenizer=tokenizer,
            options=replace(settings.compile, passes=()),
            emphasis=strengths(memory, ages),
            raw=raw,
        )
        history = [remark for step in steps for remark in step.remarks]
        units = len(bounded_units(raw, memory))
        if units <= settings.retention.max_units:
            closed = [remark for remark in history if remark.action == "closed"]
            remarks = (*closed, *echoes, *coarsened, *evictions)
            entries = entries_of(memory, partial(locate, stretches))
            expires = next_expiry(
                sources, Reading(raw, memory, history), stretches, settings.policy
            )
            links = Links(stretches, compiled.selected, entries, expires)
            return CompiledUser(compiled, units, links, sources, profile, remarks)
        # The rest is linked again, so that the stored memory is always that of the stored raw IR.
        sources, evicted = evict_units(
            sources, raw, memory, compiled.importance, history, settings.retention.max_units
        )
        evictions += evicted


def optimized_ir(sources: Sequence[Source], settings: MemorySettings) -> Memory:
    return optimize(link(sources)[0], settings.compile.passes)[0]
