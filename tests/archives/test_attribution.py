"""Words are given to the person who said them, and to nobody else."""

import pytest

from tests.archives.reading import chat, read, write

AGENTS = "# AGENTS.md instructions for /app\n\n<INSTRUCTIONS>\nUse tabs.\n</INSTRUCTIONS>"


@pytest.mark.parametrize(
    "injected",
    [
        "<system-reminder>\nUse tabs.\n</system-reminder>",
        "<environment_context>\n<cwd>/app</cwd>\n</environment_context>",
        AGENTS,
    ],
)
def test_an_agents_context_is_left_out_of_a_gateways_log(injected, tmp_path):
    blocks = [{"type": "text", "text": text} for text in (injected, "Fix the build.")]
    messages = [{"role": "user", "content": content} for content in (injected, blocks)]
    call = {"call_type": "completion", "messages": messages, "response": "Done."}
    assert read(write(tmp_path / "a.jsonl", [call])).texts == [["Fix the build.", "Done."]]


@pytest.mark.parametrize(
    "text",
    ["What is <system-reminder>x</system-reminder>?", "<system-reminder> breaks my <b>page</b>"],
)
def test_a_person_may_speak_of_such_tags(text, tmp_path):
    assert read(write(tmp_path / "a.jsonl", [chat("a", text)])).texts == [[text]]


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ("They want a city.\n</think>\n\nPorto.", "Porto."),
        ("End it with </think> and go on.", None),
        ("End it so:\n```\n</think>\n```", None),
        ("Write\n<think>\nhm\n</think>\nand go on.", None),
    ],
)
def test_reasoning_that_the_template_opened_is_left_out(reply, kept, tmp_path):
    result = read(write(tmp_path / "a.jsonl", [chat("a", "Where?", reply)]))
    assert result.texts == [["Where?", kept or reply]]


def test_a_strangers_rows_do_not_go_to_a_named_user(tmp_path):
    rows = "user_id,role,text\n,user,I am ill\n,bot,Sorry\nann,user,Hi\n,bot,Hello\n,user,Me too\n"
    result = read(write(tmp_path / "a.csv", rows))
    assert result.texts == [["Hi", "Hello"]]
    assert result.rejects == [(line, "no_conversation_id") for line in (2, 3, 6)]


@pytest.mark.parametrize(
    ("options", "flag"),
    [
        ({"user_field": "meta.whom"}, "--user-field"),
        ({"user_from_path": "users/{user}/"}, "--user-from-path"),
        ({"user_field": "meta.who", "user_from_path": "users/{user}/"}, None),
        ({"user_field": "meta.whom", "user_from_path": "logs/{user}/"}, None),
    ],
)
def test_a_flag_that_finds_no_user_is_reported(options, flag, tmp_path):
    path = write(tmp_path / "logs" / "ann" / "a.jsonl", [chat("a", "Hi", meta={"who": 7})])
    warnings = read(path, **options).totals.warnings()
    assert [flag in warning for warning in warnings] == ([True] if flag else [])
