"""A policy's expiry holds for one conversation too, in the library, in any engine and in a job."""

from datetime import date

import pytest

from memcomp import MemoryCompiler, open_engine
from memcomp.compiler.explanation import explain
from memcomp.compiler.memory_compiler import as_conversation
from memcomp.dataflow.stages import InProcessRunner
from memcomp.engines import EngineSpec
from memcomp.errors import UsageError
from memcomp.policy_file import policy_from
from memcomp.workflows.compress import CompressJob, compress
from tests.sample_runs import texts, write_archive
from tests.sample_stores import Nights, chat, reply, under

MONTH, HOME = {"max_age_days": 30}, {"fields": {"home": {"ttl_days": 30}}}
EARLY = chat("c", "I live in Leeds.", reply("What do you do in Leeds?"), "I am a nurse.")
LATE = chat("c", "I bought a kayak.", reply("You could paddle it around Leeds."), day=20)
CHAT = {**EARLY, "messages": EARLY["messages"] + LATE["messages"]}


def told(text):
    return [word for word in ("Leeds", "nurse", "kayak") if word in str(text)]


@pytest.mark.parametrize(
    ("keys", "as_of", "left"),
    [
        (MONTH, "2024-01-31", ["Leeds", "nurse", "kayak"]),
        (MONTH, "2024-02-01", ["kayak"]),
        (MONTH, None, []),
        (HOME, date(2024, 2, 1), ["nurse", "kayak"]),
    ],
)
def test_it_counts_from_the_as_of_date_or_today(tokenizer, keys, as_of, left):
    compiler = MemoryCompiler(tokenizer=tokenizer, policy=policy_from(keys), as_of=as_of)
    compiled = compiler.compress(CHAT)
    assert told(compiled.text) == told(compiled.raw_ir) == left
    assert told(compiler.compress_incremental(CHAT).text) == left
    story = explain("live in Leeds", as_conversation(CHAT), compiled)
    assert ("older than the policy allows" in story) == ("Leeds" not in left)


def test_a_date_that_is_none_is_refused(tokenizer):
    with pytest.raises(UsageError, match="takes a date such as"):
        MemoryCompiler(tokenizer=tokenizer, as_of="last week")


@pytest.mark.parametrize("engine", ["compiler", "recent"])
def test_every_engine_obeys_it(tokenizer, engine):
    options = under(day=40, **HOME)["front_end"]
    text = open_engine(engine, tokenizer, front_end_options=options).compress(CHAT).text
    assert told(text) == ["nurse", "kayak"]


def test_an_engine_with_a_state_refuses_it(tokenizer, tmp_path):
    spec = EngineSpec("prototype", {"state": str(tmp_path / "state.json")})
    with pytest.raises(UsageError, match="nothing expires from an engine's state"):
        open_engine(spec, tokenizer, policy=policy_from(MONTH))


def test_a_job_writes_no_expired_note_and_reuses_none_of_its_ir_without_the_policy(
    tokenizer, tmp_path
):
    archive, out = str(write_archive(tmp_path / "chats.jsonl", [CHAT])), tmp_path / "out"

    def run(**fields):
        job = CompressJob(
            [archive], str(out), tokenizer.name, ir_dir=str(tmp_path / "ir"), **fields
        )
        return compress(job, InProcessRunner())

    assert run(**under(day=40, **HOME))["settings"]["as_of"] == "2024-02-10"
    assert told(texts(out)) == ["nurse", "kayak"]
    for folder in (out, tmp_path / "ir"):
        assert "leeds" not in Nights(tmp_path, tokenizer, folder).everything()
    run(overwrite=True)
    assert told(texts(out)) == ["Leeds", "nurse", "kayak"]
