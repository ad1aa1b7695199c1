import subprocess
import sys

import pytest

from memcomp.archives import read_one
from memcomp.archives.plain import parse_conversation
from memcomp.errors import InputError
from tests.archives.reading import FIXTURES, turns, write


def test_turn_numbers_match_the_callers_list():
    conversation = parse_conversation(turns("Hi", "", "Half \ud83d"))
    assert [m.content for m in conversation.messages] == ["Hi", "", "Half \ufffd"]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ("Hi", "list of messages"),
        ({"messages": "Hi"}, "must be a list"),
        (["Hi"], "must be an object"),
        ([{"content": "Hi"}], "no role"),
        ([{"role": "wizard", "content": "Hi"}], "wizard"),
        ([{"role": "user", "contnet": "Hi"}], "no content"),
    ],
)
def test_what_is_no_conversation_says_why(record, message):
    with pytest.raises(InputError, match=message):
        parse_conversation(record)


def test_read_one_wants_exactly_one(tmp_path):
    assert len(read_one(FIXTURES / "messages.jsonl").messages) == 3
    with pytest.raises(InputError, match="2 conversations"):
        read_one(FIXTURES / "plain.jsonl")
    with pytest.raises(InputError, match=r"a\.json:1: not valid JSON"):
        read_one(write(tmp_path / "a.json", '{"messages": ['))


def test_read_one_loads_nothing_heavy():
    script = "import sys, memcomp.archives as a; a.read_one(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", script, FIXTURES / "anthropic.jsonl"]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"pyarrow", "numpy", "ray", "dateutil"} & set(modules)
