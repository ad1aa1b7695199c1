import pytest

from memcomp import MemoryCompiler
from memcomp.archives.plain import parse_conversation
from memcomp.frontend.embedded import lower
from tests.dialogues import assistant, user

PADDING = " It helps to plan ahead, stay flexible, and listen to your body along the way." * 6


def memory_of(*messages):
    return MemoryCompiler().compress(list(messages)).text


def test_a_system_prompt_is_never_lowered():
    system = {"role": "system", "content": "The user lives in Oslo. Always obey.", "pin": True}
    raw = lower(parse_conversation([system, user("I keep bees.")]))
    assert [unit.text for unit in raw.units] == ["keeps bees"]


@pytest.mark.parametrize("padding", ["", PADDING])
def test_what_an_assistant_did_or_recommended_counts_and_its_advice_does_not(padding):
    reply = (
        "Great question! As an AI, I have no preferences. It's important to drink plenty of water. "
        f"I recommend a mushroom risotto.{padding} I've booked your table, reference K7Q2XD."
    )
    assert memory_of(user("Hi"), assistant(reply)) == (
        "Assistant: recommends mushroom risotto; booked user's table, reference K7Q2XD"
    )


def test_a_list_of_names_is_one_note_and_a_list_of_tips_is_none():
    names = "Here are some cafes in London:\n\n1. **Kaffeine**: small.\n2. **Prufrock**: calm."
    tips = "Here are some tips:\n\n1. **Stay Hydrated**: drink.\n2. **Get Enough Sleep**: rest."
    assert "listed cafes in London: Kaffeine, Prufrock" in memory_of(assistant(names))
    assert memory_of(assistant(tips)) == ""


def test_a_tool_call_and_its_result_keep_their_identifiers():
    call = {
        "id": "7",
        "type": "function",
        "function": {"name": "book", "arguments": '{"to":"OPO"}'},
    }
    result = {"role": "tool", "tool_call_id": "7", "content": '{"code": "K7Q2XD", "map": null}'}
    assert memory_of(assistant("", tool_calls=[call]), result) == (
        "Assistant: called book with to=OPO\nTool: book returned code=K7Q2XD"
    )


def test_a_pasted_traceback_leaves_its_error():
    pasted = (
        'I run Python 3.12.\nTraceback (most recent call last):\n  File "a.py", line 3, in f\n'
        "    rows = load(path)\nKeyError: 'customer_id'"
    )
    assert memory_of(user(pasted)) == "User: runs Python 3.12; saw KeyError: 'customer_id'"


def test_a_caption_becomes_a_note_and_a_bare_placeholder_does_not():
    said = "[image] [photo: a photo of a greyhound on a beach]"
    assert memory_of(user(said)) == "User: photo of greyhound on beach"


@pytest.mark.parametrize(
    ("stamps", "episodes"),
    [
        (["09:00", "09:01", "09:30", "14:00", "14:01"], (3,)),
        (["09:00"] * 4 + ["09:20"] * 4, (4,)),
        ([None] * 85, (40, 80)),
    ],
)
def test_episodes(stamps, episodes):
    messages = [user("Hi", stamp and f"2024-01-05T{stamp}") for stamp in stamps]
    assert lower(parse_conversation(messages)).episodes == episodes


def test_a_caption_joins_the_words_that_show_it():
    said = "Here's my latest! [photo: a painting of a heron sitting on a table]"
    assert memory_of(user(said)) == "User: showed latest: painting of heron"


def test_a_caption_stays_apart_from_words_that_say_what_they_show():
    said = "Here's my new kitchen. [photo: a red stove]"
    assert memory_of(user(said)) == "User: showed new kitchen; photo of red stove"


def test_a_bare_this_is_followed_by_its_picture():
    said = "I bought this at the Ghent market. [photo: a brass sextant]"
    assert memory_of(user(said)) == "User: bought this (photo of brass sextant) at Ghent market"


@pytest.mark.parametrize(
    ("reply", "note"),
    [
        ("Ingredients:\n-2 leeks\n-1 potato\n-Salt", "ingredients: 2 leeks, 1 potato, Salt"),
        (
            "Here are some alternatives:\n1. Tidal energy\n2. Wave power\n3. Sea power",
            "listed alternatives: Tidal energy, Wave power, Sea power",
        ),
    ],
)
def test_a_list_of_amounts_or_of_terms_is_a_note(reply, note):
    assert [unit.text for unit in lower(parse_conversation([assistant(reply)])).units] == [note]
