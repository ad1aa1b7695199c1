"""A reply without a subject: "Just moved to Paris" after "How's your brother?" is about him."""

import re

from msgspec.structs import replace

from memcomp.ir.edit import joined_turns
from memcomp.ir.tags import LEANING, NOISE
from memcomp.ir.units import Unit
from memcomp.language.english import asked_about, references
from memcomp.language.english.stance import is_about_health
from memcomp.language.english.words import keys_of, split_words
from memcomp.passes.answers.exchanges import Exchange, person_in

_FIRST_PERSON = re.compile(r"\bi\b", re.I)


def given_subjects(exchange: Exchange, units: list[Unit]) -> dict[int, Unit]:
    """The reply's notes by place, up to the first that has another subject of its own."""
    person, is_only_topic = person_in(exchange)
    if not person:
        return {}
    question, found = exchange.question, list[tuple[int, bool]]()
    is_person, speaker_came_up = not asked_about.may_be_a_place(person, question.text), False
    for place in exchange.reply:
        unit = units[place]
        if unit.said != question.said or "question" in unit.tags:
            break
        if references.person_pronoun(unit.text):
            is_person, speaker_came_up = True, False
        elif not NOISE.isdisjoint(unit.tags):
            speaker_came_up = speaker_came_up or _FIRST_PERSON.search(unit.text) is not None
        elif _is_third_person(unit):
            is_person = True
            found.append((place, True))
        elif is_only_topic and _lacks_subject(unit, person):
            found.append((place, not speaker_came_up))
            speaker_came_up = speaker_came_up or not asked_about.is_news(unit.text)
        elif "fragment" not in unit.tags:
            break
    return {
        place: _about(person, is_person and is_sure, question, units[place])
        for place, is_sure in found
    }


def _is_third_person(unit: Unit) -> bool:
    """Where the speaker is taken for the subject, the "-s" is only the note's own."""
    return "own" not in unit.tags and asked_about.opens_with_third_person_verb(unit.text)


def _lacks_subject(unit: Unit, person: str) -> bool:
    if "addressed" in unit.tags:
        return False
    if "elided" in unit.tags or ("order" in unit.tags and asked_about.is_plural(person)):
        return True
    return "own" not in unit.tags and asked_about.is_news(unit.text)


def _about(person: str, is_sure: bool, question: Unit, unit: Unit) -> Unit:
    added = ["anaphoric"] if person in asked_about.PRONOUNS else []
    if is_about_health(set(keys_of(split_words(unit.text)))):
        added.append("health")
    lost = ("own", "elided", "order", "identity", *LEANING)
    return replace(
        unit,
        text=asked_about.with_subject(unit.text, person, is_sure, _is_third_person(unit)),
        short="",
        turns=joined_turns(question, unit),
        predicate="",
        object="",
        tags=tuple(sorted({*unit.tagged(without=lost), "self", "third_party", *added})),
    )
