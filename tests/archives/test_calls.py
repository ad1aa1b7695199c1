"""Gateway calls repeat their history. Each case is calls, as (request, reply), and the result."""

import json

import pytest

from tests.archives.reading import read, write


def call(index, request, reply, **fields):
    """In a request, a capital letter is the assistant's turn."""
    messages = [{"role": "assistant" if t.isupper() else "user", "content": t} for t in request]
    ids = {"id": f"o{index}", "trace_id": f"t{index}", "user_id": "u", "session_id": "s"}
    texts = {"input": json.dumps(messages), "output": reply}
    return {"name": "chat", "start_time": 1773480600 + index} | ids | texts | fields


def stitch(tmp_path, calls, options=None, **fields):
    records = [
        call(index, request, reply, **(fields | dict(*own)))
        for index, (request, reply, *own) in enumerate(calls)
    ]
    result = read(write(tmp_path / "calls.jsonl", records[::-1]), **(options or {}))
    assert result.totals.records == len(calls)
    return sorted("".join(texts) for texts in result.texts)


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        pytest.param([("a", "A"), ("aAb", "B"), ("aAbBc", "C")], "aAbBcC", id="whole history"),
        pytest.param(
            [("a", "A"), ("aAb", "B"), ("bBc", "C"), ("Cd", "D")], "aAbBcCdD", id="window"
        ),
        pytest.param([("a", "A"), ("y", "B"), ("y", "B")], "aAyByB", id="only the new turn"),
        pytest.param([("y", "K"), ("yKy", "K")], "yKyK", id="the same words"),
        pytest.param([("a", "A"), ("aAbBc", "C")], "aAbBcC", id="a call was not logged"),
        pytest.param([("a", "A"), ("aAb", "X"), ("aAb", "B")], "aAbB", id="regenerated"),
        pytest.param([("a", "X"), ("a", "A"), ("aAb", "B")], "aAbB", id="first reply regenerated"),
        pytest.param([("a", "A"), ("aAx", "X"), ("aAb", "B")], "aAbB", id="edited"),
        pytest.param([("a", "X"), ("aAb", "B")], "aAbB", id="the history rewords a reply"),
        pytest.param([("a", "A"), ("aAx", "B"), ("aAbBc", "C")], "aAxBcC", id="a reworded prompt"),
        pytest.param([("a", "A"), ("", "B"), ("aAbBc", "C")], "aAbBcC", id="a request was lost"),
        pytest.param([("a", "A"), ("aAb", "B"), ("c", "C")], "aAbBcC", id="history cleared"),
    ],
)
def test_one_session(calls, expected, tmp_path):
    assert stitch(tmp_path, calls) == [expected]


def test_a_window_of_one_repeated_exchange_goes_on(tmp_path):
    calls = [("a", "A"), ("aAy", "K"), ("yKy", "K"), ("yKy", "K")]
    assert stitch(tmp_path, calls) == ["aAyKyKyK"]


@pytest.mark.parametrize("user", ["u", ""])
def test_without_sessions_calls_chain_by_prefix(user, tmp_path):
    calls = [("h", "H"), ("h", "H"), ("hHa", "A"), ("hHb", "B"), ("hHaAc", "C"), ("z", "Z")]
    assert stitch(tmp_path, calls, session_id="", user_id=user) == ["hHaAcC", "hHbB", "zZ"]


def test_calls_never_chain_across_users(tmp_path):
    calls = [("h", "H"), ("hHa", "A", {"user_id": "other"})]
    assert stitch(tmp_path, calls, session_id="") == ["hH", "hHaA"]


def test_a_session_id_that_changes_every_call_is_no_session(tmp_path):
    calls = [("a", "A", {"session_id": "1"}), ("aAb", "B", {"session_id": "2"})]
    assert stitch(tmp_path, calls) == ["aAbB"]


def test_a_conversation_keeps_its_id_as_it_goes_on(tmp_path):
    calls = [call(0, "a", "A", session_id=""), call(1, "aAb", "B", session_id="")]
    ids = [read(write(tmp_path / "a.jsonl", calls[:count])).ids for count in (1, 2)]
    assert ids[0] == ids[1]


def test_a_log_that_was_exported_twice_reads_as_once(tmp_path):
    calls = [call(0, "a", "A"), call(1, "b", "B")]
    assert read(write(tmp_path / "a.jsonl", calls * 2)).texts == [["a", "A", "b", "B"]]


def test_side_calls_are_guessed_and_flags_overrule_the_guess(tmp_path):
    calls = [("a", "A"), ("x", "X", {"name": "check"}), ("aAb", "B")]
    assert stitch(tmp_path, calls) == ["aAbB"]
    assert stitch(tmp_path, calls, {"call_names": ("ch*",)}) == ["aAxXbB"]
    assert stitch(tmp_path, calls, {"skip_calls": ("chat",)}) == ["xX"]


def test_a_title_call_that_repeats_the_history_is_no_turn(tmp_path):
    assert stitch(tmp_path, [("a", "A"), ("aAt", "T", {"name": "generateTitle"})]) == ["aA"]


def test_a_nameless_title_call_is_known_by_its_prompt(tmp_path):
    calls = [("a", "A"), (["Write a short title for this conversation."], "T")]
    assert stitch(tmp_path, calls, name="") == ["aA"]


def test_tool_traffic_survives_a_history_that_drops_it(tmp_path):
    asked = {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "f"}}]}
    history = [{"role": "user", "content": "a"}, asked, {"role": "tool", "content": "t"}]
    calls = [("a", asked), ("", "A", {"input": history}), ("aAb", "B")]
    assert stitch(tmp_path, calls, session_id="") == ["atAbB"]


@pytest.mark.parametrize(("sessions", "second"), [("12", "aAb"), ("11", "b")])
def test_anonymous_litellm_calls_with_random_or_real_sessions(sessions, second, tmp_path):
    calls = [call(0, "a", "A"), call(1, second, "B")]
    records = [
        {
            "call_type": "completion",
            "messages": c["input"],
            "response": c["output"],
            "session_id": s,
        }
        for c, s in zip(calls, sessions, strict=True)
    ]
    assert read(write(tmp_path / "a.jsonl", records)).texts == [["a", "A", "b", "B"]]
