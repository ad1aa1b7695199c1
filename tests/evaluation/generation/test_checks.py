"""Each stage accepts a sound draft in a model's own words, and names the fault of a bad one."""

from datetime import date

import jsonschema
import msgspec
import pytest
from msgspec.structs import replace

from memcomp.evaluation.generation import characters, dataset, dialogues, diaries, plan, questions
from memcomp.evaluation.generation.design import Design
from memcomp.evaluation.generation.records import Character, Dialogue, Entry, Fact, Person, Profile
from memcomp.evaluation.generation.tasks import Fault
from memcomp.evaluation.generation.templates import draft

DESIGN = Design(periods=1, entries=6, facts=(5,))
ADA = Character(
    *("u", "Ada Novak", 1980, "INTJ", "Plans ahead.", (Person("Bo", "son"),)),
    (
        Profile(5, "Lyon", "baker", "."),
        Profile(3, "Porto", "baker", "."),
        Profile(1, "Porto", "vet", "."),
    ),
)
FACTS = (
    Fact("f1", "people", "Milo steered the canoe.", "Milo", "Milo"),
    Fact("f2", "feelings", "I felt proud.", "proud", "proud"),
    Fact("f3", "dates", "It was yesterday.", "yesterday", "1 March 2021"),
)
ENTRY = Entry("u", 2, date(2021, 3, 2), 1, "the canoe race", "", FACTS)
TURNS = (
    *("The canoe race was yesterday.", "Who was with you?"),
    *("Milo's the one who steered.", "And how was it?"),
    *("We came last, but I felt proud.", "Rightly so."),
)
DIALOGUE = Dialogue("u", 2, ENTRY.day, 1, TURNS, {"f1": 2, "f2": 4, "f3": 0})
LIFE = questions.Life(DESIGN, ADA, [(ENTRY, DIALOGUE)], False)
ASKED = (
    questions.Asked("Who steered for Ada Novak in the canoe race?", "Milo", 2),
    questions.Asked("How did Ada Novak feel about the canoe race?", "Proud", 4),
    questions.Asked("When was Ada Novak's canoe race?", "yesterday", 0),
)
DECOY = questions.Decoy("What was the entry fee of Ada Novak's canoe race?", "entry fee")


def fault_of(task, bad):
    with pytest.raises(Fault) as refused:
        task.accept(bad)
    return refused.value


def chat(*turns):
    return dialogues.Draft(tuple(map(dialogues.Round, turns[::2], turns[1::2])))


def test_every_schema_admits_a_sound_draft():
    entries = list(diaries.tasks(DESIGN, ADA))
    written = [task.accept(draft(task.brief, 0)) for task in entries]
    chats = list(dialogues.tasks(DESIGN, ADA, written))
    drafts = [(t, draft(t.brief, 0)) for t in (characters.task(DESIGN, 0, "u"), *entries, *chats)]
    for task, sound in [*drafts, (next(questions.tasks(LIFE)), questions.Draft(ASKED, DECOY))]:
        jsonschema.validate(msgspec.json.decode(msgspec.json.encode(sound)), task.schema)


def test_profiles_change_as_planned_and_no_more():
    task = characters.task(DESIGN, 0, "u")
    sound = draft(task.brief, 0)
    assert task.accept(sound).mbti == task.brief.mbti
    frozen = tuple(replace(sound.profiles[0], years_ago=n) for n in (5, 3, 1))
    assert fault_of(task, replace(sound, profiles=frozen)).reason == "inconsistent"
    assert fault_of(task, replace(sound, profiles=sound.profiles[::-1])).reason == "shape"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda d: replace(d, facts=d.facts[1:]), "shape"),
        (lambda d: replace(d, occasion="the moon landing"), "shape"),
        (lambda d: replace(d, text=d.text.replace("Lyon", "town")), "unsupported"),
        (lambda d: replace(d, text=d.text.replace(d.facts[0].words, "so")), "unsupported"),
        (lambda d: replace(d, text=f"{d.text} I'm a vet."), "inconsistent"),
        (lambda d: replace(d, text=f"{d.text} It is good here in Porto."), "inconsistent"),
        (lambda d: replace(d, text=f"{d.text} I think of my trip in 2030."), "inconsistent"),
        (lambda d: replace(d, occasion=f"{d.occasion} with {_person(d)}"), "leak"),
    ],
)
def test_a_diary_entry_must_hold_its_facts_and_fit_its_time(change, reason):
    task = next(diaries.tasks(DESIGN, ADA))
    assert fault_of(task, change(draft(task.brief, 0))).reason == reason


def _person(entry):
    return next(fact.words for fact in entry.facts if fact.kind == "people")


def test_a_date_is_worked_out_and_not_left_to_the_model():
    for slot, task in zip(plan.slots(DESIGN, "u"), diaries.tasks(DESIGN, ADA), strict=True):
        (fact,) = (f for f in task.accept(draft(task.brief, 0)).facts if f.kind == "dates")
        ago = ("today", "yesterday", "two days ago", "three days ago").index(fact.words)
        day = date.fromordinal(slot.day.toordinal() - ago)
        assert fact.answer == f"{day.day} {day:%B %Y}"


def test_each_fact_is_found_in_a_turn_of_the_user():
    assert next(dialogues.tasks(DESIGN, ADA, [ENTRY])).accept(chat(*TURNS)) == DIALOGUE


@pytest.mark.parametrize(
    ("turns", "reason"),
    [
        (TURNS[:4], "shape"),
        ((*TURNS[:4], "We came last.", "You must be proud."), "unsupported"),
        ((*TURNS[:4], "I was not proud.", "Oh."), "unsupported"),
        ((*TURNS[:2], "Milos steered.", *TURNS[3:]), "unsupported"),
        ((TURNS[0], "Was Milo with you?", *TURNS[2:]), "leak"),
        (("It was yesterday.", *TURNS[1:]), "unsupported"),
    ],
)
def test_a_dialogue_that_loses_a_fact_is_refused(turns, reason):
    assert fault_of(next(dialogues.tasks(DESIGN, ADA, [ENTRY])), chat(*turns)).reason == reason


def test_questions_get_their_evidence_and_a_date_its_day():
    made = next(questions.tasks(LIFE)).accept(questions.Draft(ASKED, DECOY))
    assert [(each.answer, each.evidence) for each in made] == [
        (("Milo",), ("u-2021-03-02:2",)),
        (("proud",), ("u-2021-03-02:4",)),
        (("1 March 2021",), ("u-2021-03-02:0",)),
        (None, ()),
    ]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"turn": 3}, "no_evidence"),
        ({"turn": 12}, "no_evidence"),
        ({"turn": -4}, "no_evidence"),
        ({"turn": 0}, "unsupported"),
        ({"answer": "Bo"}, "unsupported"),
        ({"answer": "Milo and Bo"}, "unsupported"),
        ({"question": "Did Milo steer for Ada Novak in the canoe race?"}, "leak"),
        ({"question": "Who steered in my canoe race?"}, "vague"),
        ({"question": "Who was with Ada Novak?"}, "vague"),
    ],
)
def test_a_bad_question_is_refused_and_the_others_can_be_kept(change, reason):
    asked = (replace(ASKED[0], **change), *ASKED[1:])
    fault = fault_of(next(questions.tasks(LIFE)), questions.Draft(asked, DECOY))
    assert fault.reason == reason
    assert [each.category for each in fault.usable] == ["feelings", "dates", "unanswerable"]


def test_an_unanswerable_question_may_not_ask_what_was_told():
    told = questions.Decoy("Who steered in Ada Novak's canoe race?", "steered")
    fault = fault_of(next(questions.tasks(LIFE)), questions.Draft(ASKED, told))
    assert fault.reason == "answerable"


def test_an_occasion_that_came_twice_is_not_asked_about():
    again = replace(ENTRY, number=3, occasion="a canoe race")
    life = questions.Life(DESIGN, ADA, [(ENTRY, DIALOGUE), (again, DIALOGUE)], False)
    assert not list(questions.tasks(life))


def test_a_cloze_item_hides_its_answer():
    items = [item["messages"] for item in dataset.cloze_items(ADA, ENTRY, DIALOGUE)]
    assert [answer["content"] for _, answer in items] == [*TURNS[::2], "Milo", "proud", "yesterday"]
    for prompt, answer in items:
        assert "Ada Novak talked to you on 2 March 2021" in prompt["content"]
        assert dataset.BLANK in prompt["content"]
        assert answer["content"] not in prompt["content"]


def test_length_is_checked_after_the_reply_and_costs_one_question():
    task = next(questions.tasks(LIFE))
    assert "maxLength" not in str(task.schema)
    rambling = replace(ASKED[0], question="Well, " * 40 + ASKED[0].question)
    fault = fault_of(task, questions.Draft((rambling, *ASKED[1:]), DECOY))
    assert "200 characters" in fault.advice
    assert len(fault.usable) == len(task.accept(questions.Draft(ASKED, DECOY))) - 1
