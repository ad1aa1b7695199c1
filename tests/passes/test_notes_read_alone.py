"""From own words to the printed notes. No voice is heard, so only grammar and passes are tested."""

import json

import pytest

from memcomp.ir.units import Entity, Memory, Unit
from memcomp.language.english.messages import analyse
from memcomp.language.english.notes import Audience
from memcomp.passes.manager import optimize
from memcomp.render import layout_for

NAMES = ("Ada", "Bo")


def compiled(chat):
    """Ada and Bo take turns, parted by " | ". A turn may end in "[photo of ...]"."""
    units = []
    for turn, said in enumerate(chat.split(" | ")):
        speaker, listener = f"user:{NAMES[turn % 2]}", NAMES[1 - turn % 2]
        words, _, caption = said.rstrip("]").partition(" [")
        for clause in analyse(words, Audience(frozenset({"ada", "bo"}), listener)):
            kind, tags = "event" if clause.is_event else "fact", tuple(sorted(clause.tags))
            units.append(Unit(f"u{len(units)}", kind, speaker, clause.text, (turn,), tags=tags))
        if caption:
            units.append(Unit(f"u{len(units)}", "fact", speaker, caption, (turn,), tags=("media",)))
    people = tuple(Entity(f"user:{name}", "user", name, (at,)) for at, name in enumerate(NAMES))
    return optimize(Memory(people, tuple(units)))[0]


def printed(chat, style="notes"):
    memory = compiled(chat)
    return layout_for(style, memory).render([(unit, unit.text) for unit in memory.units])


def notes(chat):
    return [note for line in json.loads(printed(chat, "json")) for note in line["notes"]]


@pytest.mark.parametrize(
    ("chat", "expected"),
    [
        (
            "I found my grandad's medals. I spent lots of time polishing them.",
            ["found grandad's medals - spent lots of time polishing them"],
        ),
        (
            "I inherited two violins. My flat is tiny. I keep them in the attic.",
            ["inherited two violins - keeps them in attic", "flat is tiny"],
        ),
        (
            "I sailed to Oslo. The harbour was frozen.",
            ["sailed to Oslo - harbour was frozen"],
        ),
        (
            "I play the oboe. I started when I was young.",
            ["plays oboe - started when I was young"],
        ),
        (
            "I bought a kayak. | Did you paint it? | My nephew painted it orange.",
            ["bought kayak - nephew painted it orange"],
        ),
        (
            "Have you tried kimchi? | I ate it in Seoul.",
            ["tried kimchi? ate it in Seoul"],
        ),
        (
            "I carved it in Oslo. [photo of spoon]",
            ["photo of spoon - carved it in Oslo"],
        ),
        (
            "Have you been to Malta? I'm planning a trip there.",
            ["been to Malta? planning trip there"],
        ),
        (
            "I joined a choir. | How lovely! | We sang in a cathedral.",
            ["joined choir - we sang in cathedral"],
        ),
        (
            "I bought a kayak. It's fun to paddle a canoe. I painted it orange.",
            ["bought kayak", "it's fun to paddle canoe"],
        ),
        ("I bought a kayak. That's my baby.", ["bought kayak"]),
        ("This is my greenhouse. [photo of plants]", ["showed greenhouse", "photo of plants"]),
    ],
)
def test_a_note_is_printed_with_what_explains_it(chat, expected):
    assert notes(chat) == expected


@pytest.mark.parametrize(
    "chat",
    [
        "I spent lots of time polishing them.",
        "My cousin is flying there in a helicopter.",
        "The harbour was frozen.",
        "I started when I was young.",
        "Pottery sounds relaxing.",
        "I love the purple frame!",
        "I got the idea from a podcast.",
        "I started volunteering here in 2019.",
        "One of the nurses, Ivy, knitted it.",
        "I bet you enjoyed the harbour.",
        "I did something similar in Oslo.",
        "Mine leaked in the storm.",
    ],
)
def test_what_nothing_explains_is_dropped_and_so_is_a_compliment(chat):
    assert notes(chat) == []


def test_a_reason_is_not_moved_to_another_note():
    said = "I broke my wrist. It was awful because I missed the regatta."
    assert notes(said) == ["broke wrist"]


def test_a_pronoun_is_not_tied_to_a_note_that_it_cannot_mean():
    assert notes("I love cinnamon. I'm planning a trip there.") == ["loves cinnamon"]


@pytest.mark.parametrize(
    ("said", "note"),
    [
        ("I wish I wasn't allergic to cats.", "I wish I wasn't allergic to cats"),
        ("I'm teaching myself Welsh.", "I'm teaching myself Welsh"),
        ("I want to sell our house.", "I want to sell our house"),
        ("I sold the piano I got in Oslo.", "sold piano I got in Oslo"),
        ("I never bake or use an oven.", "I never bake or use oven"),
        ("I teach Welsh.", "teaches Welsh"),
    ],
)
def test_persons_are_never_mixed(said, note):
    assert notes(said) == [note]


@pytest.mark.parametrize("style", ["notes", "subjects", "narrative", "json"])
def test_no_style_puts_a_name_before_a_note_in_the_first_person(style):
    text = printed("My sister is a pilot. I sold the piano I got in Oslo.", style)
    assert "sold piano I got" in text
    assert "Ada sold" not in text


def test_a_name_before_a_passage_in_the_first_person_is_a_label():
    text = printed("My sister is a pilot. I play the oboe. I started when I was young.")
    assert text == "Ada: sister is a pilot; Ada: plays oboe - started when I was young"


def test_a_short_rendering_gets_its_subject_back_after_a_note_on_another():
    memory = compiled("My sister is a pilot. | Oh! | I'm keen on archery.")
    sister, own = memory.units
    text = layout_for("notes", memory).render([(sister, sister.text), (own, "keen on archery")])
    assert text == "Ada: sister is a pilot; Ada is keen on archery"


@pytest.mark.parametrize(
    ("chat", "expected"),
    [
        ("My aunt is 82. Takes warfarin.", ["aunt is 82", "aunt takes warfarin"]),
        ("My aunt bought a bike. Has 21 gears.", ["aunt bought bike - has 21 gears"]),
    ],
)
def test_a_missing_subject_is_named_only_where_nothing_else_can_be_meant(chat, expected):
    assert notes(chat) == expected
