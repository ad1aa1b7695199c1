import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from memcomp.cli.model_options import model_job, parse_assignments
from memcomp.dataflow.ray_runner import RayRunner
from memcomp.errors import UsageError
from memcomp.llm.batch_files import WaitingForBatch
from memcomp.llm.chat import ModelFailure
from memcomp.llm.options import ModelOptions
from memcomp.workflows import model_pool
from memcomp.workflows.compress import CompressJob, JobFailed
from memcomp.workflows.dry_run import forecast
from memcomp.workflows.model_job import ModelJob
from tests.fake_models import answer_batch, complete, completion, diary, notes, stub_server
from tests.sample_runs import REPOSITORY, table, texts, write_archive

KEY = "sk-test-0123456789abcdef"


@pytest.fixture
def archive(tmp_path):
    return write_archive(tmp_path / "in" / "chats.jsonl", [diary("a", "Ada"), diary("b", "Ben")])


def served(server, max_fallback_rate=0.5, dry_run=False, **options):
    options = ModelOptions(base_url=server.url, **options)
    return ModelJob("m", options, max_fallback_rate=max_fallback_rate, dry_run=dry_run)


def memcomp(*arguments, **environment):
    command = [sys.executable, "-m", "memcomp", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_a_rerun_or_another_budget_makes_no_call_and_needs_no_server(run_job, archive, tmp_path):
    with stub_server() as server:
        first = run_job(archive, model=served(server))["metrics"]
    assert (first["model_calls"], first["model_windows"], first["model_fallbacks"]) == (4, 2, 0)
    assert "model" in table(tmp_path / "out", "units").filter("selected")["origin"]
    for fields in ({"overwrite": True}, {"out": str(tmp_path / "other")}):
        again = run_job(archive, budget=60, model=served(server), **fields)["metrics"]
        assert (again["model_calls"], again["model_windows"]) == (0, 2)


def test_too_many_fallbacks_fail_the_job_after_its_results_are_written(run_job, archive, tmp_path):
    run_job(archive, out=str(tmp_path / "embedded"))
    with stub_server(lambda _: (200, completion(notes()))) as server:
        for _ in range(2):  # the stored raw IR must not hide them the second time
            with pytest.raises(JobFailed, match=r"2 of 2 windows fell back .*\(empty \d+\)"):
                run_job(archive, model=served(server), overwrite=True)
        assert texts(tmp_path / "out") == texts(tmp_path / "embedded")
        assert run_job(archive, model=served(server, max_fallback_rate=1))["status"] == "succeeded"


def test_a_dead_server_fails_the_job_and_leaves_nothing_finished(run_job, archive, tmp_path):
    with stub_server(lambda _: (404, {})) as server, pytest.raises(ModelFailure, match="404"):
        run_job(archive, model=served(server))
    assert not (tmp_path / "out" / "summary.json").exists()
    assert not list((tmp_path / "out").glob("*/*.parquet"))


def test_the_rewrite_replaces_the_text_and_is_recounted(run_job, archive, tmp_path, tokenizer):
    with stub_server() as server:
        metrics = run_job(archive, budget=120, model=served(server, rewrite=True))["metrics"]
    assert metrics["model_rewrites"] == 2
    drafts = [body["messages"][1]["content"] for body in server.bodies]
    for text, tokens in table(tmp_path / "out", "memories").select("text", "tokens").rows():
        assert any(draft.startswith(text) for draft in drafts)
        assert tokens == tokenizer.count(text) <= 120


def test_a_dry_run_foretells_the_calls_and_makes_none(run_job, archive, tmp_path):
    with stub_server() as server:
        job = CompressJob([str(archive)], str(tmp_path / "out"), model=served(server, dry_run=True))
        before = forecast(job).counts
        assert (server.bodies, (tmp_path / "out").exists()) == ([], False)
        metrics = run_job(archive, model=served(server))["metrics"]
        assert before.planned_calls >= metrics["model_windows"] == before.windows
        assert before.planned_prompt_tokens > 0
        assert forecast(job).counts.planned_calls == 0


def test_batch_files_may_lie_inside_the_input_folder(run_job, archive, tmp_path):
    batch = archive.parent / "batch"
    model = ModelJob("m", ModelOptions(batch_dir=batch))
    for number in (1, 2):
        for _ in range(2):  # asking again before the results are there changes nothing
            with pytest.raises(WaitingForBatch, match=f"results-{number}.jsonl"):
                run_job(archive.parent, model=model)
        assert len(list(batch.glob("requests-*"))) == number
        assert not (tmp_path / "out" / "summary.json").exists()
        answer_batch(batch, number)
    summary = run_job(archive.parent, model=model)
    assert (summary["conversations"], summary["metrics"]["model_summaries"]) == (2, 2)


def test_secrets_in_a_conversation_never_reach_the_model(run_job, tmp_path):
    record = diary()
    record["messages"][0]["content"] += " My password is Tr0ub4dor&3."
    with stub_server() as server:
        run_job(write_archive(tmp_path / "a.jsonl", [record]), model=served(server))
    assert "greyhound" in json.dumps(server.bodies)
    assert "Tr0ub4dor" not in json.dumps(server.bodies)


@pytest.mark.ray
@pytest.mark.slow
def test_the_command_on_ray_keeps_the_key_out_of_everything(archive, tmp_path, ray_address):
    with stub_server(lambda body: (200, complete(body))) as server:
        done = memcomp(
            *("compress", archive, "--out", tmp_path / "out", "--address", ray_address),
            *("--model", "m", "--base-url", server.url, "--model-cache-dir", tmp_path / "cache"),
            OPENAI_API_KEY=KEY,
        )
    assert done.returncode == 0, done.stderr
    assert "0 of 2 windows" in done.stderr
    assert set(server.keys) == {f"Bearer {KEY}"}
    assert KEY not in done.stdout + done.stderr
    import ray

    logs = Path(ray._private.worker._global_node.get_logs_dir_path())
    tracked = Path(os.environ["XDG_DATA_HOME"])
    assert list(tracked.rglob("mlflow.db"))
    files = [
        file for root in (tmp_path, logs, tracked) for file in root.rglob("*") if file.is_file()
    ]
    assert not [file for file in files if KEY.encode() in file.read_bytes()]


@pytest.mark.ray
@pytest.mark.slow
def test_the_command_exits_3_while_it_waits_for_a_batch(archive, tmp_path, ray_address):
    done = memcomp(
        *("compress", archive, "--out", tmp_path / "out", "--address", ray_address),
        *("--model", "no-such/model", "--batch-dir", tmp_path / "batch"),
    )
    assert done.returncode == 3, done.stderr
    assert "run the same command again" in done.stderr
    assert len((tmp_path / "batch" / "requests-1.jsonl").read_text().splitlines()) == 2


@pytest.fixture
def model_folder(tmp_path, monkeypatch):
    """Enough of a model for the driver, which loads none of it."""
    monkeypatch.setattr(model_pool, "require_vllm", lambda: None)
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text('{"max_position_embeddings": 4096}')
    return str(tmp_path / "model")


@pytest.mark.ray
@pytest.mark.slow
def test_gpus_that_the_cluster_cannot_have_fail_before_any_work(
    run_job, archive, tmp_path, ray_address, model_folder, tokenizer
):
    model = ModelJob(model_folder, ModelOptions(tokenizer=tokenizer.name, tensor_parallel=64))
    runner = RayRunner(ray_address, worker_wait_s=0)
    with runner, pytest.raises(UsageError, match="can hold 0"):
        run_job(archive, runner=runner, model=model)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("config", ["gpu.toml", "gpu-quality.toml"])
def test_the_gpu_configs_are_valid_flags(archive, tmp_path, model_folder, tokenizer, config):
    done = memcomp(
        *("compress", archive, "--out", tmp_path / "out", "--dry-run"),
        *("--config", REPOSITORY / "jobs" / "configs" / config),
        *("--model", model_folder, "--model-tokenizer", tokenizer.name),
    )
    assert done.returncode == 0, done.stderr
    assert "model calls" in done.stdout


@pytest.mark.parametrize(
    ("name", "options", "settings", "message"),
    [
        (None, ModelOptions(batch_dir="b"), {}, "need --model"),
        (None, ModelOptions(), {"dry_run": True}, "--dry-run needs --model"),
        ("m", ModelOptions(), {"max_fallback_rate": 5}, "from 0 to 1"),
        ("m", ModelOptions(), {"min_workers": 3, "max_workers": 2}, "at least --min-workers"),
        ("m", ModelOptions(tensor_parallel=4), {"gpus": 2}, "as many --gpus"),
        ("m", ModelOptions(batch_dir="b"), {"gpus": 1}, "runs in vLLM"),
    ],
)
def test_flags_that_make_no_sense_together(name, options, settings, message):
    with pytest.raises(UsageError, match=message):
        model_job(name, options, settings)


def test_engine_arguments_are_typed():
    given = ["dtype=half", "max-num-seqs=8", "enforce_eager=True", 'hf_overrides={"a": 1}']
    expected = {"dtype": "half", "max_num_seqs": 8, "enforce_eager": True, "hf_overrides": {"a": 1}}
    assert parse_assignments(given, "--engine-arg") == expected
