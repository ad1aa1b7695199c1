"""An English answer that says nothing without its question."""

import re

from msgspec.structs import replace

from memcomp.ir.edit import joined_turns
from memcomp.ir.tags import LEANING, NOISE
from memcomp.ir.units import Unit
from memcomp.language.english import replies
from memcomp.language.english.claims import read_claim
from memcomp.language.english.notes import Audience, make_note
from memcomp.language.english.pointers import free_pointer
from memcomp.language.english.questions import complete_answer, quote_question
from memcomp.language.english.shapes import has_verb
from memcomp.language.english.stance import is_about_health
from memcomp.language.english.words import GERUND, TIME, Words, classes_in, keys_of, split_words
from memcomp.language.english.yes_or_no import (
    agreement,
    asks_yes_or_no,
    complete_yes_or_no,
    is_negative,
)
from memcomp.passes.answers.exchanges import Exchange
from memcomp.passes.answers.offers import answers_an_offer, has_offer

_LEANING = (*LEANING, "third_party", "order", "elided")
_LONGEST_BARE_ANSWER = 10
_OPENING_UNITS = 3
_ASKS_FOR_LIST = re.compile(r" any(?:thing| (?:allergies|medications?|meds|hobbies))\?")
_ASKS_OF_HABIT = re.compile(r"(?:when|how (?:long|often|many|much))\b", re.I)
_NAMES_FIRST = re.compile(r"[\w-]+(?: [\w-]+){0,2}, ")  # "Penicillin, I get hives"
_CONDITION = re.compile(r"not (?:while|until|unless|if)\b|only (?:if|when)\b|depends|usually \d")
_IT_IS = re.compile(r"it's (?!been )")
_POINTS_BACK = re.compile(r"\b(?:it|that|them|those|these)\b")
_DENYING = re.compile(r"n't\b|\b(?:none|nothing|nobody|nowhere|never|not)\b")
# With one of these a fragment may not be what is so now.
_UNSETTLED = re.compile(
    r"\b(?:ago|past|before|once|back|as (?:kid|child|teen)|someday|one day|soon|zero|0|almost"
    r"|maybe|probably|possibly|hopefully|unsure|private|secret|none of|good question|why|dreams"
    r"|sec|second|moment|hold on|hang on)\b",
    re.I,
)


def completed_answers(exchange: Exchange, units: list[Unit]) -> dict[int, Unit]:
    """The reply's notes that the question completes, by place."""
    question, places = exchange.question, _from_last_word(exchange.reply, units)
    content = [place for place in places if NOISE.isdisjoint(units[place].tags)]
    first, completed = units[places[0]], {}
    if answers_an_offer(exchange, first):
        return {}
    if not exchange.earlier_questions:
        if content and (note := _without_verb(question, units[content[0]])):
            completed[content[0]] = note
        qualified = bool(completed) or len(content) > 1
        withdrawn = completed and "affirmation" in first.tags  # "Yes. Well, I used to."
        if (
            not withdrawn
            and places[0] not in completed
            and (note := _yes_or_no(question, first, qualified))
        ):
            completed[places[0]] = note
    if not completed and content and (note := _bare_answer(question, units[content[0]])):
        completed[content[0]] = note
    offers = has_offer(exchange)
    if not (completed or exchange.earlier_questions or offers) and (
        note := _on_health(question, first)
    ):
        completed[places[0]] = note
    return completed


def _from_last_word(reply: list[int], units: list[Unit]) -> list[int]:
    """The reply from its answer on: past "Hmm.", and past a "No." that "Oh, yes" takes back."""
    start = 0
    for at in range(1, min(len(reply), _OPENING_UNITS)):
        first, unit = units[reply[start]], units[reply[at]]
        if NOISE.isdisjoint(first.tags):
            break
        if not replies.is_stock_answer(first.text):
            if not NOISE.isdisjoint(unit.tags) and replies.is_stock_answer(unit.text):
                start = at
        elif (
            {"affirmation", "denial"} <= {*first.tags, *unit.tags}
            or "correction" in unit.tags
            or unit.text.lower().startswith(("wait", "well, ", "actually"))
        ):
            start = at
        if NOISE.isdisjoint(unit.tags):
            break
    return reply[start:]


def _yes_or_no(question: Unit, reply: Unit, is_qualified: bool) -> Unit | None:
    """`is_qualified` says that more follows, which a statement of the yes might overstate."""
    if not NOISE.isdisjoint(reply.tags) or (reply.negated and "fragment" in reply.tags):
        if not replies.is_stock_answer(reply.text):
            return None
        agrees = agreement(question.text, reply.text)
        plain = agrees is not None and not (agrees and is_qualified)
        if plain and (statement := complete_yes_or_no(question.text, bool(agrees))):
            return _as_statement(statement, question, reply)
        return _stock_answer(question, reply)
    if "fragment" not in reply.tags or "denial" in reply.tags or not _is_bare(reply.text):
        return None  # "Yes, I have two cats" already says it
    if "affirmation" not in reply.tags and not _ASKS_FOR_LIST.search(question.text):
        return None  # "Do you have any kids?" "Just a dog"
    if _UNSETTLED.search(reply.text) or {"third_party", "self"} <= set(reply.tags):
        return None
    statement = complete_yes_or_no(question.text, True, reply.text)
    return _as_statement(statement, question, reply) if statement else None


def _as_statement(statement: Words, source: Unit, reply: Unit) -> Unit:
    """The reply as if it had spelt out what it took from `source`."""
    clause = make_note(statement, Audience(), set())
    return replace(
        reply,
        kind="event" if clause.is_event else "fact",
        text=clause.text,
        short="",
        turns=joined_turns(source, reply),
        predicate=clause.predicate,
        object=clause.object,
        negated=clause.negated,
        modality=clause.modality,
        tags=tuple(sorted(clause.tags | ({"pinned"} & set(reply.tags)))),
    )


def _stock_answer(question: Unit, reply: Unit) -> Unit | None:
    """Where no statement can be made of it: "son allergic to eggs? yes"."""
    answer = re.sub(r"\bi\b", "I", reply.text.rstrip(".! ").lower().replace(" ,", ","))
    if "denial" in reply.tags and NOISE.isdisjoint(reply.tags):
        answer = f"no, {answer}"
    counted = answer == "none" and question.text.lower().startswith("how many")
    text = complete_answer(question.text, answer) if counted else None
    if not asks_yes_or_no(question.text) and not _DENYING.search(answer):
        return None  # a "yeah" before the answer to "where?" is only talk
    if not question.speaker.startswith("assistant") and _POINTS_BACK.search(question.text):
        return None  # nobody could tell later what "it" was
    text = text or quote_question(question.text, answer)
    return _completed(question, replace(reply, tags=_pin(reply)), text) if text else None


def _pin(reply: Unit) -> tuple[str, ...]:
    return ("pinned",) if "pinned" in reply.tags else ()


def _without_verb(question: Unit, reply: Unit) -> Unit | None:
    """ "smoke? used to" and "asthma? no, but son does"."""
    if not replies.leaves_verb_out(reply.text):
        return None
    if not asks_yes_or_no(question.text) and not _ASKS_OF_HABIT.match(question.text):
        return None
    answer = reply.text
    if "denial" in reply.tags:
        answer = (
            f"no, {'but ' if 'third_party' in reply.tags and not reply.negated else ''}{answer}"
        )
    text = quote_question(question.text, answer)
    return _completed(question, reply, text) if text else None


def _on_health(question: Unit, reply: Unit) -> Unit | None:
    """The yes in "Are you pregnant?" "Yes, I'm due in May" is more than the note says."""
    if "health" in reply.tags or reply.predicate or not NOISE.isdisjoint(reply.tags):
        return None
    opening = "no, " if "denial" in reply.tags else "yes, " if "affirmation" in reply.tags else ""
    if not (opening and asks_yes_or_no(question.text)) and not _NAMES_FIRST.match(reply.text):
        return None
    if not is_about_health(set(keys_of(split_words(question.text)))):
        return None
    text = quote_question(question.text, opening + reply.text)
    return _completed(question, reply, text) if text else None


def _bare_answer(question: Unit, reply: Unit) -> Unit | None:
    answer = reply.text
    if _needs_its_yes_or_no(reply) and asks_yes_or_no(question.text):
        text = quote_question(
            question.text, f"{'no' if 'denial' in reply.tags else 'yes'}, {answer}"
        )
        return _completed(question, reply, text) if text else None
    if _leans_on(question, reply):
        text = quote_question(question.text, answer)
        return _completed(question, reply, text) if text else None
    if "anaphoric" in reply.tags and _IT_IS.match(answer) and "self" not in reply.tags:
        answer = answer.removeprefix("it's ")
    elif "fragment" not in reply.tags and not (answer.startswith("since ") and "," not in answer):
        return None
    if not _is_bare(answer):
        return None
    text = None
    if "denial" in reply.tags and asks_yes_or_no(question.text):
        answer = f"no, {answer}"
    elif "affirmation" in reply.tags and is_negative(question.text):
        answer = f"yes, {answer}"
    elif not reply.negated and not _UNSETTLED.match(answer):
        text = complete_answer(question.text, answer)
    text = text or quote_question(question.text, answer)
    return _completed(question, reply, text) if text else None


def _needs_its_yes_or_no(reply: Unit) -> bool:
    """As "no, can't afford it" and "yes, but on the 1st, I have an exam" do."""
    if "denial" in reply.tags:
        return {"anaphoric", "own"} <= set(reply.tags)
    return "affirmation" in reply.tags and re.match(r"on \S+, ", reply.text) is not None


def _leans_on(question: Unit, reply: Unit) -> bool:
    """A reason after "why?", a condition, or a promise: "I'll have it by Thursday"."""
    if _CONDITION.match(reply.text):
        return True
    if "dependent" in reply.tags:
        return question.text.lower().startswith("why ")
    promises = reply.modality == "planned" and {"own", "anaphoric"} <= set(reply.tags)
    return promises and bool(classes_in(split_words(reply.text)) & TIME)


def _completed(question: Unit, reply: Unit, text: str) -> Unit:
    claims = reply.modality == "actual" and "?" not in text
    predicate, value = read_claim(text) if claims else ("", "")
    words = split_words(text)
    added = ["health"] if is_about_health(set(keys_of(words))) else []
    if free_pointer(split_words(question.text)) and free_pointer(words):
        added.append("anaphoric")  # "what are their names? Luna and Oliver"
    if "?" not in text and (has_verb(words[:1]) or words[0].classes & GERUND):
        added.append("own")
    lost = (*_LEANING, *(["own"] if "?" in text else []))
    return replace(
        reply,
        text=text,
        short="",
        turns=joined_turns(question, reply),
        predicate=predicate,
        object=value,
        needs=question.needs or reply.needs,
        tags=tuple(sorted({*reply.tagged(without=lost), "self", *added})),
    )


def _is_bare(answer: str) -> bool:
    return answer.count(" ") < _LONGEST_BARE_ANSWER
