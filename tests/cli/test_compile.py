import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from memcomp.cli.main import app
from memcomp.errors import MemcompError, UsageError
from memcomp.ir.text import parse_memory
from tests.dialogues import assistant, user

CHAT = [
    {"role": "system", "content": "You are a pirate."},
    user("Hello there! I live in Paris. I keep bees. My PIN is 4821."),
    assistant("It's important to stay hydrated."),
    user("I moved to Zürich. I keep bees."),
]


@pytest.fixture
def chat(tmp_path):
    path = tmp_path / "chat.json"
    path.write_text(json.dumps(CHAT))
    return str(path)


def memcomp(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_standard_output_is_the_memory_and_nothing_else(chat):
    command = [sys.executable, "-m", "memcomp", "compile", chat, "--budget", "12"]
    run = subprocess.run(command, capture_output=True, check=True)
    assert run.stdout.decode() == "User: keeps bees; moved to Zürich\n"


def test_a_document_is_compiled(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text("# Bridge\n\nThe Oresund Bridge opened in 2000. It cost 4 billion euros.\n")
    assert "Oresund Bridge opened in 2000 - it cost 4 billion euros" in memcomp(
        "compile", str(path)
    )


def test_the_ir_is_emitted_before_and_after_the_passes(chat):
    raw, optimised = (parse_memory(memcomp("compile", chat, "--emit", e)) for e in ("raw-ir", "ir"))
    assert [unit.turns for unit in raw.units if unit.text == "keeps bees"] == [(1,), (3,)]
    assert [unit.turns for unit in optimised.units if unit.text == "keeps bees"] == [(1, 3)]
    assert "fold_facts merged duplicate u3.1 -> u1.2" in memcomp(
        "compile", chat, "--emit", "remarks"
    )


def test_flags_reach_the_compiler(chat):
    assert "lived in Paris (outdated)" in memcomp("compile", chat)
    assert "lives in Paris" in memcomp("compile", chat, "--passes=-supersede_facts")
    assert "4821" not in memcomp("compile", chat)
    assert "4821" in memcomp("compile", chat, "--no-redact-secrets")
    assert json.loads(memcomp("compile", chat, "--style", "json"))[0]["speaker"] == "User"
    assert "Paris" not in memcomp("compile", chat, "--compression-ratio", "0.3")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--budget", "0"], "at least 1"),
        (["--budget", "9", "--compression-ratio", "0.3"], "not both"),
        (["--passes", "fold_facts,-eliminate_dead"], "each with a minus"),
        (["--weight", "recency"], "NAME=NUMBER"),
    ],
)
def test_bad_flags_are_usage_errors(chat, flags, cause):
    with pytest.raises(UsageError, match=cause):
        memcomp("compile", chat, *flags)


@pytest.mark.parametrize(
    ("phrase", "told"),
    [
        (
            "I live in Paris",
            'closed by supersede_facts: it was overtaken by u3.0 "moved to Zürich"',
        ),
        ("I live in Paris", "dropped by prune_by_importance: the budget ran out"),
        ("keep bees", 'merged by fold_facts: it repeats u1.2 "keeps bees"'),
        ("keeps bees", "kept by prune_by_importance"),
        ("hello there", "dropped by eliminate_dead: it is a greeting"),
        ("stay hydrated", "it is general advice"),
        ("a pirate", "a system prompt is never remembered"),
        ("4821", "a secret in this turn was redacted"),
    ],
)
def test_explain(chat, phrase, told):
    assert told in memcomp("explain", chat, phrase, "--budget", "12")


def test_explaining_what_was_never_said_is_an_error(chat):
    with pytest.raises(MemcompError, match="'penguins' is neither in"):
        memcomp("explain", chat, "penguins")
