"""A request to forget reaches the raw IR of the same user's earlier conversations."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from memcomp.ir.edit import remove_units
from memcomp.ir.remarks import Remark
from memcomp.linking.erasure_topics import Erasure, is_about, sequels
from memcomp.linking.link import id_prefix
from memcomp.linking.sources import Source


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
    found = [unit for unit in earlier if is_about(unit.text, erasure, asker.conversation_id)]
    erased = {unit.id for unit in found} | sequels(found, earlier, people)
    erased.update(unit.id for unit in source.ir.units if not erased.isdisjoint(unit.covers))
    tail = source.tail
    if erased or any(is_about(each.content, erasure, asker.conversation_id) for each in tail):
        tail = ()  # it is verbatim, so it may say the same in other words
    units = remove_units(source.ir.units, dict.fromkeys(erased))
    return replace(source, ir=replace(source.ir, units=units), tail=tail), sorted(erased)
