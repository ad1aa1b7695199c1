import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from memcomp.cli.main import app
from memcomp.errors import InputError, UsageError
from memcomp.store.folder import StorageError
from memcomp.tracking.recorded import find_run
from tests.fake_models import complete, stub_server
from tests.fake_readers import careful

JOBS = Path(__file__).parents[2] / "jobs"
FIXTURES = Path(__file__).parents[1] / "evaluation/datasets/fixtures"
SAMPLE = ["--dataset", "archive", "--data", str(JOBS / "sample_archive.jsonl")]
ASKED = [*SAMPLE, "--questions", str(JOBS / "sample_questions.jsonl")]


def memcomp(*arguments, **settings):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **settings)


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("locomo", "locomo.json"),
        ("longmemeval", "longmemeval.json"),
        ("msc", "msc"),
        ("multiwoz", "multiwoz_2_1.json"),
        ("longbench", "longbench.jsonl"),
        ("qmsum", "qmsum.jsonl"),
        ("locco", "locco.json"),
    ],
)
def test_every_data_set_gives_a_run_with_the_engine_and_its_retention(name, path):
    printed = memcomp(
        "evaluate", "--dataset", name, "--data", FIXTURES / path, "--engine", "recent", "--json"
    )
    run = find_run(json.loads(printed.stdout)["run_id"])
    assert (run.parameters["engine"], run.metrics["answer_retention"]) == ("recent", 1)


def test_figures_go_to_standard_output_and_the_rest_to_standard_error(tmp_path):
    printed = memcomp("evaluate", *ASKED, "--compression-ratio", "0.3", "--out", tmp_path)
    rows = {line.split()[0]: line.split()[1:] for line in printed.stdout.splitlines()}
    assert 0.2 < float(rows["compression_ratio"][0]) <= 0.3
    assert rows["answer_retention"][-1] == "16"
    assert "2 unanswerable, which only --reader scores" in printed.stderr
    assert len(list(tmp_path.glob("*.parquet"))) == 3


def test_the_reader_takes_the_shared_back_end_and_the_judge_its_own(tokenizer):
    def respond(body):
        return 200, complete(body, careful)

    with stub_server(respond) as shared, stub_server(respond) as own:
        flags = ["--reader", "r", "--base-url", shared.url, "--model-tokenizer", tokenizer.name]
        flags += ["--judge", "j", "--judge-option", f"base_url={own.url}"]
        assert "abstention" in memcomp("evaluate", *ASKED, *flags).stdout
    assert [{body["model"] for body in each.bodies} for each in (shared, own)] == [{"r"}, {"j"}]


def test_a_second_evaluation_in_the_same_folder_asks_nothing_again(tmp_path, monkeypatch):
    monkeypatch.delenv("MEMCOMP_MODEL_CACHE")
    asked, kept = [], []
    with stub_server(lambda body: (200, complete(body, careful))) as server:
        for _ in range(2):
            memcomp(
                "evaluate", *ASKED, "--reader", "r", "--base-url", server.url, "--out", tmp_path
            )
            asked.append(len(server.bodies))
            kept.append(len(list(tmp_path.glob(".replies/*"))))
    assert (asked[0] > 0, asked[1], kept) == (True, asked[0], [2, 2])


def test_a_reader_with_options_of_its_own_never_takes_the_shared_back_end(monkeypatch):
    def stop(job, *_):
        raise UsageError(f"the reader runs on {job.reader.options.backend}")

    monkeypatch.setattr("memcomp.workflows.evaluate.evaluate_cells", stop)
    flags = ["--model", "m", "--batch-dir", "unused", "--reader", "r"]
    with pytest.raises(UsageError, match="runs on vllm"):
        memcomp("evaluate", *ASKED, *flags, "--reader-option", "cache=true")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--dataset", "locomo"], "snap-research/locomo"),
        (["--dataset", "lokomo", "--data", "x"], "choose from locomo"),
        ([*ASKED, "--metric", "rogue"], "did you mean rouge"),
        ([*ASKED, "--metric", "abstention"], "need a --reader"),
        ([*ASKED, "--limit", "0"], "at least 1"),
        ([*ASKED, "--judge", "j"], "needs --reader"),
        ([*ASKED, "--reader", "r", "--reader-option", "base_ur=x"], "did you mean 'base_url'"),
        ([*ASKED, "--no-ray", "--cpus", "2"], "no use for"),
        ([*ASKED, "--out", JOBS], "something other than an evaluation"),
        ([*SAMPLE, "--reader", "r", "--batch-dir", "unused"], "needs questions"),
    ],
)
def test_a_mistake_is_refused_before_any_work(flags, message):
    with pytest.raises(UsageError, match=message):
        memcomp("evaluate", *flags)


def test_a_folder_that_cannot_be_written_fails_before_a_model_is_asked(tmp_path):
    (tmp_path / "file").touch()
    flags = ["--reader", "r", "--batch-dir", tmp_path / "batch", "--out", tmp_path / "file/out"]
    with pytest.raises(StorageError):
        memcomp("evaluate", *ASKED, *flags)
    assert not (tmp_path / "batch").exists()


@pytest.mark.ray
@pytest.mark.slow
def test_the_job_script_runs_on_ray(ray_address):
    command = [sys.executable, JOBS / "evaluate.py", *ASKED, "--address", ray_address, "--json"]
    printed = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert printed["figures"] == json.loads(memcomp("evaluate", *ASKED, "--json").stdout)["figures"]


def test_score_reads_files_as_editors_save_them(tmp_path):
    (tmp_path / "wanted").write_bytes("Zürich\r\nBern\r\n".encode("utf-16"))
    printed = memcomp("score", "-", tmp_path / "wanted", "--lines", "--json", input="Zürich\nChur")
    assert json.loads(printed.stdout)["exact_match"] == 0.5
    with pytest.raises(InputError, match=r"- has 1 and .* 2"):
        memcomp("score", "-", tmp_path / "wanted", "--lines", input="Zürich\n")
    with pytest.raises(UsageError, match="cannot read"):
        memcomp("score", tmp_path / "absent", tmp_path / "wanted")


def test_score_passes_over_lines_that_are_blank_in_both_files(tmp_path):
    (file := tmp_path / "text").write_text("one cat\n\ntwo dogs\n\n")
    assert json.loads(memcomp("score", file, file, "--lines", "--json").stdout)["rouge_l"] == 1
