"""Stage 5: memory questions, each tied to the turn that answers it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from msgspec import Struct

from memcomp.evaluation.generation import plan
from memcomp.evaluation.generation.design import Design
from memcomp.evaluation.generation.records import (
    KINDS,
    UNANSWERABLE,
    UPDATES,
    Character,
    Dialogue,
    Entry,
    Fact,
    MemoryQuestion,
    Value,
)
from memcomp.evaluation.generation.tasks import (
    Fault,
    Task,
    list_of,
    object_of,
    require,
    require_short,
    says,
    share_said,
)
from memcomp.frontend.model import wording
from memcomp.frontend.model.replies import TEXT

_ABOUT_NOW = {"city": "Where does {} live now?", "occupation": "What does {} work as now?"}

INSTRUCTIONS = """\
You write questions that test, years later, whether an assistant remembers a chat. The brief is \
JSON, with the chat's numbered turns. Reply with JSON, in English:
- questions: one for each of the "facts", in that order, which asks for the fact's "words" and has \
no other right answer. Each has the question, its answer (those words, as the turn has them) and \
the turn (the number of the user's turn that holds the answer). For a dates fact, ask on what date \
the occasion took place.
- unanswerable, if the brief says so: a question about a plausible detail of the occasion that the \
chat does not give, and "missing", the one to three words of that question which name the detail.
Every question stands alone: it has the person's full name and the occasion, no "I" or "you", and \
nothing of its own answer."""


class Point(Struct, frozen=True):
    kind: str
    statement: str
    words: str


class Brief(Struct, frozen=True):
    name: str
    occasion: str
    turns: dict[int, str]
    facts: tuple[Point, ...]
    unanswerable: bool


class Asked(Struct, frozen=True):
    question: str
    answer: str
    turn: int


class Decoy(Struct, frozen=True):
    question: str
    missing: str


class Draft(Struct, frozen=True):
    questions: tuple[Asked, ...]
    unanswerable: Decoy | None = None


@dataclass(frozen=True)
class Life:
    """A character with all that they told, in order of time."""

    design: Design
    character: Character
    told: Sequence[tuple[Entry, Dialogue]]
    seeded: bool

    @cached_property
    def stems_by_dialogue(self) -> list[frozenset[str]]:
        return [wording.stems(" ".join(dialogue.turns)) for _, dialogue in self.told]


def tasks(life: Life) -> Iterator[Task[Draft, list[MemoryQuestion]]]:
    """An occasion that two entries share gets no questions, as they would have two answers."""
    occasions = Counter(wording.stems(entry.occasion) for entry, _ in life.told)
    for entry, dialogue in life.told:
        facts = [fact for fact in entry.facts if fact.kind in KINDS]
        if not facts or occasions[wording.stems(entry.occasion)] > 1:
            continue
        speakers = ("User", "Assistant")
        brief = Brief(
            life.character.name,
            entry.occasion,
            {at: f"{speakers[at % 2]}: {text}" for at, text in enumerate(dialogue.turns)},
            tuple(Point(fact.kind, fact.statement, fact.words) for fact in facts),
            plan.has_unanswerable(entry),
        )
        turn = {"type": "integer", "minimum": 0, "maximum": len(dialogue.turns) - 1}
        asked = object_of(question=TEXT, answer=TEXT, turn=turn)
        fields = {"questions": list_of(asked, len(facts))}
        if brief.unanswerable:
            fields["unanswerable"] = object_of(question=TEXT, missing=TEXT)
        accept = partial(_accept, life, entry, dialogue, facts)
        yield Task(INSTRUCTIONS, brief, Draft, object_of(**fields), 150 + 80 * len(facts), accept)


def updates(life: Life) -> Iterator[MemoryQuestion]:
    """Where the character lives and works, if the last profile's value replaced a told one."""
    for attribute, question in _ABOUT_NOW.items():
        history = tuple(
            Value(fact.answer, entry.day, entry.period, dialogue.cite(dialogue.told[fact.fact_id]))
            for entry, dialogue in life.told
            for fact in entry.facts
            if fact.kind == attribute
        )
        if len(history) < 2:
            continue
        last = history[-1]
        profile = plan.profile_on(life.told[-1][0].day, life.character, life.design)
        if last.answer == getattr(profile, attribute):  # else the entry that told it was lost
            yield MemoryQuestion(
                *(f"{life.character.user_id}-{attribute}", life.character.user_id),
                *(question.format(life.character.name), (last.answer,), UPDATES, (last.evidence,)),
                *(last.period, last.told_on),
                history=history,
                seeded=life.seeded,
            )


def _accept(
    life: Life, entry: Entry, dialogue: Dialogue, facts: Sequence[Fact], draft: Draft
) -> list[MemoryQuestion]:
    """One bad question asks for a retry, but the others stand if no retry is better."""
    require(len(draft.questions) == len(facts), "shape", "Write one question for each fact.")
    checks = [
        partial(_answerable, life, entry, dialogue, fact, asked, draft)
        for fact, asked in zip(facts, draft.questions, strict=True)
    ]
    if plan.has_unanswerable(entry):
        checks.append(partial(_unanswerable, life, entry, draft.unanswerable))
    kept, faults = [], []
    for check in checks:
        try:
            kept.append(check())
        except Fault as fault:
            faults.append(fault)
    if faults:
        advice = " ".join(dict.fromkeys(fault.advice for fault in faults))
        raise Fault(faults[0].reason, advice, kept)
    return kept


def _answerable(
    life: Life, entry: Entry, dialogue: Dialogue, fact: Fact, asked: Asked, draft: Draft
) -> MemoryQuestion:
    _check_wording(asked.question, life, entry)
    is_users = asked.turn in range(0, len(dialogue.turns), 2)
    require(is_users, "no_evidence", "A question's turn is the number of one of the user's turns.")
    evidence = dialogue.turns[asked.turn]
    advice = f'Ask for "{fact.words}", and cite the turn in which the user says it.'
    require(says(evidence, fact.words), "unsupported", advice)
    if fact.kind == "dates":
        asks_when = any(says(asked.question, word) for word in ("when", "date", "day"))
        require(asks_when and not says(asked.question, fact.words), "unsupported", advice)
    else:
        agrees = says(asked.answer, fact.words) or says(fact.words, asked.answer)
        require(agrees and share_said(evidence, asked.answer) == 1, "unsupported", advice)
        is_hidden = share_said(asked.question, fact.words) < 1
        require(is_hidden, "leak", f'The question for "{fact.words}" gives its answer away.')
    twins = sum(says(other.question, asked.question) for other in draft.questions)
    require(twins == 1, "repeated", "Ask a different question for each fact.")
    retold = tuple(later.period for _, later in life.told if fact.fact_id in later.retold)
    return MemoryQuestion(
        *(fact.fact_id, entry.user_id, asked.question.strip(), (fact.answer,), fact.kind),
        *((dialogue.cite(asked.turn),), entry.period, entry.day),
        facts=sum(each.kind in KINDS for each in entry.facts),
        retold_in=retold if plan.may_be_retold(life.design, entry, fact) else None,
        seeded=life.seeded,
    )


def _unanswerable(life: Life, entry: Entry, decoy: Decoy | None) -> MemoryQuestion:
    if decoy is None:
        raise Fault("shape", "Add the unanswerable question.")
    _check_wording(decoy.question, life, entry)
    missing = wording.stems(decoy.missing)
    is_asked = share_said(decoy.question, decoy.missing) == 1
    require(is_asked, "shape", 'The "missing" words must stand in the unanswerable question.')
    is_untold = not any(missing <= stems for stems in life.stems_by_dialogue)
    advice = (
        f'"{decoy.missing}" does come up, so ask the unanswerable question about another thing.'
    )
    require(is_untold, "answerable", advice)
    return MemoryQuestion(
        *(f"{entry.user_id}-{entry.number}-none", entry.user_id, decoy.question.strip(), None),
        *(UNANSWERABLE, (), entry.period, entry.day),
        seeded=life.seeded,
    )


def _check_wording(question: str, life: Life, entry: Entry) -> None:
    require_short("each question", 200, question)
    name = life.character.name
    stands_alone = (
        question.rstrip().endswith("?")
        and says(question, name)
        and share_said(question, entry.occasion) >= 0.5
    )
    require(stands_alone, "vague", f"Each question must name {name} and {entry.occasion}.")
