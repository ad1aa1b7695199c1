import pytest

from memcomp.language.english.shorten import shorter
from memcomp.language.english.words import split_words


def renderings(note, is_event=True):
    return shorter(split_words(note), is_event, is_own=True)


@pytest.mark.parametrize(
    ("note", "short"),
    [
        ("bought gorgeous kayak", "bought kayak"),
        ("we climbed volcano", "climbed volcano"),
        ("showed pic of greenhouse", "showed greenhouse"),
        ("joined choir, which has been fun", "joined choir"),
        ("bought telescope to look at stars", "bought telescope"),
        ("visited aquarium with friends prior week", "visited aquarium prior week"),
        ("hiked to glacier on his last day", "hiked to glacier"),
        ("I'm learning oboe to calm myself", "learning oboe"),
    ],
)
def test_a_note_can_do_without_its_ornaments_and_its_tail(note, short):
    assert short in renderings(note)


@pytest.mark.parametrize(
    "note",
    [
        "doesn't eat shrimp with garlic",
        "will buy kayak if I get raise",
        "prefers nice hotels",
        "hates coffee with milk",
        "got offer from Netflix but turned it down",
        "bought kayak for sister",
        "wants nephew to learn",
        "we met in Oslo",
        "tried hand at surfing",
        "joined navy and left in May 2020",
        "bought lanterns for party in June 2024",
    ],
)
def test_nothing_is_cut_that_the_claim_depends_on(note):
    assert renderings(note) == []


def test_a_habit_keeps_the_phrase_that_limits_it():
    assert renderings("drinks espresso with milk", is_event=False) == []
