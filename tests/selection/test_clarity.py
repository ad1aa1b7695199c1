import pytest

from memcomp.ir.units import Unit
from memcomp.language.terms import wording
from memcomp.selection.clarity import clarity


def factor(text, tags=("own", "self"), needs=()):
    unit = Unit("u1", "fact", "user:Ada", text, (1,), tags=tags, needs=needs)
    return clarity(unit, wording(text, "en"))


@pytest.mark.parametrize("note", ["plays oboe", "adopted greyhound from shelter", "moved to Oslo"])
def test_a_plain_statement_is_not_doubted(note):
    assert factor(note) == 1


@pytest.mark.parametrize(
    "note",
    [
        "read book",
        "showed pic of garden shed",
        "dropped off some stuff at bakery",
        "because of leaking garden hose",
    ],
)
def test_a_note_that_a_reader_cannot_place_is_worth_less(note):
    assert factor(note) < 1


def test_a_detail_is_doubted_only_without_its_story():
    note, tags = "harbour ferry was frozen", ("detail",)
    assert factor(note, tags) < 1 < factor(note, tags, needs=("u0",))
