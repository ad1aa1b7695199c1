"""A reply without a subject: "Just moved to Paris" after "How's your brother?" is put under him."""

from msgspec.structs import replace

from memcomp.ir.edit import joined_turns
from memcomp.ir.tags import LEANING, NOISE
from memcomp.ir.units import Unit
from memcomp.language.english import asked_about, references
from memcomp.language.english.stance import is_about_health
from memcomp.language.english.words import keys_of, split_words
from memcomp.passes.answers.exchanges import Exchange, person_in


def given_subjects(exchange: Exchange, units: list[Unit]) -> dict[int, Unit]:
    """The reply's notes by place, up to the first that has another subject of its own."""
    person, is_only_topic = person_in(exchange)
    question, found = exchange.question, {}
    for place in exchange.reply if person else ():
        unit = units[place]
        if unit.said != question.said or "question" in unit.tags:
            break
        if references.person_pronoun(unit.text) or not NOISE.isdisjoint(unit.tags):
            continue
        if _is_third_person(unit) or (is_only_topic and _lacks_subject(unit, person)):
            found[place] = _about(person, question, unit)
        elif "fragment" not in unit.tags:
            break
    return found


def _is_third_person(unit: Unit) -> bool:
    """Where the speaker is taken for the subject, the "-s" is only the note's own."""
    return "own" not in unit.tags and asked_about.opens_with_third_person_verb(unit.text)


def _lacks_subject(unit: Unit, person: str) -> bool:
    is_bare_verb = "order" in unit.tags and asked_about.is_plural(person)
    return "addressed" not in unit.tags and ("elided" in unit.tags or is_bare_verb)


def _about(person: str, question: Unit, unit: Unit) -> Unit:
    added = ["anaphoric"] if person in asked_about.PRONOUNS else []
    if is_about_health(set(keys_of(split_words(unit.text)))):
        added.append("health")
    lost = ("own", "elided", "order", "identity", *LEANING)
    return replace(
        unit,
        text=asked_about.with_subject(unit.text, person, _is_third_person(unit)),
        short="",
        turns=joined_turns(question, unit),
        predicate="",
        object="",
        tags=tuple(sorted({*unit.tagged(without=lost), "self", "third_party", *added})),
    )
