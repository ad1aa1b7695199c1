import json
import subprocess
import sys

from tests.archives.reading import FIXTURES, chat, write


def inspect(*arguments):
    command = [sys.executable, "-m", "memcomp", "inspect", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_the_report_shows_format_columns_counts_and_a_sample():
    done = inspect(FIXTURES / "table")
    assert done.returncode == 0
    for expected in (
        "table (2)",
        "conversation=Ticket ID, user=Customer ID, role=Sender, text=Message",
        "2 kept + 5 merged + 0 skipped + 2 rejected = 9",
        '2026-03-02 09:30 user: The "Orion" lamp; cracked. Order 88.',
    ):
        assert expected in done.stdout
    assert "day=2.csv:6: rejected (unknown_role)" in done.stderr


def test_jsonl_is_the_plain_form_and_nothing_else(tmp_path):
    odd = write(tmp_path / "a.jsonl", [chat("a", "One\u2028line")])
    done = inspect(FIXTURES / "anthropic.jsonl", odd, "--jsonl", "--user", "me")
    first, second = map(json.loads, done.stdout.splitlines())
    call = {"name": "fines", "arguments": '{"card": "Ñ7"}'}
    assert first["messages"][2]["tool_calls"] == [
        {"id": "t1", "type": "function", "function": call}
    ]
    assert second == chat("a", "One\u2028line", user_id="me")


def test_an_ambiguous_date_fails_and_names_the_flag_that_settles_it(tmp_path):
    path = write(tmp_path / "a.csv", "ref|who|blurb|date\n1|buyer|Hi|01/02/2026 18:00\n")
    flags = ("--column", "conversation=ref", "--column", "text=blurb", "--role", "buyer=user")
    done = inspect(path, *flags, "--jsonl")
    assert (done.returncode, done.stdout) == (1, "")
    assert "--date-order dmy" in done.stderr.splitlines()[-1]
    done = inspect(path, *flags, "--jsonl", "--date-order", "dmy", "--until", "2026-02-01")
    assert json.loads(done.stdout)["messages"][0]["timestamp"] == "2026-02-01T18:00:00"


def test_a_bad_flag_is_a_usage_error():
    done = inspect(FIXTURES, "--since", "soon")
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


def test_text_cannot_drive_the_terminal(tmp_path):
    done = inspect(write(tmp_path / "a.jsonl", [chat("a\x1b[2J", "Hi\x1b[2J")]))
    assert "Hi" in done.stdout
    assert "\x1b" not in done.stdout
