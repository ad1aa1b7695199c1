import pytest

from memcomp import MemoryCompiler
from memcomp.ir.codec import encode_memory
from tests.dialogues import assistant, diary, user


def turn_by_turn(messages, **options):
    compiler, live = MemoryCompiler(200), None
    for message in messages:
        live = compiler.compress_incremental([message], live, **options)
    return live


def test_turn_by_turn_gives_the_memory_of_the_whole():
    dialogue = [
        *diary(8),
        assistant("Where do you live?", "2024-01-01T09:00"),
        user("Oslo", "2024-01-01T09:01"),
        user("I moved to Rome.", "2024-02-01T09:00"),
    ]
    live, whole = turn_by_turn(dialogue), MemoryCompiler(200).compress(dialogue)
    assert "moved to Rome" in live.text
    assert (live.text, live.memory.source_tokens) == (whole.text, whole.source_tokens)


def test_turns_wait_until_there_are_enough_and_old_units_are_not_made_again():
    compiler = MemoryCompiler()
    live = compiler.compress_incremental([user("I keep bees.")], every_tokens=8)
    assert (live.text, [message.content for message in live.pending]) == ("", ["I keep bees."])
    live = compiler.compress_incremental([user("I sold my old boat.")], live, every_tokens=8)
    assert (live.text, live.pending, live.folded_turns) == (
        "User: keeps bees; sold old boat",
        (),
        2,
    )
    later = compiler.compress_incremental([user("I ski.")], live)
    assert later.memory.raw_ir.units[0] is live.memory.raw_ir.units[0]


@pytest.mark.parametrize(
    "asked", ["Please forget what I said about the divorce.", "Please ignore my last message."]
)
def test_a_later_request_to_forget_reaches_folded_turns_at_once(asked):
    compiler = MemoryCompiler()
    live = turn_by_turn([user("I keep bees."), user("I filed for divorce. It was Sam's idea.")])
    assert "divorce" in live.text
    live = compiler.compress_incremental([user(asked)], live, every_tokens=10_000)
    assert live.text == "User: keeps bees"
    assert "divorce" not in encode_memory(live.memory.raw_ir) + repr(live.context)


def test_a_secret_echoed_in_the_next_fold_is_still_redacted():
    live = turn_by_turn(
        [user("My password is Tr0ub4dor&3."), assistant("I've saved Tr0ub4dor&3 in Bitwarden.")]
    )
    assert "Bitwarden" in live.text
    assert "Tr0ub4dor" not in encode_memory(live.memory.raw_ir)
