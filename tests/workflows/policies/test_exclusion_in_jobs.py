"""An excluded topic reaches no output of any job, engine or model."""

import json

import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from memcomp import MemoryCompiler, open_engine
from memcomp.cli.job_report import print_summary
from memcomp.cli.main import app
from memcomp.dataflow.stages import InProcessRunner
from memcomp.errors import UsageError
from memcomp.frontend.model import prompts
from memcomp.llm.options import ModelOptions
from memcomp.options import FrontEndOptions
from memcomp.policy import Policy, Topic
from memcomp.workflows.compress import CompressJob, compress
from memcomp.workflows.model_job import ModelJob
from memcomp.workflows.sweep_config import read_plan
from tests.fake_models import ROW, complete, note, stub_server
from tests.sample_runs import conversation, table, write_archive
from tests.sample_sweeps import write_grid

POLICY = Policy((Topic("health"),))
OPTIONS = FrontEndOptions(policy=POLICY)
TOLD = conversation("c1", "I live in Leeds and I inject insulin.", "I play the cello.")
# Only the fake model takes the kayak for a matter of health.
OBLIQUE = conversation("c1", "I play the cello.", "I bought a red kayak.", "I have asthma.")
OBLIQUE["messages"].insert(2, {"role": "assistant", "content": "I recommend the Wye for it."})


def everything(folder):
    files = [file for file in folder.rglob("*") if file.is_file()]
    tables = (pq.ParquetFile(file).read() for file in files if file.suffix == ".parquet")
    return repr([*(file.read_bytes() for file in files), *(each.to_pylist() for each in tables)])


def marking(instructions, data):
    """It marks the turn, and carelessly notes it all the same."""
    if not instructions.startswith(prompts.EXTRACT):
        return json.dumps({"summaries": [], "ended": []})
    rows = [(int(number), text) for number, _, text in ROW.findall(data)]
    marks = [number for number, text in rows if "kayak" in text]
    return json.dumps({"excluded": marks, "notes": [note([n], text[2:]) for n, text in rows]})


def cut_off(instructions, data):
    return marking(instructions, data)[:-3]


def by_label(instructions, data):
    reply = json.loads(marking(instructions, data))
    for each in reply.get("notes", ()):
        each["kind"] = "condition" if "kayak" in each["text"] else "fact"
    return json.dumps(reply | {"excluded": []})


@pytest.fixture
def run(tmp_path, tokenizer, monkeypatch):
    monkeypatch.delenv("MEMCOMP_MODEL_CACHE")  # so that replies are kept in the run's folder

    def run(record, **fields):
        archive = str(write_archive(tmp_path / "in.jsonl", [record]))
        job = CompressJob([archive], str(tmp_path / "out"), tokenizer.name, **fields)
        return compress(job, InProcessRunner())

    return run


def test_the_command_line_takes_a_policy_as_a_flag_or_a_setting(tmp_path):
    (policy := tmp_path / "policy.toml").write_text('exclude = ["health"]')
    (config := tmp_path / "run.toml").write_text(f"policy = '{policy}'")
    chat = str(write_archive(tmp_path / "in.jsonl", [TOLD]))
    for flags in (["--policy", str(policy)], ["--config", str(config)]):
        text = CliRunner().invoke(app, ["compile", chat, *flags], catch_exceptions=False).stdout
        assert ("Leeds" in text, "insulin" in text) == (True, False)
    story = CliRunner().invoke(app, ["explain", chat, "insulin", "--policy", str(policy)]).stdout
    assert "excluded topic" in story


@pytest.mark.parametrize("engine", ["compiler", "recent", "none"])
def test_every_engine_follows_it(engine, tokenizer):
    text = open_engine(engine, tokenizer, policy=POLICY).compress(TOLD).text
    assert ("Leeds" in text, "insulin" in text) == (True, False)


def test_a_run_counts_it_and_keeps_nothing_of_a_run_without_it(run, tmp_path, capsys):
    run(TOLD)
    with pytest.raises(UsageError, match="differs in policy"):
        run(TOLD, front_end=OPTIONS)
    summary = run(TOLD, front_end=OPTIONS, overwrite=True)
    assert "insulin" not in everything(tmp_path / "out")
    assert table(tmp_path / "out", "remarks").filter(reason="excluded")["unit_id"].to_list() == [
        "u0"
    ]
    assert summary["settings"]["policy"] == POLICY.fingerprint
    print_summary(summary)
    assert "1 turns lost text" in capsys.readouterr().err


def test_a_sweep_gives_it_to_each_evaluation(tmp_path):
    grid = write_grid(tmp_path, "budgets = [60]")
    plan = read_plan(grid, policy=POLICY)
    assert [trial.job.front_end for trial in plan.trials] == [OPTIONS]
    assert plan.fingerprint != read_plan(grid).fingerprint


@pytest.mark.parametrize("answer", [marking, cut_off, by_label])
def test_a_turn_that_a_model_marks_is_in_no_note_and_no_kept_reply(answer, run, tmp_path):
    with stub_server(lambda body: (200, complete(body, answer))) as server:
        model = ModelJob("fake", ModelOptions(base_url=server.url), max_fallback_rate=1)
        summary = run(OBLIQUE, front_end=OPTIONS, model=model)
    kept = everything(tmp_path / "out")
    assert [word for word in ("cello", "kayak", "Wye", "asthma") if word in kept] == ["cello"]
    assert list((tmp_path / "out").rglob("replies/*.jsonl"))
    assert summary["metrics"]["turns_excluded_by_model"] == 2
    assert "asthma" not in str(server.bodies)
    assert "\nhealth: conditions" in server.bodies[0]["messages"][0]["content"]


def test_a_store_keeps_no_marked_turn_even_when_it_is_read_again(nights):
    with stub_server(lambda body: (200, complete(body, marking))) as server:
        model = ModelJob("fake", ModelOptions(base_url=server.url))
        nights(OBLIQUE, front_end=OPTIONS, model=model)
    later = conversation("c1", "I keep bees.", day=2)["messages"]
    nights({**OBLIQUE, "messages": [*OBLIQUE["messages"], *later]})
    kept = nights.everything()
    assert [word for word in ("cello", "kayak", "the wye", "bees") if word in kept] == [
        "cello",
        "bees",
    ]


def test_a_model_hears_of_a_users_own_exclusion_and_otherwise_of_none(tokenizer):
    asks = conversation("c1", "Don't store anything about my divorce.", "I play the cello.")
    with stub_server(lambda body: (200, complete(body, marking))) as server:
        options = {"base_url": server.url, "summaries": False}
        with MemoryCompiler(100, "fake", tokenizer=tokenizer, model_options=options) as compiler:
            compiler.compress(asks)
            assert "kayak" in compiler.compress(OBLIQUE).text
    first, second = (body["messages"][0]["content"] for body in server.bodies)
    assert first.endswith(f"{prompts.EXCLUDED}\nmy divorce")
    assert second == prompts.EXTRACT
