import pytest

from memcomp.language.english.pointers import can_mean, free_pointer, is_thin
from memcomp.language.english.words import split_words


@pytest.mark.parametrize(
    ("note", "key"),
    [
        ("spent lots of time polishing them", "them"),
        ("neighbour repaired it", "it"),
        ("booked hostel there for August", "there"),
        ("took her to vet", "her"),
        ("misses food of that city", "that"),
        ("carved this after exam", "this"),
        ("bought cheaper one", "one"),
        ("wants to repeat that", "that"),
        ("their prices went up", "their"),
        ("bought kayak and painted them", "them"),
        ("called sister and he laughed", "he"),
    ],
)
def test_a_word_that_points_outside_the_note(note, key):
    assert free_pointer(split_words(note)).key == key


@pytest.mark.parametrize(
    "note",
    [
        "bought kayak and painted it",
        "found old medals and spent hours polishing them",
        "sister lost her keys",
        "flew to Oslo because aunt lives there",
        "there is a wasp nest in attic",
        "it's been 3 years since I smoked",
        "finds it hard to sleep",
        "knows that wasps sting",
        "has dog that bites",
        "runs marathon this weekend",
        "finished this book called Dune",
        "lost one of earrings",
        "carved this (photo of spoon)",
    ],
)
def test_a_word_that_the_note_explains_or_that_stands_for_nothing(note):
    assert free_pointer(split_words(note)) is None


@pytest.mark.parametrize(
    ("note", "earlier", "fits"),
    [
        ("they leak", "bought boots", True),
        ("they leak", "bought tent", False),
        ("she snores", "visited uncle", False),
        ("plans trip there", "read about Oslo", True),
        ("plans trip there", "loves cinnamon", False),
        ("misses that city", "studied in Porto", True),
        ("misses that city", "baked bread", False),
    ],
)
def test_what_a_pointer_can_mean(note, earlier, fits):
    assert can_mean(free_pointer(split_words(note)), split_words(earlier)) == fits


def test_a_verb_without_a_telling_object_is_thin():
    notes = ("started when I was young", "showed recipe", "started pottery", "retired last year")
    assert [is_thin(split_words(note)) for note in notes] == [True, True, False, False]
