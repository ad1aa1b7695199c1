import pytest

from memcomp.language.english.choices import read_choice
from memcomp.language.english.listed import without_item


@pytest.mark.parametrize(
    ("note", "choice"),
    [
        ("always wants aisle seat", ("aisle", "", False)),
        ("prefers aisle over window", ("aisle", "window", False)),
        ("prefers window because likes view", ("window", "", False)),
        ("likes left side", ("left side", "", False)),
        ("doesn't mind middle seat", ("middle", "", False)),
        ("never takes window on long flights", ("", "window", False)),
        ("anything but the middle seat", ("", "middle", False)),
        ("doesn't eat pork, beef or lamb", ("", "pork, beef, lamb", False)),
        ("uses C++ and Go", ("C++, Go", "", False)),
        ("has switched from window to aisle", ("aisle", "window", True)),
        ("we dropped Jest for Vitest", ("Vitest", "Jest", True)),
        ("backend no longer uses Redis", ("", "Redis", True)),
        ("Marriott isn't my favourite any more", ("", "Marriott", True)),
    ],
)
def test_what_a_note_chooses_and_turns_down(note, choice):
    assert read_choice(note, "seat_preference") == choice


@pytest.mark.parametrize(
    ("item", "left"),
    [("KLM", "flies SAS and Air France"), ("Air France", "flies KLM, SAS"), ("Delta", "")],
)
def test_an_item_leaves_its_list(item, left):
    assert without_item("flies KLM, SAS and Air France", item) == left
