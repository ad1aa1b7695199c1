"""Who and what each note is about, and how they relate to the speaker."""

import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from memcomp.ir.remarks import Remark
from memcomp.ir.tags import NOISE
from memcomp.ir.units import Entity, EntityKind, Memory, Unit
from memcomp.language.english.claims import read_claim
from memcomp.language.english.lexicon import may_be_name
from memcomp.language.english.references import Name, find_names, is_speakers_own
from memcomp.language.english.vocabulary import SYNONYMS
from memcomp.language.english.words import CAPITALISED, KIN, PAST, Words, join_words
from memcomp.language.terms import wording

_INTRODUCTION = re.compile(r"(?:name is|is called|goes by|instruction: call me|is) ([A-Z][a-z]+)$")
_UNNAMED = NOISE | {"list", "call", "result", "media"}


@dataclass
class _Registry:
    """The entities so far, and the ways in which each has been referred to."""

    entities: dict[str, Entity]
    by_name: dict[str, str] = field(default_factory=dict)
    by_role: dict[tuple[str, str], set[str]] = field(default_factory=dict)
    turns: dict[str, set[int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for entity in self.entities.values():
            for name in (entity.name, *entity.aliases):
                self.by_name.setdefault(name, entity.id)
        self._speakers = [each for each in self.entities.values() if each.id.startswith("user:")]

    def alias(self, entity_id: str, name: str) -> None:
        entity = self.entities[entity_id]
        if name not in self.by_name:
            self.entities[entity_id] = replace(entity, aliases=(*entity.aliases, name))
            self.by_name[name] = entity_id

    def find(self, name: Name, unit: Unit) -> str:
        if name.text not in self.by_name:
            clipped = [each for each in self._speakers[:8] if each.name.startswith(name.text)]
            if len(clipped) == 1 and len(name.text) >= 3 and not name.role:
                self.alias(clipped[0].id, name.text)
            else:
                kind: EntityKind = "person" if name.role else "thing"
                entity = Entity(f"name:{name.text}", kind, name.text, ())
                self.entities[entity.id], self.by_name[name.text] = entity, entity.id
        entity = self.entities[self.by_name[name.text]]
        if name.role and entity.kind == "thing":
            self.entities[entity.id] = replace(entity, kind="person")
        if entity.kind in ("person", "thing"):
            self.turns.setdefault(entity.id, set(entity.turns)).update(unit.turns)
        return entity.id

    def finished(self) -> tuple[Entity, ...]:
        return tuple(
            replace(entity, turns=tuple(sorted(self.turns[key]))) if key in self.turns else entity
            for key, entity in self.entities.items()
        )


def resolve_entities(memory: Memory) -> tuple[Memory, list[Remark]]:
    """Link names and nicknames to entities, and add a relation for each "my sister Ana".

    A later "my sister" is Ana too, unless the speaker has named two sisters.
    """
    registry = _Registry({entity.id: entity for entity in memory.entities})
    related = {(unit.speaker, unit.object) for unit in memory.units if unit.kind == "relation"}
    units, remarks = [], []
    for unit in memory.units:
        english = (unit.language or memory.language) == "en"
        if not english or unit.kind == "relation" or not _UNNAMED.isdisjoint(unit.tags):
            units.append(unit)
            continue
        words = wording(unit.text, "en").words
        if not any(each.classes & (CAPITALISED | KIN) for each in words):
            units.append(unit)
            continue
        if (own_name := _INTRODUCTION.match(unit.text)) and _is_personal_name(unit, own_name[1]):
            registry.alias(unit.speaker, own_name[1])
            if unit.text.startswith("is ") and unit.origin != "edit":
                unit = _as_naming(unit, own_name[1])
                words = wording(unit.text, "en").words
                remarks.append(Remark("rewritten", "introduction", unit.id))
        names = [(name, registry.find(name, unit)) for name in find_names(words)]
        relations: list[Unit] = []
        for name, entity in names:
            if name.role and not unit.negated and unit.modality == "actual":
                role = SYNONYMS.get(name.role, name.role)
                registry.by_role.setdefault((unit.speaker, role), set()).add(entity)
                if (unit.speaker, entity) not in related and "self" in unit.tags:
                    related.add((unit.speaker, entity))
                    relations.append(_relation(unit, name, role, entity, len(relations)))
        units += [_with_entities(unit, words, names, registry), *relations]
        remarks += [Remark("added", "relation", each.id, unit.id) for each in relations]
    return replace(memory, entities=registry.finished(), units=tuple(units)), remarks


def _is_personal_name(unit: Unit, name: str) -> bool:
    """ "I'm Alice" gives a name; "I'm Canadian" does not."""
    return (
        "self" in unit.tags and (not unit.text.startswith("is ") or may_be_name(name.lower()))
    ) or "instruction" in unit.tags


def _as_naming(unit: Unit, name: str) -> Unit:
    tags = unit.tagged(without=("own",))
    return replace(unit, text=f"name is {name}", short="", predicate="name", object=name, tags=tags)


def _relation(unit: Unit, name: Name, role: str, entity: str, place: int) -> Unit:
    return Unit(
        f"{unit.id}r{place}",
        "relation",
        unit.speaker,
        f"has {name.role} {name.text}",
        unit.turns,
        predicate=role,
        object=entity,
        said=unit.said,
        mentions=(entity,),
        covers=(unit.id,),
        tags=("own", "self"),
        origin=unit.origin,
    )


def _with_entities(
    unit: Unit, words: Words, names: list[tuple[Name, str]], registry: _Registry
) -> Unit:
    mentions = {entity: None for _, entity in names}
    subject, predicate_at = "", 0
    for at, each in enumerate(words):
        if each.classes & KIN and is_speakers_own(words, at):
            role = each.key.removesuffix("'s")
            known = registry.by_role.get((unit.speaker, SYNONYMS.get(role, role)), set())
            if len(known) == 1 and not any(name.role == role for name, _ in names):
                mentions |= dict.fromkeys(known)
                if at == 0 and role == each.key:
                    subject, predicate_at = min(known), 1
    if names and "own" not in unit.tags:
        name, entity = names[0]
        leads = name.start == 0 or (name.role and name.start <= 2 and not words[0].classes & PAST)
        following = words[name.end].key if name.end < len(words) else "and"
        alone = following != "and" and not words[name.end - 1].key.endswith("'s")
        if leads and alone and registry.entities[entity].kind != "thing":
            subject, predicate_at = entity, name.end
    if not subject or subject == unit.speaker:
        return replace(unit, mentions=tuple(mentions)) if mentions else unit
    predicate, value = unit.predicate, unit.object
    if unit.modality == "actual" and not unit.negated:
        predicate, value = read_claim(join_words(words[predicate_at:]))
    return replace(
        unit, mentions=tuple(mentions), subject=subject, predicate=predicate, object=value
    )
