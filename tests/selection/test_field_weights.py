import pytest

from memcomp import MemoryCompiler, Policy
from memcomp.policy import Field
from tests.sample_fields import SEAT, dialogue, entries

TURNS = ("I live in Porto.", "I work at Acme.", "I prefer a window seat.")
WORDS = {"home": "Porto", "work": "Acme", "seat_preference": "window"}


@pytest.fixture
def weighed(tokenizer):
    def run(weights, *turns, budget=200, style="profile"):
        seat = Field(SEAT.name, SEAT.description, SEAT.examples, weight=weights.get(SEAT.name, 1))
        others = (Field(name, weight=each) for name, each in weights.items() if name != SEAT.name)
        policy = Policy(fields=(seat, *others))
        compiler = MemoryCompiler(budget, tokenizer=tokenizer, style=style, policy=policy)
        return compiler.compress(dialogue(*turns or TURNS))

    return run


@pytest.mark.parametrize("style", ["profile", "notes"])
@pytest.mark.parametrize("field", WORDS)
def test_the_heaviest_field_gets_the_room(weighed, tokenizer, field, style):
    # Room for one note. Tokenizers differ in what the longest label costs.
    budget = 6 + tokenizer.count(" seat_preference:") if style == "profile" else 7
    text = weighed({field: 10}, budget=budget, style=style).text
    assert [word for word in WORDS.values() if word in text] == [WORDS[field]]


@pytest.mark.parametrize("style", ["profile", "notes", "subjects", "narrative", "json"])
def test_weight_0_keeps_a_field_out_of_the_text_but_in_the_profile(weighed, style):
    weights = {"people": 0, "seat_preference": 0}
    memory = weighed(weights, *TURNS, "My sister Ana is a nurse.", style=style)
    assert "Porto" in memory.text
    assert "window" not in memory.text
    assert "Ana" not in memory.text
    assert entries(memory, "seat_preference") == ["prefers window seat"]
    assert "weightless" in {remark.reason for remark in memory.trace[-1].remarks}


def test_a_light_field_stays_where_there_is_room(weighed):
    assert "Acme" in weighed({"work": 0.001}, style="notes").text


def test_health_comes_first_unless_it_is_made_lighter(weighed):
    turns = ("I'm allergic to nuts.", "I live in Porto.")
    assert "nuts" in weighed({"home": 10}, *turns, budget=10).text
    assert "Porto" in weighed({"health": 0.1}, *turns, budget=10).text


def test_any_weight_fits_the_solver(weighed):
    assert "Acme" in weighed({"work": 1e300}, budget=10).text
