import json
import os
import re
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from memcomp.errors import InputError, MemcompError, UsageError
from memcomp.evaluation.report.exhibits import Exhibit
from memcomp.tracking.recorded import find_run, list_runs
from memcomp.tracking.runs import open_client
from memcomp.workflows.compare import compare
from memcomp.workflows.sweep import sweep
from memcomp.workflows.sweep_config import read_plan
from memcomp.workflows.sweep_folder import SweepResults
from tests.dialogues import user
from tests.fake_models import answer_batch, completion, diary, stub_server
from tests.sample_runs import REPOSITORY, write_archive
from tests.sample_sweeps import write_grid

SMALL = "engines = ['compiler', 'recent']\nbudgets = [60, 30]"


def run_sweep(folder, text, out="out", overwrite=False, **data):
    plan = read_plan(write_grid(folder, text, **data))
    return sweep(plan, out if "://" in out else str(folder / out), overwrite=overwrite)


def served(server, tokenizer):
    return f"model.m = {{base_url = '{server.url}', cache = false, tokenizer = '{tokenizer.name}'}}"


def on_a_diary(folder):
    return {"data": write_archive(folder / "diary.jsonl", [diary()]), "questions": None}


def test_cells_are_nested_runs_and_only_the_folder_holds_text(tmp_path, tokenizer):
    outcome = run_sweep(tmp_path, f"{SMALL}\npasses = ['all', 'none']")
    parent, out = find_run(outcome.index.run_id), tmp_path / "out"
    cells = {run.name: run for run in list_runs(parent_id=parent.run_id)}
    assert (parent.job, parent.status, len(cells)) == ("sweep", "FINISHED", 6)
    run = cells["compiler, no passes at 30"]
    assert (run.parameters["passes"], run.parameters["budget_tokens"]) == ("none", "30")
    stored = SweepResults(out).figures()
    row = stored.filter(setting="compiler, no passes", size="30", metric="answer_retention")
    assert row["value"][0] == run.metrics["answer_retention"]
    description = open_client().get_run(parent.run_id).data.tags["mlflow.note.content"]
    assert outcome.table == description.replace("&emsp;", "") == (out / "results.md").read_text()

    report = (out / "report.html").read_text()
    assert "allergic to peanuts" in report
    assert "hunter2" not in report  # the third conversation's password
    (tmp_path / "logged").mkdir()
    logged = Path(open_client().download_artifacts(parent.run_id, "", str(tmp_path / "logged")))
    files = {str(f.relative_to(logged)): f.read_bytes() for f in logged.rglob("*.*")}
    assert set(files) >= {"report.html", "results.md", "plots/retention.png", "plots/ablation.png"}
    tracked = repr([parent, cells]).encode() + files["report.html"] + files["results.md"]
    for private in (b"peanuts", b"maya-move", b"Where does", b"sample_archive"):
        assert private not in tracked


def versions_shown(folder):
    """Each setting's turns and notes, as the report's script reads them for its first sample."""
    data = re.search(r'id="exhibits">(.*?)</script>', (folder / "report.html").read_text())
    exhibit = msgspec.json.decode(data[1], type=list[Exhibit])[0]
    return [
        ([exhibit.turns[at] for at in each.turns], [exhibit.notes[at] for at in each.notes])
        for each in exhibit.versions
    ]


def test_the_report_shows_each_engine_the_turns_that_it_read(tmp_path, tokenizer):
    run_sweep(tmp_path, "engines = [{engine = 'compiler', preprocess = ['people_only']}, 'recent']")
    assert [
        any(turn.text for turn in turns if turn.role == "assistant")
        for turns, _ in versions_shown(tmp_path / "out")
    ] == [False, True]


def test_a_pipeline_is_traced_only_while_its_turns_are_the_conversations(tmp_path, tokenizer):
    run_sweep(tmp_path, "engines = ['recent+compiler', 'compiler+recent']\nbudgets = [30]")
    (_, of_turns), (_, of_a_document) = versions_shown(tmp_path / "out")
    assert {note.fate for note in of_turns if note.why} >= {"kept", "dropped"}
    assert not any(note.why for note in of_a_document)


def test_data_with_nothing_to_score_says_so(tmp_path, tokenizer, caplog):
    data = write_archive(tmp_path / "plain.jsonl", [{"messages": [user("i keep bees")]}])
    outcome = run_sweep(tmp_path, SMALL, data=data, questions=None)
    assert "gives no answer_retention, so the table shows tokens" in caplog.text
    assert "**" not in outcome.table


def test_a_model_reads_each_conversation_once_whatever_the_grid(tmp_path, tokenizer):
    def calls(axes, out):
        with stub_server() as server:
            outcome = run_sweep(
                tmp_path, f"{axes}\n{served(server, tokenizer)}", out, **on_a_diary(tmp_path)
            )
        return len(server.bodies), len(outcome.index.datasets[0].cells)

    once, _ = calls("models = ['m']", "one")
    grid = "models = ['none', 'm']\nbudgets = [40, 80]\npasses = ['all', '-fold_facts']"
    assert once > 0
    assert calls(grid, "many") == (once, 8)


def test_a_sweep_keeps_its_replies_for_the_next_one_in_its_folder(tmp_path, tokenizer, monkeypatch):
    monkeypatch.delenv("MEMCOMP_MODEL_CACHE")
    asked = []
    with stub_server() as server:
        for budget in (40, 80):
            text = f"models = ['m']\nbudgets = [{budget}]\n{served(server, tokenizer)}"
            text = text.replace("cache = false", "cache = true")
            run_sweep(tmp_path, text, overwrite=True, **on_a_diary(tmp_path))
            asked.append(len(server.bodies))
    assert asked[0] == asked[1] > 0


def test_a_sweep_waits_for_batch_files_and_goes_on(tmp_path, tokenizer):
    batch = tmp_path / "batch"
    text = f"models = ['m']\nmodel.m = {{batch_dir = '{batch}', summaries = false}}"
    with pytest.raises(MemcompError) as waiting:
        run_sweep(tmp_path, text, **on_a_diary(tmp_path))
    assert waiting.value.exit_code == 3
    with pytest.raises(InputError, match="not the folder of a finished sweep"):
        SweepResults(tmp_path / "out")
    answer_batch(batch, 1)
    assert "compiler, m" in run_sweep(tmp_path, text, **on_a_diary(tmp_path)).table


def test_a_model_that_keeps_failing_fails_the_sweep_but_leaves_its_results(tmp_path, tokenizer):
    with stub_server(lambda body: (200, completion("no JSON"))) as server:
        text = f"models = ['m']\n{served(server, tokenizer)}"
        outcome = run_sweep(tmp_path, text, **on_a_diary(tmp_path))
    assert "fell back" in outcome.failures[0]
    assert find_run(outcome.index.run_id).status == "FAILED"
    assert "fell back" in (tmp_path / "out/report.html").read_text()


def test_only_its_own_results_are_replaced_and_only_when_asked(tmp_path, tokenizer):
    first = run_sweep(tmp_path, "engines = ['first_last']\nsamples = 0")
    assert "peanuts" not in (tmp_path / "out/report.html").read_text()
    (tmp_path / "out/notes.txt").write_text("mine")
    with pytest.raises(UsageError, match="holds a finished sweep"):
        run_sweep(tmp_path, "")
    with pytest.raises(UsageError, match="something other than a sweep"):
        run_sweep(tmp_path, "", ".", overwrite=True)
    run_sweep(tmp_path, "engines = ['recent']", overwrite=True)
    assert [path.name for path in tmp_path.glob("out/cells/*/*")] == ["recent-at-2048"]
    assert (tmp_path / "out/notes.txt").read_text() == "mine"
    with pytest.raises(InputError, match="no longer holds"):
        compare([first.index.run_id, tmp_path / "out"])
    index = json.loads((tmp_path / "out/sweep.json").read_text())
    (tmp_path / "out/sweep.json").write_text(json.dumps(index | {"format_version": 99}))
    with pytest.raises(InputError, match="another version"):
        SweepResults(tmp_path / "out")


@pytest.mark.ray
@pytest.mark.slow
@pytest.mark.s3
def test_the_job_on_ray_and_s3_gives_the_same_figures(tmp_path, ray_address, s3_folder, tokenizer):
    here = run_sweep(tmp_path, SMALL)
    command = [sys.executable, REPOSITORY / "jobs/sweep.py", tmp_path / "grid.toml"]
    job = subprocess.run(
        [*command, "--out", s3_folder],
        env={**os.environ, "RAY_ADDRESS": ray_address},
        capture_output=True,
        text=True,
        check=True,
    )
    assert job.stdout == here.table
    groups = compare([here.out, s3_folder]).groups
    assert len(groups) == 4
    assert {d.verdict for group in groups for d in group.contrasts[0].differences} == {"same"}
