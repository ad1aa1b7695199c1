"""Each family's fixture against its reading in readings/, and the public cases where present."""

import json

import pytest

from memcomp.archives.plain import to_plain
from tests.archives.reading import FIXTURES, read, transcribe, turns, write

every_fixture = pytest.mark.parametrize("path", sorted(FIXTURES.iterdir()), ids=lambda p: p.name)


@every_fixture
def test_a_fixture_reads_as_written_down(path):
    reading = transcribe(read(path))
    assert reading == (FIXTURES.with_name("readings") / f"{path.stem}.txt").read_text("utf-8")
    assert "Hidden." not in reading  # the fixtures' word for what no reader may keep


@every_fixture
def test_the_plain_form_reads_back_unchanged(path, tmp_path):
    conversations = read(path).conversations
    plain = write(tmp_path / "plain.jsonl", list(map(to_plain, conversations)))
    assert read(plain).conversations == conversations


def test_a_mixed_folder_is_the_sum_of_its_files():
    alone = [c for path in sorted(FIXTURES.iterdir()) for c in read(path).conversations]
    assert sorted(map(repr, read(FIXTURES).conversations)) == sorted(map(repr, alone))


def test_the_shape_of_each_record_decides_and_not_the_files_name(tmp_path):
    names = ("plain.jsonl", "anthropic.jsonl", "litellm.jsonl", "wildchat.jsonl", "codex.jsonl")
    mixed = write(
        tmp_path / "notes.txt", b"".join((FIXTURES / name).read_bytes() for name in names)
    )
    assert read(mixed).conversations == read(*(FIXTURES / name for name in names)).conversations


def test_unrecognised_json_is_never_taken_for_text(tmp_path):
    result = read(write(tmp_path / "notes.txt", '{"title": "User: hello", "pages": 3}'))
    assert (result.texts, result.rejects) == ([], [(1, "unrecognised")])


@pytest.mark.parametrize(
    "record",
    [
        {"data": [{"messages": turns("Hi", "Hello")}]},
        {"conversations": [{"id": "a", "messages": turns("Hi", "Hello")}]},
        {"Messages": [{"Role": "User", "Content": "Hi"}, {"ROLE": "AI", "TEXT": "Hello"}]},
        {"messages": json.dumps(turns("Hi", "Hello"))},
        {"messages": [["human", "Hi"], ["ai", "Hello"]]},
        {"messages": turns("Hi"), "choices": [{"message": turns("", "Hello")[1]}]},
        {"conversations": turns("Hi", "Hello")},
        {"prompt": "Hi", "completion": "Hello"},
        {
            "contents": [
                {"role": "user", "parts": [{"text": "Hi"}]},
                {"role": "model", "parts": [{"text": "Hmm", "thought": True}, {"text": "Hello"}]},
            ]
        },
    ],
)
def test_neighbouring_shapes(record, tmp_path):
    assert read(write(tmp_path / "a.json", [record])).texts == [["Hi", "Hello"]]


def test_a_flag_names_an_unusual_list_of_messages(tmp_path):
    path = write(tmp_path / "a.jsonl", [{"run": {"steps": turns("Hi")}}])
    assert "--messages-field" in read(path).drops[0].detail
    assert read(path, messages_field="run.steps").texts == [["Hi"]]


def test_do_not_remember_can_be_overridden():
    assert ("user-77", "g4") in read(FIXTURES / "chatgpt", include_do_not_remember=True).ids


def test_a_chatgpt_path_may_be_longer_than_the_recursion_limit(tmp_path):
    message = {"author": {"role": "user"}, "content": {"content_type": "text", "parts": ["On."]}}
    mapping = {str(n): {"parent": str(n - 1), "message": message} for n in range(3000)}
    assert len(read(write(tmp_path / "a.json", [{"mapping": mapping}])).texts[0]) == 3000


def _claude_line(uuid, parent, text, session="s", **fields):
    message = {"role": "user", "content": text}
    ids = {"uuid": uuid, "parentUuid": parent, "sessionId": session}
    return {"type": "user", "message": message, **ids, **fields}


def test_claude_code_uses_a_summary_only_for_missing_turns(tmp_path):
    lines = [_claude_line("a", None, "So far", isCompactSummary=True), _claude_line("b", "a", "Go")]
    [conversation] = read(write(tmp_path / "a.jsonl", lines)).conversations
    assert [(m.role, m.content) for m in conversation.messages] == [
        ("assistant", "So far"),
        ("user", "Go"),
    ]


def test_claude_code_tells_a_fork_from_a_second_session(tmp_path):
    lines = [
        _claude_line("a", None, "Copied", "parent"),
        _claude_line("b", "a", "Forked", "fork"),
        _claude_line("c", None, "Fresh", "other"),
    ]
    result = read(write(tmp_path / "a.jsonl", lines))
    assert result.ids == [(None, "fork"), (None, "other")]
    assert result.texts == [["Copied", "Forked"], ["Fresh"]]


def test_codex_falls_back_on_events(tmp_path):
    item = {"type": "AgentMessage", "content": [{"type": "Text", "text": "Hello"}]}
    events = [{"type": "user_message", "message": "Hi"}, {"type": "item_completed", "item": item}]
    lines = [{"type": "event_msg", "payload": payload} for payload in events]
    assert read(write(tmp_path / "a.jsonl", lines)).texts == [["Hi", "Hello"]]


def test_an_mlflow_search_result_holds_its_trace_in_a_column(tmp_path):
    traces = (FIXTURES / "mlflow.jsonl").read_text("utf-8").splitlines()
    rows = [{"trace": trace, "spans": "", "request": "x", "response": "y"} for trace in traces]
    assert read(write(tmp_path / "a.jsonl", rows)).texts == read(FIXTURES / "mlflow.jsonl").texts


def test_an_address_is_a_user_only_on_request():
    assert read(FIXTURES / "wildchat.jsonl", user_field="hashed_ip").ids[0] == ("ip", "11")


def test_the_public_cases(shared):
    cases = shared / "formats" / "cases"
    for name, expected in json.loads((cases / "expected.json").read_text("utf-8")).items():
        result = read(cases / name)
        messages = [m for conversation in result.conversations for m in conversation.messages]
        text = "\n".join(m.content + "".join(c.arguments for c in m.tool_calls) for m in messages)
        said = "\n".join(m.content for m in messages if m.role == "user")
        places = [text.index(part) for part in expected.get("in_order", ())]
        assert result.totals.kept == expected["conversations"], name
        assert result.totals.rejected == expected.get("bad_records", 0), name
        assert result.totals.skipped == expected.get("skipped", result.totals.skipped), name
        assert all(s in text for s in expected["must_contain"] + expected.get("after_cleanup", []))
        assert not any(s in text for s in expected["must_not_contain"]), name
        assert all(s in said for s in expected.get("from_user", ())), name
        assert not any(s in said for s in expected.get("not_from_user", ())), name
        assert all(text.count(s) == n for s, n in expected.get("counts", {}).items()), name
        assert places == sorted(places), name


def test_the_public_agent_traces(shared):
    totals = read(shared / "data" / "agent_traces").totals
    assert (totals.kept, totals.records) == (224, 224)
