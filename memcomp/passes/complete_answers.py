"""A short answer takes its subject from the question before it."""

from msgspec.structs import replace

from memcomp.ir.edit import joined_turns
from memcomp.ir.remarks import Remark
from memcomp.ir.tags import BARE, LEANING, NOISE
from memcomp.ir.topics import labelled_by
from memcomp.ir.units import Memory, Unit
from memcomp.language import foreign
from memcomp.passes.answers.exchanges import find_exchange
from memcomp.passes.answers.short import completed_answers
from memcomp.passes.answers.subjectless import given_subjects

_REPLY_UNITS = 2  # this many notes after a question count as its answer
_OF_BARE = (BARE, "third_party", *LEANING)


def complete_answers(memory: Memory) -> tuple[Memory, list[Remark]]:
    """Make "lives in Lisbon" of "Where do you live?" and "Lisbon", and tag replies `answer`."""
    units, remarks = list(memory.units), []
    for at, question in enumerate(memory.units):
        asks = "question" in question.tags
        if not (asks or question.text.startswith("tell me ")) or question.origin != "embedded":
            continue
        exchange = find_exchange(memory, at)
        if not exchange or any("answer" in units[place].tags for place in exchange.reply):
            continue
        content = [place for place in exchange.reply if NOISE.isdisjoint(units[place].tags)]
        completed = {}
        if (question.language or memory.language) == "en":
            completed = given_subjects(exchange, units)
            if asks:
                completed |= completed_answers(exchange, units)
        elif asks and not exchange.earlier_questions:
            place = (content or exchange.reply)[0]
            if note := _after_question(question, units[place], memory.language):
                completed[place] = note
        for place, unit in sorted(completed.items()):
            units[place] = unit if "own" in unit.tags else _without_topics(unit)
            remarks.append(Remark("rewritten", "completed_by_question", unit.id, question.id))
        if completed and exchange.tagged is not None:
            asked = units[exchange.tagged]
            units[exchange.tagged] = replace(asked, tags=asked.tagged("question"))
            remarks.append(Remark("rewritten", "part_of_question", asked.id, question.id))
        for place in [*completed, *content[: _REPLY_UNITS if asks else 0]]:
            units[place] = replace(units[place], tags=units[place].tagged("answer"))
    for at, (said, unit) in enumerate(zip(memory.units, units, strict=True)):
        if BARE in said.tags:
            text, tags = labelled_by(said.field, said.text), said.tagged("self", without=_OF_BARE)
            units[at] = replace(said, text=text, short="", turns=unit.turns, tags=tags)
            remarks.append(Remark("rewritten", "named_by_field", unit.id))
    return replace(memory, units=tuple(units)), remarks


def _without_topics(unit: Unit) -> Unit:
    """The question has shown that the answer states no fact of its speaker's."""
    tags = unit.tagged(without=("replacing", "additional"))
    return replace(unit, topics=(), value="", ended="", tags=tags)


def _after_question(question: Unit, reply: Unit, language: str) -> Unit | None:
    """Outside English a bare answer keeps its question: "¿Dónde vives? en Getafe"."""
    language = question.language or language
    is_bare = not {"fragment", "affirmation", "denial"}.isdisjoint(reply.tags)
    if not is_bare and not (
        NOISE.isdisjoint(reply.tags)
        and not reply.speaker.startswith("assistant")
        and foreign.answers_for_another(question.text, reply.text, language)
    ):
        return None
    text = foreign.complete_answer(question.text, reply.text, language)
    if text is None:
        return None
    health = ["health"] if foreign.is_about_health(text, language) else []
    return replace(
        reply,
        text=text,
        turns=joined_turns(question, reply),
        predicate="",
        object="",
        negated="denial" in reply.tags or reply.negated,
        tags=(*health, *(["pinned"] if "pinned" in reply.tags else []), "self"),
    )
